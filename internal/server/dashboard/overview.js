// The first page: the system's load, its workers, and the batches.

import { json, poll } from "./api.js";
import { throughput } from "./charts.js";
import { h, update } from "./dom.js";
import { ago, compact, count, duration, plural, sentence, sum } from "./format.js";
import { batchLink, button, card, empty, notice, table } from "./parts.js";
import { finishedOfTotal, progress, rate, stateBadge, timing } from "./status.js";
import { exampleButton } from "./submit.js";
import { chartSeconds, system } from "./system.js";

const pageSize = 20;

const progressCell = (batch) => [progress(batch), batch.stalled && h("small.reason", {}, sentence(batch.stalled))];

const columns = [
  { title: "Batch", classes: ".key", cell: (batch) => h("a.row-link", { href: batchLink(batch.id) }, batch.id) },
  { title: "State", cell: stateBadge },
  { title: "Progress", classes: ".grow", cell: progressCell },
  { title: "Jobs", classes: ".number.wide", cell: finishedOfTotal },
  { title: "Jobs/s", classes: ".number.wide", cell: (batch) => rate(batch) || "–" },
  { title: "Time", classes: ".number", cell: timing },
  { title: "Submitted", classes: ".number.muted.wide", cell: (batch) => batch.state && ago(batch.created_at) },
];

function batchList(batches) {
  if (batches.length) return table(columns, batches);
  return empty("No batches yet", "Submit a file of puzzles, or try the example, and watch it being solved here.");
}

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
  const { root, signal, attempt } = page;
  let trail = []; // It holds the last batch of each page before this one.
  let next; // This is the last batch of this page, if there is another page.

  const load = h("div.stack");
  const list = h("div.scroll.batches", {}, empty("Loading…", ""));
  const newer = button("Newer", () => turnPage(trail.slice(0, -1)));
  const older = button("Older", () => turnPage([...trail, next]));
  const pager = h("footer.actions", { hidden: true }, newer, older);

  function turnPage(newTrail) {
    trail = newTrail;
    return attempt(refresh);
  }

  async function refresh() {
    const asked = trail;
    let got;
    try {
      got = await json("batches", { signal, query: { limit: pageSize, after: asked.at(-1) } });
    } catch (error) {
      const earlierBatchIsGone = error.status === 404 && asked.length > 0;
      if (!earlierBatchIsGone) throw error;
      trail = [];
      return;
    }
    if (asked !== trail) return; // The user has turned the page meanwhile.
    next = got.next;
    newer.disabled = !trail.length;
    older.disabled = !next;
    pager.hidden = newer.disabled && older.disabled;
    update(list, batchList(got.batches));
  }

  function showSystem() {
    if (system.overview) update(load, systemView(system));
  }

  system.addEventListener("change", showSystem, { signal });
  showSystem();
  const submit = h("a.button.primary", { href: "#/submit" }, "Submit puzzles");
  root.append(
    h("div.heading", {}, h("h1", {}, "Overview"), h("div.actions", {}, exampleButton(page), submit)),
    load,
    card("Batches", null, list, pager));
  await poll(page, async () => {
    await refresh();
    return 1;
  });
}
