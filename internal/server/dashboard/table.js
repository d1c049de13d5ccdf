// A batch's jobs, a page at a time. Pages go by job number, so the last costs no
// more than the first. The view lives in the history entry, so that Back finds it.

import { batchPath, call } from "./api.js";
import { h, update } from "./dom.js";
import { count, label, statuses } from "./format.js";
import { badge, button, card, empty, field, jobLink, jobsOf, table } from "./parts.js";

const pageSize = 25;

const numberOf = (job) => Number(job.id.split(":")[1]);

const columns = [
  ["Job", ".key", (job) => h("a.row-link", { href: jobLink(job.id) }, count(numberOf(job)))],
  ["Name or source", ".clip", (job) => job.name ?? job.source],
  ["Kind", ".muted.wide", (job) => job.kind],
  ["Status", "", (job) => badge(job.status)],
  ["Moves", ".number", (job) => job.moves?.toLocaleString("en")],
  ["Path or error", ".clip.grow.wide", (job) => job.error ?? h("code", {}, job.path?.slice(0, 120))],
];

// jobTable calls onFilter when the filter changes, and shows tools in its header.
export function jobTable({ signal, attempt }, id, onFilter, tools) {
  let view = { status: "", moves: "", trail: [], ...history.state?.view }; // trail holds where each page so far starts
  let batch;
  let rows = null; // one more than a page, if there is a next; null until they are read

  const filter = () => ({ status: view.status, moves: view.moves });
  const list = h("div.scroll");
  const status = h("select", { id: "status", onchange: () => setFilter({ status: status.value }) },
    h("option", { value: "" }, "any"), statuses.map((value) => h("option", { value }, label(value))));
  const moves = h("input", { id: "moves", placeholder: "8..14", size: 7, onchange: () => setFilter({ moves: moves.value.trim() }) });
  const jump = h("input", { type: "number", min: 1, placeholder: "1", onchange: () => turn({ trail: jump.value > 1 ? [Math.floor(jump.value) - 1] : [] }) });
  const previous = button("Previous", () => turn({ trail: view.trail.slice(0, -1) }));
  const next = button("Next", () => rows && turn({ trail: [...view.trail, numberOf(rows[pageSize - 1])] }), ".next");
  const place = h("small", { role: "status" });

  function turn(changes) {
    [view, rows] = [{ ...view, ...changes }, null];
    history.replaceState({ ...history.state, view }, "");
    return attempt(load);
  }

  function setFilter(changes) {
    turn({ ...changes, trail: [] });
    showFilter();
    onFilter();
  }

  function showFilter() {
    [status.value, moves.value, jump.value] = [view.status, view.moves, ""];
  }

  async function load() {
    const asked = view;
    const query = { ...filter(), after: view.trail.at(-1), limit: pageSize + 1, partial: true };
    const none = view.status && !jobsOf(batch, view.status); // which saves a search of the whole batch
    const text = none ? "" : await (await call(`${batchPath(id)}/results`, { signal, query })).text();
    if (asked !== view) return;
    rows = text.split("\n").filter(Boolean).map((line) => JSON.parse(line));
    const shown = rows.slice(0, pageSize);
    [previous.disabled, next.disabled] = [!view.trail.length, rows.length <= pageSize];
    update(place, shown.length && `Jobs ${count(numberOf(shown[0]))} to ${count(numberOf(shown.at(-1)))} of ${count(batch.total)}`);
    update(list, shown.length ? table(columns, shown) : empty("No such jobs", "No job matches from here on. Try another filter."));
  }

  // follow reads the page again if the batch's new status can have changed it.
  async function follow(latest) {
    const moved = !batch || ["state", "total", "finished"].some((name) => batch[name] !== latest[name]);
    const settled = rows?.length > pageSize && rows.every((job) => job.status !== "pending") && batch.state === latest.state && latest.finished >= batch.finished;
    batch = latest;
    if (rows && (!moved || settled)) return;
    await load().catch((error) => {
      rows = null;
      if (error.status !== 400) throw error; // a bad filter has had its alert
    });
  }

  showFilter();
  const filters = h("div.actions.filters", {}, field("Status", status), field("Moves", moves), field("From job", jump), tools);
  const element = card("Jobs", filters, list, h("footer.heading", {}, place, h("div.actions", {}, previous, next)));
  return { element, filter, setFilter, follow };
}
