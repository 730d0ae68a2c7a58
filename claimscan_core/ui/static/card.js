// One post in the editor: its highlights, note and draft, and the save that they become.

import { historyRows, origin, quotation, screenshot, similarPosts, surroundings } from "./details.js";
import { button, el, fill, messageOf, number, setText } from "./dom.js";
import { Findings } from "./findings.js";
import { beginWriting, takeFocus } from "./focus.js";
import { Marks } from "./marks.js";
import { TextView } from "./text.js";

const UNREAD = "The model does not read this post's language, and has not highlighted it. You can mark it yourself.";
const FINAL = "Someone has reviewed this post blind. As a lead, what you save here is the last word.";

/**
 * @typedef {object} CardOptions
 * @property {(first: boolean) => unknown} [onSave] Follows Accept and No claim.
 * @property {HTMLElement[]} [buttons] They join those two in the card's row.
 * @property {boolean} [folded]
 * @property {boolean} [settle] A save is a lead's last word.
 * @property {boolean} [drafts] Edits are kept in the browser until they are saved.
 */

export class Card {
  similarShown = false;
  #noteOpen = false;
  #carried = false;
  #state = el("span", { class: "state push" });
  #language = el("p", { class: "notice" }, UNREAD);
  #announcer = el("p", { class: "unseen", "aria-live": "polite" });
  #similar = el("section", { class: "finding stack", hidden: true });
  #history = el("ul", { class: "history muted", "aria-label": "History", hidden: true });
  #context = el("section", { class: "finding stack", "aria-label": "Before and after", hidden: true });
  #carry = el("input", { type: "checkbox" });
  #buttons = {
    accept: button("Accept", () => this.accept(), { key: "↵", kind: "primary" }),
    kind: button("Kind", () => this.relabel(1), { key: "L", kind: "quiet" }),
    split: button("Split", () => this.split(), { key: "D", kind: "quiet" }),
    join: button("Join", () => this.edit((marks) => marks.join()), { key: "F", kind: "quiet" }),
    undo: button("Undo", () => this.edit((marks) => marks.undo()), { key: "U", kind: "quiet" }),
    redo: button("Redo", () => this.edit((marks) => marks.redo()), { kind: "quiet" }),
    note: button("Note", () => this.openNote(), { key: "T", kind: "quiet" }),
    context: button("Context", () => this.toggleContext(), { key: "O", kind: "quiet" }),
    history: button("History", () => this.#toggleHistory(), { kind: "quiet" }),
    open: button("Open", () => this.#open(), { kind: "quiet" }),
  };

  /** @param {import("./desk.js").Desk} desk @param {Post} post @param {CardOptions} options */
  constructor(desk, post, { onSave, buttons = [], folded = false, settle = false, drafts = true } = {}) {
    this.desk = desk;
    this.post = post;
    this.options = { onSave, settle, drafts };
    this.marks = new Marks(post.words);
    this.text = new TextView(post, this.marks, desk.options.kinds, () => this.#changed());
    this.findings = new Findings(desk);
    const [placeholder, maxlength] = ["A note, saved with your review or skip", desk.options.noteLength];
    const oninput = () => this.#changed();
    this.note = el("textarea", { "aria-label": "Note", placeholder, dir: "auto", rows: 2, maxlength, oninput });
    this.#carry.checked = post.followers > 0 && !post.review?.carried;
    this.element = this.#build(buttons);
    this.#reset();
    const draft = drafts && desk.drafts.get(post.id);
    if (draft) {
      if (draft.spans) this.marks.edit(this.marks.fromSpans(draft.spans));
      this.note.value = draft.note;
    }
    this.fold(folded);
  }

  /** @param {HTMLElement[]} extras */
  #build(extras) {
    const { post } = this;
    const { accept, open, ...tools } = this.#buttons;
    tools.context.hidden = !post.title;
    const others = post.followers === 1 ? "its copy" : `its ${number(post.followers)} copies`;
    const carry = el("label", { class: "row muted" }, this.#carry, `Save for ${others} too`, el("kbd", {}, "C"));
    const noClaim = button("No claim", () => this.noClaim(), { key: "N" });
    const unveil = post.blind && button("Show their review", () => this.#toggleHistory(true), { kind: "quiet" });
    return el(
      "article",
      { class: "card stack", tabindex: -1, "data-post": post.id },
      el("header", { class: "row spaced muted" }, origin(post), this.#state, open),
      [this.#language, this.text.element, quotation(post), screenshot(post), this.#announcer],
      el(
        "div",
        { class: "tools stack" },
        this.options.settle && post.double && el("p", { class: "notice row" }, FINAL, unveil),
        el(
          "div",
          { class: "row" },
          accept,
          noClaim,
          extras,
          el("span", { class: "row tight push" }, Object.values(tools)),
        ),
        [post.followers > 0 && carry, this.note, this.#context, this.#history, this.findings.element, this.#similar],
      ),
    );
  }

  get #baseline() {
    return this.marks.fromSpans((this.post.review ?? this.post.offer ?? this.post.suggestion)?.spans ?? []);
  }

  get #storedNote() {
    return this.post.review?.note ?? this.post.skipNote;
  }

  get #noteText() {
    return this.note.value.trim().normalize();
  }

  get #edited() {
    return !this.marks.are(this.#baseline) || this.#noteText !== this.#storedNote;
  }

  /** Accepting a post that the model has not read would record "no claim" by accident. */
  get #canAccept() {
    return Boolean(this.post.review || this.post.offer || this.post.suggestion?.read || this.marks.list.length);
  }

  #reset() {
    this.marks.show(this.#baseline);
    this.note.value = this.#storedNote;
  }

  /** A suggestion that comes late never replaces what someone has marked. @param {Suggestion | null} suggestion */
  suggest(suggestion) {
    if (!suggestion || this.post.suggestion || this.text.dragging) return;
    const untouched = this.marks.are(this.#baseline) && !this.marks.canUndo;
    this.post.suggestion = suggestion;
    if (untouched) this.marks.show(this.#baseline);
    this.draw();
  }

  /** The server says that another review counts than the one that this card knew of. @param {Review | null} review */
  adopt(review) {
    const untouched = !this.#edited;
    this.post.review = review;
    if (untouched && review) this.#reset();
    this.draw();
  }

  /** @param {(marks: Marks) => unknown} change */
  edit(change) {
    change(this.marks);
    this.text.caret = -1;
    this.#changed();
  }

  #changed() {
    const draft = { spans: this.marks.are(this.#baseline) ? null : this.marks.spans, note: this.note.value };
    if (this.#edited && this.options.drafts) this.desk.drafts.set(this.post.id, draft);
    else this.desk.drafts.delete(this.post.id);
    this.draw();
    const [start, end, , kind] = this.marks.spans[this.marks.chosen] ?? [];
    setText(
      this.#announcer,
      end ? `Marked as ${kind ?? "a claim"}: ${this.text.slice(start, end)}` : "Nothing is marked.",
    );
  }

  /** @param {number} step */
  relabel(step) {
    this.edit((marks) => marks.relabel(this.desk.options.kinds, step));
  }

  split() {
    this.edit((marks) => marks.split(this.text.caret));
  }

  /** @param {number} index */
  toggleSentence(index) {
    const sentence = this.post.sentences[index];
    if (sentence) this.edit((marks) => marks.toggle(sentence));
  }

  toggleCarry() {
    this.#carry.checked = this.post.followers > 0 && !this.#carry.checked;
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

  get #about() {
    return { post: this.post.id, group: this.post.group, note: this.#noteText, excerpt: this.text.slice(0, 80) };
  }

  skip() {
    if (this.post.review) return;
    Object.assign(this.post, { skipped: true, skipNote: this.#noteText });
    this.desk.outbox.add({ ...this.#about, spans: null });
    this.#changed();
  }

  #save() {
    const { post, desk } = this;
    const [first, edited, carry] = [!post.review, this.#edited, this.#carry.checked];
    if (first || edited || (carry && !this.#carried)) {
      const save = desk.outbox.add({
        ...this.#about,
        spans: this.marks.spans,
        carry,
        settle: this.options.settle,
        offer: post.offer?.id ?? null,
        suggestion: post.suggestion?.id ?? null,
        supersedes: post.review?.id ?? null,
      });
      // A review that is only sent on to the copies stays the one that it was.
      if (first || edited) post.review = desk.outbox.reviewOf(save);
      [this.#carried, this.#history.hidden] = [carry, true];
    }
    this.#noteOpen = false;
    this.#changed();
    this.options.onSave?.(first);
  }

  /** @param {{text: string, spans: Span[]}[]} posts */
  showSimilar(posts) {
    this.similarShown = true;
    this.#similar.hidden = !posts.length;
    fill(this.#similar, similarPosts(posts));
  }

  openNote() {
    [this.#noteOpen, this.note.hidden] = [true, false];
    this.note.focus();
    beginWriting(this.note);
  }

  closeNote() {
    this.#noteOpen = false;
    this.element.focus();
    this.draw();
  }

  #open() {
    this.fold(false);
    this.element.focus();
    if (!this.post.blind) this.#toggleHistory();
  }

  async toggleContext() {
    if (!this.post.title) return;
    if (this.#context.hidden) {
      const shown = (/** @type {Neighbour[]} */ posts) => surroundings(posts, this.post.id);
      fill(this.#context, await this.desk.call("context", { post: this.post.id }).then(shown, messageOf));
    }
    this.#context.hidden = !this.#context.hidden;
  }

  async #toggleHistory(unveil = false) {
    if (this.#history.hidden) {
      const rows = await this.desk.call("history", { ids: [this.post.id], unveil }).then(
        ([reviews]) => historyRows(reviews, this.text),
        (error) => el("li", {}, messageOf(error)),
      );
      fill(this.#history, rows);
    }
    this.#history.hidden = !this.#history.hidden;
  }

  /** @param {boolean} folded */
  fold(folded) {
    this.text.editable = !folded;
    this.#buttons.open.hidden = !folded;
    this.element.classList.toggle("folded", folded);
    this.draw();
  }

  /** @param {FocusOptions} [options] */
  focus(options) {
    takeFocus(this.element, options);
  }

  draw() {
    const { accept, kind, split, join, undo, redo, history } = this.#buttons;
    const { list, canUndo, canRedo } = this.marks;
    this.text.draw();
    this.#language.hidden = this.post.suggestion?.read !== false;
    this.note.hidden = !(this.note.value || this.#noteOpen || this.note.matches(":focus"));
    accept.disabled = !this.#canAccept;
    setText(accept.children[0], this.#edited ? "Save" : "Accept");
    [kind.disabled, split.disabled, join.disabled] = [!list.length, !list.length, list.length < 2];
    [undo.disabled, redo.hidden, history.hidden] = [!canUndo, !canRedo, !this.post.review];
    this.drawState();
  }

  drawState() {
    const [state, label] = this.#describeState();
    this.#state.dataset.state = state;
    setText(this.#state, label);
  }

  #describeState() {
    const { id, review, offer, suggestion, skipped, blind } = this.post;
    const { saves, problems } = this.desk.outbox;
    if (this.#edited) return ["edited", "Edited, not saved"];
    if (review && saves.get(review.id)) return ["sending", "Saving…"];
    const refused = problems.values().some(({ save }) => "post" in save && save.post === id);
    if (review && refused) return ["edited", "Another review counts"];
    if (review?.carried) return ["saved", "✓ Carried over from a copy"];
    if (review) return ["saved", review.spans.length ? "✓ Saved" : "✓ Saved: no claim"];
    if (skipped) return ["skipped", "Skipped"];
    if (blind) return ["suggested", "Blind double review"];
    if (this.options.settle) return ["suggested", "The final spans"];
    if (offer) return ["suggested", "As a copy was reviewed"];
    if (!suggestion) return ["waiting", "Waiting for the model…"];
    if (!suggestion.read) return ["suggested", "Not reviewed"];
    return ["suggested", suggestion.spans.length ? "Suggested" : "No claim found"];
  }
}
