// One post in the editor: its highlights, note and draft, and the save that they become.

import { historyRows, origin, quotation, sentenceRows, similarPosts } from "./details.js";
import { button, el, number, percent, setText } from "./dom.js";
import { Findings } from "./findings.js";
import { Marks } from "./marks.js";
import { TextView } from "./text.js";

export class Card {
  // `onSave` follows Accept and No claim. `buttons` join them in the card's row.
  constructor(desk, post, { onSave = () => {}, buttons = [], folded = false, settle = false } = {}) {
    Object.assign(this, { desk, post, onSave, settle, marks: new Marks(post.words) });
    const letters = Array.from(post.text);
    this.slice = (start, end) => letters.slice(start, end).join("");
    this.text = new TextView(letters, this.marks, () => this.edit());
    this.#build(buttons);
    this.#reset();
    const draft = !settle && desk.drafts.get(post.id);
    if (draft) {
      if (draft.spans) this.marks.edit(this.marks.fromSpans(draft.spans));
      this.note.value = draft.note;
    }
    this.#showSuggestion();
    this.fold(folded);
  }

  #build(buttons) {
    const parts = {
      state: el("span", { class: "state" }),
      score: el("span", { class: "push" }),
      language: el(
        "p",
        { class: "notice" },
        "This post does not seem to be in English, so the model has not highlighted it. You can mark it yourself.",
      ),
      announcer: el("p", { class: "unseen", "aria-live": "polite" }),
      acceptButton: button("Accept", () => this.accept(), { key: "↵", kind: "primary" }),
      undoButton: button("Undo", () => this.edit((marks) => marks.undo()), { key: "U", kind: "quiet push" }),
      redoButton: button("Redo", () => this.edit((marks) => marks.redo()), { kind: "quiet" }),
      openButton: button("Open", () => (this.fold(false), this.focus(), this.#toggleHistory()), { kind: "quiet" }),
      historyButton: button("History", () => this.#toggleHistory(), { kind: "quiet" }),
      note: el("textarea", {
        "aria-label": "Note",
        placeholder: "A note, saved with your review",
        dir: "auto",
        rows: 2,
        maxlength: this.desk.noteLength,
        oninput: () => this.edit(),
      }),
      sentences: el("ol", { class: "sentences", "aria-label": "Sentences and their claim scores" }),
      similar: el("section", { class: "finding stack", hidden: true }),
      history: el("ul", { class: "history muted", "aria-label": "History", hidden: true }),
    };
    Object.assign(this, parts);
    this.findings = new Findings(this.desk);
    this.carry = el("input", { type: "checkbox", checked: this.post.followers > 0 && !this.post.review?.carried });
    const others = this.post.followers === 1 ? "its copy" : `its ${number(this.post.followers)} copies`;
    const offer = el("label", { class: "row muted" }, this.carry, `Save for ${others} too`, el("kbd", {}, "C"));
    const actions = el(
      "div",
      { class: "row" },
      [this.acceptButton, button("No claim", () => this.noClaim(), { key: "N" }), ...buttons],
      [
        this.undoButton,
        this.redoButton,
        button("Note", () => this.openNote(), { key: "T", kind: "quiet" }),
        this.historyButton,
      ],
    );
    this.element = el(
      "article",
      { class: "card stack", tabindex: -1, "data-post": this.post.id },
      el("header", { class: "row spaced muted" }, origin(this.post), this.score, this.state, this.openButton),
      [this.language, this.text.element, quotation(this.post), this.announcer],
      el(
        "div",
        { class: "tools stack" },
        actions,
        this.post.followers && offer,
        this.note,
        this.sentences,
        this.history,
        this.findings.element,
        this.similar,
      ),
    );
  }

  get #baseline() {
    return (this.post.review ?? this.post.offer ?? this.post.suggestion)?.spans ?? [];
  }

  get #spansEdited() {
    return String(this.marks.spans) !== String(this.#baseline.map((span) => span.slice(0, 2)));
  }

  get #noteText() {
    return this.note.value.trim().normalize();
  }

