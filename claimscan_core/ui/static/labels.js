// Names a highlight's kind and stance, and lets the user choose others from a list.

import { capital, el, marked } from "./dom.js";
import { keyOf } from "./keys.js";

/** @typedef {Pick<ClaimSpan, "kind" | "stance">} Labels */

export const ASSERTS = "asserts";
const STANCES = { asserts: "Asserts it", denies: "Denies it", supposes: "Only supposes it" };
const DOUBLE_CLICK_MS = 400;
const MARGIN = 8;
const LINE_HEIGHT = 30;

/** A stance that is not known counts as "asserts". @param {Labels} labels */
export const stanceOf = ({ stance }) => stance ?? ASSERTS;

/** A stance is named only when the writer does not assert the claim. @param {Labels} labels */
export function nameOf(labels) {
  const stance = stanceOf(labels);
  return [stance === ASSERTS ? null : stance, labels.kind].flatMap((name) => (name ? capital(name) : [])).join(" · ");
}

/** A text with its highlights and their labels, to be read. @param {"p" | "dd"} tag @param {string} text @param {ClaimSpan[]} spans */
export function labelled(tag, text, spans) {
  return marked(
    tag,
    text,
    spans.map((span) => [span.start, span.end, null, nameOf(span) || null]),
  );
}

/**
 * Puts a list below a tag's line, or above the tag if there is more room. It never covers the tag, or the click that
 * follows a tap there would choose from it.
 * @param {HTMLElement} list @param {DOMRect} tag
 */
function placeBeside(list, tag) {
  const [above, below] = [tag.top - 2 * MARGIN, innerHeight - tag.bottom - LINE_HEIGHT - MARGIN];
  const goesBelow = below >= Math.min(above, list.offsetHeight);
  list.style.maxHeight = `${goesBelow ? below : above}px`;
  list.style.top = `${goesBelow ? tag.bottom + LINE_HEIGHT : tag.top - MARGIN - list.offsetHeight}px`;
  list.style.left = `${Math.max(MARGIN, Math.min(tag.left, innerWidth - list.offsetWidth - MARGIN))}px`;
}

/**
 * Opens the list of kinds and stances beside a highlight's tag. Each has a key: a digit, or the stance's first letter.
 * @param {HTMLElement} parent @param {DOMRect} tag @param {string[]} kinds @param {Labels} current
 * @param {(chosen: Labels) => void} choose
 */
export function openLabelList(parent, tag, kinds, current, choose) {
  /** @param {string} label @param {string} key @param {Labels} labels @param {boolean} chosen */
  function option(label, key, labels, chosen) {
    function onclick() {
      close();
      choose(labels);
    }
    const attributes = { type: "button", "aria-pressed": String(chosen), "data-key": key, onclick };
    return el("button", attributes, el("bdi", {}, label), key && el("kbd", { "aria-hidden": "true" }, capital(key)));
  }
  const groups = {
    Kind: kinds.map((kind, at) => option(capital(kind), at < 9 ? String(at + 1) : "", { kind }, kind === current.kind)),
    "The writer": Object.entries(STANCES).map(([stance, label]) =>
      option(label, stance[0], { stance }, stance === stanceOf(current)),
    ),
  };
  const [options, openedAt] = [Object.values(groups).flat(), performance.now()];

  function close() {
    list.close();
    list.remove();
  }

  /** @param {KeyboardEvent & {target: HTMLButtonElement}} event */
  function onkeydown(event) {
    event.stopPropagation(); // Streamlit has shortcuts of its own.
    const key = keyOf(event);
    const step = { arrowdown: 1, arrowright: 1, arrowup: -1, arrowleft: -1 }[key];
    const keyed = options.find((one) => one.dataset.key === key);
    if (event.ctrlKey || event.metaKey || !(step || keyed)) return;
    event.preventDefault();
    if (step) options.at((options.indexOf(event.target) + step) % options.length)?.focus();
    else keyed?.click();
  }

  /** A press beside the list closes it. @param {PointerEvent} event */
  function onpointerdown(event) {
    if (event.target === list && performance.now() - openedAt > DOUBLE_CLICK_MS) close();
  }

  const columns = Object.entries(groups).map(([title, members]) =>
    el("div", { role: "group", "aria-label": title }, el("span", { class: "muted" }, title), members),
  );
  const attributes = { class: "labels", "aria-label": "Kind and stance", onkeydown, onpointerdown, onclose: close };
  const list = parent.appendChild(el("dialog", attributes, el("div", {}, columns)));
  list.showModal();
  placeBeside(list, tag);
  options[Math.max(0, kinds.indexOf(current.kind ?? ""))].focus();
}
