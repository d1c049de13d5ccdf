// The first page: the system's load, its workers, and the batches.

import { json, poll } from "./api.js";
import { throughput } from "./charts.js";
import { h, update } from "./dom.js";
import { ago, compact, count, duration, plural, sentence } from "./format.js";
import { batchLink, button, card, empty, notice, progress, rate, share, stat, stateBadge, table, timing } from "./parts.js";
import { exampleButton } from "./submit.js";
import { chartSeconds, system } from "./system.js";

const pageSize = 20;

const columns = [
  ["Batch", ".key", (batch) => h("a.row-link", { href: batchLink(batch.id) }, batch.id)],
  ["State", "", stateBadge],
  ["Progress", ".grow", (batch) => [progress(batch), batch.stalled && h("small.reason", {}, sentence(batch.stalled))]],
  ["Jobs", ".number.wide", share],
  ["Jobs/s", ".number.wide", (batch) => rate(batch) || "–"],
  ["Time", ".number", timing],
  ["Submitted", ".number.muted.wide", (batch) => batch.state && ago(batch.created_at)],
];

const workerRow = (worker) =>
  h("li", {},
    h("div", {}, h("b", { title: worker.id }, worker.host), h("small", {}, `pid ${worker.pid} · ${plural(worker.jobs, "job")}`)),
    h("div.number", {}, h("b", {}, `${compact(worker.jobs_per_second)}/s`), h("small", {}, `${worker.busy} of ${worker.concurrency} busy`)),
    h("div.progress", {}, h("i", { "data-tone": "running", style: `width: ${(100 * worker.busy) / worker.concurrency}%` })));

function systemView({ overview: { workers, backlog, stalled }, samples }) {
  const total = (name) => workers.reduce((sum, worker) => sum + worker[name], 0);
  return [
    stalled && notice("stalled", "Nothing can move.", stalled),
    h("dl.stats", {},
      stat("Throughput", compact(samples.at(-1).rate), "jobs a second"),
      stat("Backlog", count(backlog.jobs), backlog.oldest_seconds ? `jobs, oldest ${duration(backlog.oldest_seconds)}` : "jobs to do"),
      stat("Time left", backlog.seconds ? duration(Math.max(1, backlog.seconds)) : "–", backlog.jobs ? "at the recent rate" : "nothing is waiting"),
      stat("Workers", count(workers.length), `${total("busy")} of ${plural(total("concurrency"), "slot")} busy`)),
    h("div.split", {},
      card("Throughput", h("small", {}, "jobs a second"), throughput(samples, chartSeconds)),
      card("Workers", null, workers.length
        ? h("ul.workers", { tabindex: 0, "aria-label": "Workers" }, workers.map(workerRow))
        : empty("No live worker", ["Start one with ", h("code", {}, "puzzleq worker")]))),
  ];
}

export async function overviewPage(page) {
  const { root, signal, attempt } = page;
  const [load, list] = [h("div.stack"), h("div.scroll.batches", {}, empty("Loading…", ""))];
  let trail = []; // the last batch of each page before this one
  let next;
  const turn = (to) => attempt(() => ((trail = to), refresh()));
  const [newer, older] = [button("Newer", () => turn(trail.slice(0, -1))), button("Older", () => turn([...trail, next]))];
  const pager = h("footer.actions", { hidden: true }, newer, older);

  async function refresh() {
    const asked = trail;
    const got = await json("batches", { signal, query: { limit: pageSize, after: trail.at(-1) } }).catch((error) => {
      if (error.status !== 404 || !asked.length) throw error;
      trail = []; // the batch that this page followed is gone
    });
    if (asked !== trail) return;
    next = got.next;
    [newer.disabled, older.disabled, pager.hidden] = [!trail.length, !next, !trail.length && !next];
    update(list, got.batches.length
      ? table(columns, got.batches)
      : empty("No batches yet", "Submit a file of puzzles, or try the example, and watch it being solved here."));
  }

  const showSystem = () => system.overview && update(load, systemView(system));
  system.addEventListener("change", showSystem, { signal });
  showSystem();
  root.append(
    h("div.heading", {}, h("h1", {}, "Overview"),
      h("div.actions", {}, exampleButton(page), h("a.button.primary", { href: "#/submit" }, "Submit puzzles"))),
    load,
    card("Batches", null, list, pager));
  await poll(page, () => refresh().then(() => 1));
}
