import type { Bank, Schema } from "../../api/types";
import { inWords, money } from "../../base/format";
import { t } from "../../base/language";

export type Condition = Schema<"Condition-Output">;
export type Rule = Schema<"FeeRule-Output">;

export function factNames(): Record<Condition["fact"], string> {
  return {
    minimum_daily_balance: t("Minimum daily balance"),
    average_daily_balance: t("Average daily balance"),
    combined_minimum_balance: t("Combined minimum balance"),
    combined_average_balance: t("Combined average balance"),
    direct_deposits: t("Direct deposits"),
    deposits: t("Deposits"),
    card_purchases: t("Card purchases"),
    age: t("Age"),
    holds_product: t("Holds a product"),
    flag: t("Flag from the core"),
  };
}

export function itemNames() {
  return {
    atm: t("Each cash withdrawal"),
    transfer: t("Each transfer out"),
    purchase: t("Each card purchase"),
    direct_debit: t("Each direct debit"),
  };
}

export function feeOf({ fee, each }: Rule, bank: Bank): string {
  const names: Record<string, string> = itemNames();
  const items = each ? [...each.kinds.map((kind) => names[kind] ?? inWords(kind)), ...(each.categories ?? [])] : [];
  const free = each?.first_free && t("The first {count} are free", { count: each.first_free });
  return [money(fee, bank.currency), ...items, free].filter(Boolean).join(" · ");
}

export function isFilledIn({ fact, at_least, at_most, below, products = [], account_kinds = [], flag }: Condition) {
  if (fact === "holds_product") return products.length + account_kinds.length > 0;
  return Boolean(at_least || at_most || below || flag);
}

export function waiverOf({ waived_if_any = [], waived_if_all = [], lists_every_waiver }: Rule, bank: Bank): string {
  const listed = (conditions: Condition[], type: Intl.ListFormatType) =>
    new Intl.ListFormat(document.documentElement.lang, { type }).format(conditions.map((one) => describe(one, bank)));
  const ways = [listed(waived_if_any, "disjunction"), listed(waived_if_all, "conjunction")];
  return [...ways, !lists_every_waiver && t("There may be other waivers")].filter(Boolean).join("; ") || t("Never");
}

export function describe(condition: Condition, bank: Bank): string {
  const { fact, at_least, at_most, below, each_at_least, flag } = condition;
  const isCount = fact === "age" || fact === "card_purchases";
  const least = at_least && `≥ ${isCount ? at_least : money(at_least, bank.currency)}`;
  const bounds = [least, at_most && `≤ ${at_most}`, below && `< ${below}`];
  const each = each_at_least && `≥ ${money(each_at_least, bank.currency)}`;
  const { kinds = [], categories = [], products = [], account_kinds = [] } = condition;
  const codes = [...kinds, ...account_kinds, flag ?? ""].map(inWords);
  const limits = [...codes, ...categories, ...products, each].filter(Boolean);
  return [factNames()[fact], ...bounds, limits.length && `(${limits.join(", ")})`].filter(Boolean).join(" ");
}
