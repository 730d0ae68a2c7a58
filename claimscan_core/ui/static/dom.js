// Small helpers for building the page. Strings always become text nodes, never markup.

export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...children.flat().filter(Boolean));
  return element;
}

// The second click of a double click is dropped: it would land on the next post.
export function button(label, action, { key, kind } = {}) {
  const onclick = (event) => event.detail <= 1 && action();
  const hint = key && el("kbd", { "aria-hidden": "true" }, key);
  return el("button", { type: "button", class: kind, onclick }, el("span", {}, label), hint);
}

// Screen readers announce a live region each time it is written to.
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

export const percent = (score) => `${Math.min(99, Math.round(100 * score))}%`;
export const number = (count) => count.toLocaleString("en");
export const plural = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

// A text with some [start, end] stretches highlighted, to be read and not edited.
export function marked(text, spans) {
  const letters = Array.from(text);
  const edges = [0, ...spans.flatMap((span) => span.slice(0, 2)), letters.length];
  const parts = edges.slice(1).map((end, index) => letters.slice(edges[index], end).join(""));
  return parts.map((part, index) => (index % 2 ? el("mark", {}, part) : part));
}
