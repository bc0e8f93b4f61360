import type { Schema } from "../api/types";
import { count } from "../base/format";
import { t } from "../base/language";
import { addressOf } from "../shell/router";
import { Chart } from "../ui/Chart";
import { Section } from "../ui/Page";
import { Records } from "../ui/Records";
import { Empty } from "../ui/states";
import { dispositionNames } from "./names";
import { spansOf } from "./spans";
import { share, Totals } from "./Totals";

type Day = Schema<"DayOfConversations">;
type Reason = Schema<"Unresolved">;

const REASONS_DRAWN = 4;

const reasonNames = (): Record<Reason, string> => ({
  handed_off: t("Passed to a person"),
  dispute: t("A dispute for staff"),
  request_for_staff: t("A request for staff"),
  not_found: t("No answer was found"),
  out_of_scope: t("Not something it does"),
  refused: t("Refused"),
  sign_in_required: t("Needed sign-in"),
  unavailable: t("Something was down"),
  clarify: t("Its question went unanswered"),
  cancelled: t("Cancelled"),
  not_approved: t("A change was never approved"),
  change_failed: t("A change didn't go through"),
  unhelpful: t("Marked as not helpful"),
  partly_answered: t("Answered only in part"),
});

const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);
const resolved = (days: Day[]) => sum(days.map((day) => day.resolved));
const all = (days: Day[]) => resolved(days) + sum(days.flatMap((day) => Object.values(day.unresolved)));
const ended = (days: Day[], ...reasons: Reason[]) =>
  sum(days.flatMap((day) => reasons.map((reason) => day.unresolved[reason] ?? 0)));

export function Resolution({ days }: { days: Day[] }) {
  const names = reasonNames();
  const reasons = (Object.keys(names) as Reason[])
    .filter((reason) => ended(days, reason))
    .sort((one, other) => ended(days, other) - ended(days, one));

  if (!all(days)) return <Empty>{t("No customer or visitor began a conversation in this period.")}</Empty>;
  return (
    <Section title={t("Conversations")}>
      <p>
        {t(
          "A conversation is resolved if no person had a part in it, nothing in it was left unanswered, and it ended in an answer or a finished change. Staff's conversations and bare greetings aren't counted.",
        )}
      </p>
      <Totals
        totals={[
          [t("Resolved with no person"), share(resolved(days), all(days))],
          [t("Conversations"), count(all(days))],
          [t("Not resolved"), count(all(days) - resolved(days))],
        ]}
      />
      <OverTime days={days} reasons={reasons} />
      {reasons.length > 0 && (
        <Records
          rows={reasons}
          columns={[
            [t("Why not resolved"), (reason) => <Examples reason={reason} since={days[0]?.day ?? ""} />],
            [t("Conversations"), (reason) => count(ended(days, reason))],
            [t("Share of all"), (reason) => share(ended(days, reason), all(days))],
          ]}
        />
      )}
    </Section>
  );
}

function OverTime({ days, reasons }: { days: Day[]; reasons: Reason[] }) {
  const { spans, labels, titled } = spansOf(days);
  const others = reasons.slice(REASONS_DRAWN);
  const series = (name: string, ...these: Reason[]) => {
    const values = spans.map((span) => ended(span, ...these));
    return { name, values, shown: values.map((value) => count(value)) };
  };
  const shares = {
    name: t("Resolved with no person"),
    values: spans.map((span) => (100 * resolved(span)) / all(span)),
    shown: spans.map((span) => share(resolved(span), all(span))),
  };
  const rest = [
    ...reasons.slice(0, REASONS_DRAWN).map((reason) => series(reasonNames()[reason], reason)),
    ...(others.length ? [series(t("Other"), ...others)] : []),
  ];
  return (
    <div class="cards">
      <Chart chart={{ title: titled(t("Per cent resolved")), style: "bar", labels, series: [shares] }} />
      {rest.length > 0 && (
        <Chart chart={{ title: titled(t("Why not resolved")), style: "bar", labels, series: rest, stacked: true }} />
      )}
    </div>
  );
}

function Examples({ reason, since: start }: { reason: Reason; since: string }) {
  const name = reasonNames()[reason];
  if (reason === "unhelpful") return <a href={addressOf("/traces", { helpful: "false", start })}>{name}</a>;
  return reason in dispositionNames() || reason === "partly_answered" ? (
    <a href={addressOf("/traces", { disposition: reason, start })}>{name}</a>
  ) : (
    name
  );
}
