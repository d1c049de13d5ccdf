// Picks the page that the address names.
//
// A page is an async function of {root, signal, alert, attempt} and the ID in the
// address. The signal aborts when it is left, and an error that it throws replaces it.

import { hasToken, setToken } from "./api.js";
import { batchPage } from "./batch.js";
import { h, update } from "./dom.js";
import { sentence } from "./format.js";
import { jobPage } from "./job.js";
import { overviewPage } from "./overview.js";
import { empty, field, notice } from "./parts.js";
import { submitPage } from "./submit.js";
import { watchSystem } from "./system.js";

const pages = new Map([["", overviewPage], ["submit", submitPage], ["batches", batchPage], ["jobs", jobPage]]);
const main = document.querySelector("main");
let visit = new AbortController();

function replacePage(title, ...content) {
  visit.abort();
  visit = new AbortController();
  document.title = `${title} · puzzleq`;
  main.replaceChildren(...content);
}

function open() {
  const [, name = "", id = ""] = location.hash.replaceAll(/%3A/gi, ":").split("/");
  const [alerts, root] = [h("div.alerts", { role: "alert" }), h("div.stack")];
  replacePage(id || (name ? "Submit" : "Overview"), alerts, root);
  for (const link of document.querySelectorAll(".top nav a")) link.ariaCurrent = link.hash === `#/${name}` ? "page" : null;

  const { signal } = visit;
  const fail = (error) => signal.aborted || (error.status === 401 ? askForToken() : showFailure(error));
  const alert = (error, hint = "") => update(alerts, error && notice("failed", "Error.", `${sentence(error.message)} ${hint}`.trim()));
  // attempt runs what the user asked for, and leaves the page standing if that fails.
  const attempt = (action) => action().then(() => alert(null), (error) => signal.aborted || alert(error));

  const page = pages.get(name) ?? (() => Promise.reject(Object.assign(new Error("there is no such page"), { status: 404 })));
  watchSystem(signal).catch(fail);
  page({ root, signal, alert, attempt }, id).catch(fail);
}

function showFailure(error) {
  const title = error.status === 404 ? "Not found" : "This page cannot be shown";
  replacePage(title, h("section.card.alone", { role: "alert" },
    empty(title, sentence(error.message), h("a.button", { href: "#/" }, "Back to the overview"))));
}

function askForToken() {
  const token = h("input", { id: "token", type: "password", required: true, autocomplete: "off", pattern: "[ -~]+" });
  const onsubmit = (event) => {
    event.preventDefault();
    setToken(token.value.trim());
    open();
  };
  replacePage("Token", h("form.card.alone.stack.padded", { onsubmit },
    h("h1", {}, "Token needed"),
    h("p.muted", {}, "This server is protected. Its token is kept in this tab only, until you close it."),
    hasToken() && notice("failed", "Refused.", "That is not the server's token"),
    field("Token", token),
    h("button.button.primary", {}, "Continue")));
  token.focus();
}

addEventListener("hashchange", () => {
  open();
  main.focus({ preventScroll: true });
  scrollTo(0, 0);
});
open();
