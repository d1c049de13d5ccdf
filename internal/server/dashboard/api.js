// Calls to the server. Addresses are relative, so a proxy may add a prefix.

import { queryOf } from "./address.js";

const tokenKey = "puzzleq-token";

export const hasToken = () => sessionStorage.getItem(tokenKey) !== null;
export const setToken = (token) => sessionStorage.setItem(tokenKey, token);

// A StatusError has an HTTP status. Other errors, such as a server that does not answer, have none.
export class StatusError extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

// call returns a good reply, or throws. It leaves out the query's falsy values.
export async function call(path, { query = {}, ...options } = {}) {
  const headers = hasToken() ? { Authorization: `Bearer ${sessionStorage.getItem(tokenKey)}` } : {};
  let reply;
  try {
    reply = await fetch(`v1/${path}?${queryOf(query)}`, { headers, ...options });
  } catch (error) {
    throw options.signal?.aborted ? error : new Error("the server does not answer");
  }
  if (reply.ok) return reply;
  const problem = await reply.json().catch(() => ({ detail: `the server answered ${reply.status}` }));
  throw new StatusError(reply.status, problem.detail);
}

export async function json(path, options) {
  const reply = await call(path, options);
  return reply.json();
}

export async function text(path, options) {
  const reply = await call(path, options);
  return reply.text();
}

export const batchPath = (id) => `batches/${encodeURIComponent(id)}`;
export const jobPath = (id) => `jobs/${encodeURIComponent(id)}`;

export const sleep = (seconds) => new Promise((resolve) => setTimeout(resolve, seconds * 1000));

export const secondsAfterError = 2;

// poll repeats a step until the page is left. The step returns the seconds to sleep.
// An error that will not pass ends it; any other shows in the page's alert meanwhile.
export async function poll({ signal, alert }, step) {
  let failing = false;
  while (!signal.aborted) {
    let seconds = secondsAfterError;
    try {
      seconds = await step();
      if (failing) alert(null);
      failing = false;
    } catch (error) {
      if (signal.aborted || error.status < 500) throw error;
      failing = true;
      alert(error, "Trying again.");
    }
    await sleep(seconds);
  }
}
