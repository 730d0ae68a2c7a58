// Draws a post's words and highlights, and turns drags into edits. Works alike for mouse, pen and touch.

import { el, percent } from "./dom.js";

const DRAG_PIXELS = 5;
const TAG_PIXELS = 80;

export class TextView {
  #drag = null;

  constructor(letters, marks, onEdit) {
    Object.assign(this, { marks, onEdit, editable: true });
    const slice = (start, end) => letters.slice(start, end).join("");
    this.words = marks.words.map(([start, end]) => el("span", { class: "word" }, slice(start, end)));
    this.gaps = marks.words.map(([start], index) => slice(marks.words[index - 1]?.[1] ?? 0, start));
    this.element = el("p", {
      class: "text",
      dir: "auto",
      onpointerdown: (event) => this.#press(event),
      onpointermove: (event) => this.#move(event),
      onpointerup: () => this.#release(true),
      onpointercancel: () => this.#release(false),
      ondblclick: (event) => this.#markWord(event),
    });
  }

  get dragging() {
    return this.#drag !== null;
  }

  get rightToLeft() {
    return getComputedStyle(this.element).direction === "rtl";
  }

  draw() {
    const { list, chosen } = this.marks;
    const page = document.createDocumentFragment();
    let [parent, next] = [page, 0];
    this.words.forEach((word, position) => {
      parent.append(this.gaps[position]);
      const mark = list[next];
      if (position === mark?.first) {
        const attributes = { class: next === chosen && list.length > 1 && "chosen", "data-mark": next };
        parent = page.appendChild(el("mark", attributes, this.#edge("first", this.#tag(mark))));
      }
      parent.append(word);
      if (position === mark?.last) {
        parent.append(this.#edge("last"));
        [parent, next] = [page, next + 1];
      }
    });
    this.element.replaceChildren(page);
    requestAnimationFrame(() => this.#keepTagsInside());
  }

  #edge(which, ...extras) {
    return el("span", { class: "edge" }, el("span", { class: "grip", "data-edge": which }), extras);
  }

  #tag({ score }) {
    const label = score == null ? "Claim" : `Claim ${percent(score)}`;
    return el(
      "span",
      { class: "tag", "data-label": label },
      el("span", { class: "remove", title: "Remove this highlight" }),
    );
  }

  #keepTagsInside() {
    const [frame, rightToLeft] = [this.element.getBoundingClientRect(), this.rightToLeft];
    for (const tag of this.element.querySelectorAll(".tag")) {
      const { left } = tag.parentElement.getBoundingClientRect();
      tag.classList.toggle("flipped", (rightToLeft ? left - frame.left : frame.right - left) < TAG_PIXELS);
    }
  }

  // The nearest word, preferring the pointer's own line, so a drag may start or end on blank space.
  #wordAt({ clientX: x, clientY: y }) {
    let [nearest, least] = [0, Infinity];
    this.words.forEach((word, index) => {
      for (const box of word.getClientRects()) {
        const distance = Math.max(box.left - x, x - box.right, 0) + 1000 * Math.max(box.top - y, y - box.bottom, 0);
        if (distance < least) [nearest, least] = [index, distance];
      }
    });
    return nearest;
  }

  #press(event) {
    if (!this.editable || event.button !== 0 || !this.words.length) return;
    const before = this.marks.list;
    const index = Number(event.target.closest("mark")?.dataset.mark ?? -1);
    const edge = event.target.dataset.edge;
    this.#drag = {
      before,
      index,
      removing: event.target.matches(".remove"),
      origin: [event.clientX, event.clientY],
      // Dragging an edge is marking anew from the opposite one.
      anchor: edge ? before[index][edge === "first" ? "last" : "first"] : this.#wordAt(event),
      others: edge ? before.toSpliced(index, 1) : before,
    };
    this.element.setPointerCapture(event.pointerId);
  }

  #move(event) {
    const drag = this.#drag;
    if (!drag) return;
    drag.moved ||= Math.hypot(event.clientX - drag.origin[0], event.clientY - drag.origin[1]) > DRAG_PIXELS;
    const word = drag.moved ? this.#wordAt(event) : drag.word;
    if (word === drag.word) return;
    drag.word = word;
    this.marks.show([...drag.others, { first: Math.min(word, drag.anchor), last: Math.max(word, drag.anchor) }], word);
    this.draw();
  }

  #release(finished) {
    const drag = this.#drag;
    if (!drag) return;
    this.#drag = null;
    if (!finished) this.marks.show(drag.before);
    else if (drag.moved) this.marks.edit(this.marks.list, drag.word, drag.before);
    else if (drag.removing) this.marks.remove(drag.index);
    else if (drag.index >= 0) this.marks.chosen = drag.index;
    this.lastRemoved = drag.removing ? performance.now() : this.lastRemoved;
    this.onEdit();
  }

  #markWord(event) {
    if (!this.editable || !this.words.length || performance.now() - this.lastRemoved < 600) return;
    const word = this.#wordAt(event);
    this.marks.edit([...this.marks.list, { first: word, last: word }], word);
    this.onEdit();
  }
}
