// Building and updating elements. Strings only ever become text, never markup.

// setAttribute takes a name such as onclick for a listener, and leaves out false, null and undefined.
function setAttribute(element, name, value) {
  if (name.startsWith("on")) {
    element.addEventListener(name.slice(2), value);
  } else if (name === "style") {
    element.style.cssText = value; // The security policy forbids the attribute itself.
  } else if (value === true) {
    element.setAttribute(name, "");
  } else if (value !== false && value != null) {
    element.setAttribute(name, value);
  }
}

const truthyChildren = (children) => children.flat(2).filter(Boolean);

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) setAttribute(element, name, value);
  element.append(...truthyChildren(children));
  return element;
}

// h("p.note", {id: "x"}, "text") makes an element. Falsy children are left out.
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  return fill(document.createElement(tag), { class: classes.join(" ") || null, ...attributes }, children);
}

export const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

// update gives parent these children, but keeps the elements that are there, and
// so their focus and transitions. They keep their old listeners too.
export function update(parent, ...children) {
  const wanted = truthyChildren(children).map((child) => (child instanceof Node ? child : new Text(child)));
  while (parent.childNodes.length > wanted.length) parent.lastChild.remove();
  for (const [i, next] of wanted.entries()) {
    const old = parent.childNodes[i];
    if (old) updateNode(old, next);
    else parent.append(next);
  }
}

function updateNode(old, next) {
  if (old.isEqualNode(next)) return;
  if (old.nodeName !== next.nodeName) {
    old.replaceWith(next);
    return;
  }
  if (old instanceof Text) {
    old.data = next.data;
    return;
  }
  for (const name of old.getAttributeNames()) {
    if (!next.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of next.attributes) setAttribute(old, name, value);
  update(old, [...next.childNodes]);
}
