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
const PIXELS = { letter: 7, line: 15, axis: 60, narrowestBar: 10 };
const SHORT_LABEL = 8;

/** Returns the function that removes it. */
export function drawChart(canvas: HTMLCanvasElement, data: ChartData): () => void {
  const scheme = matchMedia("(prefers-color-scheme: dark)");
  let chart = draw(canvas, data);
  function redraw() {
    chart.destroy();
    chart = draw(canvas, data);
  }
  let layout = layoutOf(canvas, data);
  const observer = new ResizeObserver(() => {
    if (layout !== (layout = layoutOf(canvas, data))) requestAnimationFrame(() => canvas.isConnected && redraw());
  });
  observer.observe(boxOf(canvas));
  scheme.addEventListener("change", redraw);
  return () => {
    observer.disconnect();
    scheme.removeEventListener("change", redraw);
    chart.destroy();
  };
}

function boxOf(canvas: HTMLCanvasElement): HTMLElement {
  return canvas.parentElement ?? canvas;
}

/** Every bar keeps its label: level if there is room, or else turned, or else with the bars lying on their side. */
function layoutOf(canvas: HTMLCanvasElement, { style, labels }: ChartData) {
  const room = (boxOf(canvas).clientWidth - PIXELS.axis) / labels.length;
  const longest = Math.max(...labels.map((label) => label.length));
  if (style === "line" || (longest + 1) * PIXELS.letter <= room) return "level";
  return longest <= SHORT_LABEL && room >= PIXELS.narrowestBar ? "turned" : "sideways";
}

function wrapped(label: string, letters: number): string[] {
  return label.match(new RegExp(`\\S.{0,${letters - 1}}(?=\\s|$)|\\S{1,${letters}}`, "gu")) ?? [label];
}

function draw(canvas: HTMLCanvasElement, data: ChartData) {
  const { style, labels, series, stacked } = data;
  function colour(token: string) {
    canvas.style.color = `var(${token})`;
    return getComputedStyle(canvas).color;
  }
  Chart.defaults.font.family = getComputedStyle(canvas).fontFamily;
  const color = colour("--muted");
  const layout = layoutOf(canvas, data);
  const sideways = layout === "sideways";
  const rotation = layout === "turned" ? 90 : 0;
  const lines = labels.map((label) => (sideways ? wrapped(label, 18) : [label]));
  const bar = Math.max(...lines.map((each) => each.length)) * PIXELS.line + 6;
  const height = Math.max(labels.length * bar + PIXELS.axis, 160);
  boxOf(canvas).style.setProperty("--bars-height", sideways ? `${height}px` : null);
  const whole = series.every(({ values }) => values.every(Number.isInteger));
  const names = {
    stacked,
    grid: { display: false },
    ticks: {
      color,
      minRotation: rotation,
      maxRotation: rotation,
      autoSkip: style === "line",
      autoSkipPadding: 24,
      font: { size: rotation ? 10 : 12 },
    },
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
    data: { labels: lines, datasets },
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
          callbacks: {
            title: ([at]) => labels[at?.dataIndex ?? 0],
            label: (at) => `${at.dataset.label}: ${series[at.datasetIndex]?.shown[at.dataIndex]}`,
          },
        },
      },
    },
  });
}
