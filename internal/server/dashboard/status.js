// What a batch's status says, in words and as a progress bar.

import { h } from "./dom.js";
import { compact, count, duration, secondsBetween, statuses } from "./format.js";
import { badge } from "./parts.js";

export const ended = (batch) => batch.state === "done" || batch.state === "canceled";

export const jobsOf = (batch, status) => (status === "pending" ? batch.total - batch.finished : batch.counts[status]);

export const stateBadge = (batch) => badge(batch.stalled ? "stalled" : batch.state);

export function progress(batch) {
  const attributes = {
    role: "progressbar",
    "aria-label": "Jobs finished",
    "aria-valuenow": batch.finished,
    "aria-valuemax": batch.total,
  };
  const percent = (status) => (100 * batch.counts[status]) / (batch.total || 1);
  const segment = (status) => h("i", { "data-tone": status, style: `width: ${percent(status)}%` });
  return h("div.progress", attributes, statuses.filter((status) => status !== "pending").map(segment));
}

// finishedOfTotal marks with a plus a total that is still to grow.
export function finishedOfTotal(batch) {
  if (ended(batch)) return count(batch.total);
  const plus = batch.state === "submitting" ? "+" : "";
  return `${count(batch.finished)} of ${count(batch.total)}${plus}`;
}

// rate is empty for a batch that is not moving.
export function rate(batch) {
  const moving = batch.jobs_per_second > 0 && !batch.stalled;
  return moving ? compact(batch.jobs_per_second) : "";
}

export function timing(batch) {
  if (ended(batch)) return `took ${duration(secondsBetween(batch.created_at, batch.ended_at))}`;
  return batch.seconds_left ? `${duration(Math.max(1, batch.seconds_left))} left` : "waiting";
}
