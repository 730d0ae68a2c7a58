// One post at a time. The next posts are already in the page, so going on never waits for the server.

import { Card } from "./card.js";
import { button, el, plural } from "./dom.js";
import { focused, nothingIsFocused, takeFocus } from "./focus.js";
import { follow } from "./follow.js";
import { editorKeys } from "./keys.js";
import { Progress } from "./progress.js";

const AHEAD = 400;
const FIRST = 60; // Enough to start on while the rest is fetched.
const TRAIL = 100; // How far Back can go.
const SCORED_AHEAD = 10;
const RENEW_MS = 10_000; // In a team, asking again is also what keeps the posts held.
const RERANK_MS = 5000;
const IDLE_MS = 60_000;
const MENU_HEIGHT = 60;
const TAKEN = "While you were away, a colleague took over this post.";

/**
 * @typedef {{scope: Api["PostScope"], order: Api["PostOrder"]}} QueueOptions
 * @typedef {"open" | "skipped"} Pass
 */

class Queue {
  /** The cards shown so far; `at` is past its end when no post is left. @type {Card[]} */
  trail = [];
  at = 0;
  /** @type {Api["Card"][]} */
  upcoming = [];
  /** @type {Pass} */
  pass = "open";
  /** The posts that this pass through the skipped ones has shown. @type {Set<number>} */
  revisited = new Set();
  restored = false;
  /** The server's latest answer, with when it was asked for and how much had changed by then. */
  fetched = { last: false, with_colleagues: 0, at: 0, changes: 0, size: 0 };
  activeAt = Date.now();
  /** The post on screen went to a colleague. No other takes its place unasked, or a key could hit the wrong one. */
  interrupted = false;
  taken = el("p", { class: "notice", role: "status", hidden: true }, `${TAKEN} If they save first, theirs counts.`);
  stage = el("div", {}, el("p", { class: "muted" }, "Loading…"));

