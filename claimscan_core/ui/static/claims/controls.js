// The form controls that the parts of the Claims page share.

import { capital, el, fill } from "../dom.js";

/** @typedef {[value: string, title: string][]} Choices */

const STATUSES = ["new", "to check", "checking", "checked", "not worth checking"];

/** @param {string[]} names @returns {Choices} */
export const named = (names) => names.map((name) => [name, capital(name)]);

export const STATUS_CHOICES = named(STATUSES);

/** @param {HTMLSelectElement} select @param {Choices} choices @param {string} value */
export function offer(select, choices, value = select.value) {
  const all = choices.some(([known]) => known === value) || !value ? choices : [...choices, [value, value]];
  const key = JSON.stringify(all);
  if (select.dataset.choices !== key) {
    fill(
      select,
      all.map(([value, title]) => el("option", { value }, title)),
    );
  }
  select.dataset.choices = key;
  select.value = value;
  return select;
}

/** @param {string} title @param {HTMLElement} control */
export function labelled(title, control, kind = "") {
  control.setAttribute("aria-label", title);
  return el("label", { class: `field ${kind}` }, el("span", { class: "muted" }, title), control);
}

/** A button that opens a small panel, until the user clicks elsewhere. @param {Child} title @param {Child} content */
export function menu(title, content) {
  const element = el("details", { class: "menu" }, el("summary", {}, title), el("div", { class: "stack" }, content));
  addEventListener("pointerdown", (event) => {
    if (!event.composedPath().includes(element)) element.open = false;
  });
  element.addEventListener("keydown", ({ key }) => key === "Escape" && element.removeAttribute("open"));
  return element;
}

/** @param {string | null} day In ISO 8601. */
export function shortDate(day) {
  if (!day) return "";
  const date = new Date(`${day.slice(0, 10)}T00:00`);
  const year = date.getFullYear() === new Date().getFullYear() ? undefined : "numeric";
  return date.toLocaleDateString("en-GB", { day: "numeric", month: "short", year });
}

/** The address of a file of claims. @param {string} name @param {object} query */
export function fileAddress(name, query) {
  return `/_desk/claims/${name}?${new URLSearchParams(Object.entries(query))}`;
}
