/** The words for a case that its customer and its staff share. */
import type { Schema } from "../api/types";
import { day, inWords, money } from "../base/format";
import { t } from "../base/language";
import type { Tone } from "../ui/states";

type Case = Schema<"CaseSummary">;

/** How the server marks, in a summary, the words of a later report. */
const REPORTED_AGAIN = /^(\d{4}-\d\d-\d\d) (\d\d:\d\d \S+):/gm;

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

export function endingOf(outcome: Case["outcome"]): [Tone, string] {
  if (outcome === "done") return ["good", t("Done")];
  if (outcome === "declined") return ["bad", t("Declined")];
  return ["plain", outcome === "withdrawn" ? t("Withdrawn") : t("Closed")];
}

export function paymentOf({ payment }: Case): string | null {
  if (!payment) return null;
  const { amount, currency, payee, date } = payment;
  return t("{amount} to {payee} on {date}", { amount: money(amount, currency), payee, date: day(date) });
}

/** The customer's last few messages, or what they approved. A request's first line is its title. */
export function detailsOf({ title, summary }: Case): string {
  const again = (_: string, date: string, time: string) =>
    t("Reported again on {date} at {time}:", { date: day(date), time });
  return summary.slice(title?.length).trim().replace(REPORTED_AGAIN, again);
}

/** The message that opened it. Those before it may be about anything. */
export function gistOf(own: Case): string {
  const [first = ""] = own.summary.split(REPORTED_AGAIN);
  return own.title ? detailsOf(own) : `“${first.trim().split("\n").at(-1)}”`;
}
