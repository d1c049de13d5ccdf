// The page of one job.

import { batchPath, json, poll, text } from "./api.js";
import { h } from "./dom.js";
import { count, parseJobID, plural, sentence } from "./format.js";
import { badge, batchLink, card, crumbs, empty, jobLink, notice } from "./parts.js";
import { player } from "./player.js";

// A line could otherwise break inside a move such as A-1.
const unbrokenWords = (path) => path.split(/( )/).map((part) => (part.includes("-") ? h("span.word", {}, part) : part));

function explanation(job) {
  const moves = plural(job.moves, "move");
  const byStatus = {
    solved: `The shortest solution takes ${moves}.`,
    over_limit: `It can be solved, but the shortest solution takes ${moves}, which is over the limit.`,
    unsolvable: "It is proven to have no solution of any length.",
    invalid: "The puzzle is malformed.",
    failed: "Its search did not finish.",
    canceled: "Its batch was canceled before its turn came.",
    pending: "It is waiting for a worker.",
  };
  return byStatus[job.status];
}

function heading(job, total) {
  const { batch, number } = parseJobID(job.id);

  function neighbour(title, n) {
    const exists = n >= 1 && n <= total;
    return h("a.button", exists ? { href: jobLink(`${batch}:${n}`) } : { "aria-disabled": "true" }, title);
  }

  return h("div.heading", {},
    h("div", {},
      crumbs({ text: batch, href: batchLink(batch) }),
      h("h1", {}, job.name ?? `Job ${count(number)}`, badge(job.status)),
      h("p.muted", {}, explanation(job))),
    h("div.actions", {}, neighbour("Previous job", number - 1), neighbour("Next job", number + 1)));
}

// maxPaths is where a count of shortest paths stops.
const maxPaths = 1e9;

function details(job) {
  const facts = {
    ID: h("code", {}, job.id),
    Kind: job.kind,
    Size: job.grid && `${job.grid.length} × ${job.grid[0].length}`,
    "Move limit": job.max_moves === 0 ? "none" : job.max_moves,
    Source: job.source,
    Path: job.path && h("code", {}, ...unbrokenWords(job.path)),
    "Shortest paths": job.paths && count(job.paths) + (job.paths === maxPaths ? " or more" : ""),
    Meta: job.meta !== undefined && h("code", {}, JSON.stringify(job.meta)),
  };
  const known = Object.entries(facts).filter(([, value]) => value);
  return h("dl.facts", {}, known.map(([name, value]) => [h("dt", {}, name), h("dd", {}, value)]));
}

async function board(job, signal) {
  if (!job.grid) {
    const why = job.error ?? "the search for its board has not finished";
    return h("section.card", {}, empty("No board to draw", sentence(why)));
  }
  const source = await text(`jobs/${job.id}/drawing`, { signal });
  const drawing = new DOMParser().parseFromString(source, "image/svg+xml").documentElement;
  return player(drawing, job.path ?? "", signal);
}

async function showJob({ root, signal }, job) {
  const [batch, drawing] = await Promise.all([
    json(batchPath(parseJobID(job.id).batch), { signal }),
    board(job, signal),
  ]);
  root.replaceChildren(
    heading(job, batch.total),
    h("div.stack", {}, job.status === "failed" && notice("failed", "Failed.", job.error)),
    h("div.split", {}, drawing, card("Details", null, details(job))));
}

export async function jobPage(page, id) {
  let shownStatus;
  await poll(page, async () => {
    const query = { with_puzzles: true, wait: shownStatus === "pending" && "2s" };
    const job = await json(`jobs/${encodeURIComponent(id)}`, { signal: page.signal, query });
    if (job.status !== shownStatus) {
      await showJob(page, job);
      shownStatus = job.status;
    }
    return shownStatus === "pending" ? 0 : 10; // A retry can still change a finished job.
  });
}
