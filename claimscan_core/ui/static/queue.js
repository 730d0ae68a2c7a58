// One post at a time. The next few hundred are already in the page, so going on never waits for the server.

import { Card } from "./card.js";
import { button, el, plural } from "./dom.js";
import { follow } from "./follow.js";
import { editorKeys } from "./keys.js";
import { Progress } from "./progress.js";

const HELD = 400;
const FIRST = 60; // Enough to start on while the rest is fetched.
const TRAIL = 100; // How far Back can go.
const SCORED_AHEAD = 10;

/** @typedef {{scope: object, order: string}} QueueOptions `scope` tells the server which posts to take. */

class Queue {
  /** The cards shown so far; `at` is past its end when no post is left. @type {Card[]} */
  trail = [];
  at = 0;
  /** @type {Post[]} */
  upcoming = [];
  left = new Set(); // The ids of posts that this pass has shown.
  unsettled = new Set();
  status = "open";
  restored = false;
  exhausted = false;
  fetchedAt = -Infinity;
  stage = el("div", {}, el("p", { class: "muted" }, "Loading…"));

  /** @param {View} view @param {QueueOptions} options */
  constructor(view, { scope, order }) {
    this.desk = view.desk;
    this.scope = scope;
    this.order = order;
    this.name = [...Object.values(scope), order].join(":");
    this.progress = new Progress(view.desk, scope);
    const moves = { skip: () => this.skip(), back: () => this.back() };
    this.progress.element.append(editorKeys(view, () => this.card, moves));
    view.root.append(this.progress.element, this.stage, this.progress.partly);
  }

  /** @returns {Card | undefined} */
  get card() {
    return this.trail[this.at];
  }

