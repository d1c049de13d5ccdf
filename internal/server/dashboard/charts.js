// The throughput chart and the histogram of moves.

import { h, svg } from "./dom.js";
import { compact, plural, sum } from "./format.js";

// ceiling rounds up to a number whose half is round too.
function ceiling(value) {
  if (value <= 8) return Math.max(2, 2 * Math.ceil(value / 2));
  const power = 10 ** Math.floor(Math.log10(Math.max(value, 10)) - 1);
  const steps = [10, 20, 30, 40, 60, 80, 100];
  return power * steps.find((step) => step * power >= value);
}

function chart(top, plot, axis) {
  const marks = [top, top / 2, 0].map((n) => h("span", {}, compact(n)));
  return h("div.chart", {}, h("div.scale", { "aria-hidden": "true" }, marks), plot, axis);
}

// throughput shows the samples there are, from half a minute up to the longest span.
export function throughput(samples, longest) {
  const now = samples.at(-1).at;
  const halfMinutes = Math.max(1, Math.ceil((now - samples[0].at) / 30));
  const span = Math.min(longest, 30 * halfMinutes);
  const peak = Math.max(...samples.map(({ rate }) => rate));
  const top = ceiling(peak);
  const points = samples.map(({ at, rate }) => [100 - (100 * (now - at)) / span, 100 - (100 * rate) / top]);
  const line = `M${points.join("L")}`;
  const attributes = {
    class: "plot",
    viewBox: "0 0 100 100",
    preserveAspectRatio: "none",
    role: "img",
    "aria-label": `At most ${compact(peak)} jobs a second`,
  };
  const plot = svg("svg", attributes,
    svg("path", { class: "area", d: `${line}V100H${points[0][0]}z` }),
    svg("path", { class: "line", d: line }));
  const times = [`${span} s ago`, `${span / 2} s ago`, "now"];
  return chart(top, plot, h("div.axis", {}, times.map((text) => h("span", {}, text))));
}

const mostBars = 40;
const axisCharacters = 45; // The labels under the bars may have this many in all.

// mergeBuckets turns the server's buckets into bars of equal width, and fills the gaps.
// A bucket's width is a power of ten, so each falls wholly in one bar.
function mergeBuckets(buckets) {
  const first = buckets[0];
  const last = buckets.at(-1);
  const widest = last.max - last.min + 1;
  const width = widest * Math.ceil((last.max - first.min + 1) / mostBars / widest);
  const bars = [];
  for (let min = first.min - (first.min % width); min <= last.max; min += width) {
    const max = min + width - 1;
    const inside = buckets.filter((bucket) => bucket.min >= min && bucket.min <= max);
    const range = width > 1 ? `${min}..${max}` : `${min}`;
    bars.push({ min, range, jobs: sum(inside, "jobs") });
  }
  return bars;
}

function barButton({ range, jobs }, top, chosen) {
  const title = `${range.replace("..", " to ")} moves: ${plural(jobs, "job")}`;
  const attributes = {
    type: "button",
    title,
    "aria-label": title,
    "aria-pressed": String(range === chosen),
    "data-moves": range,
    disabled: !jobs,
  };
  return h("button", attributes, h("i", { style: `height: ${(100 * jobs) / top}%` }));
}

// histogram makes each bar a button with its range in data-moves.
export function histogram(buckets, chosen) {
  const bars = mergeBuckets(buckets);
  const top = ceiling(Math.max(...bars.map(({ jobs }) => jobs)));
  const labelLength = String(bars.at(-1).min).length + 1;
  const labelEvery = Math.ceil((bars.length * labelLength) / axisCharacters);
  const labels = bars.map(({ min }, i) => h("span", {}, i % labelEvery === 0 && String(min)));
  return chart(top,
    h("div.plot.bars", {}, bars.map((bar) => barButton(bar, top, chosen))),
    h("div.axis.bars", { "aria-hidden": "true" }, labels));
}
