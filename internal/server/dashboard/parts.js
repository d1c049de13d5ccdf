// The pieces that several pages share.

import { h, svg } from "./dom.js";
import { compact, count, duration, label, secondsBetween, sentence, statuses } from "./format.js";

export const batchLink = (id) => `#/batches/${id}`;
export const jobLink = (id) => `#/jobs/${id}`;

// go opens a page, and hands it some state.
export function go(hash, state = null) {
  history.pushState(state, "", hash);
  dispatchEvent(new Event("hashchange"));
}

export const ended = (batch) => batch.state === "done" || batch.state === "canceled";

export const jobsOf = (batch, status) => (status === "pending" ? batch.total - batch.finished : batch.counts[status]);

export const badge = (status) => h("span.badge", { "data-tone": status }, label(status));

export const stateBadge = (batch) => badge(batch.stalled ? "stalled" : batch.state);

export const notice = (tone, title, text) => h("p.notice", { "data-tone": tone }, h("strong", {}, title), " ", sentence(text));

// button shows that it is busy, and takes no further click, until its action is over.
export function button(text, action, selector = "") {
  async function onclick({ currentTarget: self }) {
    if (self.ariaBusy) return;
    self.ariaBusy = "true";
    await action();
    self.ariaBusy = null;
  }
  return h(`button.button${selector}`, { type: "button", onclick }, text);
}

export const field = (name, control) => h("label.field", {}, h("span", {}, name), control);

export const card = (title, aside, ...body) => h("section.card", {}, h("header", {}, h("h2", {}, title), aside), body);

export const stat = (name, value, hint) => h("div.stat", {}, h("dt", {}, name), h("dd", {}, h("b", {}, value), h("small", {}, hint)));

export const empty = (title, text, ...more) => h("div.empty", {}, h("h3", {}, title), h("p", {}, text), more);

export const crumbs = (...links) =>
  h("nav.crumbs", { "aria-label": "Breadcrumb" }, [["Overview", "#/"], ...links].map(([text, href]) => h("a", { href }, text)));

export const icon = (d) => svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d }));

// table takes columns of [title, classes, cell], where cell renders one row's value.
export const table = (columns, rows) =>
  h("table", {},
    h("thead", {}, h("tr", {}, columns.map(([title, classes]) => h(`th${classes}`, { scope: "col" }, title)))),
    h("tbody", {}, rows.map((row) => h("tr", {}, columns.map(([, classes, cell]) => h(`td${classes}`, {}, cell(row)))))));

export const progress = (batch) =>
  h("div.progress",
    { role: "progressbar", "aria-label": "Jobs finished", "aria-valuenow": batch.finished, "aria-valuemax": batch.total },
    statuses.slice(0, -1).map((status) =>
      h("i", { "data-tone": status, style: `width: ${(100 * batch.counts[status]) / (batch.total || 1)}%` })));

// share marks with a plus a total that is still to grow.
export const share = (batch) =>
  ended(batch) ? count(batch.total) : `${count(batch.finished)} of ${count(batch.total)}${batch.state === "submitting" ? "+" : ""}`;

export const rate = (batch) => batch.jobs_per_second > 0 && !batch.stalled && compact(batch.jobs_per_second);

export function timing(batch) {
  if (ended(batch)) return `took ${duration(secondsBetween(batch.created_at, batch.ended_at))}`;
  return batch.seconds_left ? `${duration(Math.max(1, batch.seconds_left))} left` : "waiting";
}

// confirmed asks in a modal dialog, and resolves to whether the action was chosen.
export function confirmed(title, text, action, ...fields) {
  const dialog = h("dialog.card", { "aria-label": title },
    h("form.stack", { method: "dialog" }, h("h2", {}, title), h("p.muted", {}, text), fields,
      h("div.actions", {}, button("Back", () => dialog.close()), h("button.button.primary", { value: "yes" }, action))));
  document.querySelector("main").append(dialog);
  dialog.showModal();
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    }));
}
