import { useGet } from "../api/hooks";
import type { Schema } from "../api/types";
import { count, duration } from "../base/format";
import { t } from "../base/language";
import { Chart } from "../ui/Chart";
import { Page, Section } from "../ui/Page";
import { Empty, Loaded } from "../ui/states";
import { useTabs } from "../ui/Tabs";
import { dispositionNames } from "./names";
import { Resolution } from "./Resolution";
import { spansOf } from "./spans";
import { share, Totals } from "./Totals";

type Day = Schema<"DayOfService">;
type Measure = (day: Day) => number;

export function Quality() {
  const last = (days: number) => t("{days} days", { days });
  const [period, tabs] = useTabs({ week: last(7), month: last(30), quarter: last(90) });
  const quality = useGet("/quality", { days: { week: 7, month: 30, quarter: 90 }[period] });
  return (
    <Page title={t("Quality")} lead={t("What the assistant did each day, and what people thought of it.")}>
      {tabs}
      <Loaded from={quality}>
        {({ items: days, conversations }) =>
          days.some((day) => day.replies) ? (
            <>
              <Resolution days={conversations} />
              <Section title={t("Replies")}>
                <ReplyTotals days={days} />
                <Charts days={days} />
              </Section>
            </>
          ) : (
            <Empty>{t("No replies in this period.")}</Empty>
          )
        }
      </Loaded>
    </Page>
  );
}

const ended =
  (...ways: Schema<"Disposition">[]): Measure =>
  (day) =>
    ways.reduce((total, way) => total + (day.dispositions[way] ?? 0), 0);

const cost = (amount: number) => count(amount, { minimumFractionDigits: 2, maximumFractionDigits: 4 });

function ReplyTotals({ days }: { days: Day[] }) {
  const sum = (measure: Measure) => days.reduce((total, day) => total + measure(day), 0);
  const [replies, helpful] = [sum((day) => day.replies), sum((day) => day.helpful)];
  return (
    <Totals
      totals={[
        [t("Replies"), count(replies)],
        [t("Answered"), share(sum(ended("answered")), replies)],
        [t("Not found"), share(sum(ended("not_found")), replies)],
        [t("Helpful"), share(helpful, helpful + sum((day) => day.unhelpful))],
        [t("Verifier stops"), count(sum((day) => day.verifier_stops))],
        [t("Model cost"), cost(sum((day) => Number(day.cost)))],
      ]}
    />
  );
}

function Charts({ days }: { days: Day[] }) {
  const names = dispositionNames();

  /** A measure that was zero throughout has only its total. */
  function chart(
    title: string,
    style: "bar" | "line",
    show: (value: number) => string,
    measures: Record<string, Measure>,
  ) {
    const { spans, labels, titled } = style === "bar" ? spansOf(days) : spansOf(days, 1);
    const series = Object.entries(measures).map(([name, measure]) => {
      const values = spans.map((span) => span.reduce((total, day) => total + measure(day), 0));
      return { name, values, shown: values.map((value) => (Number.isNaN(value) ? "—" : show(value))) };
    });
    if (!series.some(({ values }) => values.some(Boolean))) return null;
    return <Chart chart={{ title: titled(title), style, labels, series, stacked: style === "bar" }} />;
  }

  return (
    <>
      {chart(t("Replies, by outcome"), "bar", count, {
        [names.answered]: ended("answered"),
        [names.not_found]: ended("not_found"),
        [names.handed_off]: ended("handed_off"),
        [t("Other")]: ended("proposed", "clarify", "cancelled", "refused", "out_of_scope", "sign_in_required"),
        [names.unavailable]: ended("unavailable"),
      })}
      <div class="cards">
        {chart(t("Thumbs"), "bar", count, {
          [t("Helpful")]: (day) => day.helpful,
          [t("Not helpful")]: (day) => day.unhelpful,
        })}
        {chart(t("Wait, in milliseconds"), "line", duration, {
          [t("Median")]: (day) => day.median_milliseconds ?? NaN,
          [t("95th percentile")]: (day) => day.slow_milliseconds ?? NaN,
        })}
        {chart(t("Verifier stops"), "bar", count, { [t("Verifier stops")]: (day) => day.verifier_stops })}
        {chart(t("Model cost"), "bar", cost, { [t("Model cost")]: (day) => Number(day.cost) })}
      </div>
    </>
  );
}
