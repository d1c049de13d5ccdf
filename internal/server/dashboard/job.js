// The page of one job.

import { batchLink, jobLink } from "./address.js";
import { batchPath, jobPath, json, poll, text } from "./api.js";
import { h, update } from "./dom.js";
import { fetchDrawing } from "./drawing.js";
import { count, parseJobID, plural, sentence } from "./format.js";
import { badge, button, card, crumbs, empty, notice } from "./parts.js";
import { player } from "./player.js";
import { copyText, saveFile } from "./save.js";

// A line could otherwise break inside a move such as A-1.
const unbrokenWords = (path) => path.split(/( )/).map((part) => (part.includes("-") ? h("span.word", {}, part) : part));

const breakAtSlashes = (source) => source.split("/").flatMap((part, i) => (i ? ["/", h("wbr"), part] : [part]));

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
    "Move limit": job.max_moves === 0 ? "none" : JSON.stringify(job.max_moves),
    Source: job.source && breakAtSlashes(job.source),
    Path: job.path && h("code", {}, ...unbrokenWords(job.path)),
    "Shortest paths": job.paths && count(job.paths) + (job.paths === maxPaths ? " or more" : ""),
    Meta: job.meta !== undefined && h("code", {}, JSON.stringify(job.meta)),
  };
  const known = Object.entries(facts).filter(([, value]) => value);
  return h("dl.facts", {}, known.map(([name, value]) => [h("dt", {}, name), h("dd", {}, value)]));
}

// These fields of a result are no part of its puzzle.
const resultFields = ["id", "status", "moves", "path", "paths", "error", "source", "meta"];

// puzzleText returns a job's puzzle as JSON input, with a line for each row of the grid.
function puzzleText(job) {
  const fields = Object.entries(job).filter(([name]) => !resultFields.includes(name));
  return `${JSON.stringify(Object.fromEntries(fields), null, 2)}\n`;
}

function boardActions({ attempt }, job) {
  const done = h("small", { role: "status" });

  async function copy() {
    await copyText(puzzleText(job));
    update(done, "Copied");
    setTimeout(() => update(done), 3000);
  }

  function download() {
    saveFile(`${job.id.replace(":", "-")}.json`, new Blob([puzzleText(job)], { type: "application/json" }));
  }

  return h("footer.actions", {},
    done,
    button("Copy board", () => attempt(copy), ".copy"),
    button("Download", download, ".download"));
}

function board(job, { svg, reason }, signal) {
  if (svg) return player(svg, job.path ?? "", signal);
  return h("section.card", {}, empty("No board to draw", sentence(reason)));
}

// keepDigits lets JSON.stringify give back a number that JavaScript would round, such as a seed in a job's meta.
function keepDigits(_, value, context) {
  const isRounded = typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER;
  return isRounded && JSON.rawJSON ? JSON.rawJSON(context.source) : value;
}

// showJob returns the status that it shows.
async function showJob(page, id) {
  const { root, signal } = page;
  const source = await text(jobPath(id), { signal, query: { with_puzzles: true } });
  const job = JSON.parse(source, keepDigits);
  const [batch, drawing] = await Promise.all([
    json(batchPath(parseJobID(job.id).batch), { signal }),
    fetchDrawing(job, "drawing", { signal }),
  ]);
  root.replaceChildren(
    heading(job, batch.total),
    h("div.stack", {}, job.status === "failed" && notice("failed", "Failed.", job.error)),
    h("div.split", {},
      board(job, drawing, signal),
      card("Details", null, details(job), job.grid && boardActions(page, job))));
  return job.status;
}

export async function jobPage(page, id) {
  let shownStatus;

  // hasChanged asks without the board, which may take megabytes.
  async function hasChanged() {
    const job = await json(jobPath(id), { signal: page.signal, query: { wait: shownStatus === "pending" && "2s" } });
    return job.status !== shownStatus;
  }

  await poll(page, async () => {
    if (!shownStatus || (await hasChanged())) shownStatus = await showJob(page, id);
    return shownStatus === "pending" ? 0 : 10; // A retry can still change a finished job.
  });
}
