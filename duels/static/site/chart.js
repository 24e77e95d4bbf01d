// A line chart in SVG. Each series is { name, values }, spread evenly from left to right.

import { element, number, svg } from "./dom.js";

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [440, 200, 56, 22, 12, 26];
const COLOURS = ["#e9b949", "#6cb8ff"];

function roundTicks(low, high) {
  const rough = Math.max(high - low, 20) / 3;
  const magnitude = 10 ** Math.floor(Math.log10(rough));
  const step = [1, 2, 5, 10].map((factor) => factor * magnitude).find((size) => size >= rough);
  const [first, last] = [Math.floor(low / step), Math.floor(high / step) + 1];
  return Array.from({ length: last - first + 1 }, (_, index) => (first + index) * step);
}

export function lineChart(series, { description, labels = [] }) {
  const all = series.flatMap(({ values }) => values);
  const ticks = roundTicks(Math.min(...all), Math.max(...all));
  const length = Math.max(2, labels.length, ...series.map(({ values }) => values.length));
  const x = (index) => LEFT + (index * (WIDTH - LEFT - RIGHT)) / (length - 1);
  const y = (value) => TOP + ((ticks.at(-1) - value) * (HEIGHT - TOP - BOTTOM)) / (ticks.at(-1) - ticks[0]);
  const text = (label, at) => svg("text", { fill: "#a3bbae", "font-size": 12, ...at }, label);

  const chart = svg("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": description });
  for (const tick of ticks) {
    chart.append(svg("path", { d: `M${LEFT} ${y(tick)}H${WIDTH - RIGHT}`, stroke: "#2f5443" }));
    chart.append(text(number(tick), { x: LEFT - 6, y: y(tick) + 4, "text-anchor": "end" }));
  }
  labels.forEach((label, index) => chart.append(text(label, { x: x(index), y: HEIGHT - 6, "text-anchor": "middle" })));
  const legend = element("p");
  series.forEach(({ name, values }, which) => {
    const line = { fill: "none", stroke: COLOURS[which], "stroke-width": 2.5, "stroke-dasharray": which ? "7 4" : "" };
    chart.append(svg("polyline", { points: values.map((value, index) => `${x(index)},${y(value)}`).join(" "), ...line }));
    for (const [index, value] of values.length <= 30 ? values.entries() : []) {
      chart.append(svg("circle", { cx: x(index), cy: y(value), r: 3.5, fill: COLOURS[which] }, svg("title", {}, number(value))));
    }
    const key = element("b", {}, `${which ? "╌" : "━"} ${name} `);
    key.style.color = COLOURS[which];
    legend.append(key);
  });
  return element("div", { class: "chart" }, chart, series.length > 1 && legend);
}
