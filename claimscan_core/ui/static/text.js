// Draws a post's words and highlights, and turns drags into edits.
//
// A finger marks when it sets off along the line, or once it has rested on a word. Up or down, it scrolls the page.

import { direction, el, percent } from "./dom.js";
import { ASSERTS, nameOf, stanceOf } from "./labels.js";
import { labelsOf } from "./marks.js";

const DRAG_PIXELS = 5;
const REST_MS = 350;
const NUMBERED_SENTENCES = 9;

/**
 * @import {Mark, Marks} from "./marks.js"
 * @typedef {object} Drag
 * @property {Mark[]} before
 * @property {Mark[]} others The marks that stay as they are.
 * @property {number} index The mark that was pressed, or -1.
 * @property {HTMLElement} target
 * @property {[number, number]} origin
 * @property {number} anchor
 * @property {boolean} sure False while a finger may yet mean to scroll.
 * @property {number} [word] Where the pointer is, once it has moved.
 */

export class TextView {
  /** @type {Drag | null} */
  #drag = null;
  #controlPressedAt = -Infinity;
  editable = true;
  /** The word that was last clicked or tapped inside a highlight: where that would be split. */
  caret = -1;

  /** @param {Api["Card"]} post @param {Marks} marks @param {{edited(): void, tagPressed(): void}} react */
  constructor(post, marks, react) {
    this.post = post;
    this.marks = marks;
    this.react = react;
    this.letters = Array.from(post.text);
    this.words = post.words.map(([start, end]) => el("span", { class: "word" }, this.slice(start, end)));
    this.gaps = post.words.map(([start], index) => this.slice(post.words[index - 1]?.[1] ?? 0, start));
    const numbered = post.sentences.length > 1 ? post.sentences.slice(0, NUMBERED_SENTENCES) : [];
    this.numbers = new Map(
      marks.fromSpans(numbered).map(({ first }, index) => {
        return [
          first,
          el("span", { class: "number", "data-number": index + 1, title: "Mark or unmark this sentence" }),
        ];
      }),
    );
    this.element = el("p", {
      class: "text",
      dir: direction(post.text),
      onpointerdown: (event) => this.#press(event),
      onpointermove: (event) => this.#move(event),
      onpointerup: () => this.#release(true),
      onpointercancel: () => this.#release(false),
      ondblclick: (event) => this.#markWord(event),
      oncontextmenu: (event) => this.#drag && event.preventDefault(),
    });
    const holdPage = (/** @type {TouchEvent} */ event) =>
      this.#drag?.sure && event.cancelable && event.preventDefault();
    this.element.addEventListener("touchmove", holdPage, { passive: false });
  }

  /** @param {number} start @param {number} end */
  slice(start, end) {
    return this.letters.slice(start, end).join("");
  }

  get dragging() {
    return this.#drag !== null;
  }

  get rightToLeft() {
    return this.element.dir === "rtl";
  }

  draw() {
    const { list, chosen } = this.marks;
    const page = document.createDocumentFragment();
    /** @type {ParentNode} */
    let parent = page;
    let next = 0;
    for (const [position, word] of this.words.entries()) {
      parent.append(this.gaps[position], this.numbers.get(position) ?? "");
      const mark = list[next];
      if (position === mark?.first) {
        const stance = stanceOf(mark) !== ASSERTS && mark.stance;
        const attributes = {
          class: next === chosen && list.length > 1 && "chosen",
          "data-mark": next,
          "data-stance": stance,
        };
        parent = page.appendChild(el("mark", attributes, edge("first", tag(mark))));
      }
      word.classList.toggle("caret", position === this.caret && parent !== page && position > mark.first);
      parent.append(word);
      if (position === mark?.last) {
        parent.append(edge("last"));
        [parent, next] = [page, next + 1];
      }
    }
    this.element.replaceChildren(page);
    requestAnimationFrame(() => this.#placeTags());
  }

  /** Scrolls the chosen highlight's tag into view if need be, and returns where it is. */
  revealChosenTag() {
    const chosen = this.element.querySelectorAll(".tag")[this.marks.chosen];
    chosen.scrollIntoView({ block: "nearest" });
    return chosen.getBoundingClientRect();
  }

  /** Slides each tag along its line, so that it neither leaves the card nor covers the next tag. */
  #placeTags() {
    const [frame, sign] = [this.element.getBoundingClientRect(), this.rightToLeft ? -1 : 1];
    const tags = [.../** @type {NodeListOf<HTMLElement>} */ (this.element.querySelectorAll(".tag"))].reverse();
    for (const one of tags) one.style.translate = "";
    let [line, limit] = [NaN, 0];
    for (const { one, box } of tags.map((one) => ({ one, box: one.getBoundingClientRect() }))) {
      if (box.top !== line) [line, limit] = [box.top, sign > 0 ? frame.right : -frame.left];
      const end = sign > 0 ? box.right : -box.left;
      const shift = Math.min(0, limit - end);
      one.style.translate = `${sign * shift}px`;
      limit = end + shift - box.width - 2;
    }
  }

