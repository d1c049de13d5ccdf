// The pieces that several pages share.

import { h, svg } from "./dom.js";
import { label, sentence } from "./format.js";

export const badge = (status) => h("span.badge", { "data-tone": status }, label(status));

export const notice = (tone, title, text) =>
  h("p.notice", { "data-tone": tone }, h("strong", {}, title), " ", sentence(text));

// button shows that it is busy, and takes no further click, until its action is over.
export function button(text, action, classes = "") {
  async function onclick({ currentTarget: self }) {
    if (self.ariaBusy) return;
    self.ariaBusy = "true";
    await action();
    self.ariaBusy = null;
  }
  return h(`button.button${classes}`, { type: "button", onclick }, text);
}

// choices makes a row of buttons from {value, title}, of which one is pressed. Its choose presses another.
export function choices(name, options, onChoice) {
  const buttons = options.map(({ value, title }) =>
    h("button", { type: "button", value, onclick: () => onChoice(value) }, title));

  function choose(value) {
    for (const each of buttons) each.ariaPressed = String(each.value === value);
  }

  return { element: h("div.choices", { role: "group", "aria-label": name }, buttons), choose };
}

// jobName gives up the end of a name that is too long, but the start of a source, whose end has the file and line.
export function jobName({ name, source }) {
  return h(name ? "span.name" : "span.name.source", { title: name ?? source }, h("bdi", {}, name ?? source));
}

export const field = (name, control) => h("label.field", {}, h("span", {}, name), control);

export const card = (title, aside, ...body) => h("section.card", {}, h("header", {}, h("h2", {}, title), aside), body);

export const empty = (title, text, ...more) => h("div.empty", {}, h("h3", {}, title), h("p", {}, text), more);

// crumbs takes the links of {text, href} that follow the overview's.
export function crumbs(...links) {
  const all = [{ text: "Overview", href: "#/" }, ...links];
  return h("nav.crumbs", { "aria-label": "Breadcrumb" }, all.map(({ text, href }) => h("a", { href }, text)));
}

export const icon = (d) =>
  svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d }));

// table takes columns of {title, classes, cell}, where cell renders one row's value.
export function table(columns, rows) {
  const titles = columns.map(({ title, classes = "" }) => h(`th${classes}`, { scope: "col" }, title));
  const cells = (row) => columns.map(({ cell, classes = "" }) => h(`td${classes}`, {}, cell(row)));
  return h("table", {},
    h("thead", {}, h("tr", {}, titles)),
    h("tbody", {}, rows.map((row) => h("tr", {}, cells(row)))));
}

// confirmed asks in a modal dialog, and resolves to whether the action was chosen.
export function confirmed({ title, text, action, fields = [] }) {
  const back = button("Back", () => dialog.close());
  const dialog = h("dialog.card", { "aria-label": title },
    h("form.stack", { method: "dialog" },
      h("h2", {}, title),
      h("p.muted", {}, text),
      fields,
      h("div.actions", {}, back, h("button.button.primary", { value: "yes" }, action))));
  document.querySelector("main").append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    });
  });
}