  /** @param {Post} post */
  #cardFor(post) {
    const buttons = [button("Skip", () => this.skip(), { key: "S" }), button("Back", () => this.back(), { key: "B" })];
    this.left.add(post.id);
    this.unsettled.add(post.group);
    const onSave = (/** @type {boolean} */ first) => {
      if (first && !post.blind) this.progress.count("reviewed");
      this.next();
    };
    return new Card(this.desk, post, { buttons, onSave });
  }

  async restore() {
    const { ids = [], current, status = "open" } = this.desk.positions.get(this.name) ?? {};
    this.trail = (await this.desk.outbox.posts(ids)).map((post) => this.#cardFor(post));
    const at = this.trail.findIndex((card) => card.post.id === current);
    // The newest post may since have been reviewed on another page.
    const done = at < 0 || (at === this.trail.length - 1 && this.trail[at].post.review);
    Object.assign(this, { status, at: done ? this.trail.length : at, restored: true });
    this.#show();
  }

  async refill(wanted = HELD) {
    const { status } = this;
    const limit = this.desk.options.share || wanted;
    const stale = performance.now() - this.fetchedAt > (!this.card ? 1500 : this.desk.options.share ? 10_000 : 5000);
    // In a team, asking again is also what keeps the posts held.
    const moving =
      this.desk.options.share || this.exhausted || (this.progress.partlyScored && this.order !== "imported");
    if (
      !(stale && moving) &&
      (this.exhausted || this.upcoming.length >= (this.desk.options.share ? limit / 2 : 0.75 * HELD))
    )
      return this.#scoreAhead();
    // A post that is skipped again goes to the back, so a pass through the skipped ones ends where it meets one.
    const ids = this.card ? [this.card.post.id] : [];
    const order = status === "skipped" ? "skipped" : this.order;
    // Copies wait until the server knows what became of the one that was shown.
    this.unsettled = new Set([this.card?.post, ...this.desk.outbox.waiting()].map((one) => one?.group));
    /** @type {Post[]} */
    const posts = await this.desk.call("queue", { ...this.scope, order, status, limit, ids });
    if (status !== this.status) return;
    this.upcoming = posts.filter((post) => this.#isNew(post) && !this.unsettled.has(post.group));
    this.exhausted = posts.length < limit || (status === "skipped" && this.left.has(posts.at(-1)?.id));
    this.fetchedAt = performance.now();
    if (!this.card) this.#show();
  }

  // Asking for the next few posts also puts them ahead of the worker's backlog.
  async #scoreAhead() {
    const waiting = this.upcoming.slice(0, SCORED_AHEAD).filter((post) => this.#lacksSuggestion(post));
    if (!waiting.length) return;
    for (const { id, suggestion } of await this.desk.call("posts", { ids: waiting.map((post) => post.id) })) {
      const post = this.upcoming.find((post) => post.id === id); // Not one that has come on screen meanwhile.
      if (post && suggestion) post.suggestion = suggestion;
    }
  }

  /** @param {Post} post */
  #lacksSuggestion({ suggestion }) {
    return !suggestion || (this.desk.status && suggestion.model !== this.desk.status.model);
  }

  /** @param {Post} post */
  #isNew({ id }) {
    return !this.left.has(id) && (this.status === "skipped" || !this.desk.outbox.handled.has(id));
  }

  next() {
    this.at = Math.min(this.at + 1, this.trail.length);
    this.#show();
  }

  back() {
    this.at = Math.max(0, this.at - 1);
    this.#show();
  }

  skip() {
    if (!this.card) return;
    if (!this.card.post.review && !this.card.post.skipped) this.progress.count("skipped");
    this.card.skip();
    this.next();
  }

  /** @param {string} status */
  #startPass(status) {
    Object.assign(this, { status, left: new Set(), upcoming: [], exhausted: false });
    this.#show();
  }

  #show() {
    while (!this.card && this.upcoming.length) {
      const post = this.upcoming.shift();
      if (!post || !this.#isNew(post)) continue;
      this.trail = [...this.trail.filter((card) => card.post.id !== post.id).slice(-TRAIL), this.#cardFor(post)];
      this.at = this.trail.length - 1;
    }
    // After a pass through the skipped posts, look for new ones again.
    if (!this.card && this.exhausted && this.status === "skipped") return this.#startPass("open");
    const position = { ids: this.trail.map((card) => card.post.id), current: this.card?.post.id, status: this.status };
    this.desk.positions.set(this.name, position);
    if (!this.card) return this.showEnd();
    this.stage.replaceChildren(this.card.element);
    this.card.draw();
    this.card.focus({ preventScroll: true });
  }

  showEnd() {
    const skipped = this.progress.counts?.skipped ?? 0;
    const message = skipped
      ? `You have reached the end, with ${plural(skipped, "post")} skipped.`
      : this.desk.options.share
        ? "Nothing here needs you now. Any other posts are reviewed, with a colleague, or in dispute."
        : "Every post here is reviewed.";
    const end = el(
      "div",
      { class: "card stack" },
      el("p", {}, el("strong", {}, this.exhausted ? message : "Fetching the next posts…")),
      this.exhausted &&
        !this.desk.options.share &&
        el(
          "p",
          { class: "muted" },
          "Download your labels on the Export page, or bring in more posts with Scan or Upload.",
        ),
      el(
        "div",
        { class: "row" },
        this.exhausted &&
          skipped &&
          button("Review the skipped posts", () => this.#startPass("skipped"), { kind: "primary" }),
        this.trail.length && button("Back", () => this.back(), { key: "B" }),
      ),
    );
    if (end.textContent !== this.stage.textContent) this.stage.replaceChildren(end);
  }
}

/** @param {View} view @param {QueueOptions} options */
export function queueView(view, options) {
  const queue = new Queue(view, options);
  view.repeat(250, async () => {
    if (!queue.restored) await queue.restore().then(() => queue.refill(FIRST));
    await queue.refill();
  });
  view.repeat(view.desk.options.share ? 10_000 : 2000, async () => {
    await queue.progress.refresh();
    if (queue.restored && !queue.card) queue.showEnd();
  });
  follow(
    view,
    () => (queue.card ? [queue.card] : []),
    () => queue.trail,
  );
}
