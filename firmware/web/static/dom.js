// Elements made from values. Text only ever becomes text nodes, so a name cannot be markup.

function dress(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") Object.assign(element.style, value);
    else if (isShown(value)) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}

const isShown = (value) => value !== null && value !== undefined && value !== false;

export const html = (tag, attributes = {}, ...children) =>
  dress(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  dress(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const byId = (id) => document.getElementById(id);

export const button = (label, onclick, attributes = {}) =>
  html("button", { type: "button", onclick, ...attributes }, label);

export const row = (...children) => html("div", { class: "row" }, children);

export const card = (title, ...children) =>
  html("section", { class: "card" }, html("h2", {}, title), children);

export const scrolling = (name, label, ...children) =>
  html("div", { class: `scrolls ${name}`, tabindex: 0, role: "group", "aria-label": label }, children);

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(isShown));
  return element;
}

const drawn = new WeakMap();

/** Draws again only when `values` have changed, so that an update takes away no tap, focus or scroll. */
export function refresh(element, values, draw) {
  const key = JSON.stringify([document.documentElement.lang, values]);
  if (drawn.get(element) === key) return;
  drawn.set(element, key);
  const focused = element.contains(document.activeElement) && document.activeElement.textContent;
  const scrolls = [...element.querySelectorAll(".scrolls")].map((each) => each.scrollTop);
  const content = [draw()].flat(Infinity).filter(isShown);
  fill(element, content).hidden = !content.length;
  element.querySelectorAll(".scrolls").forEach((each, at) => (each.scrollTop = scrolls[at] ?? 0));
  [...element.querySelectorAll("button")]
    .find((each) => each.textContent === focused)
    ?.focus({ preventScroll: true });
}
