// Picks the page that the address names.
//
// A page is an async function of {root, signal, alert, attempt, params} and the ID in the
// address. The signal aborts when it is left, and an error that it throws replaces it.

import { readAddress } from "./address.js";
import { hasToken, setToken, StatusError } from "./api.js";
import { batchPage } from "./batch.js";
import { h, update } from "./dom.js";
import { sentence } from "./format.js";
import { jobPage } from "./job.js";
import { overviewPage } from "./overview.js";
import { empty, field, notice } from "./parts.js";
import { submitPage } from "./submit.js";
import { watchSystem } from "./system.js";

const pages = new Map([
  ["", overviewPage],
  ["submit", submitPage],
  ["batches", batchPage],
  ["jobs", jobPage],
]);

async function unknownPage() {
  throw new StatusError(404, "there is no such page");
}

const main = document.querySelector("main");
let visit = new AbortController();

function replacePage(title, ...content) {
  visit.abort();
  visit = new AbortController();
  document.title = `${title} · puzzleq`;
  main.replaceChildren(...content);
}

function markCurrentLink(name) {
  for (const link of document.querySelectorAll(".top nav a")) {
    link.ariaCurrent = link.hash === `#/${name}` ? "page" : null;
  }
}

function open() {
  const { name, id, params } = readAddress();
  const alerts = h("div.alerts", { role: "alert" });
  const root = h("div.stack");
  const titleWithoutID = name ? "Submit" : "Overview";
  replacePage(id || titleWithoutID, alerts, root);
  markCurrentLink(name);
  const { signal } = visit;

  // alert shows an error above the page. With null it takes the last one away.
  function alert(error, hint = "") {
    update(alerts, error && notice("failed", "Error.", `${sentence(error.message)} ${hint}`.trim()));
  }

  // attempt runs what the user asked for, and leaves the page standing if that fails.
  async function attempt(action) {
    try {
      await action();
      alert(null);
    } catch (error) {
      if (!signal.aborted) alert(error);
    }
  }

  function fail(error) {
    if (signal.aborted) return;
    if (error.status === 401) askForToken();
    else showFailure(error);
  }

  const page = pages.get(name) ?? unknownPage;
  watchSystem(signal).catch(fail);
  page({ root, signal, alert, attempt, params }, id).catch(fail);
}

function showFailure(error) {
  const title = error.status === 404 ? "Not found" : "This page cannot be shown";
  const back = h("a.button", { href: "#/" }, "Back to the overview");
  replacePage(title, h("section.card.alone", { role: "alert" }, empty(title, sentence(error.message), back)));
}

function askForToken() {
  const token = h("input", { id: "token", type: "password", required: true, autocomplete: "off", pattern: "[ -~]+" });

  function onsubmit(event) {
    event.preventDefault();
    setToken(token.value.trim());
    open();
  }

  const form = h("form.card.alone.stack.padded", { onsubmit },
    h("h1", {}, "Token needed"),
    h("p.muted", {}, "This server is protected. Its token is kept in this tab only, until you close it."),
    hasToken() && notice("failed", "Refused.", "That is not the server's token"),
    field("Token", token),
    h("button.button.primary", {}, "Continue"));
  replacePage("Token", form);
  token.focus();
}

addEventListener("hashchange", () => {
  open();
  main.focus({ preventScroll: true });
  scrollTo(0, 0);
});
open();
