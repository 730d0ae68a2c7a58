// Changes wait here, across reloads and restarts, until the server has answered for each one, in their order.
// Every change has a UUID and the server ignores one that it has seen, so sending twice is harmless.
//
// A change is either an edit, which any page can send to any route, or a save of a review. Saves go in batches.
//
// Events: "change" whenever the waiting changes or the problems change, "answered" with the `Outcome` of an edit,
// "stored" with a save that the server has taken, and "review" with a post's id and the review that now counts for it.

import { messageOf } from "./dom.js";
import { Stored } from "./storage.js";

/**
 * @typedef {{id: string, at: number, route: string, fields: any, what: string}} Edit `what` lets a problem name it.
 * @typedef {{save: Save | Edit, reason?: string, current?: Review | null}} Problem
 * @typedef {{edit: Edit, answer?: any, problem?: Problem}} Outcome It has a problem if the server refused the edit.
 */

const BATCH = 100;
const RETRY_MS = 500;

/** A random UUID. The browser's own function for that is missing on a page that came over plain HTTP. */
function uuid() {
  const digits = (/** @type {number} */ count) =>
    Array.from(crypto.getRandomValues(new Uint8Array(count)), (byte) => (byte % 16).toString(16)).join("");
  return `${digits(8)}-${digits(4)}-4${digits(3)}-a${digits(3)}-${digits(12)}`;
}

/** @param {Save | Edit} change @returns {change is Edit} */
export const isEdit = (change) => "route" in change;

export class Outbox extends EventTarget {
  /**
   * The edits whose answer this page awaits. Another tab may send one first, and this one then sends it again.
   * @type {Map<string, {edit: Edit, resolve(outcome: Outcome): void}>}
   */
  #awaited = new Map();
  #sending = false;
  #clock = 0;
  failure = "";

  /** @param {import("./desk.js").Desk} desk @param {string} prefix */
  constructor(desk, prefix) {
    super();
    this.desk = desk;
    /** @type {Stored<Save | Edit>} */
    this.saves = new Stored(`${prefix}:save:`);
    /** @type {Stored<any>} */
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

  #inOrder() {
    const forgotten = [...this.#awaited.values()].map(({ edit }) => edit).filter(({ id }) => !this.saves.get(id));
    return [...this.saves.values(), ...forgotten].sort((a, b) => a.at - b.at);
  }

  /** The saves of reviews that the server does not have yet, the oldest first. */
  waiting() {
    return /** @type {Save[]} */ (this.#inOrder().filter((change) => !isEdit(change)));
  }

  /** The edits for a route that the server does not have yet, the oldest first. @param {string} route */
  waitingEdits(route) {
    return this.#inOrder()
      .filter(isEdit)
      .filter((edit) => edit.route === route);
  }

  /** @template {Omit<Save, "id" | "at"> | Omit<Edit, "id" | "at">} Fields @param {Fields} fields */
  #keep(fields) {
    this.#clock = Math.max(Date.now(), this.#clock + 1);
    const change = { ...fields, id: uuid(), at: this.#clock };
    this.saves.set(change.id, change);
    this.#announce("change");
    if (!this.failure) requestAnimationFrame(() => setTimeout(() => this.#send())); // The next post is painted first.
    return change;
  }

  /** Sends a review or a skip. @param {Omit<Save, "id" | "at">} fields @returns {Save} */
  add(fields) {
    this.handled.add(fields.post);
    return this.#keep(fields);
  }

  /**
   * Sends `fields` to a route, with the edit's UUID as `edit_id`, however long that takes.
   *
   * A refusal is listed among the problems until it is dismissed.
   * @param {string} route @param {object} fields
   * @param {string} what Starts the sentence "… was not saved."
   * @returns {Promise<Outcome>}
   */
  edit(route, fields, what) {
    const edit = this.#keep({ route, fields, what });
    return new Promise((resolve) => this.#awaited.set(edit.id, { edit, resolve }));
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

  /** @param {"change" | "answered" | "stored" | "review"} name @param {(detail: any) => unknown} react @param {AbortSignal} signal */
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
    if (isEdit(problem.save)) return;
    const save = this.add({ ...problem.save, supersedes: problem.current?.id ?? null });
    this.#announce("review", { post: save.post, review: this.reviewOf(save) });
    this.dismiss(problem);
  }

  async #send() {
    if (this.#sending) return;
    this.#sending = true;
    try {
      for (let changes = this.#inOrder(); changes.length; changes = this.#inOrder()) {
        const [first, nextEdit] = [changes[0], changes.findIndex(isEdit)];
        if (isEdit(first)) await this.#sendEdit(first);
        else await this.#sendSaves(this.waiting().slice(0, nextEdit < 0 ? BATCH : Math.min(nextEdit, BATCH)));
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

  /** @param {Edit} edit */
  async #sendEdit(edit) {
    /** @type {Outcome} */
    const outcome = await this.desk.call(edit.route, { ...edit.fields, edit_id: edit.id }).then(
      (answer) => ({ edit, answer }),
      (error) => (error.refused ? { edit, problem: { save: edit, reason: messageOf(error) } } : Promise.reject(error)),
    );
    if (outcome.problem) this.problems.set(edit.id, outcome.problem);
    this.saves.delete(edit.id);
    this.#awaited.get(edit.id)?.resolve(outcome);
    this.#awaited.delete(edit.id);
    this.#announce("answered", outcome);
  }

  /** @param {Save[]} saves */
  async #sendSaves(saves) {
    const answers = await this.desk.call("saves", { saves });
    for (const [index, save] of saves.entries()) this.#settle(save, answers[index]);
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
