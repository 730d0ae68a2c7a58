// A queue's progress, and the reviewer's pace.

import { el, number, setText } from "./dom.js";

const BREAK_MS = 120_000; // A longer gap between two posts is not reviewing.
const REMEMBERED = 30;

export class Progress {
  /** @type {Api["Progress"] | null} */
  counts = null;
  /** @type {number[]} */
  #times = [];
  #actions = 0;
  /** The server's latest count was made before it had all of this page's saves. */
  #ahead = false;
  #bar = el("progress", { "aria-label": "Posts reviewed", value: 0 });
  #done = el("span", { class: "done" });
  #rate = el("span", { class: "muted" });
  partly = el("p", { class: "muted" });
  element = el("div", { class: "row spaced" }, this.#done, this.#bar, this.#rate);

  /** @param {View} view @param {Api["PostScope"]} scope @param {() => unknown} counted Follows each count by the server. */
  constructor(view, scope, counted) {
    this.desk = view.desk;
    this.scope = scope;
    const refresh = view.onChange(() => this.#refresh().then(counted));
    view.desk.outbox.on("change", () => this.#ahead && !view.desk.outbox.waiting().length && refresh(), view.signal);
  }

  get partlyScored() {
    return !this.counts || this.counts.scored < this.counts.total;
  }

  /** Counts a post at once, ahead of the server. @param {"reviewed" | "skipped"} outcome */
  count(outcome) {
    this.#actions++;
    if (this.counts) this.counts[outcome]++;
    this.#times = [...this.#times.slice(-REMEMBERED), performance.now()];
    this.#draw();
  }

  async #refresh() {
    const [actions, settled] = [this.#actions, !this.desk.outbox.waiting().length];
    const counts = await this.desk.call("progress", this.scope);
    const current = !this.counts || (settled && actions === this.#actions);
    this.#ahead = !current;
    this.counts = current || !this.counts ? counts : { ...this.counts, total: counts.total, scored: counts.scored };
    this.#draw();
  }

  #draw() {
    if (!this.counts) return;
    const { total, scored, reviewed, skipped } = this.counts;
    this.#bar.value = total ? reviewed / total : 0;
    setText(
      this.#done,
      `${number(reviewed)} of ${number(total)} reviewed${skipped ? `, ${number(skipped)} skipped` : ""}`,
    );
    const gaps = this.#times
      .slice(1)
      .map((time, index) => time - this.#times[index])
      .filter((gap) => gap < BREAK_MS);
    const minutes = gaps.reduce((sum, gap) => sum + gap, 0) / 60_000;
    setText(this.#rate, gaps.length > 1 ? `${number(Math.round(gaps.length / minutes))} posts a minute` : "");
    const sofar = `${number(scored)} of these ${number(total)} posts are scored so far, and an order by score covers only those.`;
    setText(this.partly, this.partlyScored ? `${sofar} You can review meanwhile.` : "");
  }
}
