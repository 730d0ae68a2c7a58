// Changes wait here, across reloads and restarts, until the server has answered for each one, in their order.
// Every change has a UUID and the server ignores one that it has seen, so sending twice is harmless.
//
// A change is either an edit, which any page can send to any route, or the save of a review. Saves go in batches.

import { messageOf } from "./dom.js";
import { Stored } from "./storage.js";

/**
 * An edit as it waits in the browser. `what` lets a problem name it.
 * @template {Route} [R=Route]
 * @typedef {{id: string, at: number, route: R, fields: Omit<RequestOf<R>, "edit_id">, what: string}} Edit
 */
/** @typedef {{save: Save | Edit, reason?: string | null, current?: Api["Review"] | null}} Problem */
/**
 * The server's answer to an edit, or the problem if it refused.
 * @template {Route} [R=Route]
 * @typedef {{edit: Edit<R>} & ({answer: AnswerOf<R>, problem?: undefined} | {answer?: undefined, problem: Problem})} Outcome
 */
/**
 * @typedef {object} Events
 * @property {undefined} change The waiting changes or the problems have changed.
 * @property {Outcome} answered The server has answered an edit.
 * @property {{save: Save, answer: Api["SaveAnswer"]}} saved The server has answered a save.
 * @property {Save} insisted A save is sent in place of the review that beat it.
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

/** @template {Route} R @param {R} route @param {Save | Edit} change @returns {change is Edit<R>} */
const isEditFor = (route, change) => isEdit(change) && change.route === route;

export class Outbox extends EventTarget {
  /**
   * This page's own changes. Another tab may send one first, and this one then sends it again to hear the answer.
   * @type {Map<string, Save | Edit>}
   */
  #unanswered = new Map();
  /** @type {Map<string, (outcome: Outcome) => void>} */
  #callers = new Map();
  #sending = false;
  #clock = 0;
  failure = "";
  /** When any tab last saved or skipped a post of each group of copies. @type {Map<string, number>} */
  savedAt = new Map();
  /** The posts whose review was withdrawn on this page. @type {Set<number>} */
  withdrawn = new Set();

