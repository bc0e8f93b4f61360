import { useEffect, useRef } from "preact/hooks";
import { useLatest, useLoad } from "../api/hooks";
import type { Schema } from "../api/types";
import { useSession } from "../base/session";

export type ChartData = Omit<Schema<"ChartBlock">, "kind"> & { stacked?: boolean };

/** Chart.js is fetched when the first chart is shown. Screen readers get the figures as text. */
export function Chart({ chart }: { chart: ChartData }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const address = `${useSession().api.server}/static/chart.js`;
  const library = useLoad<typeof import("./drawChart")>(address, () => import(/* @vite-ignore */ address));
  const latest = useLatest(chart);
  const figures = chart.series
    .map((series) => `${series.name}: ${chart.labels.map((label, at) => `${label} ${series.shown[at]}`).join("; ")}.`)
    .join(" ");

  useEffect(() => {
    if (canvas.current) return library.value?.drawChart(canvas.current, latest.current);
  }, [library.value, figures, latest]);

  return (
    <figure class="chart card">
      <figcaption>{chart.title}</figcaption>
      {library.error ? (
        <p>{figures}</p>
      ) : (
        <div>
          <canvas ref={canvas} role="img" aria-label={figures} />
        </div>
      )}
    </figure>
  );
}
