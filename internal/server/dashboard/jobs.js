// A batch's jobs, a page at a time. Pages go by job number, so the last costs no more than the first.
// The address says what is shown: the view, the filters, and the job after which the page starts.

import { pushParams } from "./address.js";
import { batchPath, text } from "./api.js";
import { h, update } from "./dom.js";
import { count, jobNumber, label, statuses } from "./format.js";
import { button, choices, empty, field } from "./parts.js";
import { ended, jobsOf } from "./status.js";
import { jobTable } from "./table.js";
import { thumbnails } from "./thumbnails.js";

const pageSize = 24; // It fills the rows of 2, 3, 4 or 6 thumbnails.

// A read may pass over the whole batch. While the batch runs, the next waits this many times as long as the last took.
const restFactor = 4;

const views = [
  { value: "", title: "Table" },
  { value: "boards", title: "Boards" },
  { value: "hardest", title: "Hardest" },
];

// jobList calls onFilter when the filter changes, and shows the tools in its header.
export function jobList({ signal, alert, attempt, params }, id, { onFilter, tools }) {
  let shown = { view: params.view, status: params.status, moves: params.moves, after: params.after };
  let earlier = history.state?.earlier ?? []; // It holds the after of each page that Next has left.
  let batch;
  let rows = null; // There is one more than a page if another page follows. It is null until they are read.
  let restUntil = 0;

  const viewChoices = choices("View", views, setView);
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
  const list = h("div.scroll.jobs");
  const place = h("small", { role: "status" });
  const previous = button("Previous", () => show({ after: earlier.at(-1) }, earlier.slice(0, -1)), ".previous");
  const next = button("Next", nextPage, ".next");
  const pager = h("div.actions", {}, previous, next);
  const boards = thumbnails(signal, showRows);

  const filter = () => ({ status: shown.status, moves: shown.moves });
  const isHardest = () => shown.view === "hardest";

  // source returns the route and query that give all that the view selects, and not just this page.
  function source() {
    if (isHardest()) return { route: "hardest", query: { ...filter(), limit: pageSize } };
    return { route: "results", query: filter() };
  }

  function show(changes, earlierPages) {
    shown = { ...shown, ...changes };
    earlier = earlierPages;
    rows = null;
    pushParams(shown, { ...history.state, earlier });
    showControls();
    list.ariaBusy = "true";
    return attempt(load);
  }

  function setView(view) {
    if (view === "hardest") show({ view, after: "" }, []);
    else show({ view }, earlier);
  }

  function setFilter(changes) {
    fromJob.value = "";
    show({ ...changes, after: "" }, []);
    onFilter();
  }

  async function nextPage() {
    if (rows) await show({ after: jobNumber(rows[pageSize - 1]) }, [...earlier, shown.after]);
  }

  function jumpToJob() {
    show({ after: Math.max(0, Math.floor(fromJob.value) - 1) }, []);
  }

  function showControls() {
    viewChoices.choose(shown.view ?? "");
    status.value = shown.status ?? "";
    moves.value = shown.moves ?? "";
    fromJob.disabled = isHardest();
    pager.hidden = isHardest();
  }

  async function readRows() {
    if (shown.status && !jobsOf(batch, shown.status)) return []; // This saves a search of the whole batch.
    const { route, query } = source();
    const paging = isHardest() ? {} : { after: shown.after, limit: pageSize + 1, partial: true };
    const body = await text(`${batchPath(id)}/${route}`, { signal, query: { ...query, ...paging } });
    const lines = body.split("\n").filter(Boolean);
    return lines.map((line) => JSON.parse(line));
  }

  function placeOf(jobs) {
    const total = count(batch.total);
    if (!isHardest()) return `Jobs ${count(jobNumber(jobs[0]))} to ${count(jobNumber(jobs.at(-1)))} of ${total}`;
    return `The ${count(jobs.length)} with the most moves${ended(batch) ? "" : " so far"}, of ${total}`;
  }

  function showRows() {
    if (!rows) return;
    previous.disabled = !shown.after;
    next.disabled = rows.length <= pageSize;
    const jobs = rows.slice(0, pageSize);
    if (!jobs.length) {
      const reason = isHardest() ? "No job that matches has a path." : "No job matches from here on.";
      update(place);
      update(list, empty("No such jobs", `${reason} Try another filter.`));
      return;
    }
    const hasPictures = isHardest() || shown.view === "boards";
    update(place, placeOf(jobs));
    update(list, hasPictures ? boards(jobs) : jobTable(jobs));
  }

  async function load() {
    const asked = shown;
    const began = performance.now();
    const got = await readRows();
    if (asked !== shown) return; // The user has asked for something else meanwhile.
    restUntil = performance.now() + restFactor * (performance.now() - began);
    rows = got;
    list.ariaBusy = null;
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
    const isResting = !ended(latest) && performance.now() < restUntil;
    if (isResting) return;
    const upToDate = rowsStillHold(latest);
    batch = latest;
    if (upToDate) return;
    try {
      await load();
    } catch (error) {
      rows = null;
      if (error.status !== 400) throw error;
      alert(error); // The page stays, so that a bad filter can be mended.
    }
  }

  showControls();
  const filters = h("div.actions.filters", {},
    field("Status", status),
    field("Moves", moves),
    field("From job", fromJob),
    tools);
  const element = h("section.card", {},
    h("header", {}, h("div.title", {}, h("h2", {}, "Jobs"), viewChoices.element), filters),
    list,
    h("footer.heading", {}, place, pager));
  return { element, filter, setFilter, source, follow };
}
