// A batch's jobs, a page at a time. Pages go by job number, so the last costs no
// more than the first. The view lives in the history entry, so that Back finds it.

import { batchPath, text } from "./api.js";
import { h, update } from "./dom.js";
import { count, label, parseJobID, statuses } from "./format.js";
import { badge, button, card, empty, field, jobLink, table } from "./parts.js";
import { jobsOf } from "./status.js";

const pageSize = 25;

const numberOf = (job) => parseJobID(job.id).number;

const pathOrError = (job) => job.error ?? h("code", {}, job.path?.slice(0, 120));

const columns = [
  { title: "Job", classes: ".key", cell: (job) => h("a.row-link", { href: jobLink(job.id) }, count(numberOf(job))) },
  { title: "Name or source", classes: ".clip", cell: (job) => job.name ?? job.source },
  { title: "Kind", classes: ".muted.wide", cell: (job) => job.kind },
  { title: "Status", cell: (job) => badge(job.status) },
  { title: "Moves", classes: ".number", cell: (job) => job.moves?.toLocaleString("en") },
  { title: "Path or error", classes: ".clip.grow.wide", cell: pathOrError },
];

// jobTable calls onFilter when the filter changes, and shows the tools in its header.
export function jobTable({ signal, attempt }, id, { onFilter, tools }) {
  // The trail holds, for each page so far but the first, the job after which it starts.
  let view = { status: "", moves: "", trail: [], ...history.state?.view };
  let batch;
  let rows = null; // There is one more than a page if another page follows. It is null until they are read.

  const status = h("select", { id: "status", onchange: () => setFilter({ status: status.value }) },
    h("option", { value: "" }, "any"),
    statuses.map((value) => h("option", { value }, label(value))));
  const moves = h("input", {
    id: "moves",
    placeholder: "8..14",
    size: 7,
    onchange: () => setFilter({ moves: moves.value.trim() }),
  });
  const fromJob = h("input", { type: "number", min: 1, placeholder: "1", onchange: jumpToJob });
  const list = h("div.scroll");
  const place = h("small", { role: "status" });
  const previous = button("Previous", () => changeView({ trail: view.trail.slice(0, -1) }));
  const next = button("Next", nextPage, ".next");

  const filter = () => ({ status: view.status, moves: view.moves });

  function changeView(changes) {
    view = { ...view, ...changes };
    rows = null;
    history.replaceState({ ...history.state, view }, "");
    return attempt(load);
  }

  async function nextPage() {
    if (!rows) return;
    const lastShown = numberOf(rows[pageSize - 1]);
    await changeView({ trail: [...view.trail, lastShown] });
  }

  function jumpToJob() {
    const number = Math.floor(fromJob.value);
    changeView({ trail: number > 1 ? [number - 1] : [] });
  }

  function setFilter(changes) {
    changeView({ ...changes, trail: [] });
    showFilter();
    onFilter();
  }

  function showFilter() {
    status.value = view.status;
    moves.value = view.moves;
    fromJob.value = "";
  }

  async function readRows() {
    if (view.status && !jobsOf(batch, view.status)) return []; // This saves a search of the whole batch.
    const query = { ...filter(), after: view.trail.at(-1), limit: pageSize + 1, partial: true };
    const body = await text(`${batchPath(id)}/results`, { signal, query });
    const lines = body.split("\n").filter(Boolean);
    return lines.map((line) => JSON.parse(line));
  }

  function showRows() {
    previous.disabled = !view.trail.length;
    next.disabled = rows.length <= pageSize;
    const shown = rows.slice(0, pageSize);
    if (!shown.length) {
      update(place);
      update(list, empty("No such jobs", "No job matches from here on. Try another filter."));
      return;
    }
    update(place, `Jobs ${count(numberOf(shown[0]))} to ${count(numberOf(shown.at(-1)))} of ${count(batch.total)}`);
    update(list, table(columns, shown));
  }

  async function load() {
    const asked = view;
    const got = await readRows();
    if (asked !== view) return; // The user has changed the view meanwhile.
    rows = got;
    showRows();
  }

  // rowsStillHold reports whether the rows are right for the batch's latest status too.
  function rowsStillHold(latest) {
    if (!rows || batch.state !== latest.state) return false;
    const unchanged = batch.total === latest.total && batch.finished === latest.finished;
    const fullAndFinished = rows.length > pageSize && rows.every((job) => job.status !== "pending");
    const retried = latest.finished < batch.finished;
    return unchanged || (fullAndFinished && !retried);
  }

  // follow reads the page again if the batch's new status can have changed it.
  async function follow(latest) {
    const upToDate = rowsStillHold(latest);
    batch = latest;
    if (upToDate) return;
    try {
      await load();
    } catch (error) {
      rows = null;
      if (error.status !== 400) throw error; // A bad filter has had its alert.
    }
  }

  showFilter();
  const filters = h("div.actions.filters", {},
    field("Status", status),
    field("Moves", moves),
    field("From job", fromJob),
    tools);
  const footer = h("footer.heading", {}, place, h("div.actions", {}, previous, next));
  return { element: card("Jobs", filters, list, footer), filter, setFilter, follow };
}
