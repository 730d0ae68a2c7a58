// Small helpers for building the page. Strings always become text nodes, never markup.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} attributes
 * @param {Child[]} children Those that are false, empty or 0 are left out.
 */
export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : String(value));
  }
  fill(element, ...children);
  return element;
}

/** @param {Element} element @param {Child[]} children */
export function fill(element, ...children) {
  element.replaceChildren(...children.flatMap(nodes));
}

/**
 * Fills an element, unless it looks like that already, so that a refresh takes neither the focus nor a click.
 * @param {Element} element @param {Child[]} children
 */
export function redraw(element, ...children) {
  const fresh = /** @type {Element} */ (element.cloneNode());
  fill(fresh, ...children);
  if (!fresh.isEqualNode(element)) element.replaceChildren(...fresh.childNodes);
}

/** @param {Child} child @returns {(Node | string)[]} */
function nodes(child) {
  if (Array.isArray(child)) return child.flatMap(nodes);
  return child instanceof Node ? [child] : child ? [String(child)] : [];
}

/**
 * Unless the button `repeats`, the second click of a double click is dropped: it would land on the next post.
 * @param {string} label @param {() => unknown} action @param {{key?: string, kind?: string, repeats?: boolean}} look
 */
export function button(label, action, { key, kind, repeats } = {}) {
  const onclick = (/** @type {MouseEvent} */ event) => (repeats || event.detail <= 1) && action();
  const hint = key && el("kbd", { "aria-hidden": "true" }, key);
  return el("button", { type: "button", class: kind, onclick }, el("span", {}, label), hint);
}

/** A link that opens in another tab. @param {string | null} href @param {string} label */
export function link(href, label) {
  return href && el("a", { href, target: "_blank", rel: "noopener noreferrer" }, label);
}

/** Screen readers announce a live region each time it is written to. @param {Node} element @param {string} text */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @param {number} score */
export const percent = (score) => `${Math.min(99, Math.round(100 * score))}%`;
/** @param {number} count */
export const number = (count) => count.toLocaleString("en");
/** @param {number} count @param {string} noun */
export const plural = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
/** @param {string} name */
export const capital = (name) => name.charAt(0).toUpperCase() + name.slice(1);
/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));
/** @param {number} milliseconds */
export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/**
 * The direction of most of a text's letters. `dir="auto"` goes by the first, which is often in a mention or "RT".
 * @param {string} text
 */
export function direction(text) {
  const words = text.slice(0, 2000).replace(/^RT |@\w+|\S*[./]\w+\/\S*/g, "");
  const rightToLeft = words.match(/[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Thaana}\p{sc=Syriac}\p{sc=Nko}]/gu) ?? [];
  return 2.5 * rightToLeft.length > (words.match(/\p{L}/gu) ?? []).length ? "rtl" : "ltr";
}

/**
 * A text with some stretches highlighted, to be read and not edited.
 * @param {"p" | "dd"} tag @param {string} text @param {Span[]} spans
 */
export function marked(tag, text, spans = []) {
  const letters = Array.from(text);
  const edges = [0, ...spans.flatMap((span) => [span[0], span[1]]), letters.length];
  const parts = edges.slice(1).map((end, index) => {
    const [part, kind] = [letters.slice(edges[index], end).join(""), spans[(index - 1) / 2]?.[3]];
    return index % 2 ? el("mark", { "data-kind": kind && capital(kind) }, part) : part;
  });
  return el(tag, { class: "prose", dir: direction(text) }, parts);
}
