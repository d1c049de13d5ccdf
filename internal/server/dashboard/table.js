// Jobs as a table.

import { jobLink } from "./address.js";
import { h } from "./dom.js";
import { count, jobNumber, shortError } from "./format.js";
import { badge, jobName, table } from "./parts.js";

const pathOrError = (job) => shortError(job) ?? (job.path && h("code", {}, job.path.slice(0, 120)));

// A narrow table has no titles, so the number gets its unit there.
const moves = (job) =>
  job.moves !== undefined && [count(job.moves), h("span.narrow", {}, job.moves === 1 ? " move" : " moves")];

const columns = [
  { title: "Job", classes: ".key", cell: (job) => h("a.row-link", { href: jobLink(job.id) }, count(jobNumber(job))) },
  { title: "Name or source", classes: ".clip", cell: jobName },
  { title: "Kind", classes: ".muted.wide", cell: (job) => job.kind },
  { title: "Status", cell: (job) => badge(job.status) },
  { title: "Moves", classes: ".number.moves", cell: moves },
  { title: "Path or error", classes: ".clip.grow", cell: pathOrError },
];

export const jobTable = (jobs) => table(columns, jobs);
