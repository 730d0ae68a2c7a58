// What is already known about a claim: the desk's decision, a lookalike, and earlier fact-checks.

import { button, direction, el, fill, link, marked, messageOf, setText } from "./dom.js";

const REFRESH_MS = 2000;

/** @param {Finding} finding */
function decision({ id, status, verdict, link: href }) {
  if (status === "new") return null;
  const words = [el("strong", {}, `Your desk has this claim as “${status}”`), verdict && el("bdi", {}, verdict)];
  return el("p", { class: "row spaced" }, words, link(href, "Read it"), link(`/claims?claim=${id}`, "Open the claim"));
}

/** @param {NonNullable<Finding["lookalike"]>} other */
function lookalike({ id, here, there }) {
  const rows = [
    [el("dt", { class: "muted" }, "This claim"), marked("dd", ...here)],
    [el("dt", { class: "muted" }, link(`/claims?claim=${id}`, "The other")), marked("dd", ...there)],
  ];
  const heading = el("strong", {}, "Like another claim, but not the same");
  return el("div", { class: "finding stack" }, heading, el("dl", { class: "compared" }, rows));
}

export class Findings {
  #shownAt = -REFRESH_MS;
  #shown = "[]";
  element = el("div", { class: "stack" });

  /** @param {import("./desk.js").Desk} desk */
  constructor(desk, { decisions = true } = {}) {
    this.desk = desk;
    this.decisions = decisions;
  }

  /** Whether the user has judged a match since it was last shown. */
  get judged() {
    return this.#shownAt === -Infinity;
  }

  get due() {
    return performance.now() - this.#shownAt > REFRESH_MS;
  }

  /** @param {Finding[]} claims */
  show(claims) {
    this.#shownAt = performance.now();
    if (this.#shown === JSON.stringify(claims)) return;
    this.#shown = JSON.stringify(claims);
    const parts = claims.map((claim) => [
      this.decisions && decision(claim),
      claim.lookalike && lookalike(claim.lookalike),
      claim.matches.map((match) => this.#match(claim.id, match)),
    ]);
    fill(this.element, parts);
  }

  /** @param {number} claimId @param {Match} match */
  #match(claimId, { id: check, claim, title, date, verdict, publisher, url, confirmed }) {
    const fault = el("span", { role: "alert" });
    const judge = (/** @type {boolean | null} */ confirmed) => async () => {
      await this.desk
        .call("judge", { claim: claimId, check, confirmed })
        .catch((error) => setText(fault, messageOf(error)));
      this.#shownAt = -Infinity;
    };
    const [undo, name] = [button("Undo", judge(null), { kind: "quiet" }), el("bdi", {}, title || claim)];
    if (confirmed === false) return el("p", { class: "row muted" }, "Not the same claim:", name, undo, fault);
    const facts = [verdict && `Their verdict: ${verdict}`, publisher, date].filter(Boolean);
    const choices = confirmed ? undo : [button("Same claim", judge(true)), button("Not the same", judge(false))];
    return el(
      "div",
      { class: "finding stack" },
      el("p", {}, el("strong", {}, confirmed ? "✓ Checked before: " : "Possibly checked before: "), name),
      title && el("p", { class: "muted", dir: direction(claim) }, claim),
      el(
        "div",
        { class: "row spaced" },
        [facts.map((fact) => el("bdi", { class: "muted" }, fact)), link(url, "Read it")],
        el("span", { class: "row push" }, fault, choices),
      ),
    );
  }
}
