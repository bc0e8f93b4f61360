/** Money is written as the bank writes it; dates in the reader's language and the bank's time zone. */
import { inOwnWords, reader, t } from "./language";

function locale(): string {
  const { region } = new Intl.Locale(reader.bankLocale);
  return region ? `${reader.language}-${region}` : reader.language;
}

/** The amount stays a decimal string, with the decimals that the server gave it. */
export function money(amount: string, currency: string, { signed = false } = {}): string {
  const decimals = amount.split(".")[1]?.length;
  return new Intl.NumberFormat(reader.bankLocale, {
    style: "currency",
    currency,
    minimumFractionDigits: decimals ?? 0,
    signDisplay: signed ? "exceptZero" : "auto",
  })
    .format(amount as `${number}`)
    .replace("-", "−");
}

export function count(value: number, options?: Intl.NumberFormatOptions): string {
  return value.toLocaleString(locale(), options);
}

export function day(date: string): string {
  return new Date(date).toLocaleDateString(locale(), { dateStyle: "medium", timeZone: "UTC" });
}

export function shortDay(date: string): string {
  return new Date(date).toLocaleDateString(locale(), { month: "short", day: "numeric", timeZone: "UTC" });
}

export function moment(at: string): string {
  return new Date(at).toLocaleString(locale(), { dateStyle: "medium", timeStyle: "short", timeZone: reader.timeZone });
}

const UNITS = { day: 86_400_000, hour: 3_600_000, minute: 60_000, second: 1000 };

export function duration(milliseconds: number): string {
  const [unit, size] = Object.entries(UNITS).find(([, size]) => milliseconds >= size) ?? ["millisecond", 1];
  const amount = milliseconds / size;
  const maximumFractionDigits = size <= UNITS.second && amount < 10 ? 1 : 0;
  return count(amount, { style: "unit", unit, unitDisplay: "short", maximumFractionDigits });
}

/** For a name from code, such as `direct_deposits`, of a kind that has no closed list. */
export function inWords(name: string): string {
  const words = inOwnWords(name.replace(/[_.]/g, " "));
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/** An id that the server made, which means nothing to a reader. */
export const OPAQUE = /^(?:[a-z]+_[a-z]{24}|answer-\w+)$/;

/** Details of no fixed shape, on one line. What has no label is left out, and so is what isn't so. */
export function pairs(details: object, labelOf: (name: string) => string | undefined = inWords): string {
  const written = (value: unknown) =>
    String(value)
      .replace(/^[a-z_]+$/, (code) => code.replaceAll("_", " "))
      .replace(/^\d{4}-\d\d-\d\d$/, (date) => day(date));
  const said = Object.entries(details).flatMap(([name, given]) => {
    const [label, values] = [labelOf(name), [given].flat().filter((value) => value && !OPAQUE.test(`${value}`))];
    if (typeof values[0] === "object") return values.map((inner) => pairs(inner, labelOf));
    if (!label || !values.length) return [];
    return given === true ? label : `${label}: ${values.map(written).join(", ")}`;
  });
  return said.filter(Boolean).join(" · ");
}

export function linesOf(text: string): string[] {
  return text
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);
}

/** The server's own sentences. Its cure may be a route, a command or a file, which nobody at a page can use. */
export function forAReader(text: string): string {
  const sentences = text
    .replace(/ \([A-Z]\w*(?:Error|Timeout)\)/g, "")
    .split(/(?<=[.?]) /)
    .filter((sentence) => !sentence.includes("/api/v1"));
  const plain = sentences.filter((sentence) => !/`counterfoil |COUNTERFOIL_| --[a-z]|bank\.toml/.test(sentence));
  const help = plain.length < sentences.length || !plain.length ? [t("Whoever runs the server can help.")] : [];
  const dated = plain.join(" ").replace(/(?<= )\d{4}-\d\d-\d\d(?=[.,]?(?: |$))/g, (date) => day(date));
  return [inOwnWords(dated), ...help].join(" ").trim();
}
