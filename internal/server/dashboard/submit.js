// The page that submits pasted text or a file.

import { batchLink, go } from "./address.js";
import { json } from "./api.js";
import { h } from "./dom.js";
import { compact } from "./format.js";
import { button, field, icon } from "./parts.js";

const sample = `5 7
#######
#R...B#
#.#.#.#
#..O..#
#######

{"kind":"pacman","name":"level-2","grid":["X.P..","..XG.","P...."]}`;

const uploadIcon = "M12 3l6 6-1.4 1.4L13 6.8V16h-2V6.8l-3.6 3.6L6 9zM4 15h2v4h12v-4h2v6H4z";

// upload goes on if the page is left, since half a batch is of no use.
async function upload({ signal }, body, query) {
  const batch = await json("batches", { method: "POST", body, query });
  if (!signal.aborted) go(batchLink(batch.id), { warnings: batch.warnings });
}

async function uploadExample(page) {
  const reply = await fetch("dashboard/example.jsonl");
  const example = await reply.blob();
  await upload(page, example, { source: "example.jsonl" });
}

export const exampleButton = (page) =>
  button("Try an example", () => page.attempt(() => uploadExample(page)), ".example");

// optionFields are named after the parameters of an upload.
function optionFields() {
  const batch = h("input", { name: "batch", placeholder: "A random one", maxlength: 64, autocomplete: "off" });
  const priority = h("select", { name: "priority" }, ["normal", "high", "low"].map((name) => h("option", {}, name)));
  const maxMoves = h("input", { name: "max_moves", type: "number", min: 0, placeholder: "The puzzle's own" });
  const maxStates = h("input", { name: "max_states", type: "number", min: 1, placeholder: "The default" });
  return [
    field("Batch name", batch),
    field("Priority", priority),
    field("Move limit, or 0 for none", maxMoves),
    field("Search budget, in states", maxStates),
  ];
}

export async function submitPage(page) {
  let file = null;

  const text = h("textarea", {
    id: "text",
    rows: 11,
    spellcheck: "false",
    placeholder: sample,
    oninput: () => choose(null),
  });
  const picker = h("input.unseen", { id: "file", type: "file", onchange: () => choose(picker.files[0]) });
  const chosen = h("b");
  const hint = h("small");
  const dropZone = h("label.drop", {}, picker, icon(uploadIcon), chosen, hint);
  const send = h("button.button.primary", { id: "send" }, "Submit");
  const form = h("form.split", { onsubmit },
    h("div.card.padded.stack", {}, dropZone, field("Or paste puzzles; kinds may be mixed", text)),
    h("div.card.padded.stack", {}, optionFields(), send));

  // choose takes a file in place of the pasted text, or with null the text in place of a file.
  function choose(picked) {
    file = picked;
    text.required = !file;
    if (file) {
      text.value = "";
      chosen.textContent = file.name;
      hint.textContent = `${compact(file.size)} bytes, ready to submit`;
    } else {
      picker.value = "";
      chosen.textContent = "Drop a file here, or choose one";
      hint.textContent = "Judge format, JSON or JSON Lines, plain or gzipped";
    }
  }

  function showUploading(uploading) {
    send.disabled = uploading;
    send.textContent = uploading ? "Uploading…" : "Submit";
  }

  async function onsubmit(event) {
    event.preventDefault();
    const query = Object.fromEntries(new FormData(form));
    query.source = file?.name ?? "pasted";
    showUploading(true);
    await page.attempt(() => upload(page, file ?? text.value, query));
    showUploading(false);
  }

  function onDrag(event) {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    dropZone.classList.toggle("over", event.type === "dragover");
    if (event.type === "drop") choose(event.dataTransfer.files[0]);
  }

  // A file may be dropped anywhere: one that missed the zone would replace the page.
  for (const type of ["dragover", "dragleave", "drop"]) addEventListener(type, onDrag, { signal: page.signal });
  choose(null);
  page.root.append(h("div.heading", {}, h("h1", {}, "Submit puzzles"), exampleButton(page)), form);
}
