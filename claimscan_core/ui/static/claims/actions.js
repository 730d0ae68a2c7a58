// Sends what the user does to claims through the outbox, says when it is saved, and undoes the last thing done.

import { button, capital, el, fill, plural } from "../dom.js";
import { nameOf } from "./controls.js";

/**
 * @import {Outcome} from "../outbox.js"
 * @typedef {Api["ActionRequest"]["action"]} Action
 * @typedef {Partial<Api["ClaimChanges"]>} Changes
 * @typedef {{id: string, what: string}} Step `what` is a phrase such as "merging 2 claims".
 */

export const ROUTE = "claim-action";
const NOTICE_MS = 6000;
const STEPS_KEPT = 100;

export class Actions {
  notice = el("div", { class: "notice row floating", role: "status", hidden: true });
  #hiding = 0;

  /** @param {import("./view.js").ClaimsPage} page @param {AbortSignal} signal */
  constructor(page, signal) {
    this.page = page;
    this.outbox = page.desk.outbox;
    this.outbox.onAnswer(ROUTE, (outcome) => this.#settle(outcome), signal);
    this.outbox.on("change", () => page.list.announce(), signal);
  }

  /** What this tab has done and can undo, the latest last. It outlasts a reload. @type {Step[]} */
  get #steps() {
    return this.page.desk.positions.get("claims-done") ?? [];
  }

  set #steps(steps) {
    this.page.desk.positions.set("claims-done", steps.slice(-STEPS_KEPT));
  }

  /** The actions that the server does not have yet, less those that have been undone already. @returns {Action[]} */
  get unsent() {
    const edits = this.outbox.waitingEdits(ROUTE);
    const undone = edits.map(({ fields: { action } }) => action.do === "undo" && action.of);
    return edits.filter(({ id }) => !undone.includes(id)).map(({ fields }) => fields.action);
  }

  /** Returns a function that gives a claim the edits that are not sent yet. */
  overlay() {
    const edits = this.unsent.filter((action) => action.do === "edit");
    return (/** @type {Api["Claim"]} */ claim) =>
      edits.filter(({ claims }) => claims.includes(claim.id)).reduce(changed, claim);
  }

  /** The refused edits of one claim's fields. They hold the only copy of what was typed. @param {number} id */
  refusedFor(id) {
    return this.outbox.refusals(ROUTE).flatMap((problem) => {
      const { action } = problem.save.fields;
      return action.do === "edit" && String(action.claims) === String(id)
        ? { ...problem, changes: action.changes }
        : [];
    });
  }

  /** Returns whether the server took it, once it has answered. @param {Action} action @param {string} what */
  async send(action, what) {
    this.page.list.touched = true;
    const answered = this.outbox.edit(ROUTE, { action }, capital(what));
    const id = this.outbox.waitingEdits(ROUTE).at(-1)?.id ?? "";
    if (action.do !== "undo") this.#steps = [...this.#steps, { id, what }];
    if (this.page.desk.pulse.failure) this.say(`Not saved yet: ${what}. It is kept in this browser.`);
    return !(await answered).problem;
  }

  /** @param {Api["Claim"][]} claims As the user saw them. @param {Changes} changes @param {string} what */
  edit(claims, changes, what, spare_checked = false) {
    const names = /** @type {(keyof Api["Claim"])[]} */ (Object.keys(changes).filter((name) => name in claims[0]));
    const before = (/** @type {Api["Claim"]} */ claim) =>
      Object.fromEntries(names.map((name) => [name, claim[name] ?? (name === "due" ? null : "")]));
    const seen = Object.fromEntries(claims.map((claim) => [claim.id, before(claim)]));
    return this.send({ do: "edit", claims: claims.map(({ id }) => id), changes, seen, spare_checked }, what);
  }

  /**
   * Changes the ticked claims or else the open one, and returns whether it did. Checked claims stay checked.
   * @param {Changes} changes @param {(name: string) => string} what
   */
  editChosen(changes, what) {
    const { chosen } = this.page.list;
    const spared = chosen.filter((claim) => changes.status && claim.status === "checked").length;
    if (!chosen.length) return false;
    if (spared === chosen.length && Object.keys(changes).length === 1) {
      this.say("A checked claim keeps its verdict. To take that back, open it and change its Status.", true);
      return false;
    }
    const aside = spared ? ` (${plural(spared, "checked claim")} stayed checked)` : "";
    this.edit(chosen, changes, what(nameOf(chosen)) + aside, true);
    return true;
  }

  undo() {
    const step = this.#steps.at(-1);
    if (!step) return this.say("There is nothing to undo.");
    this.#steps = this.#steps.slice(0, -1);
    this.send({ do: "undo", of: step.id }, `undoing ${step.what}`);
  }

  /** @param {Outcome<typeof ROUTE>} outcome */
  #settle({ edit, answer, problem }) {
    const [{ list }, { action }] = [this.page, edit.fields];
    const what = edit.what.charAt(0).toLowerCase() + edit.what.slice(1);
    if (problem) {
      this.#steps = this.#steps.filter(({ id }) => id !== edit.id);
      this.hide();
    } else if (action.do === "undo") {
      list.take(answer, true);
      if (answer.claims.length && !this.unsent.length && !this.page.writing) list.show(answer.claims[0].id);
      this.say(`Undone: ${what.replace("undoing ", "")}.`);
    } else {
      list.take(answer, action.do !== "edit");
      const last = this.#steps.at(-1)?.id === edit.id;
      this.say([el("span", {}, `Saved: ${what}.`), last && button("Undo", () => this.undo(), { key: "U" })]);
    }
    this.page.refresh(action.do !== "edit" || !action.changes.status);
  }

  /** A refusal stays until it is dismissed, or another claim is opened. @param {Child} message */
  say(message, refused = false) {
    fill(this.notice, message, refused && button("Dismiss", () => this.hide()));
    this.notice.classList.toggle("error", refused);
    this.notice.hidden = false;
    clearTimeout(this.#hiding);
    if (!refused) this.#hiding = setTimeout(() => this.hide(), NOTICE_MS);
  }

  hide() {
    this.notice.hidden = true;
  }
}

/** @param {Api["Claim"]} claim @param {Api["EditClaims"]} edit @returns {Api["Claim"]} */
function changed(claim, { changes: { add_tags = [], remove_tags = [], ...fields }, spare_checked }) {
  const tags = [...new Set([...claim.tags, ...add_tags])].filter((tag) => !remove_tags.includes(tag));
  const status = spare_checked && claim.status === "checked" ? claim.status : (fields.status ?? claim.status);
  return { ...claim, ...fields, title: (fields.title ?? claim.title) || claim.text, status, tags };
}
