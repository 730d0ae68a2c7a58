// One post at a time. The next few hundred are already in the page, so going on never waits for the server.

import { Card, follow } from "./card.js";
import { button, el, plural } from "./dom.js";
import { listenForKeys } from "./keys.js";
import { Pace } from "./progress.js";

const HELD = 400;
const FIRST = 60; // Enough to start on while the rest is fetched.
const TRAIL = 100; // How far Back can go.
const SCORED_AHEAD = 10;

class Queue {
  trail = []; // The cards shown so far; `at` is past its end when no post is left.
  at = 0;
  upcoming = [];
  left = new Set(); // The ids of posts that this pass has shown.
  unsettled = new Set();
  exhausted = false;
  fetchedAt = -Infinity;

  constructor(view, { importId, order }) {
    Object.assign(this, { view, desk: view.desk, importId, order, name: `${importId}:${order}`, status: "open" });
    this.pace = new Pace(view.desk, importId);
    this.stage = el("div", {}, el("p", { class: "muted" }, "Loading…"));
    const moves = { skip: () => this.skip(), back: () => this.back() };
    this.pace.element.append(listenForKeys(view, () => this.card, moves));
    view.root.append(this.pace.element, this.stage, this.pace.partly);
  }

  get card() {
    return this.trail[this.at];
  }

  #cardFor(post) {
    const buttons = [button("Skip", () => this.skip(), { key: "S" }), button("Back", () => this.back(), { key: "B" })];
    this.left.add(post.id);
    this.unsettled.add(post.group);
    const onSave = (first) => {
      if (first && !post.blind) this.pace.count("reviewed");
      this.next();
    };
    return new Card(this.desk, post, { buttons, onSave });
  }

  async restore() {
    const { ids = [], current, status = "open" } = this.desk.positions.get(this.name) ?? {};
    const waiting = this.desk.outbox.waiting();
    const posts = ids.length ? await this.desk.call("posts", { ids }) : [];
    this.trail = this.desk.outbox.overlay(posts, waiting).map((post) => this.#cardFor(post));
    const at = this.trail.findIndex((card) => card.post.id === current);
    // The newest post may since have been reviewed on another page.
    const done = at < 0 || (at === this.trail.length - 1 && this.trail[at].post.review);
    Object.assign(this, { status, at: done ? this.trail.length : at, restored: true });
    this.#show();
  }

  async refill(wanted = HELD) {
    const { status } = this;
    const limit = this.desk.share || wanted;
    const stale = performance.now() - this.fetchedAt > (!this.card ? 1500 : this.desk.share ? 10_000 : 5000);
    // In a team, asking again is also what keeps the posts held.
    const moving = this.desk.share || this.exhausted || (this.pace.partlyScored && this.order !== "imported");
    if (!(stale && moving) && (this.exhausted || this.upcoming.length >= (this.desk.share ? limit / 2 : 0.75 * HELD)))
      return this.#scoreAhead();
    // A post that is skipped again goes to the back, so a pass through the skipped ones ends where it meets one.
    const ids = this.card ? [this.card.post.id] : [];
    const order = status === "skipped" ? "skipped" : this.order;
    // Copies wait until the server knows what became of the one that was shown.
    this.unsettled = new Set([this.card?.post, ...this.desk.outbox.waiting()].map((one) => one?.group));
    const posts = await this.desk.call("queue", { import_id: this.importId, order, status, limit, ids });
    if (status !== this.status) return;
    this.upcoming = posts.filter((post) => this.#isNew(post) && !this.unsettled.has(post.group));
    this.exhausted = posts.length < limit || (status === "skipped" && this.left.has(posts.at(-1).id));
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

  #lacksSuggestion({ suggestion }) {
    return !suggestion || (this.desk.status && suggestion.model !== this.desk.status.model);
  }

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
    if (!this.card.post.review && !this.card.post.skipped) this.pace.count("skipped");
    this.card.skip();
    this.next();
  }

  #startPass(status) {
    Object.assign(this, { status, left: new Set(), upcoming: [], exhausted: false });
    this.#show();
  }

  #show() {
    while (!this.card && this.upcoming.length) {
      const post = this.upcoming.shift();
      if (!this.#isNew(post)) continue;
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
    const skipped = this.pace.counts?.skipped ?? 0;
    const message = skipped
      ? `You have reached the end, with ${plural(skipped, "post")} skipped.`
      : this.desk.share
        ? "Nothing here needs you now. Any other posts are reviewed, with a colleague, or in dispute."
        : "Every post here is reviewed.";
    const end = el(
      "div",
      { class: "card stack" },
      el("p", {}, el("strong", {}, this.exhausted ? message : "Fetching the next posts…")),
      this.exhausted &&
        !this.desk.share &&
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

export function queueView(view, options) {
  const queue = new Queue(view, options);
  view.repeat(250, async () => {
    if (!queue.restored) await queue.restore().then(() => queue.refill(FIRST));
    await queue.refill();
  });
  view.repeat(view.desk.share ? 10_000 : 2000, async () => {
    await queue.pace.refresh();
    if (queue.restored && !queue.card) queue.showEnd();
  });
  follow(view, () => (queue.card ? [queue.card] : []));
  const adopt = ({ detail }) => queue.trail.find((card) => card.post.id === detail.post)?.adopt(detail.review);
  view.desk.outbox.addEventListener("review", adopt, { signal: view.signal });
}
