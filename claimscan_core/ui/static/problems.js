// The changes that the server did not take. They float, so that they are in view wherever the page is scrolled to.

import { button, el, fill } from "./dom.js";
import { isEdit } from "./outbox.js";

/** @import {Outbox, Problem} from "./outbox.js" */

/** @param {Outbox} outbox @param {Problem} problem */
function notice(outbox, problem) {
  const { save, reason } = problem;
  const subject = isEdit(save) ? el("bdi", {}, save.what) : ["Your review of “", el("bdi", {}, save.excerpt), "”"];
  const outcome = reason
    ? ` was not saved. ${reason}`
    : " came after another review, which still counts. Yours is kept in the post's history.";
  return el(
    "div",
    { class: "notice row" },
    el("span", {}, subject, outcome),
    !reason && button("Use mine instead", () => outbox.insist(problem)),
    button("Dismiss", () => outbox.dismiss(problem), { kind: "quiet" }),
  );
}

/** Returns an element that lists the outbox's problems. @param {Outbox} outbox @param {AbortSignal} signal */
export function problemNotices(outbox, signal) {
  const element = el("div", { class: "problems stack", role: "alert" });
  /** @type {Map<string, HTMLElement>} */
  let shown = new Map();
  function draw() {
    const problems = outbox.problems.values();
    if (problems.length === shown.size && problems.every(({ save }) => shown.has(save.id))) return;
    shown = new Map(problems.map((problem) => [problem.save.id, notice(outbox, problem)]));
    fill(element, [...shown.values()]);
  }
  outbox.on("change", draw, signal);
  draw();
  return element;
}
