// Numbers, times, statuses and IDs.

export const statuses = ["solved", "over_limit", "unsolvable", "invalid", "failed", "canceled", "pending"];

export const label = (status) => status.replace("_", " ");

// sum adds up one property of some objects.
export const sum = (objects, name) => objects.reduce((total, object) => total + object[name], 0);

export const count = (n) => Math.round(n).toLocaleString("en");

export const compact = (n) => n.toLocaleString("en", { notation: "compact", maximumSignificantDigits: 3 });

export const plural = (n, noun) => `${count(n)} ${noun}${n === 1 ? "" : "s"}`;

export function duration(seconds) {
  if (seconds < 1) return `${Math.max(1, Math.round(seconds * 1000))} ms`;
  if (seconds < 90) return `${Math.round(seconds)} s`;
  if (seconds < 90 * 60) return `${Math.round(seconds / 60)} min`;
  if (seconds < 48 * 3600) return `${Math.round(seconds / 3600)} h`;
  return `${Math.round(seconds / 86400)} days`;
}

export const secondsBetween = (from, to) => (new Date(to) - new Date(from)) / 1000;

export function ago(time) {
  const seconds = secondsBetween(time, Date.now());
  return seconds < 5 ? "just now" : `${duration(seconds)} ago`;
}

// sentence leaves alone a first word that may be a file name.
export function sentence(text) {
  const capitalised = text.replace(/^[a-z](?=[a-z]* )/, (first) => first.toUpperCase());
  return /[.!?]$/.test(text) ? capitalised : `${capitalised}.`;
}

// parseJobID reads BATCH:NUMBER.
export function parseJobID(id) {
  const [batch, number] = id.split(":");
  return { batch, number: Number(number) };
}

export const jobNumber = (job) => parseJobID(job.id).number;

// shortError says "line 3: CAUSE" for "FILE:3: CAUSE", so that a long file name leaves room for the cause.
export function shortError({ error, source = "" }) {
  const file = source.replace(/\d+$/, "");
  return file && error?.startsWith(file) ? `line ${error.slice(file.length)}` : error;
}
