// The page's one poll. It asks the server for its status once a second, and views subscribe to the answers.

import { CallError } from "./calls.js";

const BEAT_MS = 1000;
const LATE_MS = 1500;
const HURRIED_BEAT_MS = 80;

export class Pulse extends EventTarget {
  /** The server's latest answer. @type {Api["ServerStatus"] | null} */
  status = null;
  /** Why the latest beat had no answer. @type {CallError | null} */
  failure = null;
  /** Whether the server is taking long over a beat, as it does when the network has gone silent. */
  late = false;
  /** Goes up whenever something in the workspace may have changed. */
  changes = 0;
  #hurriedUntil = 0;
  #wake = () => {};

  /** @param {() => Promise<Api["ServerStatus"]>} ask */
  async start(ask) {
    document.addEventListener("visibilitychange", () => this.#wake());
    for (;;) {
      const overdue = setTimeout(() => {
        this.late = true;
        this.dispatchEvent(new Event("late"));
      }, LATE_MS);
      try {
        const status = await ask();
        if (this.failure || status.revision !== this.status?.revision) this.changes++;
        [this.status, this.failure] = [status, null];
      } catch (error) {
        if (!(error instanceof CallError)) throw error;
        this.failure = error;
      }
      clearTimeout(overdue);
      this.late = false;
      this.dispatchEvent(new Event("beat"));
      await new Promise((resolve) => {
        this.#wake = () => resolve(null);
        setTimeout(resolve, this.#hurried ? HURRIED_BEAT_MS : BEAT_MS);
      });
    }
  }

  /** Beats quickly for the next second. Call it while someone is waiting for the worker. */
  hurry() {
    const already = this.#hurried;
    this.#hurriedUntil = performance.now() + BEAT_MS;
    if (!already && !this.failure) this.#wake();
  }

  get #hurried() {
    return !this.failure && performance.now() < this.#hurriedUntil;
  }
}

/**
 * Makes the ways in which a view follows the pulse. They end with the view, and types.d.ts describes them.
 * @param {import("./desk.js").Desk} desk @param {HTMLElement} root @param {AbortSignal} signal
 * @returns {Pick<View, "onBeat" | "onChange" | "watch">}
 */
export function subscriptions(desk, root, signal) {
  const { pulse } = desk;

  /** @type {View["onBeat"]} */
  function onBeat(react) {
    pulse.addEventListener("beat", () => root.isConnected && react(), { signal });
    if (pulse.status || pulse.failure) queueMicrotask(react);
  }

  /** @type {View["onChange"]} */
  function onChange(task) {
    let [seen, wanted, running] = [0, true, false];
    const due = () => wanted || (seen !== pulse.changes && !document.hidden);
    async function catchUp() {
      if (running) return;
      running = true;
      try {
        await desk.ready;
        while (due() && !signal.aborted) {
          [seen, wanted] = [pulse.changes, false];
          await task();
        }
      } catch (error) {
        wanted = true;
        desk.ignoreOutage(error);
      } finally {
        running = false;
      }
    }
    onBeat(catchUp);
    catchUp();
    return () => {
      wanted = true;
      catchUp();
    };
  }

  /** @type {View["watch"]} */
  function watch(route, body, draw) {
    let edits = 0;
    desk.outbox.on("answered", () => edits++, signal);
    const again = onChange(async () => {
      const [asked, before] = [body(), edits];
      if (asked === null) return;
      const answer = await desk.call(route, asked);
      // An answer that an edit has overtaken would bring the old value back.
      if (edits !== before) again();
      else if (!signal.aborted) draw(answer);
    });
    return again;
  }

  return { onBeat, onChange, watch };
}
