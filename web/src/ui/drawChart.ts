/** Built on its own as chart.js, which the pages and the widget share. */
import {
  BarController,
  BarElement,
  CategoryScale,
  Chart,
  Legend,
  LinearScale,
  LineController,
  LineElement,
  PointElement,
  Tooltip,
} from "chart.js";
import type { ChartData } from "./Chart";

Chart.register(BarController, BarElement, LineController, LineElement, PointElement);
Chart.register(CategoryScale, LinearScale, Legend, Tooltip);

const SERIES_COLOURS = ["--accent", "--series-2", "--series-3", "--series-4", "--series-5"];
const LONG_LABEL = 10;

/** Returns the function that removes it. */
export function drawChart(canvas: HTMLCanvasElement, data: ChartData): () => void {
  const scheme = matchMedia("(prefers-color-scheme: dark)");
  let chart = draw(canvas, data);
  function redraw() {
    chart.destroy();
    chart = draw(canvas, data);
  }
  scheme.addEventListener("change", redraw);
  return () => {
    scheme.removeEventListener("change", redraw);
    chart.destroy();
  };
}

function draw(canvas: HTMLCanvasElement, { style, labels, series, stacked }: ChartData) {
  function colour(token: string) {
    canvas.style.color = `var(${token})`;
    return getComputedStyle(canvas).color;
  }
  Chart.defaults.font.family = getComputedStyle(canvas).fontFamily;
  const color = colour("--muted");
  const sideways = style === "bar" && labels.length <= 10 && labels.some((label) => label.length > LONG_LABEL);
  const whole = series.every(({ values }) => values.every(Number.isInteger));
  const names = {
    stacked,
    grid: { display: false },
    ticks: { color, maxRotation: 0, autoSkip: !sideways, autoSkipPadding: 24 },
  };
  const amounts = {
    stacked,
    beginAtZero: true,
    border: { display: false },
    grid: { color: colour("--line") },
    ticks: { color, maxTicksLimit: 6, precision: whole ? 0 : undefined },
  };
  const datasets = series.map(({ name, values }, at) => {
    const ink = colour(SERIES_COLOURS[at] ?? "--muted");
    return { label: name, data: values, backgroundColor: ink, borderColor: ink, maxBarThickness: 36 };
  });

  return new Chart(canvas, {
    type: style,
    data: { labels, datasets },
    options: {
      animation: false,
      maintainAspectRatio: false,
      indexAxis: sideways ? "y" : "x",
      interaction: { mode: "index", axis: sideways ? "y" : "x", intersect: false },
      elements: { bar: { borderRadius: 3 }, line: { borderWidth: 2 }, point: { radius: 2 } },
      scales: sideways ? { x: amounts, y: names } : { x: names, y: amounts },
      plugins: {
        legend: { display: series.length > 1, position: "bottom", labels: { color, boxWidth: 10, boxHeight: 10 } },
        tooltip: {
          callbacks: { label: (at) => `${at.dataset.label}: ${series[at.datasetIndex]?.shown[at.dataIndex]}` },
        },
      },
    },
  });
}
