// The form controls and the words that the parts of the Claims page share.

import { capital, el, plural, redraw } from "../dom.js";

/** @typedef {[value: string, title: string][]} Choices */

const STATUSES = ["new", "to check", "checking", "checked", "not worth checking"];
const [FIRST_YEAR, LAST_YEAR] = [2000, 2099];
const NAME_LENGTH = 48;

/** @param {string[]} names @returns {Choices} */
export const named = (names) => names.map((name) => [name, capital(name)]);

export const STATUS_CHOICES = named(STATUSES);
export const BAD_DATE = `The due date must be a real day between ${FIRST_YEAR} and ${LAST_YEAR}, so it was not changed.`;

/** Gives a select its choices. A value that is not among them is added. @param {HTMLSelectElement} select @param {Choices} choices */
export function offer(select, choices, value = select.value) {
  const all = choices.some(([known]) => known === value) || !value ? choices : [...choices, [value, value]];
  redraw(
    select,
    all.map(([value, title]) => el("option", { value }, title)),
  );
  select.value = value;
  return select;
}

/** @param {string} title @param {HTMLElement} control */
export function labelled(title, control) {
  control.setAttribute("aria-label", title);
  return el("label", { class: "field" }, el("span", { class: "muted" }, title), control);
}

export const dueField = () => el("input", { type: "date", min: `${FIRST_YEAR}-01-01`, max: `${LAST_YEAR}-12-31` });

/** Whom a claim can be given to. Without accounts, any name will do. @param {import("./view.js").ClaimsPage} page */
export function ownerField({ options }, nobody = "Nobody") {
  if (!options.accounts) return el("input", { list: "owners", maxlength: 64, dir: "auto", placeholder: nobody });
  const people = options.owners.map((name) => /** @type {[string, string]} */ ([name, name]));
  return offer(el("select"), [["", nobody], ...people]);
}

/** @param {string} typed */
export const tagsIn = (typed) => typed.split(",").filter((tag) => tag.trim());

/** A button that opens a small panel, until the user clicks elsewhere. @param {Child} title @param {Child} content */
export function menu(title, content) {
  const element = el("details", { class: "menu" }, el("summary", {}, title), el("div", { class: "stack" }, content));
  addEventListener("pointerdown", (event) => {
    if (!event.composedPath().includes(element)) element.open = false;
  });
  element.addEventListener("keydown", ({ key }) => key === "Escape" && element.removeAttribute("open"));
  return element;
}

/** Names claims in a message: one by its first words, and several by their number. @param {{title: string}[]} claims */
export function nameOf(claims) {
  if (claims.length !== 1) return plural(claims.length, "claim");
  const letters = Array.from(claims[0].title);
  return `“${letters.slice(0, NAME_LENGTH).join("")}${letters.length > NAME_LENGTH ? "…" : ""}”`;
}

/**
 * A day as people write it: "today", "yesterday", "3 Mar" or "3 Mar 2024".
 * @param {string | null | undefined} moment In ISO 8601 and UTC. One at midnight is a date without a time.
 */
export function dayOf(moment) {
  if (!moment || !/^\d{4}-\d\d-\d\d/.test(moment)) return moment ?? "";
  const timed = /T(?!00:00:00)[\d:.]+$/.test(moment);
  const [date, now] = [new Date(timed ? `${moment}Z` : `${moment.slice(0, 10)}T00:00`), new Date()];
  const days = Math.round((new Date(date).setHours(0, 0, 0, 0) - new Date(now).setHours(0, 0, 0, 0)) / 86_400_000);
  if (Math.abs(days) <= 1) return ["yesterday", "today", "tomorrow"][days + 1];
  const year = date.getFullYear() === now.getFullYear() ? undefined : "numeric";
  return date.toLocaleDateString("en-GB", { day: "numeric", month: "short", year });
}

/** The address of a file of claims. @param {string} name @param {object} query */
export function fileAddress(name, query) {
  return `/_desk/claims/${name}?${new URLSearchParams(Object.entries(query))}`;
}