  /** @param {View} view @param {QueueOptions} options */
  constructor(view, { scope, order }) {
    this.desk = view.desk;
    this.scope = scope;
    this.order = order;
    this.name = [...Object.values(scope), order].join(":");
    this.progress = new Progress(view, scope, () => this.restored && !this.card && this.#showEnd());
    const moves = { back: () => this.back(), skip: () => this.card?.skip() };
    this.progress.element.append(editorKeys(view, () => this.card, moves));
    const hint = el("p", { class: "muted keyless" }, "Click the post to use the keys.");
    view.root.append(this.progress.element, this.taken, this.stage, hint, this.progress.partly);
    this.advance = follow(
      view,
      () => (this.card ? [this.card] : []),
      () => this.trail,
    );
    this.refill = view.onChange(() => (this.restored ? this.#refill() : this.#restore()));
    view.desk.outbox.on("saved", () => this.card || this.refill(), view.signal);
  }

  /** @returns {Card | undefined} */
  get card() {
    return this.trail[this.at];
  }

  get #inTeam() {
    return this.desk.options.in_team;
  }

  get idle() {
    return document.hidden || Date.now() - this.activeAt > IDLE_MS;
  }

  /** @param {Api["Card"]} post */
  #cardFor(post) {
    /** @param {"reviewed" | "skipped"} outcome */
    const goOn = (outcome) => (/** @type {boolean} */ first) => {
      if (first && !post.blind) this.progress.count(outcome);
      this.at = Math.min(this.at + 1, this.trail.length);
      this.#show();
    };
    const buttons = [button("Back", () => this.back(), { key: "B" })];
    return new Card(this.desk, post, { buttons, onSave: goOn("reviewed"), onSkip: goOn("skipped") });
  }

  async #restore() {
    const { ids = [], current, status = "open", revisited = [] } = this.desk.positions.get(this.name) ?? {};
    this.trail = (await this.desk.outbox.posts(ids)).map((post) => this.#cardFor(post));
    const at = this.trail.findIndex((card) => card.post.id === current);
    // The newest post may since have been reviewed on another page.
    const done = at < 0 || (at === this.trail.length - 1 && this.trail[at].post.review);
    Object.assign(this, { pass: status, revisited: new Set(revisited), at: done ? this.trail.length : at });
    await this.#fetch(FIRST);
    Object.assign(this, { restored: true, interrupted: false });
    this.#show();
    this.refill();
  }

  async #refill() {
    const { last, at, changes, size } = this.fetched;
    const [age, changed] = [Date.now() - at, changes !== this.desk.pulse.changes];
    const resting = this.#inTeam && (this.interrupted || (this.idle && this.card));
    const low = this.upcoming.length <= size / 2 || (!this.#inTeam && this.upcoming.length < 0.75 * AHEAD);
    const reranked =
      this.order !== "imported" && changed && age > RERANK_MS && (this.progress.partlyScored || this.order === "worth");
    const outOfDate = last ? changed && (!this.card || age > RERANK_MS) : low && (changed || !this.#inTeam);
    const renewal = this.#inTeam && age > (this.card ? RENEW_MS : RENEW_MS / 4);
    if (renewal || (!resting && (outOfDate || reranked))) await this.#fetch(resting ? 0 : AHEAD);
    else await this.#scoreAhead();
    if (!this.card) this.#show();
  }

  /** The card on screen, if it is still this person's to review. */
  get #pending() {
    const { card, desk } = this;
    const awaits = card && !card.post.review && card.post.skipped === (this.pass === "skipped");
    return awaits && !desk.outbox.concerns(card.post.id) ? card : null;
  }

  /** @param {number} limit */
  async #fetch(limit) {
    const { pass, desk } = this;
    const [pending, waiting] = [this.#pending, desk.outbox.waiting()];
    // While saves are on their way, the answer is out of date from the start.
    const asked = { at: Date.now(), changes: waiting.length ? -1 : desk.pulse.changes };
    // Copies wait until the server knows what became of the one that was shown.
    const unsettled = new Set([this.card?.post, ...waiting].map((one) => one?.group));
    const unsent = new Set(waiting.map((save) => save.post)); // An earlier version's save has no group.
    const order = pass === "skipped" ? "skipped" : this.order;
    const wanted = { ...this.scope, order, status: pass, limit, on_screen: pending?.post.id };
    const { cards, last, lost, with_colleagues } = await desk.call("queue", wanted);
    if (pass !== this.pass) return;
    // A post that is skipped again goes to the back, so a pass through the skipped ones ends where it meets one.
    const roundAgain = cards.some((post) => this.revisited.has(post.id) && post.id !== pending?.post.id);
    const skipsToCome = pass === "skipped" && waiting.some((save) => !this.revisited.has(save.post));
    this.fetched = { ...asked, last: (last || roundAgain) && !skipsToCome, with_colleagues, size: cards.length };
    this.upcoming = cards.filter((post) => !unsettled.has(post.group) && !unsent.has(post.id) && this.#isNew(post));
    if (!pending || pending !== this.#pending) return;
    this.taken.hidden = !(lost && pending.edited);
    if (!lost || pending.edited) return;
    this.trail.splice(this.at, 1);
    Object.assign(this, { at: this.trail.length, interrupted: true });
  }

  // Asking for the next few posts also puts them ahead of the worker's backlog.
  async #scoreAhead() {
    const model = this.desk.status?.model;
    const waiting = this.upcoming.slice(0, SCORED_AHEAD).filter(({ suggestion }) => suggestion?.model !== model);
    if (!waiting.length) return;
    for (const { id, suggestion } of await this.desk.call("posts", { ids: waiting.map((post) => post.id) })) {
      const post = this.upcoming.find((post) => post.id === id); // Not one that has come on screen meanwhile.
      if (post && suggestion) post.suggestion = suggestion;
    }
  }

  /** Whether no tab has dealt with a post, or a copy of it, since the server listed it. @param {Api["Card"]} post */
  #isNew({ id, group }) {
    return !this.revisited.has(id) && (this.desk.outbox.savedAt.get(group) ?? -1) < this.fetched.at;
  }

  back() {
    this.at = Math.max(0, this.at - 1);
    this.#show();
  }

  /** @param {Pass} pass */
  #startPass(pass) {
    Object.assign(this, { pass, revisited: new Set(), upcoming: [], interrupted: false });
    this.#startOver();
  }