  /** @param {import("./desk.js").Desk} desk @param {string} prefix */
  constructor(desk, prefix) {
    super();
    this.desk = desk;
    /** @type {Stored<Save | Edit>} */
    this.saves = new Stored(`${prefix}:save:`);
    /** @type {Stored<Problem>} */
    this.problems = new Stored(`${prefix}:problem:`);
    addEventListener("storage", ({ key, newValue }) => {
      if (newValue && key?.startsWith(this.saves.prefix)) this.savedAt.set(JSON.parse(newValue).group, Date.now());
      if (key?.startsWith(prefix)) this.#announce("change");
    });
    addEventListener("beforeunload", (event) => this.saves.durable || event.preventDefault());
    setInterval(() => this.#send(), RETRY_MS);
  }

  #inOrder() {
    const all = new Map([...this.#unanswered.values(), ...this.saves.values()].map((change) => [change.id, change]));
    return [...all.values()].sort((a, b) => a.at - b.at);
  }

  /** The saves of reviews that the server does not have yet, the oldest first. */
  waiting() {
    return /** @type {Save[]} */ (this.#inOrder().filter((change) => !isEdit(change)));
  }

  /** The edits for a route that the server does not have yet, the oldest first. @template {Route} R @param {R} route */
  waitingEdits(route) {
    return this.#inOrder().filter((change) => isEditFor(route, change));
  }

  /** The problems of the edits that a route has refused. @template {Route} R @param {R} route */
  refusals(route) {
    const own = this.problems.values().filter(({ save }) => isEditFor(route, save));
    return /** @type {(Problem & {save: Edit<R>})[]} */ (own);
  }

  /** Whether a save or a withdrawal for a post is still on its way. @param {number} id */
  concerns(id) {
    return this.#inOrder().some((change) => postOf(change) === id);
  }

  /** @template {Omit<Save, "id" | "at"> | Omit<Edit, "id" | "at">} Fields @param {Fields} fields */
  #keep(fields) {
    this.#clock = Math.max(Date.now(), this.#clock + 1);
    const change = { ...fields, id: uuid(), at: this.#clock };
    this.saves.set(change.id, change);
    this.#unanswered.set(change.id, change);
    this.#announce("change");
    if (!this.failure) requestAnimationFrame(() => setTimeout(() => this.#send())); // The next post is painted first.
    return change;
  }

  /** Sends a review or a skip. @param {Omit<Save, "id" | "at">} fields @returns {Save} */
  add(fields) {
    this.savedAt.set(fields.group, Date.now());
    return this.#keep(fields);
  }

  /**
   * Sends `fields` to a route, with the edit's UUID as `edit_id`, however long that takes.
   * A refusal is listed among the problems until it is dismissed.
   * @template {Route} R @param {R} route @param {Edit<R>["fields"]} fields
   * @param {string} what Starts the sentence "… was not saved."
   * @returns {Promise<Outcome<R>>}
   */
  edit(route, fields, what) {
    const { id } = this.#keep({ route, fields, what });
    return new Promise((resolve) => this.#callers.set(id, (outcome) => resolve(/** @type {Outcome<R>} */ (outcome))));
  }

  /** Takes a review back. @param {number} post @param {string} review @param {string} excerpt */
  withdraw(post, review, excerpt) {
    this.withdrawn.add(post);
    return this.edit("withdraw", { post, review }, `Taking back the review of “${excerpt}”`);
  }

  /** @param {Save} save @returns {Api["Review"]} */
  reviewOf({ id, post, spans, note }) {
    const { reviewer } = this.desk.options;
    return /** @type {Api["Review"]} */ ({ id, post_id: post, spans: spans ?? [], note, reviewer });
  }

  /** Posts from the server, with the changes that it does not have yet. @param {number[]} ids */
  async posts(ids) {
    const before = this.#inOrder();
    const posts = ids.length ? await this.desk.call("posts", { ids }) : [];
    for (const change of [...before, ...this.#inOrder()]) {
      const post = posts.find(({ id }) => id === postOf(change));
      if (!post) continue;
      if (isEdit(change)) post.review = null;
      else if (change.spans) Object.assign(post, { review: this.reviewOf(change), skipped: false, skip_note: null });
      else Object.assign(post, { skipped: true, skip_note: change.note || null });
    }
    return posts;
  }

  /** @template {keyof Events} Name @param {Name} name @param {(detail: Events[Name]) => unknown} react @param {AbortSignal} signal */
  on(name, react, signal) {
    this.addEventListener(name, (event) => react(/** @type {CustomEvent} */ (event).detail), { signal });
  }

  /** @template {Route} R @param {R} route @param {(outcome: Outcome<R>) => unknown} react @param {AbortSignal} signal */
  onAnswer(route, react, signal) {
    this.on(
      "answered",
      (outcome) => outcome.edit.route === route && react(/** @type {Outcome<R>} */ (outcome)),
      signal,
    );
  }

  /** @param {Problem} problem */
  dismiss(problem) {
    this.problems.delete(problem.save.id);
    this.#announce("change");
  }

  /** Sends an outdated save again, this time in place of the review that beat it. @param {Problem} problem */
  insist(problem) {
    if (isEdit(problem.save)) return;
    this.#announce("insisted", this.add({ ...problem.save, supersedes: problem.current?.id ?? null }));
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
    const body = /** @type {RequestOf<Route>} */ ({ ...edit.fields, edit_id: edit.id });
    /** @type {Outcome} */
    const outcome = await this.desk.call(edit.route, body).then(
      (answer) => ({ edit, answer }),
      (error) => (error.refused ? { edit, problem: { save: edit, reason: messageOf(error) } } : Promise.reject(error)),
    );
    this.#finish(edit, outcome.problem);
    this.#callers.get(edit.id)?.(outcome);
    this.#callers.delete(edit.id);
    this.#announce("answered", outcome);
  }

  /** @param {Save[]} saves */
  async #sendSaves(saves) {
    const answers = await this.desk.call("saves", { saves });
    for (const [index, save] of saves.entries()) {
      const { outcome, reason, current, same } = answers[index];
      const lost = outcome !== "saved" && !same && (save.spans || save.note);
      this.#finish(save, lost ? { save, reason, current } : undefined);
      this.#announce("saved", { save, answer: answers[index] });
    }
  }

  /** @param {Save | Edit} change @param {Problem} [problem] */
  #finish({ id }, problem) {
    if (problem) this.problems.set(id, problem);
    this.saves.delete(id);
    this.#unanswered.delete(id);
  }

  /** @template {keyof Events} Name @param {Name} name @param {Events[Name]} [detail] */
  #announce(name, detail) {
    this.dispatchEvent(new CustomEvent(name, { detail }));
  }
}

/** The post whose review a change would add or withdraw. @param {Save | Edit} change @returns {number | undefined} */
export function postOf(change) {
  if (isEditFor("withdraw", change)) return change.fields.post;
  return isEdit(change) ? undefined : change.post;
}