  get #edited() {
    return this.#spansEdited || this.#noteText !== (this.post.review?.note ?? "");
  }

  // Accepting a post that the model has not seen would record "no claim" by accident.
  get #canAccept() {
    return Boolean(this.post.review || this.post.offer || this.post.suggestion?.english || this.marks.list.length);
  }

  #reset() {
    this.marks.show(this.marks.fromSpans(this.#baseline));
    this.note.value = this.post.review?.note ?? "";
  }

  #showSuggestion() {
    const { suggestion } = this.post;
    this.language.hidden = suggestion?.english !== false;
    this.sentences.hidden = !suggestion;
    if (!suggestion) return;
    setText(this.score, suggestion.english ? `Claim score ${percent(suggestion.claimScore)}` : "");
    this.sentences.replaceChildren(
      ...sentenceRows(suggestion, this.slice, (one) => this.edit((marks) => marks.toggle(one))),
    );
  }

  // A suggestion that comes late never replaces what someone has marked.
  suggest(suggestion) {
    if (!suggestion || this.post.suggestion || this.text.dragging) return;
    const untouched = !this.#spansEdited && !this.marks.canUndo;
    this.post.suggestion = suggestion;
    if (untouched) this.marks.show(this.marks.fromSpans(this.#baseline));
    this.#showSuggestion();
    this.draw();
  }

  // The server says that another review counts than the one that this card knew of.
  adopt(review) {
    const untouched = !this.#edited;
    this.post.review = review;
    if (untouched && review) this.#reset();
    this.draw();
  }

  edit(change) {
    change?.(this.marks);
    const draft = { spans: this.#spansEdited ? this.marks.spans : null, note: this.note.value };
    if (this.#edited && !this.settle) this.desk.drafts.set(this.post.id, draft);
    else this.desk.drafts.delete(this.post.id);
    this.draw();
    const chosen = this.marks.spans[this.marks.chosen];
    setText(this.announcer, chosen ? `Marked: ${this.slice(...chosen)}` : "Nothing is marked.");
  }

  toggleSentence(index) {
    const sentence = this.post.suggestion?.sentences[index];
    if (sentence) this.edit((marks) => marks.toggle(sentence));
  }

  toggleCarry() {
    this.carry.checked = this.post.followers > 0 && !this.carry.checked;
  }

  accept() {
    if (!this.#canAccept) return false;
    this.#save();
    return true;
  }

  noClaim() {
    this.marks.edit([]);
    this.#save();
  }

  skip() {
    if (this.post.review) return;
    this.post.skipped = true;
    this.desk.outbox.add({ post: this.post.id, group: this.post.group, spans: null });
  }

  #save() {
    const { post, desk } = this;
    const first = !post.review;
    if (first || this.#edited) {
      const save = desk.outbox.add({
        post: post.id,
        group: post.group,
        carry: this.carry.checked,
        settle: this.settle,
        offer: post.offer?.id ?? null,
        spans: this.marks.spans,
        note: this.#noteText,
        suggestion: post.suggestion?.id ?? null,
        supersedes: post.review?.id ?? null,
        excerpt: this.slice(0, 80),
      });
      post.review = desk.outbox.reviewOf(save);
      this.history.hidden = true;
    }
    this.edit();
    this.onSave(first);
  }

  showSimilar(posts) {
    this.similarShown = true;
    this.similar.hidden = !posts.length;
    this.similar.replaceChildren(...similarPosts(posts));
  }

  openNote() {
    this.note.hidden = false;
    this.note.focus();
  }

  async #toggleHistory() {
    if (!this.history.hidden) return void (this.history.hidden = true);
    const rows = await this.desk.call("history", { ids: [this.post.id] }).then(
      ([reviews]) => historyRows(reviews, this.slice),
      (error) => [el("li", {}, error.message)],
    );
    this.history.replaceChildren(...rows);
    this.history.hidden = false;
  }

  fold(folded) {
    this.text.editable = !folded;
    this.openButton.hidden = !folded;
    this.element.classList.toggle("folded", folded);
    this.draw();
  }

  focus(options) {
    this.element.focus(options);
  }

  draw() {
    this.text.draw();
    this.note.hidden = !this.note.value && !this.note.matches(":focus");
    this.acceptButton.disabled = !this.#canAccept;
    setText(this.acceptButton.firstChild, this.#edited ? "Save" : "Accept");
    this.undoButton.disabled = !this.marks.canUndo;
    this.redoButton.disabled = !this.marks.canRedo;
    this.historyButton.hidden = !this.post.review;
    this.post.suggestion?.sentences.forEach((sentence, index) =>
      this.sentences.children[index].firstChild.setAttribute("aria-pressed", this.marks.covers(sentence)),
    );
    this.drawState();
  }

  drawState() {
    const [state, label] = this.#state();
    this.state.dataset.state = state;
    setText(this.state, label);
  }

  #state() {
    const { review, offer, suggestion, skipped } = this.post;
    if (this.#edited) return ["edited", "Edited, not saved"];
    if (review && this.desk.outbox.saves.get(review.id)) return ["sending", "Saving…"];
    if (review?.carried) return ["saved", "✓ Carried over from a copy"];
    if (review) return ["saved", review.spans.length ? "✓ Saved" : "✓ Saved: no claim"];
    if (skipped) return ["skipped", "Skipped"];
    if (this.settle) return ["suggested", "The final spans"];
    if (this.post.blind) return ["suggested", "Blind double review"];
    if (offer) return ["suggested", "As a copy was reviewed"];
    if (!suggestion) return ["waiting", "Waiting for the model…"];
    return [
      "suggested",
      !suggestion.english ? "Not reviewed" : suggestion.spans.length ? "Suggested" : "No claim found",
    ];
  }
}

// Keeps the cards that `shown` returns in step with the outbox and the worker.
export function follow({ desk, signal, repeat }, shown) {
  desk.outbox.addEventListener("change", () => shown().forEach((card) => card.drawState()), { signal });
  repeat(300, async () => {
    const due = shown().filter((card) => card.text.editable && !card.post.blind && card.findings.due);
    if (!due.length) return;
    const found = await desk.call("findings", { ids: due.map((card) => card.post.id) });
    due.forEach((card, index) => card.findings.show(found[index]));
  });
  repeat(300, async () => {
    const due = shown().filter((card) => card.text.editable && !card.post.blind && !card.similarShown);
    if (!due.length) return;
    const found = await desk.call("similar", { ids: due.slice(0, 5).map((card) => card.post.id) });
    found.forEach((posts, index) => due[index].showSimilar(posts));
  });
  repeat(80, async () => {
    const waiting = shown().filter((card) => !card.post.suggestion);
    if (!waiting.length) return;
    const posts = await desk.call("posts", { ids: waiting.slice(0, 12).map((card) => card.post.id) });
    for (const post of posts) waiting.find((card) => card.post.id === post.id).suggest(post.suggestion);
  });
}
