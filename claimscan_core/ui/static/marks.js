// One post's highlights as ranges of words, and its note, with undo and redo. Knows nothing of the page.

import { stanceOf } from "./labels.js";

/**
 * Both ends of a mark are inclusive. It keeps its kind and its stance when its words change, and nothing else.
 * @typedef {{first: number, last: number} & Omit<ClaimSpan, "start" | "end">} Mark
 * @typedef {{list: Mark[], note: string}} Step
 */

export class Marks {
  /** @type {Step[]} */
  #past = [];
  /** @type {Step[]} */
  #future = [];
  /** All that is typed into the note in one visit is one step to undo. */
  #writing = false;
  /** @type {Mark[]} */
  list = [];
  chosen = 0;
  note = "";

  /** @param {Api["Card"]["words"]} words */
  constructor(words) {
    this.words = words;
  }

  get canUndo() {
    return this.#past.length > 0;
  }

  get canRedo() {
    return this.#future.length > 0;
  }

  /** @returns {ClaimSpan[]} */
  get spans() {
    return this.list.map(({ first, last, ...labels }) => ({
      ...labels,
      start: this.words[first][0],
      end: this.words[last][1],
    }));
  }

  /** A sentence is a list of its offsets, as is a span in a draft from an earlier version. @param {(ClaimSpan | Span)[]} spans @returns {Mark[]} */
  fromSpans(spans) {
    const named = spans.map((span) => (Array.isArray(span) ? { start: span[0], end: span[1], kind: span[3] } : span));
    const marks = named.map(({ start, end, ...labels }) => ({
      ...labels,
      first: this.words.findIndex((word) => word[1] > start),
      last: this.words.findLastIndex((word) => word[0] < end),
    }));
    return marks.filter(({ first, last }) => first >= 0 && first <= last);
  }

  /** Whether these are the marks that are shown. @param {Mark[]} marks */
  are(marks) {
    return sameMarks(marks, this.list);
  }

  /**
   * Shows marks without making that a step to undo. Those that overlap are joined; those that touch are not.
   * @param {Mark[]} marks @param {number} focus A word of the one to choose.
   */
  show(marks, focus = this.list[this.chosen]?.first ?? 0) {
    this.list = [];
    for (const mark of marks.toSorted((a, b) => a.first - b.first)) {
      const before = this.list.at(-1);
      if (!before || mark.first > before.last) this.list.push(mark);
      else this.list[this.list.length - 1] = joined(before, mark);
    }
    const holder = this.list.findLastIndex((mark) => mark.first <= focus);
    this.chosen = Math.max(0, holder);
  }

