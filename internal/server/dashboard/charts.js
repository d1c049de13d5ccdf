// The throughput chart and the histogram of moves.

import { h, svg } from "./dom.js";
import { compact, plural } from "./format.js";

// ceiling rounds up to a number whose half is round too.
function ceiling(value) {
  const power = 10 ** Math.floor(Math.log10(Math.max(value, 10)) - 1);
  return value <= 8 ? Math.max(2, 2 * Math.ceil(value / 2)) : power * [10, 20, 30, 40, 60, 80, 100].find((step) => step * power >= value);
}

const chart = (top, plot, axis) =>
  h("div.chart", {}, h("div.scale", { "aria-hidden": "true" }, [top, top / 2, 0].map((n) => h("span", {}, compact(n)))), plot, axis);

// throughput shows the samples there are, from half a minute up to the longest span.
export function throughput(samples, longest) {
  const now = samples.at(-1).at;
  const span = Math.min(longest, 30 * Math.max(1, Math.ceil((now - samples[0].at) / 30)));
  const peak = Math.max(...samples.map(({ rate }) => rate));
  const top = ceiling(peak);
  const points = samples.map(({ at, rate }) => [100 - (100 * (now - at)) / span, 100 - (100 * rate) / top]);
  const line = `M${points.join("L")}`;
  return chart(top,
    svg("svg", { class: "plot", viewBox: "0 0 100 100", preserveAspectRatio: "none", role: "img", "aria-label": `At most ${compact(peak)} jobs a second` },
      svg("path", { class: "area", d: `${line}V100H${points[0][0]}z` }),
      svg("path", { class: "line", d: line })),
    h("div.axis", {}, [`${span} s ago`, `${span / 2} s ago`, "now"].map((text) => h("span", {}, text))));
}

const mostBars = 40;

// bins merges the server's buckets into bars of equal width, and fills the gaps.
// A bucket's width is a power of ten, so each falls wholly in one bar.
function bins(buckets) {
  const [first, last] = [buckets[0], buckets.at(-1)];
  const unit = last.max - last.min + 1;
  const width = unit * Math.ceil((last.max - first.min + 1) / mostBars / unit);
  const bars = [];
  for (let min = first.min - (first.min % width); min <= last.max; min += width) {
    const inside = buckets.filter((bucket) => bucket.min >= min && bucket.min < min + width);
    bars.push({ min, range: width > 1 ? `${min}..${min + width - 1}` : `${min}`, jobs: inside.reduce((sum, { jobs }) => sum + jobs, 0) });
  }
  return bars;
}

// histogram makes each bar a button with its range in data-moves.
export function histogram(buckets, chosen) {
  const bars = bins(buckets);
  const top = ceiling(Math.max(...bars.map(({ jobs }) => jobs)));
  const labelEvery = Math.ceil((bars.length * (String(bars.at(-1).min).length + 1)) / 45);
  return chart(top,
    h("div.plot.bars", {}, bars.map(({ range, jobs }) => {
      const title = `${range.replace("..", " to ")} moves: ${plural(jobs, "job")}`;
      return h("button", { type: "button", title, "aria-label": title, "aria-pressed": String(range === chosen), "data-moves": range, disabled: !jobs },
        h("i", { style: `height: ${(100 * jobs) / top}%` }));
    })),
    h("div.axis.bars", { "aria-hidden": "true" }, bars.map(({ min }, i) => h("span", {}, i % labelEvery === 0 && String(min)))));
}
