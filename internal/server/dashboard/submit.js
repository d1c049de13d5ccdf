// The page that submits pasted text or a file.

import { json } from "./api.js";
import { h } from "./dom.js";
import { compact } from "./format.js";
import { batchLink, button, field, go, icon } from "./parts.js";

const sample = `5 7
#######
#R...B#
#.#.#.#
#..O..#
#######

{"kind":"pacman","name":"level-2","grid":["X.P..","..XG.","P...."]}`;

// upload goes on if the page is left, since half a batch is of no use.
async function upload({ signal }, body, query) {
  const batch = await json("batches", { method: "POST", body, query });
  if (!signal.aborted) go(batchLink(batch.id), { warnings: batch.warnings });
}

export const exampleButton = (page) =>
  button("Try an example", () => page.attempt(async () => {
    const example = await fetch("dashboard/example.jsonl");
    await upload(page, await example.blob(), { source: "example.jsonl" });
  }), ".example");

export async function submitPage(page) {
  const text = h("textarea", { id: "text", rows: 11, spellcheck: "false", placeholder: sample, oninput: () => choose(null) });
  const picker = h("input.unseen", { id: "file", type: "file", onchange: () => choose(picker.files[0]) });
  const [chosen, hint] = [h("b"), h("small")];
  const send = h("button.button.primary", { id: "send" }, "Submit");
  let file = null;

  function choose(picked) {
    file = picked;
    if (file) text.value = "";
    else picker.value = "";
    text.required = !file;
    chosen.textContent = file ? file.name : "Drop a file here, or choose one";
    hint.textContent = file ? `${compact(file.size)} bytes, ready to submit` : "Judge format, JSON or JSON Lines, plain or gzipped";
  }

  async function onsubmit(event) {
    event.preventDefault();
    const query = { ...Object.fromEntries(new FormData(form)), source: file?.name ?? "pasted" };
    [send.disabled, send.textContent] = [true, "Uploading…"];
    await page.attempt(() => upload(page, file ?? text.value, query));
    [send.disabled, send.textContent] = [false, "Submit"];
  }

  const zone = h("label.drop", {}, picker, icon("M12 3l6 6-1.4 1.4L13 6.8V16h-2V6.8l-3.6 3.6L6 9zM4 15h2v4h12v-4h2v6H4z"), chosen, hint);
  const form = h("form.split", { onsubmit },
    h("div.card.padded.stack", {}, zone, field("Or paste puzzles; kinds may be mixed", text)),
    h("div.card.padded.stack", {},
      field("Batch name", h("input", { name: "batch", placeholder: "A random one", maxlength: 64, autocomplete: "off" })),
      field("Priority", h("select", { name: "priority" }, ["normal", "high", "low"].map((name) => h("option", {}, name)))),
      field("Move limit, or 0 for none", h("input", { name: "max_moves", type: "number", min: 0, placeholder: "The puzzle's own" })),
      field("Search budget, in states", h("input", { name: "max_states", type: "number", min: 1, placeholder: "The default" })),
      send));

  // A file may be dropped anywhere: one that missed the zone would replace the page.
  for (const type of ["dragover", "dragleave", "drop"]) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      zone.classList.toggle("over", type === "dragover");
      if (type === "drop") choose(event.dataTransfer.files[0]);
    }, { signal: page.signal });
  }
  choose(null);
  page.root.append(h("div.heading", {}, h("h1", {}, "Submit puzzles"), exampleButton(page)), form);
}
