import type { Bank, Schema } from "../../api/types";
import { money } from "../../base/format";
import { t } from "../../base/language";

export type Condition = Schema<"Condition-Output">;
export type Rule = Schema<"FeeRule-Output">;

export function factNames(): Record<Condition["fact"], string> {
  return {
    minimum_daily_balance: t("Minimum daily balance"),
    average_daily_balance: t("Average daily balance"),
    direct_deposits: t("Direct deposits"),
    deposits: t("Deposits"),
    card_purchases: t("Card purchases"),
    age: t("Age"),
  };
}

export function waiverOf({ waived_if_any = [], waived_if_all = [] }: Rule, bank: Bank): string {
  const inWords = (conditions: Condition[], type: Intl.ListFormatType) =>
    new Intl.ListFormat(document.documentElement.lang, { type }).format(conditions.map((one) => describe(one, bank)));
  return (
    [inWords(waived_if_any, "disjunction"), inWords(waived_if_all, "conjunction")].filter(Boolean).join("; ") ||
    t("Never")
  );
}

function describe(
  { fact, at_least, below, each_at_least, kinds = [], categories = [] }: Condition,
  bank: Bank,
): string {
  const isCount = fact === "age" || fact === "card_purchases";
  const bounds = [at_least && `≥ ${isCount ? at_least : money(at_least, bank.currency)}`, below && `< ${below}`];
  const limits = [...kinds, ...categories, ...(each_at_least ? [`≥ ${money(each_at_least, bank.currency)}`] : [])];
  return [factNames()[fact], ...bounds, limits.length && `(${limits.join(", ")})`].filter(Boolean).join(" ");
}
