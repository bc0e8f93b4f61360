import { shortDay } from "../base/format";
import { t } from "../base/language";

/** A chart's bars: days, or over a longer time weeks, counted back from today. */
export function spansOf<Day extends { day: string }>(days: Day[], length = days.length > 7 ? 7 : 1) {
  const spans: Day[][] = [];
  for (let end = days.length; end > 0; end -= length) spans.unshift(days.slice(Math.max(0, end - length), end));
  return {
    spans,
    labels: spans.map(([first]) => shortDay(first?.day ?? "")),
    titled: (title: string) => (length > 1 ? t("{title}, week by week", { title }) : title),
  };
}
