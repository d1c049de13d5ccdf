// The page of one batch.

import { batchPath, call, json, poll } from "./api.js";
import { histogram } from "./charts.js";
import { h, update } from "./dom.js";
import { ago, count, duration, label, plural, secondsBetween, statuses } from "./format.js";
import { button, card, confirmed, crumbs, empty, ended, field, go, jobsOf, notice, progress, rate, share, stateBadge, timing } from "./parts.js";
import { jobTable } from "./table.js";

const subtitle = (batch) =>
  [`Submitted ${ago(batch.created_at)}`, `${batch.priority} priority`,
    batch.expires_at && `kept for ${duration(secondsBetween(Date.now(), batch.expires_at))}`].filter(Boolean).join(" · ");

const headline = (batch) => (batch.state === "submitting" ? "So far" : `${Math.floor((100 * batch.finished) / (batch.total || 1))}%`);

const summary = (batch, filter) => [
  h("section.card.padded.stack.summary", {},
    h("div.heading", {},
      h("p", {}, h("b", {}, headline(batch)), ended(batch) ? ` of ${plural(batch.total, "job")}` : ` ${share(batch)} jobs`),
      h("p", {}, rate(batch) && `${rate(batch)} jobs/s · `, timing(batch))),
    progress(batch),
    h("div.counts", {}, statuses.map((status) =>
      h("button", { type: "button", "data-tone": status, "data-status": status, "aria-pressed": String(status === filter.status), disabled: !jobsOf(batch, status) },
        h("span", {}, label(status)), h("b", {}, count(jobsOf(batch, status))))))),
  card("Moves in the shortest path", h("small", {}, "jobs"), batch.histogram.length
    ? histogram(batch.histogram, filter.moves)
    : empty("No paths", ended(batch) ? "No job of this batch has a solution." : "They appear here as jobs are solved.")),
];

// download goes through a blob, because a link cannot carry the token, and so
// that nothing is saved of an export that breaks off.
async function download(id, query) {
  const reply = await call(`${batchPath(id)}/results`, { query });
  const blob = await reply.blob().catch(() => Promise.reject(new Error("the download broke off, and nothing was saved")));
  const href = URL.createObjectURL(blob);
  h("a", { href, download: `${id}.${query.format}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export async function batchPage(page, id) {
  const { root, signal, attempt } = page;
  const path = batchPath(id);
  let batch;
  const [title, notices, figures] = [h("div"), h("div.stack"), h("div.split.even")];
  const jobs = jobTable(page, id, () => update(figures, summary(batch, jobs.filter())),
    ["jsonl", "csv"].map((format) =>
      button(`↓ ${format.toUpperCase()}`, () => attempt(() => download(id, { format, ...jobs.filter() })), ".download")));

  const change = (action, query) => attempt(async () => show(await json(`${path}/${action}`, { method: "POST", query })));
  const cancel = button("Cancel", () => change("cancel"), ".cancel");
  const retry = button("Retry", async () => {
    const budget = h("input", { type: "number", min: batch.max_states, value: batch.max_states, required: true });
    const text = `${plural(batch.counts.failed, "job")} failed. A job that spent its search budget needs a larger one.`;
    if (!batch.counts.failed || (await confirmed(`Retry ${id}?`, text, "Retry", field("Search budget, in states", budget)))) {
      await change("retry", { max_states: budget.value });
    }
  }, ".retry");
  const remove = button("Delete", async () => {
    if (await confirmed(`Delete ${id}?`, "Its jobs and results are removed for good.", "Delete")) {
      await attempt(() => call(path, { method: "DELETE" }).then(() => go("#/")));
    }
  }, ".danger");

  async function show(status) {
    batch = status;
    cancel.disabled = ended(batch);
    retry.disabled = batch.state !== "canceled" && !batch.counts.failed;
    update(title, crumbs(), h("h1", {}, batch.id, stateBadge(batch)), h("p.muted", {}, subtitle(batch)));
    update(notices,
      batch.stalled && notice("stalled", "Nothing is moving.", batch.stalled),
      (history.state?.warnings ?? []).map((warning) => notice("stalled", "Warning.", warning)));
    update(figures, summary(batch, jobs.filter()));
    if (!root.firstChild) root.append(h("div.heading", {}, title, h("div.actions", {}, cancel, retry, remove)), notices, figures, jobs.element);
    await jobs.follow(batch);
  }

  figures.addEventListener("click", ({ target }) => {
    const control = target.closest("button");
    const key = control?.dataset.status ? "status" : "moves";
    if (control) jobs.setFilter({ [key]: control.ariaPressed === "true" ? "" : control.dataset[key] });
  });
  await poll(page, async () => {
    await show(await json(path, { signal, query: { wait: batch && !ended(batch) && "500ms" } }));
    return ended(batch) ? 2 : 0;
  });
}
