import { reader } from "./language";

/** "$1,500.00" as the API takes it. What could mean two things is left for the server to refuse. */
export function plainNumber(typed: string): string {
  const isComma = new Intl.NumberFormat(reader.bankLocale).format(1.5).includes(",");
  const [group, decimal] = isComma ? ["\\.", ","] : [",", "."];
  const bare = typed
    .replace(/[০-৯]/g, (digit) => String(digit.charCodeAt(0) - "০".charCodeAt(0)))
    .replace(/[A-Z]{0,2}\p{Sc}|\b[A-Z]{3}\b|[\s'’]/gu, "");
  const isGrouped = new RegExp(`^[1-9]\\d{0,2}(${group}\\d{2,3})*${group}\\d{3}([${decimal}]\\d*)?$`).test(bare);
  const plain = (isGrouped ? bare.replace(new RegExp(group, "g"), "") : bare).replace(decimal, ".");
  return /^\d*\.?\d*$/.test(plain) && /\d/.test(plain) ? plain : typed.trim();
}