  /** Shows a suggestion that came late as if it had always been there, unless marks have been made. @param {Mark[]} marks */
  showLate(marks) {
    if (!this.#past.every((step) => this.are(step.list))) return;
    this.show(marks);
    for (const step of this.#past) step.list = this.list;
  }

  /** @param {Mark[]} marks @param {number} [focus] */
  edit(marks, focus, before = this.list) {
    this.show(marks, focus);
    if (this.are(before)) this.show(before, focus);
    else this.#remember(before);
  }

  /** @param {string} note */
  write(note) {
    if (!this.#writing) this.#remember(this.list);
    [this.note, this.#writing] = [note, true];
  }

  finishWriting() {
    this.#writing = false;
  }

  /** Brings a draft back, as one step. @param {Mark[]} marks @param {string} note */
  restore(marks, note) {
    this.#remember(this.list);
    this.show(marks);
    this.note = note;
  }

  /** @param {Mark[]} list */
  #remember(list) {
    this.#past.push({ list, note: this.note });
    [this.#future, this.#writing] = [[], false];
  }

  undo() {
    this.#step(this.#past, this.#future);
  }

  redo() {
    this.#step(this.#future, this.#past);
  }

  /** @param {Step[]} from @param {Step[]} to */
  #step(from, to) {
    const step = from.pop();
    if (!step) return;
    to.push({ list: this.list, note: this.note });
    this.show(step.list);
    [this.note, this.#writing] = [step.note, false];
  }

  /** @param {number} step */
  choose(step) {
    if (this.list.length) this.chosen = (this.chosen + step + this.list.length) % this.list.length;
  }

  remove(index = this.chosen) {
    this.edit(this.list.toSpliced(index, 1));
  }

  /** Starts a claim at the first free word after the chosen one, or failing that, anywhere. */
  begin() {
    const after = this.list[this.chosen]?.last ?? -1;
    const free = [...this.words.keys()].filter((word) => this.holding(word) < 0);
    const first = free.find((word) => word > after && this.words[word][2]) ?? free[0];
    if (first !== undefined) this.edit([...this.list, { first, last: first }], first);
  }

  /** The index of the mark that a word is in, or -1. @param {number} word */
  holding(word) {
    return this.list.findIndex((mark) => mark.first <= word && word <= mark.last);
  }

  /**
   * Moves an edge of the chosen mark. It pushes along any edge that it meets, so two claims stay two.
   * @param {"first" | "last"} edge @param {number} step
   */
  nudge(edge, step) {
    const mark = this.list[this.chosen];
    if (!mark) return this.begin();
    const word = Math.max(0, Math.min(this.words.length - 1, mark[edge] + step));
    const [first, last] = edge === "first" ? [word, Math.max(word, mark.last)] : [Math.min(word, mark.first), word];
    const others = without(this.list.toSpliced(this.chosen, 1), { first, last });
    this.edit([...others, { first, last, ...labelsOf(mark) }], word);
  }

  /** Gives the chosen mark another kind or stance. @param {import("./labels.js").Labels} labels */
  relabel(labels) {
    const mark = this.list[this.chosen];
    if (mark) this.edit(this.list.with(this.chosen, { ...mark, ...labels }));
  }

  /** Cuts a mark in two before a word, or else the chosen mark where it most likely parts. @param {number} at */
  split(at) {
    const pointed = this.list.findIndex((mark) => mark.first < at && at <= mark.last);
    const index = pointed < 0 ? this.chosen : pointed;
    const mark = this.list[index];
    if (!mark || mark.first === mark.last) return;
    const seam = pointed < 0 ? this.#seam(mark) : at;
    const parts = [this.#core({ first: mark.first, last: seam - 1 }), this.#core({ first: seam, last: mark.last })];
    this.edit(this.list.toSpliced(index, 1, ...parts.map((part) => ({ ...part, ...labelsOf(mark) }))), parts[1].first);
  }

  /** The word after the punctuation that is nearest the middle, or else the middle. @param {Mark} mark */
  #seam({ first, last }) {
    const middle = Math.ceil((first + last) / 2);
    const inner = Array.from({ length: last - first }, (_, index) => first + 1 + index);
    const pauses = inner.filter((word) => word > first + 1 && this.words[word][2] && !this.words[word - 1][2]);
    return pauses.sort((a, b) => Math.abs(a - middle) - Math.abs(b - middle))[0] ?? middle;
  }

  /** Makes one of the chosen mark and the next, or of the last two. */
  join() {
    const index = Math.min(this.chosen, this.list.length - 2);
    if (index < 0) return;
    const both = joined(this.list[index], this.list[index + 1]);
    this.edit(this.list.toSpliced(index, 2, both), both.first);
  }

  /** Without the punctuation, emoji and links at its ends. @param {Mark} whole @returns {Mark} */
  #core(whole) {
    let { first, last } = whole;
    while (first <= last && !this.words[first][2]) first++;
    while (first <= last && !this.words[last][2]) last--;
    return first <= last ? { first, last } : whole;
  }

  /** Marks a sentence, or unmarks it if it is marked whole. @param {Span} sentence */
  toggle(sentence) {
    const [whole] = this.fromSpans([sentence]);
    const core = this.#core(whole);
    const covered = this.list.some((mark) => mark.first <= core.first && core.last <= mark.last);
    if (covered) this.edit(without(this.list, whole));
    else this.edit([...this.list, { first: core.first, last: core.last }], core.first);
  }
}

/** What a mark keeps when its words change. @param {Mark} mark */
export const labelsOf = ({ kind, stance }) => ({ kind, stance });

/** @param {Mark[]} some @param {Mark[]} others */
function sameMarks(some, others) {
  const same = (/** @type {Mark} */ one, /** @type {Mark} */ other) =>
    one.first === other.first &&
    one.last === other.last &&
    (one.kind ?? null) === (other.kind ?? null) &&
    stanceOf(one) === stanceOf(other);
  return some.length === others.length && some.every((one, index) => same(one, others[index]));
}

/** @param {Mark} one @param {Mark} later @returns {Mark} */
function joined(one, later) {
  const labels = { kind: one.kind ?? later.kind, stance: one.stance ?? later.stance };
  return { first: one.first, last: Math.max(one.last, later.last), ...labels };
}

/** What is left of marks outside some words. @param {Mark[]} marks @param {Mark} words */
function without(marks, { first, last }) {
  const pieces = marks.flatMap((mark) =>
    mark.last < first || mark.first > last
      ? [mark]
      : [
          { first: mark.first, last: first - 1, ...labelsOf(mark) },
          { first: last + 1, last: mark.last, ...labelsOf(mark) },
        ],
  );
  return pieces.filter((piece) => piece.first <= piece.last);
}
