// One post's highlights as ranges of words, with undo and redo. Knows nothing of the page.
// A word is [start, end, hasContent] in code points; a mark is {first, last, score}, both ends inclusive.

export class Marks {
  #past = [];
  #future = [];
  list = [];
  chosen = 0;

  constructor(words) {
    this.words = words;
  }

  get canUndo() {
    return this.#past.length > 0;
  }

  get canRedo() {
    return this.#future.length > 0;
  }

  get spans() {
    return this.list.map(({ first, last }) => [this.words[first][0], this.words[last][1]]);
  }

  fromSpans(spans) {
    const marks = spans.map(([start, end, score]) => ({
      first: this.words.findIndex((word) => word[1] > start),
      last: this.words.findLastIndex((word) => word[0] < end),
      score,
    }));
    return marks.filter(({ first, last }) => first >= 0 && first <= last);
  }

  // Shows marks without making that a step to undo. Those that overlap are joined.
  show(marks, focus = this.list[this.chosen]?.first ?? 0) {
    this.list = [];
    for (const mark of marks.toSorted((a, b) => a.first - b.first)) {
      const before = this.list.at(-1);
      if (!before || mark.first > before.last) this.list.push(mark);
      else this.list[this.list.length - 1] = { first: before.first, last: Math.max(before.last, mark.last) };
    }
    this.chosen = Math.max(
      0,
      this.list.findLastIndex((mark) => mark.first <= focus),
    );
  }

  edit(marks, focus, before = this.list) {
    this.show(marks, focus);
    const outline = (list) => list.map(({ first, last }) => [first, last]).join();
    if (outline(before) === outline(this.list)) return this.show(before, focus);
    this.#past.push(before);
    this.#future = [];
  }

  undo() {
    this.#step(this.#past, this.#future);
  }

  redo() {
    this.#step(this.#future, this.#past);
  }

  #step(from, to) {
    if (!from.length) return;
    to.push(this.list);
    this.show(from.pop());
  }

  choose(step) {
    if (this.list.length) this.chosen = (this.chosen + step + this.list.length) % this.list.length;
  }

  remove(index = this.chosen) {
    this.edit(this.list.toSpliced(index, 1));
  }

  // Starts a claim at the first free word after the chosen one, or failing that, anywhere.
  begin() {
    const after = this.list[this.chosen]?.last ?? -1;
    const free = [...this.words.keys()].filter(
      (word) => !this.list.some((mark) => mark.first <= word && word <= mark.last),
    );
    const first = free.find((word) => word > after && this.words[word][2]) ?? free[0];
    if (first !== undefined) this.edit([...this.list, { first, last: first }], first);
  }

  // Moves the chosen mark's "first" or "last" word. An edge that meets the other one pushes it along.
  nudge(edge, step) {
    const mark = this.list[this.chosen];
    if (!mark) return this.begin();
    const word = Math.max(0, Math.min(this.words.length - 1, mark[edge] + step));
    const moved =
      edge === "first"
        ? { first: word, last: Math.max(word, mark.last) }
        : { first: Math.min(word, mark.first), last: word };
    this.edit(this.list.with(this.chosen, moved), word);
  }

  // A sentence's words, without the punctuation, emoji and links at its ends.
  #sentence([start, end]) {
    const [whole] = this.fromSpans([[start, end]]);
    let { first, last } = whole;
    while (first <= last && !this.words[first][2]) first++;
    while (first <= last && !this.words[last][2]) last--;
    return { whole, core: first <= last ? { first, last } : whole };
  }

  covers(sentence) {
    const { core } = this.#sentence(sentence);
    return this.list.some((mark) => mark.first <= core.first && core.last <= mark.last);
  }

  toggle(sentence) {
    const { whole, core } = this.#sentence(sentence);
    if (!this.covers(sentence)) return this.edit([...this.list, core], core.first);
    const pieces = this.list.flatMap((mark) =>
      mark.last < whole.first || mark.first > whole.last
        ? [mark]
        : [
            { first: mark.first, last: whole.first - 1 },
            { first: whole.last + 1, last: mark.last },
          ],
    );
    this.edit(pieces.filter(({ first, last }) => first <= last));
  }
}
