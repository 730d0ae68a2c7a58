// The page's link to one workspace: calls to its server, and what this browser keeps for it.

import { CallError, post } from "./calls.js";
import { Outbox } from "./outbox.js";
import { Pulse } from "./pulse.js";
import { Stored } from "./storage.js";

export class Desk {
  pulse = new Pulse();

  /** @param {DeskOptions} options */
  constructor(options) {
    this.options = options;
    const prefix = `claimscan:${options.workspace}:${encodeURIComponent(options.reviewer)}`;
    /** @type {Stored<Draft>} */
    this.drafts = new Stored(`${prefix}:draft:`);
    /** What is typed on the Rules page, with the text that it started from. @type {Stored<{text: string, seen: string | null}>} */
    this.ruleDrafts = new Stored(`${prefix}:rule:`);
    /** @type {Stored<any>} */
    this.positions = new Stored(`${prefix}:position:`, "sessionStorage");
    this.outbox = new Outbox(this, prefix);
    /** Views wait for this before they read what the browser has kept. */
    this.ready = this.#adoptStrays().catch(this.ignoreOutage);
    this.pulse.start(() => this.call("status"));
  }

  /** The server's last word on the model and on Retrain. */
  get status() {
    return this.pulse.status;
  }

  /**
   * Calls a route of the server, and throws a `CallError` if that fails.
   * @template {Route} R @param {R} route @param {RequestOf<R>} [body] @returns {Promise<AnswerOf<R>>}
   */
  async call(route, body) {
    return JSON.parse(await post(this.options, route, body));
  }

  /** Takes over the drafts and saves that this browser kept under a name that is no account's. */
  async #adoptStrays() {
    const [kept, own] = [new Stored(`claimscan:${this.options.workspace}:`), this.options.reviewer];
    const nameIn = (/** @type {string} */ key) => decodeURIComponent(key.split(":")[0]);
    const names = [...new Set(kept.keys().map(nameIn))].filter((name) => name !== own);
    const strays = names.length ? await this.call("strays", { names }) : [];
    for (const key of kept.keys().filter((key) => strays.includes(nameIn(key)))) {
      const moved = encodeURIComponent(own) + key.slice(key.indexOf(":"));
      kept.set(moved, kept.get(moved) ?? kept.get(key));
      if (kept.durable) kept.delete(key);
    }
  }

  /** The status bar reports an outage, so other views only have to try again. @param {unknown} error */
  ignoreOutage(error) {
    if (!(error instanceof CallError)) console.error(error);
  }
}
