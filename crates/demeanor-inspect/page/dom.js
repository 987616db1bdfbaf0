// Builds elements. Text is always added as text, so no name from a chart becomes markup.

/** @typedef {Record<string, string | number>} Attributes Those that start with `--` are CSS variables. */

/** @template {HTMLElement | SVGElement} E @param {E} element @param {Attributes} attributes @param {(Node | string)[]} children */
function fill(element, attributes, children) {
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("--")) element.style.setProperty(key, String(value));
    else element.setAttribute(key, String(value));
  }
  element.append(...children);
  return element;
}

/** @template {keyof HTMLElementTagNameMap} T @param {T} tag @param {Attributes} attributes @param {(Node | string)[]} children */
export function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/** @template {keyof SVGElementTagNameMap} T @param {T} tag @param {Attributes} attributes @param {(Node | string)[]} children */
export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** @param {string} label @param {() => void} action @param {Attributes} attributes */
export function button(label, action, attributes = {}) {
  const element = html("button", { type: "button", ...attributes }, label);
  element.onclick = action;
  return element;
}

/** @template {HTMLElement} [E=HTMLElement] @param {string} selector @param {new () => E} [kind] @returns {E} */
export function find(selector, kind) {
  const element = document.querySelector(selector);
  if (!(element instanceof (kind ?? HTMLElement))) throw new Error(`the page has no ${selector}`);
  return /** @type {E} */ (element);
}

/** @type {WeakMap<Element, string>} */
const shown = new WeakMap();

/**
 * Builds an element's children anew only if their data has changed, which keeps focus and selections.
 * @param {Element} element @param {unknown} data @param {() => (Node | string)[]} build
 */
export function show(element, data, build) {
  const key = JSON.stringify(data);
  if (shown.get(element) === key) return false;
  shown.set(element, key);
  element.replaceChildren(...build());
  return true;
}

/** Like `show`, for the body of a section, which is hidden while it is empty. @param {string} id @param {unknown} data @param {() => Node[]} build */
export function showSection(id, data, build) {
  const body = find(`#${id} .body`);
  show(body, data, build);
  find(`#${id}`).hidden = !body.hasChildNodes();
}

/** @param {Element} element @param {string} text */
export function say(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** Neighbouring numbers get colours that are far apart. @param {number} number */
export function colour(number) {
  return `oklch(0.68 0.14 ${(260 + number * 137.5) % 360})`;
}
