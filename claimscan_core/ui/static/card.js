// One post in the editor: its highlights, note and draft, and the save that they become.

import {
  historyRows,
  origin,
  otherColumns,
  ownPage,
  quotation,
  screenshot,
  similarPosts,
  stateOf,
  surroundings,
} from "./details.js";
import { button, el, fill, link, messageOf, number, setText } from "./dom.js";
import { Findings } from "./findings.js";
import { beginWriting, focused, takeFocus } from "./focus.js";
import { nameOf, openLabelList, stanceOf } from "./labels.js";
import { Marks } from "./marks.js";
import { player } from "./player.js";
import { TextView } from "./text.js";

const UNREAD = "The model does not read this post's language, and has not highlighted it. You can mark it yourself.";
const FINAL = "Someone has reviewed this post blind. As a lead, what you save here is the last word.";
const DISPUTED =
  "The blind reviews of this post differ. It is left out of exports and Retrain until a lead settles it.";

/**
 * @typedef {object} CardOptions
 * @property {(first: boolean, save?: Save) => unknown} [onSave] Follows Accept and No claim.
 * @property {(first: boolean) => unknown} [onSkip] Follows Skip. A card without it has no such button.
 * @property {HTMLElement[]} [buttons] They join those in the card's row.
 * @property {boolean} [folded]
 * @property {boolean} [settle] A lead's save is the last word on a post that someone has reviewed blind.
 * @property {boolean} [inDispute] It stands below the reviews that differ, and keeps no draft.
 */

