import type { Me, Schema } from "../api/types";
import { duration } from "../base/format";
import { t } from "../base/language";
import { Badge } from "../ui/states";

type Case = Schema<"QueuedCase">;

export function isColleagues({ assignee }: Case, me: Me): boolean {
  return !!assignee && assignee !== me.id;
}

export function kindName({ kind }: Case): string {
  return { dispute: t("Dispute"), hand_off: t("Hand-off"), request: t("Request") }[kind];
}

export function statusName({ status, outcome }: Case): string {
  return {
    open: t("New"),
    in_progress: t("In progress"),
    closed: t("Closed"),
    done: t("Done"),
    declined: t("Declined"),
    withdrawn: t("Withdrawn by the customer"),
    duplicate: t("Joined to an earlier case"),
  }[outcome ?? status];
}

/** The case's age, against the time that the bank allows it. */
export function Deadline({ of: { age_seconds, noticed_at, due_at, overdue } }: { of: Case }) {
  const [age, allowed] = [age_seconds * 1000, Date.parse(due_at) - Date.parse(noticed_at)];
  const times = { age: duration(Math.max(age, 1000)), allowed: duration(allowed) };
  if (overdue) return <Badge tone="bad">{t("Overdue: {age} of {allowed}", times)}</Badge>;
  return <Badge tone={age > allowed * 0.75 ? "warning" : "plain"}>{t("{age} of {allowed}", times)}</Badge>;
}