  /**
   * The nearest word, preferring the pointer's own line, so a drag may start or end on blank space.
   * @param {MouseEvent} event
   */
  #wordAt({ clientX: x, clientY: y }) {
    let [nearest, least] = [0, Infinity];
    for (const [index, word] of this.words.entries()) {
      for (const box of word.getClientRects()) {
        const distance = Math.max(box.left - x, x - box.right, 0) + 1000 * Math.max(box.top - y, y - box.bottom, 0);
        if (distance < least) [nearest, least] = [index, distance];
      }
    }
    return nearest;
  }

  /** @param {PointerEvent & {target: HTMLElement}} event */
  #press(event) {
    if (!this.editable || event.button !== 0 || !this.words.length) return;
    const [before, { target }] = [this.marks.list, event];
    const index = Number(target.closest("mark")?.dataset.mark ?? -1);
    const { edge } = target.dataset;
    /** @type {Drag} */
    const drag = {
      sure: event.pointerType !== "touch" || Boolean(edge),
      before,
      index,
      target,
      origin: [event.clientX, event.clientY],
      // Dragging an edge is marking anew from the opposite one.
      anchor: edge ? before[index][edge === "first" ? "last" : "first"] : this.#wordAt(event),
      others: edge ? before.toSpliced(index, 1) : before,
    };
    this.#drag = drag;
    this.element.setPointerCapture(event.pointerId);
    if (!drag.sure && !target.closest(".tag, .number")) setTimeout(() => this.#rest(drag), REST_MS);
  }

  /** @param {Drag} drag */
  #rest(drag) {
    if (drag !== this.#drag || drag.sure) return;
    drag.sure = true;
    if (drag.index < 0) this.#stretchTo(drag, drag.anchor);
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const drag = this.#drag;
    if (!drag) return;
    const [across, down] = [event.clientX - drag.origin[0], event.clientY - drag.origin[1]].map(Math.abs);
    if (drag.word === undefined && Math.hypot(across, down) <= DRAG_PIXELS) return;
    drag.sure ||= across > down;
    if (drag.sure) this.#stretchTo(drag, this.#wordAt(event));
    else this.#drag = null;
  }

  /** @param {Drag} drag @param {number} word */
  #stretchTo(drag, word) {
    if (word === drag.word) return;
    drag.word = word;
    const labels = drag.target.dataset.edge ? labelsOf(drag.before[drag.index]) : {};
    const drawn = { first: Math.min(word, drag.anchor), last: Math.max(word, drag.anchor), ...labels };
    this.marks.show([...drag.others, drawn], word);
    this.draw();
  }

  /** @param {boolean} finished */
  #release(finished) {
    const drag = this.#drag;
    if (!drag) return;
    [this.#drag, this.caret] = [null, -1];
    if (!finished) this.marks.show(drag.before);
    else if (drag.word !== undefined) this.marks.edit(this.marks.list, drag.word, drag.before);
    else this.#click(drag);
    this.react.edited();
    if (finished && drag.word === undefined && drag.target.matches(".tag")) this.react.tagPressed();
  }

  /** @param {Drag} drag */
  #click({ target, index, anchor }) {
    if (index >= 0) this.marks.chosen = index;
    if (target.matches(".remove")) this.marks.remove();
    else if (target.dataset.number) this.marks.toggle(this.post.sentences[Number(target.dataset.number) - 1]);
    else if (!target.matches(".tag, .grip")) this.caret = anchor;
    if (this.caret < 0) this.#controlPressedAt = performance.now();
  }

  /** @param {MouseEvent} event */
  #markWord(event) {
    if (!this.editable || !this.words.length || performance.now() - this.#controlPressedAt < 600) return;
    const word = this.#wordAt(event);
    this.marks.edit([...this.marks.list, { first: word, last: word }], word);
    this.react.edited();
  }
}

/** @param {"first" | "last"} which @param {Child} [extra] */
function edge(which, extra) {
  return el("span", { class: "edge" }, el("span", { class: "grip", "data-edge": which }), extra);
}

/** @param {Mark} mark */
function tag(mark) {
  const { score } = mark;
  const label = (nameOf(mark) || "Claim") + (score == null ? "" : ` ${percent(score)}`);
  const title = `${score == null ? "" : "The figure is how sure the model is that this is a claim. "}Click for another kind or stance.`;
  const remove = el("span", { class: "remove", title: "Remove this highlight" });
  // A browser steers an inexact tap towards the nearest element that listens for clicks.
  return el("span", { class: "tag", "data-label": label, title, onclick() {} }, remove);
}
