// The page of one job.

import { batchPath, call, json, poll } from "./api.js";
import { h } from "./dom.js";
import { count, plural, sentence } from "./format.js";
import { badge, batchLink, card, crumbs, empty, jobLink, notice } from "./parts.js";
import { player } from "./player.js";

const verdict = (job) => ({
  solved: `The shortest solution takes ${plural(job.moves, "move")}.`,
  over_limit: `It can be solved, but the shortest solution takes ${plural(job.moves, "move")}, which is over the limit.`,
  unsolvable: "It is proven to have no solution of any length.",
  invalid: "The puzzle is malformed.",
  failed: "Its search did not finish.",
  canceled: "Its batch was canceled before its turn came.",
  pending: "It is waiting for a worker.",
})[job.status];

function details(job) {
  const facts = [
    ["ID", h("code", {}, job.id)],
    ["Kind", job.kind],
    ["Size", job.grid && `${job.grid.length} × ${job.grid[0].length}`],
    ["Move limit", job.max_moves === 0 ? "none" : job.max_moves],
    ["Source", job.source],
    ["Path", job.path && h("code", {}, job.path)],
    ["Meta", job.meta !== undefined && h("code", {}, JSON.stringify(job.meta))],
  ];
  return h("dl.facts", {}, facts.filter(([, value]) => value).map(([name, value]) => [h("dt", {}, name), h("dd", {}, value)]));
}

async function board(job, signal) {
  if (!job.grid) return h("section.card", {}, empty("No board to draw", sentence(job.error)));
  const text = await (await call(`jobs/${job.id}/drawing`, { signal })).text();
  return player(new DOMParser().parseFromString(text, "image/svg+xml").documentElement, job.path ?? "", signal);
}

export async function jobPage(page, id) {
  const { root, signal } = page;
  let shown; // the status on the page
  await poll(page, async () => {
    const job = await json(`jobs/${encodeURIComponent(id)}`, { signal, query: { with_puzzles: true, wait: shown === "pending" && "2s" } });
    if (job.status !== shown) {
      const [batch, number] = [job.id.split(":")[0], Number(job.id.split(":")[1])];
      const [{ total }, drawing] = await Promise.all([json(batchPath(batch), { signal }), board(job, signal)]);
      const neighbour = (text, n) => h("a.button", n >= 1 && n <= total ? { href: jobLink(`${batch}:${n}`) } : { "aria-disabled": "true" }, text);
      root.replaceChildren(
        h("div.heading", {},
          h("div", {}, crumbs([batch, batchLink(batch)]), h("h1", {}, job.name ?? `Job ${count(number)}`, badge(job.status)), h("p.muted", {}, verdict(job))),
          h("div.actions", {}, neighbour("Previous job", number - 1), neighbour("Next job", number + 1))),
        h("div.stack", {}, job.status === "failed" && notice("failed", "Failed.", job.error)),
        h("div.split", {}, drawing, card("Details", null, details(job))));
      shown = job.status;
    }
    return shown === "pending" ? 0 : 10; // a retry can still change it
  });
}
