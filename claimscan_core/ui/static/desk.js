// The page's link to one workspace: calls to its server, and what this browser keeps for it.

import { Outbox } from "./outbox.js";
import { Stored } from "./storage.js";

const TIMEOUT_MS = 40_000; // Longer than the database waits for a lock.

class Outage extends Error {}

export class Desk {
  /** The server's last word on the model and on Retrain, which the status line keeps fresh. @type {Status | null} */
  status = null;

  /** @param {DeskOptions} options */
  constructor(options) {
    this.options = options;
    const prefix = `claimscan:${options.workspace}:${encodeURIComponent(options.reviewer)}`;
    /** @type {Stored<Draft>} */
    this.drafts = new Stored(`${prefix}:draft:`);
    /** @type {Stored<any>} */
    this.positions = new Stored(`${prefix}:position:`, "sessionStorage");
    this.outbox = new Outbox(this, prefix);
  }

  /** @param {string} route @param {object} fields @returns {Promise<any>} */
  async call(route, fields = {}) {
    const { workspace, reviewer } = this.options;
    let response, answer;
    try {
      response = await fetch(`/_desk/${route}`, {
        method: "POST",
        headers: { "Content-Type": "application/json" },
        body: JSON.stringify({ workspace, reviewer, ...fields }),
        signal: AbortSignal.timeout(TIMEOUT_MS),
      });
      answer = await response.json();
    } catch {
      throw new Outage("ClaimScan is not answering. If it was closed, start it again.");
    }
    if (!response.ok) throw new Outage(answer.error);
    return answer;
  }

  /** Takes over the drafts and saves that this browser kept under a name that is no account's. */
  async adoptStrays() {
    const [kept, own] = [new Stored(`claimscan:${this.options.workspace}:`), this.options.reviewer];
    const nameIn = (/** @type {string} */ key) => decodeURIComponent(key.split(":")[0]);
    const names = [...new Set(kept.keys().map(nameIn))].filter((name) => name !== own);
    const strays = names.length ? await this.call("strays", { names }) : [];
    for (const key of kept.keys().filter((key) => strays.includes(nameIn(key)))) {
      const moved = encodeURIComponent(own) + key.slice(key.indexOf(":"));
      kept.set(moved, kept.get(moved) ?? kept.get(key));
      if (kept.durable) kept.delete(key);
    }
    for (const save of this.outbox.waiting()) this.outbox.handled.add(save.post);
  }

  /** The status bar reports an outage, so other views only have to try again. @param {unknown} error */
  ignoreOutage(error) {
    if (!(error instanceof Outage)) console.error(error);
  }
}
