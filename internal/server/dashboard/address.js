// The address after the #, which names a page and what it shows: #/PAGE/ID?NAME=VALUE.

export const batchLink = (id) => `#/batches/${id}`;
export const jobLink = (id) => `#/jobs/${id}`;

export function readAddress() {
  const [path, query] = location.hash.split("?");
  const [, name = "", id = ""] = path.replaceAll(/%3A/gi, ":").split("/");
  return { name, id, params: Object.fromEntries(new URLSearchParams(query)) };
}

// queryOf leaves out the falsy values.
export const queryOf = (params) => String(new URLSearchParams(Object.entries(params).filter(([, value]) => value)));

function hashWith(params) {
  const path = location.hash.split("?")[0] || "#/";
  const query = queryOf(params);
  return query ? `${path}?${query}` : path;
}

export const replaceParams = (params) => history.replaceState(null, "", hashWith(params));

// pushParams makes a history entry for a page that shows something else now, so that Back and a copied link find it.
export function pushParams(params, state = null) {
  const hash = hashWith(params);
  if (hash === location.hash) history.replaceState(state, "");
  else history.pushState(state, "", hash);
}

// go opens a page, and hands it some state.
export function go(hash, state = null) {
  history.pushState(state, "", hash);
  dispatchEvent(new Event("hashchange"));
}