  #startOver() {
    this.fetched = { last: false, with_colleagues: 0, at: 0, changes: -1, size: 0 };
    this.#show();
  }

  /** Someone who comes back holds their posts again at once, or learns that they are gone. */
  noteActivity() {
    const returning = this.#inTeam && this.restored && Date.now() - this.activeAt > IDLE_MS;
    this.activeAt = Date.now();
    if (!returning) return;
    [this.upcoming, this.fetched.at] = [[], 0];
    this.refill();
  }

  #show() {
    while (!this.card && !this.interrupted && this.upcoming.length) {
      const post = this.upcoming.shift();
      if (!post || !this.#isNew(post)) continue;
      if (this.pass === "skipped") this.revisited.add(post.id);
      this.trail = [...this.trail.filter((card) => card.post.id !== post.id).slice(-TRAIL), this.#cardFor(post)];
      this.at = this.trail.length - 1;
    }
    // After a pass through the skipped posts, look for new ones again.
    if (!this.card && !this.interrupted && this.fetched.last && this.pass === "skipped") return this.#startPass("open");
    const [ids, revisited] = [this.trail.map((card) => card.post.id), [...this.revisited]];
    this.desk.positions.set(this.name, { ids, current: this.card?.post.id, status: this.pass, revisited });
    this.taken.hidden = true;
    if (this.card || !this.fetched.at) this.refill();
    if (!this.card) return this.#showEnd();
    this.#put(this.card.element);
    this.card.draw();
    this.advance();
  }

  /** The keys pass to what comes next only from what was there, or when nothing else has them. @param {HTMLElement} next */
  #put(next) {
    const hadKeys = this.stage.contains(focused()) || !this.stage.querySelector(".card") || nothingIsFocused();
    this.stage.replaceChildren(next);
    if (hadKeys) takeFocus(next, { preventScroll: true });
    if (next.getBoundingClientRect().top < MENU_HEIGHT) next.scrollIntoView();
  }

  /** @returns {[message: string, more?: Child]} */
  #ending() {
    const [skipped, { last, with_colleagues: elsewhere }] = [this.progress.counts?.skipped ?? 0, this.fetched];
    if (this.interrupted) return [TAKEN, button("Go on", () => this.#goOn(), { kind: "primary" })];
    if (!last) return ["Fetching the next posts…"];
    const again = skipped && button("Review the skipped posts", () => this.#startPass("skipped"), { kind: "primary" });
    if (elsewhere) {
      const held = `Colleagues have the last ${elsewhere === 1 ? "post" : plural(elsewhere, "post")} open.`;
      return [`${held} Any that they leave will appear here.`, again];
    }
    if (skipped) return [`You have reached the end, with ${plural(skipped, "post")} skipped.`, again];
    if (this.#inTeam) return ["Nothing here needs you now. Every post is reviewed, or awaits someone else."];
    const next = "Download your labels on the Export page, or bring in more posts with Scan or Upload.";
    return ["Every post here is reviewed.", el("span", { class: "muted" }, next)];
  }

  #goOn() {
    this.interrupted = false;
    this.#startOver();
  }

  #showEnd() {
    const [message, more] = this.#ending();
    const back = this.trail.length && button("Back", () => this.back(), { key: "B" });
    const parts = [el("p", {}, el("strong", {}, message)), el("div", { class: "row" }, more, back)];
    const end = el("div", { class: "card stack", tabindex: -1 }, parts);
    if (end.textContent !== this.stage.textContent) this.#put(end);
  }

  /** A click on a blank part of the page gives the keys back to the post. */
  reclaimKeys() {
    const shown = this.stage.firstElementChild;
    if (shown instanceof HTMLElement && nothingIsFocused()) takeFocus(shown, { preventScroll: true });
  }
}

/** @param {View} view @param {QueueOptions} options */
export function queueView(view, options) {
  const [queue, { signal }] = [new Queue(view, options), view];
  view.onBeat(() => view.desk.options.in_team && queue.refill());
  for (const name of ["keydown", "pointerdown", "pointermove", "wheel"])
    addEventListener(name, () => queue.noteActivity(), { capture: true, passive: true, signal });
  addEventListener("click", () => queue.reclaimKeys(), { signal });
}
