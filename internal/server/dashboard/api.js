// Calls to the server. Addresses are relative, so a proxy may add a prefix.

const tokenKey = "puzzleq-token";

export const hasToken = () => sessionStorage.getItem(tokenKey) !== null;
export const setToken = (token) => sessionStorage.setItem(tokenKey, token);

// call returns a good reply, or throws an Error with the status, if there was one.
export async function call(path, { query = {}, ...options } = {}) {
  const given = Object.entries(query).filter(([, value]) => value);
  const headers = hasToken() ? { Authorization: `Bearer ${sessionStorage.getItem(tokenKey)}` } : {};
  const reply = await fetch(`v1/${path}?${new URLSearchParams(given)}`, { headers, ...options }).catch((error) => {
    throw options.signal?.aborted ? error : new Error("the server does not answer");
  });
  if (reply.ok) return reply;
  const problem = await reply.json().catch(() => ({ detail: `the server answered ${reply.status}` }));
  throw Object.assign(new Error(problem.detail), { status: reply.status });
}

export const json = async (path, options) => (await call(path, options)).json();

export const batchPath = (id) => `batches/${encodeURIComponent(id)}`;

export const pause = (seconds) => new Promise((resolve) => setTimeout(resolve, seconds * 1000));

// poll repeats a step until the page is left. The step returns the seconds to rest.
// An error that will not pass ends it; any other shows in the page's alert meanwhile.
export async function poll({ signal, alert }, step) {
  for (let failing = false; !signal.aborted; ) {
    let rest = 2;
    try {
      rest = await step();
      if (failing) alert(null);
      failing = false;
    } catch (error) {
      if (signal.aborted || error.status < 500) throw error;
      failing = true;
      alert(error, "Trying again.");
    }
    await pause(rest);
  }
}