export class Card {
  similarShown = false;
  #noteOpen = false;
  #carried = false;
  #player;
  #state = el("span", { class: "state push" });
  #language = el("p", { class: "notice" }, UNREAD);
  #doubleReview = el("p", { class: "tools notice row" });
  #announcer = el("p", { class: "unseen", "aria-live": "polite" });
  #similar = el("section", { class: "finding stack", hidden: true });
  #history = el("ul", { class: "history muted", "aria-label": "History", hidden: true });
  #context = el("section", { class: "finding stack", "aria-label": "Before and after", hidden: true });
  #carry = el("input", { type: "checkbox" });
  #accept = button("Accept", () => this.accept(), { key: "↵", kind: "primary" });
  #open = button("Open", () => this.#unfold(), { kind: "quiet" });
  #tools = {
    kind: tool("Kind", () => this.chooseLabels(), "L"),
    split: tool("Split", () => this.split(), "D"),
    join: tool("Join", () => this.edit((marks) => marks.join()), "F"),
    undo: tool("Undo", () => this.edit((marks) => marks.undo()), "U"),
    redo: tool("Redo", () => this.edit((marks) => marks.redo())),
    note: tool("Note", () => this.openNote(), "T"),
    context: tool("Context", () => this.toggleContext(), "O"),
    history: tool("History", () => this.#toggleHistory()),
    withdraw: button("Mark as not reviewed", () => this.#withdraw(), { kind: "quiet" }),
  };

  /** @param {import("./desk.js").Desk} desk @param {Api["Card"]} post @param {CardOptions} options */
  constructor(desk, post, options = {}) {
    this.desk = desk;
    this.post = post;
    this.options = options;
    this.marks = new Marks(post.words);
    this.text = new TextView(post, this.marks, {
      edited: () => this.#changed(),
      tagPressed: () => this.chooseLabels(),
    });
    this.findings = new Findings(desk);
    this.#player = player(post, desk.options.lead);
    /** @type {HTMLTextAreaElement} */
    this.note = el("textarea", {
      "aria-label": "Note",
      placeholder: "A note, saved with your review or skip",
      dir: "auto",
      rows: 2,
      maxlength: desk.options.max_note_length,
      oninput: () => this.edit((marks) => marks.write(this.note.value)),
      onblur: () => this.marks.finishWriting(),
    });
    this.#carry.checked = post.followers > 0 && !post.review?.carried_from;
    this.element = this.#build();
    this.#reset();
    const draft = !options.inDispute && desk.drafts.get(post.id);
    if (draft) this.marks.restore(draft.spans ? this.marks.fromSpans(draft.spans) : this.marks.list, draft.note);
    this.fold(options.folded ?? false);
  }

  #build() {
    const { post, options } = this;
    this.#tools.context.hidden = !post.title;
    const others = post.followers === 1 ? "its copy" : `its ${number(post.followers)} copies`;
    const carry = el("label", { class: "row muted" }, this.#carry, `Save for ${others} too`, el("kbd", {}, "C"));
    const noClaim = button("No claim", () => this.noClaim(), { key: "N" });
    const skip = options.onSkip && button("Skip", () => this.skip(), { key: "S" });
    const extras = [this.note, otherColumns(post), this.#context, this.#history, this.findings.element, this.#similar];
    this.#explainDoubleReview();
    return el(
      "article",
      { class: "card post", tabindex: -1, "data-post": post.id },
      el(
        "header",
        { class: "row spaced muted" },
        origin(post),
        ownPage(post, this.desk.options.lead),
        this.#state,
        this.#open,
      ),
      [this.#language, this.text.element, quotation(post), this.#player, this.#announcer, this.#doubleReview],
      el(
        "div",
        { class: "tools buttons row" },
        el("div", { class: "decide row" }, this.#accept, noClaim, skip, options.buttons),
        el("div", { class: "row tight" }, Object.values(this.#tools)),
      ),
      el("div", { class: "tools stack" }, post.followers > 0 && carry, extras),
      screenshot(post),
    );
  }

  get #disputed() {
    return this.post.agreement === "disputed" || this.post.agreement === "waiting";
  }

  get #isLastWord() {
    const { agreement, review } = this.post;
    const reviewedBlind = agreement === "agreed" || (agreement === "second" && !review) || this.#disputed;
    return Boolean(this.options.settle && this.desk.options.lead && reviewedBlind);
  }

  #explainDoubleReview() {
    const [{ lead }, { inDispute }] = [this.desk.options, this.options];
    const reveal = this.post.blind && button("Show their review", () => this.#toggleHistory(true), { kind: "quiet" });
    const dispute = [DISPUTED, lead && link("/team", "Compare them on Team")];
    fill(this.#doubleReview, !inDispute && (this.#disputed ? dispute : this.#isLastWord && [FINAL, reveal]));
    this.#doubleReview.hidden = !this.#doubleReview.hasChildNodes();
  }

  get #baseline() {
    return this.marks.fromSpans((this.post.review ?? this.post.offer ?? this.post.suggestion)?.spans ?? []);
  }

  /** A skip's note stays in view until someone who has seen it saves the post. */
  get #storedNote() {
    const [reviewed, skipped] = [this.post.review?.note ?? "", this.post.skip_note ?? ""];
    return reviewed.includes(skipped) ? reviewed : `${reviewed}\n${skipped}`.trim();
  }

  get #noteText() {
    return this.marks.note.trim().normalize();
  }

  get edited() {
    return !this.marks.are(this.#baseline) || this.#noteText !== this.#storedNote;
  }

  /** Accepting a post that the model has not read would record "no claim" by accident. */
  get #canAccept() {
    return Boolean(this.post.review || this.post.offer || this.post.suggestion?.read || this.marks.list.length);
  }

  #reset() {
    this.marks.show(this.#baseline);
    this.marks.note = this.#storedNote;
  }

  /** A suggestion that comes late never replaces what someone has marked. @param {Api["Card"]["suggestion"]} suggestion */
  suggest(suggestion) {
    if (!suggestion || this.post.suggestion || this.text.dragging) return;
    const untouched = this.marks.are(this.#baseline);
    this.post.suggestion = suggestion;
    if (untouched) this.marks.showLate(this.#baseline);
    this.draw();
  }

  /** Takes in where the server says that the post stands. Edits that are not saved yet stay. @param {Partial<Api["Card"]>} fresh */
  update(fresh) {
    const untouched = !this.edited;
    Object.assign(this.post, fresh, { words: this.post.words });
    if (untouched) this.#reset();
    this.#explainDoubleReview();
    this.draw();
  }

  /** @param {(marks: Marks) => unknown} change */
  edit(change) {
    change(this.marks);
    this.text.caret = -1;
    this.#changed();
  }

  #changed() {
    const draft = { spans: this.marks.are(this.#baseline) ? null : this.marks.spans, note: this.marks.note };
    if (this.edited && !this.options.inDispute) this.desk.drafts.set(this.post.id, draft);
    else this.desk.drafts.delete(this.post.id);
    this.draw();
    const span = this.marks.spans[this.marks.chosen];
    const marked = span && `Marked as ${nameOf(span) || "a claim"}: ${this.text.slice(span.start, span.end)}`;
    setText(this.#announcer, marked ?? "Nothing is marked.");
  }

  chooseLabels() {
    const mark = this.marks.list[this.marks.chosen];
    if (!mark) return;
    this.element.focus({ preventScroll: true }); // The list hands the focus back to whatever had it.
    openLabelList(this.element, this.text.revealChosenTag(), this.desk.options.kinds, mark, (labels) =>
      this.edit((marks) => marks.relabel(labels)),
    );
  }

  split() {
    this.edit((marks) => marks.split(this.text.caret));
  }

  /** @param {number} index */
  toggleSentence(index) {
    const sentence = this.post.sentences[index];
    if (sentence) this.edit((marks) => marks.toggle(sentence));
  }

  togglePlaying() {
    this.#player?.querySelector("button")?.click();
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
    const { id, group, skip_note } = this.post;
    return { post: id, group, skip_note, note: this.#noteText, excerpt: this.text.slice(0, 80) };
  }

  /** Where the model judges stances, a highlight that is shown without one is saved as asserted. */
  get #spansToSave() {
    const judged = this.post.suggestion?.spans.some((span) => span.stance);
    return this.marks.spans.map((span) => (judged ? { ...span, stance: stanceOf(span) } : span));
  }

  skip() {
    const first = !this.post.review && !this.post.skipped;
    if (!this.post.review) {
      this.desk.outbox.add({ ...this.#about, spans: null });
      Object.assign(this.post, { skipped: true, skip_note: this.#noteText || null });
      this.#changed();
    }
    this.options.onSkip?.(first);
  }

  #save() {
    const { post, desk } = this;
    const [first, settle, carry] = [!post.review, this.#isLastWord, this.#carry.checked];
    const changes = first || this.edited || (settle && this.#disputed);
    let save;
    if (changes || (carry && !this.#carried)) {
      save = desk.outbox.add({
        ...this.#about,
        spans: changes ? this.#spansToSave : (post.review?.spans ?? []),
        carry,
        settle: settle && changes,
        offer: post.offer?.id || null,
        suggestion: post.suggestion?.id ?? null,
        supersedes: post.review?.id ?? null,
      });
      // A review that is only sent on to the copies stays the one that it was.
      if (changes) Object.assign(post, { review: desk.outbox.reviewOf(save), skipped: false, skip_note: null });
      [this.#carried, this.#history.hidden] = [carry, true];
    }
    this.#noteOpen = false;
    this.#changed();
    this.options.onSave?.(first, save);
  }

  /** Turns a review that the server has refused into an unsaved edit again. */
  unsave() {
    this.post.review = null;
    this.#changed();
  }

  #withdraw() {
    if (!this.post.review) return;
    this.desk.outbox.withdraw(this.post.id, this.post.review.id, this.text.slice(0, 80));
    [this.post.review, this.#carried, this.#history.hidden] = [null, false, true];
    this.#reset();
    this.#changed();
  }

  /** @param {Api["SimilarPost"][]} posts */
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

  #unfold() {
    this.fold(false);
    this.element.focus();
    if (!this.post.blind) this.#toggleHistory();
  }

  async toggleContext() {
    if (!this.post.title) return;
    if (this.#context.hidden) {
      const asked = this.desk.call("context", { post: this.post.id });
      fill(this.#context, await asked.then((posts) => surroundings(posts, this.post.id), messageOf));
    }
    this.#context.hidden = !this.#context.hidden;
  }

  async #toggleHistory(reveal = false) {
    if (this.#history.hidden) {
      const rows = await this.desk.call("history", { post: this.post.id, reveal }).then(
        (reviews) => historyRows(reviews, this.text),
        (error) => el("li", {}, messageOf(error)),
      );
      fill(this.#history, rows);
    }
    this.#history.hidden = !this.#history.hidden;
  }

  /** @param {boolean} folded */
  fold(folded) {
    this.text.editable = !folded;
    this.#open.hidden = !folded;
    this.element.classList.toggle("folded", folded);
    this.draw();
  }

  /** @param {FocusOptions} [options] */
  focus(options) {
    takeFocus(this.element, options);
  }

  draw() {
    const { kind, split, join, undo, redo, history, withdraw } = this.#tools;
    const [{ list, canUndo, canRedo, note }, { review, agreement }, pressed] = [this.marks, this.post, focused()];
    this.text.draw();
    this.#language.hidden = this.post.suggestion?.read !== false;
    if (this.note.value !== note) this.note.value = note;
    this.note.hidden = !(note || this.#noteOpen || pressed === this.note);
    this.#accept.disabled = !this.#canAccept;
    setText(this.#accept.children[0], this.edited ? "Save" : "Accept");
    setText(withdraw.children[0], agreement === "settled" ? "Undo settling" : "Mark as not reviewed");
    [kind.disabled, split.disabled, join.disabled] = [!list.length, !list.length, list.length < 2];
    [undo.disabled, redo.hidden] = [!canUndo, !canRedo];
    withdraw.hidden = !review || (agreement === "settled" && !this.desk.options.lead);
    history.hidden = !review && !this.desk.outbox.withdrawn.has(this.post.id) && this.#history.hidden;
    // A button that has just gone would take the card's keys with it.
    if (this.element.contains(pressed) && pressed.matches(":disabled, [hidden]")) this.focus({ preventScroll: true });
    this.drawState();
  }

  drawState() {
    const [state, label] = this.edited
      ? ["edited", "Edited, not saved"]
      : this.options.inDispute && !this.post.review
        ? ["suggested", "The final spans"]
        : stateOf(this.post, this.desk.outbox);
    this.#state.dataset.state = state;
    setText(this.#state, label);
  }
}

/** A button that may be clicked quickly, since it stays on the same post. @param {string} label @param {() => unknown} action @param {string} [key] */
function tool(label, action, key) {
  return button(label, action, { key, kind: "quiet", repeats: true });
}
