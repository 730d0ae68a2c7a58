// The page's link to one workspace: calls to its server, and what this browser keeps for it.

import { Outbox } from "./outbox.js";
import { Stored } from "./storage.js";

const TIMEOUT_MS = 40_000; // Longer than the database waits for a lock.

class Outage extends Error {}

export class Desk {
  status = null; // The server's last word on the model and on Retrain, which the status line keeps fresh.

  // `share` is how many posts one person may hold, or 0 for someone who works alone.
  constructor({ workspace, reviewer, noteLength, share }) {
    Object.assign(this, { workspace, reviewer, noteLength, share });
    const prefix = `claimscan:${workspace}:${encodeURIComponent(reviewer)}`;
    this.drafts = new Stored(`${prefix}:draft:`, "localStorage");
    this.positions = new Stored(`${prefix}:position:`, "sessionStorage");
    this.outbox = new Outbox(this, prefix);
  }

  async call(route, fields = {}) {
    let response, answer;
    try {
      response = await fetch(`/_desk/${route}`, {
        method: "POST",
        headers: { "Content-Type": "application/json" },
        body: JSON.stringify({ workspace: this.workspace, reviewer: this.reviewer, ...fields }),
        signal: AbortSignal.timeout(TIMEOUT_MS),
      });
      answer = await response.json();
    } catch {
      throw new Outage("ClaimScan is not answering. If it was closed, start it again.");
    }
    if (!response.ok) throw new Outage(answer.error);
    return answer;
  }

  // The status bar reports an outage, so other views only have to try again.
  ignoreOutage(error) {
    if (!(error instanceof Outage)) console.error(error);
  }
}
