// Saves wait here, across reloads and restarts, until the server has answered for each one.
// Every save has a UUID and the server ignores one that it has seen, so sending twice is harmless.
//
// Events: "change" whenever the waiting saves or the problems change, "stored" with a save that the server
// has taken, and "review" with a post's id and the review that now counts for it.

import { messageOf } from "./dom.js";
import { Stored } from "./storage.js";

const BATCH = 100;
const RETRY_MS = 500;

/** A random UUID. The browser's own function for that is missing on a page that came over plain HTTP. */
function uuid() {
  const digits = (/** @type {number} */ count) =>
    Array.from(crypto.getRandomValues(new Uint8Array(count)), (byte) => (byte % 16).toString(16)).join("");
  return `${digits(8)}-${digits(4)}-4${digits(3)}-a${digits(3)}-${digits(12)}`;
}

export class Outbox extends EventTarget {
  #sending = false;
  #clock = 0;
  failure = "";

  /** @param {import("./desk.js").Desk} desk @param {string} prefix */
  constructor(desk, prefix) {
    super();
    this.desk = desk;
    /** @type {Stored<Save>} */
    this.saves = new Stored(`${prefix}:save:`);
    /** @type {Stored<Problem>} */
    this.problems = new Stored(`${prefix}:problem:`);
    /** The posts that any tab has saved or skipped while this page was open. */
    this.handled = new Set(this.waiting().map((save) => save.post));
    addEventListener("storage", ({ key, newValue }) => {
      if (newValue && key?.startsWith(this.saves.prefix)) this.handled.add(JSON.parse(newValue).post);
      if (key?.startsWith(prefix)) this.#announce("change");
    });
    addEventListener("beforeunload", (event) => this.saves.durable || event.preventDefault());
    setInterval(() => this.#send(), RETRY_MS);
  }

  waiting() {
    return this.saves.values().sort((a, b) => a.at - b.at);
  }

  /** @param {Omit<Save, "id" | "at">} fields */
  add(fields) {
    this.#clock = Math.max(Date.now(), this.#clock + 1);
    const save = { ...fields, id: uuid(), at: this.#clock };
    this.saves.set(save.id, save);
    this.handled.add(save.post);
    this.#announce("change");
    if (!this.failure) requestAnimationFrame(() => setTimeout(() => this.#send())); // The next post is painted first.
    return save;
  }

  /** @param {Save} save @returns {Review} */
  reviewOf({ id, spans, note }) {
    return { id, spans: spans ?? [], note, reviewer: this.desk.options.reviewer };
  }

  /** Posts from the server, with the reviews that it does not have yet. @param {number[]} ids */
  async posts(ids) {
    const before = this.waiting();
    /** @type {Post[]} */
    const posts = ids.length ? await this.desk.call("posts", { ids }) : [];
    const saves = [...before, ...this.waiting()].filter((save) => save.spans);
    const latest = new Map(saves.map((save) => [save.post, this.reviewOf(save)]));
    return posts.map((post) => ({ ...post, review: latest.get(post.id) ?? post.review }));
  }

  /** @param {"change" | "stored" | "review"} name @param {(detail: any) => unknown} react @param {AbortSignal} signal */
  on(name, react, signal) {
    this.addEventListener(name, (event) => react(/** @type {CustomEvent} */ (event).detail), { signal });
  }

  /** @param {Problem} problem */
  dismiss(problem) {
    this.problems.delete(problem.save.id);
    this.#announce("change");
  }

  /** Sends an outdated save again, this time in place of the review that beat it. @param {Problem} problem */
  insist(problem) {
    const save = this.add({ ...problem.save, supersedes: problem.current?.id ?? null });
    this.#announce("review", { post: save.post, review: this.reviewOf(save) });
    this.dismiss(problem);
  }

  async #send() {
    if (this.#sending) return;
    this.#sending = true;
    try {
      while (this.waiting().length) {
        const batch = this.waiting().slice(0, BATCH);
        const answers = await this.desk.call("saves", { saves: batch });
        for (const [index, save] of batch.entries()) this.#settle(save, answers[index]);
        this.failure = "";
        this.#announce("change");
      }
      this.failure = "";
    } catch (error) {
      this.failure = messageOf(error);
      this.#announce("change");
    } finally {
      this.#sending = false;
    }
  }

  /** @param {Save} save @param {{outcome: string, reason?: string, current?: Review | null}} answer */
  #settle(save, { outcome, reason, current }) {
    const agreed = current && JSON.stringify([current.spans, current.note]) === JSON.stringify([save.spans, save.note]);
    if (outcome !== "saved" && (save.spans || save.note) && !agreed)
      this.problems.set(save.id, { save, reason, current });
    this.saves.delete(save.id);
    if (outcome === "saved") this.#announce("stored", save);
    else this.#announce("review", { post: save.post, review: current ?? null });
  }

  /** @param {string} name @param {object} [detail] */
  #announce(name, detail) {
    this.dispatchEvent(new CustomEvent(name, { detail }));
  }
}
