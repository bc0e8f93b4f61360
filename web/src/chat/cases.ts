/** The words for a case that its customer and its staff share. */
import type { Schema } from "../api/types";
import { day, inWords, money } from "../base/format";
import { t } from "../base/language";

type Case = Schema<"CaseSummary">;

export function subjectOf({ title, reason }: Case): string {
  const reasons: Record<string, string> = {
    person: t("Asked for a person"),
    complaint: t("Complaint"),
    hardship: t("Trouble with money"),
    unrecognised_charge: t("Payment not recognised"),
    duplicate_charge: t("Charged twice"),
    lost_card: t("Lost or stolen"),
    scam: t("Scam"),
  };
  return title ?? reasons[reason] ?? inWords(reason);
}

export function paymentOf({ payment }: Case): string | null {
  if (!payment) return null;
  const { amount, currency, payee, date } = payment;
  return t("{amount} to {payee} on {date}", { amount: money(amount, currency), payee, date: day(date) });
}

/** The customer's last few messages, or what they approved. A request's first line is its title. */
export function detailsOf({ title, summary }: Case): string {
  return summary.slice(title?.length).trim();
}

/** Without the messages that came before the one that opened it, which may be about anything. */
export function gistOf(own: Case): string {
  return own.title ? detailsOf(own) : `“${own.summary.split("\n").at(-1)}”`;
}
