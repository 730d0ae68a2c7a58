// Saves wait here, across reloads and restarts, until the server has answered for each one.
// Every save has a UUID and the server ignores one that it has seen, so sending twice is harmless.
//
// Events: "change" whenever the waiting saves or the problems change, and "review" with a post's
// id and the review that now counts for it.

import { Stored } from "./storage.js";

const BATCH = 100;
const RETRY_MS = 500;

export class Outbox extends EventTarget {
  #sending = false;
  #clock = 0;
  failure = "";

  constructor(desk, prefix) {
    super();
    this.desk = desk;
    this.saves = new Stored(`${prefix}:save:`, "localStorage");
    this.problems = new Stored(`${prefix}:problem:`, "localStorage");
    // The posts that any tab has saved or skipped while this page was open.
    this.handled = new Set(this.waiting().map((save) => save.post));
    addEventListener("storage", ({ key, newValue }) => {
      if (newValue && key.startsWith(this.saves.prefix)) this.handled.add(JSON.parse(newValue).post);
      if (key?.startsWith(prefix)) this.#announce("change");
    });
    addEventListener("beforeunload", (event) => this.saves.durable || event.preventDefault());
    setInterval(() => this.#send(), RETRY_MS);
  }

  waiting() {
    return this.saves.values().sort((a, b) => a.at - b.at);
  }

  // `spans` is null for a skip. `excerpt` lets a problem name its post.
  add(fields) {
    this.#clock = Math.max(Date.now(), this.#clock + 1);
    const save = { ...fields, id: crypto.randomUUID(), at: this.#clock };
    this.saves.set(save.id, save);
    this.handled.add(save.post);
    this.#announce("change");
    if (!this.failure) requestAnimationFrame(() => setTimeout(() => this.#send())); // The next post is painted first.
    return save;
  }

  reviewOf({ id, spans, note }) {
    return { id, spans, note, reviewer: this.desk.reviewer };
  }

  // Posts from the server, with the reviews that it does not have yet.
  overlay(posts, alsoWaiting = []) {
    const saves = [...alsoWaiting, ...this.waiting()].filter((save) => save.spans);
    const latest = new Map(saves.map((save) => [save.post, this.reviewOf(save)]));
    return posts.map((post) => ({ ...post, review: latest.get(post.id) ?? post.review }));
  }

  dismiss(problem) {
    this.problems.delete(problem.save.id);
    this.#announce("change");
  }

  // Sends an outdated save again, this time in place of the review that beat it.
  insist(problem) {
    const save = this.add({ ...problem.save, supersedes: problem.current?.id ?? null });
    this.#announce("review", { post: save.post, review: this.reviewOf(save) });
    this.dismiss(problem);
  }

  async #send() {
    if (this.#sending) return;
    this.#sending = true;
    try {
      for (let batch; (batch = this.waiting().slice(0, BATCH)).length;) {
        const answers = await this.desk.call("saves", { saves: batch });
        batch.forEach((save, index) => this.#settle(save, answers[index]));
        this.failure = "";
        this.#announce("change");
      }
      this.failure = "";
    } catch (error) {
      this.failure = error.message;
      this.#announce("change");
    } finally {
      this.#sending = false;
    }
  }

  #settle(save, { outcome, reason, current }) {
    const agreed = current && JSON.stringify([current.spans, current.note]) === JSON.stringify([save.spans, save.note]);
    if (outcome !== "saved" && save.spans && !agreed) this.problems.set(save.id, { save, reason, current });
    this.saves.delete(save.id);
    if (outcome === "outdated") this.#announce("review", { post: save.post, review: current });
    if (outcome === "rejected") this.#announce("review", { post: save.post, review: null });
  }

  #announce(name, detail) {
    this.dispatchEvent(new CustomEvent(name, { detail }));
  }
}
