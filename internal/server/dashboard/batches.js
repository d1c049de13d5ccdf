// The list of batches, a page at a time. The address has the filter, and the batch after which the page starts.

import { batchLink, pushParams, replaceParams } from "./address.js";
import { json, poll } from "./api.js";
import { h, update } from "./dom.js";
import { ago, sentence } from "./format.js";
import { button, card, choices, empty, table } from "./parts.js";
import { finishedOfTotal, progress, rate, stateBadge, timing } from "./status.js";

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

const unfinished = "submitting,running";

const filters = [
  { value: "", title: "All" },
  { value: unfinished, title: "Unfinished" },
  { value: "running", title: "Running" },
  { value: "done", title: "Done" },
  { value: "canceled", title: "Canceled" },
];

// readPage resolves to {batches, next, moreUnfinished}. The first page of all batches starts with the running and
// then the submitting ones, however old. Those come again at their place in a later page, so that none is skipped.
async function readPage({ state, after }, signal) {
  const read = (query) => json("batches", { signal, query: { ...query, limit: pageSize } });
  if (state || after) return read({ state, after });
  const lists = await Promise.all([read({ state: "running" }), read({ state: unfinished }), read({})]);
  const [, notEnded, newest] = lists;
  const byID = new Map(lists.flatMap((list) => list.batches).map((batch) => [batch.id, batch]));
  return { batches: [...byID.values()], next: newest.next, moreUnfinished: Boolean(notEnded.next) };
}

function batchTable(batches, { state, after }) {
  if (batches.length) return table(columns, batches);
  if (state || after) return empty("No such batches", "No batch matches from here on. Try another filter.");
  return empty("No batches yet", "Submit a file of puzzles, or try the example, and watch it being solved here.");
}

// batchList returns its element, and a function that keeps it up to date until the page is left.
export function batchList(page) {
  const { signal, attempt, params } = page;
  let shown = { state: params.state, after: params.after };
  let earlier = history.state?.earlier ?? []; // It holds the after of each page that Older has left.
  let next; // This is the last batch of this page, if there is another page.

  const filter = choices("State", filters, (state) => show({ state }, []));
  const list = h("div.scroll.batches", {}, empty("Loading…", ""));
  const allUnfinished = button("All unfinished batches", () => show({ state: unfinished }, []), ".unfinished");
  const newer = button("Newer", () => show({ ...shown, after: earlier.at(-1) }, earlier.slice(0, -1)), ".newer");
  const older = button("Older", () => show({ ...shown, after: next }, [...earlier, shown.after]), ".older");
  const pager = h("footer.actions", { hidden: true }, allUnfinished, newer, older);

  function show(wanted, earlierPages) {
    shown = wanted;
    earlier = earlierPages;
    pushParams(shown, { earlier });
    filter.choose(shown.state ?? "");
    return attempt(refresh);
  }

  // It adds no history entry, since Back would only return to the page that is gone.
  function showFirstPageInPlace() {
    shown = { state: shown.state };
    earlier = [];
    replaceParams(shown);
    return refresh();
  }

  async function refresh() {
    const asked = shown;
    let got;
    try {
      got = await readPage(asked, signal);
    } catch (error) {
      const earlierBatchIsGone = error.status === 404 && asked.after;
      if (!earlierBatchIsGone) throw error;
      if (asked === shown) await showFirstPageInPlace();
      return;
    }
    if (asked !== shown) return; // The user has asked for something else meanwhile.
    next = got.next;
    allUnfinished.hidden = !got.moreUnfinished;
    newer.disabled = !shown.after;
    older.disabled = !next;
    pager.hidden = newer.disabled && older.disabled;
    update(list, batchTable(got.batches, shown));
  }

  // The search for an ended state may pass over every batch, so it is repeated less often.
  function follow() {
    return poll(page, async () => {
      await refresh();
      return ["done", "canceled"].includes(shown.state) ? 5 : 1;
    });
  }

  filter.choose(shown.state ?? "");
  return { element: card("Batches", filter.element, list, pager), follow };
}
