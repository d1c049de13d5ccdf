// The page of one batch.

import { go } from "./address.js";
import { batchPath, call, json, poll } from "./api.js";
import { histogram } from "./charts.js";
import { h, update } from "./dom.js";
import { ago, count, duration, label, plural, secondsBetween, statuses } from "./format.js";
import { jobList } from "./jobs.js";
import { button, card, confirmed, crumbs, empty, field, notice } from "./parts.js";
import { saveFile } from "./save.js";
import { ended, finishedOfTotal, jobsOf, progress, rate, stateBadge, timing } from "./status.js";

function subtitle(batch) {
  const parts = [`Submitted ${ago(batch.created_at)}`, `${batch.priority} priority`];
  if (batch.expires_at) parts.push(`kept for ${duration(secondsBetween(Date.now(), batch.expires_at))}`);
  return parts.join(" · ");
}

function headline(batch) {
  const percent = Math.floor((100 * batch.finished) / (batch.total || 1));
  const figure = batch.state === "submitting" ? "So far" : `${percent}%`;
  const jobs = ended(batch) ? ` of ${plural(batch.total, "job")}` : ` ${finishedOfTotal(batch)} jobs`;
  return h("div.heading", {},
    h("p", {}, h("b", {}, figure), jobs),
    h("p", {}, rate(batch) && `${rate(batch)} jobs/s · `, timing(batch)));
}

// statusButton shows the number of jobs of a status, and has that status in data-status.
function statusButton(batch, status, filter) {
  const jobs = jobsOf(batch, status);
  const attributes = {
    type: "button",
    "data-tone": status,
    "data-status": status,
    "aria-pressed": String(status === filter.status),
    disabled: !jobs,
  };
  return h("button", attributes, h("span", {}, label(status)), h("b", {}, count(jobs)));
}

function movesChart(batch, filter) {
  if (batch.histogram.length) return histogram(batch.histogram, filter.moves);
  const reason = ended(batch) ? "No job of this batch has a solution." : "They appear here as jobs are solved.";
  return empty("No paths", reason);
}

const summary = (batch, filter) => [
  h("section.card.padded.stack.summary", {},
    headline(batch),
    progress(batch),
    h("div.counts", {}, statuses.map((status) => statusButton(batch, status, filter)))),
  card("Moves in the shortest path", h("small", {}, "jobs"), movesChart(batch, filter)),
];

// download goes through a blob, because a link cannot carry the token, and so
// that nothing is saved of an export that breaks off.
async function download(id, { route, query }, format) {
  const reply = await call(`${batchPath(id)}/${route}`, { query: { ...query, format } });
  let blob;
  try {
    blob = await reply.blob();
  } catch {
    throw new Error("the download broke off, and nothing was saved");
  }
  saveFile(`${id}.${format}`, blob);
}

export async function batchPage(page, id) {
  const { root, signal, attempt } = page;
  const path = batchPath(id);
  let batch;

  const title = h("div");
  const notices = h("div.stack");
  const figures = h("div.split.even", { onclick: toggleFilter });
  const jobs = jobList(page, id, { onFilter: showFigures, tools: ["jsonl", "csv"].map(downloadButton) });
  const cancelButton = button("Cancel", () => change("cancel"), ".cancel");
  const retryButton = button("Retry", retry, ".retry");
  const actions = h("div.actions", {}, cancelButton, retryButton, button("Delete", remove, ".danger"));

  function downloadButton(format) {
    const save = () => download(id, jobs.source(), format);
    return button(`↓ ${format.toUpperCase()}`, () => attempt(save), ".download");
  }

  // toggleFilter answers a click on a status or on a bar of the histogram.
  function toggleFilter({ target }) {
    const control = target.closest("button");
    if (!control) return;
    const key = control.dataset.status ? "status" : "moves";
    const wasChosen = control.ariaPressed === "true";
    jobs.setFilter({ [key]: wasChosen ? "" : control.dataset[key] });
  }

  function change(action, query) {
    return attempt(async () => {
      const changed = await json(`${path}/${action}`, { method: "POST", query });
      await show(changed);
    });
  }

  async function retry() {
    const budget = h("input", { type: "number", min: batch.max_states, value: batch.max_states, required: true });
    if (batch.counts.failed) {
      const agreed = await confirmed({
        title: `Retry ${id}?`,
        text: `${plural(batch.counts.failed, "job")} failed. A job that spent its search budget needs a larger one.`,
        action: "Retry",
        fields: [field("Search budget, in states", budget)],
      });
      if (!agreed) return;
    }
    await change("retry", { max_states: budget.value });
  }

  async function remove() {
    const agreed = await confirmed({
      title: `Delete ${id}?`,
      text: "Its jobs and results are removed for good.",
      action: "Delete",
    });
    if (!agreed) return;
    await attempt(async () => {
      await call(path, { method: "DELETE" });
      go("#/");
    });
  }

  function showFigures() {
    update(figures, summary(batch, jobs.filter()));
  }

  async function show(latest) {
    batch = latest;
    cancelButton.disabled = ended(batch);
    retryButton.disabled = batch.state !== "canceled" && !batch.counts.failed;
    update(title, crumbs(), h("h1", {}, batch.id, stateBadge(batch)), h("p.muted", {}, subtitle(batch)));
    const warnings = history.state?.warnings ?? [];
    update(notices,
      batch.stalled && notice("stalled", "Nothing is moving.", batch.stalled),
      warnings.map((warning) => notice("stalled", "Warning.", warning)));
    showFigures();
    if (!root.firstChild) root.append(h("div.heading", {}, title, actions), notices, figures, jobs.element);
    await jobs.follow(batch);
  }

  // While the batch runs, the server's wait sets the pace, so that its end shows at once.
  await poll(page, async () => {
    const running = batch && !ended(batch);
    const latest = await json(path, { signal, query: running ? { wait: "500ms" } : {} });
    await show(latest);
    return ended(batch) ? 2 : 0;
  });
}
