// Handing text to the user, as a file or on the clipboard.

import { h } from "./dom.js";

export function saveFile(name, blob) {
  const href = URL.createObjectURL(blob);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// copyText must be called in answer to a click.
export async function copyText(text) {
  if (navigator.clipboard) await navigator.clipboard.writeText(text);
  else copyBySelecting(text);
}

// copyBySelecting is for a page that came from another host by plain HTTP, and so has no navigator.clipboard.
function copyBySelecting(text) {
  const focused = document.activeElement;
  const area = h("textarea.offstage", { readonly: true }, text);
  document.body.append(area);
  area.select();
  const copied = document.execCommand("copy");
  area.remove();
  focused.focus();
  if (!copied) throw new Error("the browser does not allow copying");
}
