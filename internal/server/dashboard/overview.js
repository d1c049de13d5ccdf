// The first page: the system's load, its workers, and the batches.

import { batchList } from "./batches.js";
import { throughput } from "./charts.js";
import { h, update } from "./dom.js";
import { compact, count, duration, plural, sum } from "./format.js";
import { card, empty, notice } from "./parts.js";
import { exampleButton } from "./submit.js";
import { chartSeconds, system } from "./system.js";

function workerRow(worker) {
  const busyPercent = (100 * worker.busy) / worker.concurrency;
  const process = `${worker.host} · pid ${worker.pid}`;
  return h("li", {},
    h("div", {},
      h("b", { title: worker.id }, worker.id),
      h("small", { title: process }, process)),
    h("div.number", {},
      h("b", {}, `${compact(worker.jobs_per_second)}/s`),
      h("small", {}, `${plural(worker.jobs, "job")} · ${worker.busy} of ${worker.concurrency} busy`)),
    h("div.progress", {}, h("i", { "data-tone": "running", style: `width: ${busyPercent}%` })));
}

function workerList(workers) {
  if (!workers.length) return empty("No live worker", ["Start one with ", h("code", {}, "puzzleq worker")]);
  return h("ul.workers", { tabindex: 0, "aria-label": "Workers" }, workers.map(workerRow));
}

const stat = ({ name, value, hint }) =>
  h("div.stat", {}, h("dt", {}, name), h("dd", {}, h("b", {}, value), h("small", {}, hint)));

const stats = ({ workers, backlog }, samples) =>
  h("dl.stats", {},
    stat({ name: "Throughput", value: compact(samples.at(-1).rate), hint: "jobs a second" }),
    stat({
      name: "Backlog",
      value: count(backlog.jobs),
      hint: backlog.oldest_seconds ? `jobs, oldest ${duration(backlog.oldest_seconds)}` : "jobs to do",
    }),
    stat({
      name: "Time left",
      value: backlog.seconds ? duration(Math.max(1, backlog.seconds)) : "–",
      hint: backlog.jobs ? "at the recent rate" : "nothing is waiting",
    }),
    stat({
      name: "Workers",
      value: count(workers.length),
      hint: `${sum(workers, "busy")} of ${plural(sum(workers, "concurrency"), "slot")} busy`,
    }));

const systemView = ({ overview, samples }) => [
  overview.stalled && notice("stalled", "Nothing can move.", overview.stalled),
  stats(overview, samples),
  h("div.split", {},
    card("Throughput", h("small", {}, "jobs a second"), throughput(samples, chartSeconds)),
    card("Workers", null, workerList(overview.workers))),
];

export async function overviewPage(page) {
  const { root, signal } = page;
  const load = h("div.stack");
  const batches = batchList(page);

  function showSystem() {
    if (system.overview) update(load, systemView(system));
  }

  system.addEventListener("change", showSystem, { signal });
  showSystem();
  const submit = h("a.button.primary", { href: "#/submit" }, "Submit puzzles");
  root.append(
    h("div.heading", {}, h("h1", {}, "Overview"), h("div.actions", {}, exampleButton(page), submit)),
    load,
    batches.element);
  await batches.follow();
}
