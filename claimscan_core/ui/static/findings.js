// What is already known about a claim: the desk's decision, a lookalike, and earlier fact-checks.

import { button, el, marked } from "./dom.js";

const REFRESH_MS = 2000;

const link = (href, label) => href && el("a", { href, target: "_blank", rel: "noopener noreferrer" }, label);

function decision({ id, status, verdict, link: href }) {
  if (status === "new") return null;
  const words = [el("strong", {}, `Your desk has this claim as “${status}”`), verdict && el("bdi", {}, verdict)];
  return el("p", { class: "row spaced" }, words, link(href, "Read it"), link(`/claims?claim=${id}`, "Open the claim"));
}

function lookalike({ id, here, there }) {
  const rows = [
    [el("dt", { class: "muted" }, "This claim"), el("dd", { dir: "auto" }, marked(...here))],
    [
      el("dt", { class: "muted" }, link(`/claims?claim=${id}`, "The other")),
      el("dd", { dir: "auto" }, marked(...there)),
    ],
  ];
  const heading = el("strong", {}, "Like another claim, but not the same");
  return el("div", { class: "finding stack" }, heading, el("dl", { class: "compared" }, ...rows));
}

export class Findings {
  #shownAt = -Infinity;
  #shown = "[]";

  constructor(desk, { decisions = true } = {}) {
    Object.assign(this, { desk, decisions, element: el("div", { class: "stack" }) });
  }

  get due() {
    return performance.now() - this.#shownAt > REFRESH_MS;
  }

  show(claims) {
    this.#shownAt = performance.now();
    if (this.#shown === (this.#shown = JSON.stringify(claims))) return;
    const parts = claims.flatMap((claim) => [
      this.decisions && decision(claim),
      claim.lookalike && lookalike(claim.lookalike),
      ...claim.matches.map((match) => this.#match(claim, match)),
    ]);
    this.element.replaceChildren(...parts.filter(Boolean));
  }

  #match({ id }, { id: check, claim, title, date, verdict, publisher, url, confirmed }) {
    const fault = el("span", { role: "alert" });
    const judge = (confirmed) => () =>
      this.desk.call("judge", { claim: id, check, confirmed }).then(
        () => (this.#shownAt = -Infinity),
        (error) => (fault.textContent = error.message),
      );
    const undo = button("Undo", judge(null), { kind: "quiet" });
    if (confirmed === false) {
      return el("p", { class: "row muted" }, "Not the same claim:", el("bdi", {}, title || claim), undo, fault);
    }
    const facts = [verdict && `Their verdict: ${verdict}`, publisher, date].filter(Boolean);
    return el(
      "div",
      { class: "finding stack" },
      el(
        "p",
        {},
        el("strong", {}, confirmed ? "✓ Checked before: " : "Possibly checked before: "),
        el("bdi", {}, title || claim),
      ),
      title && el("p", { class: "muted", dir: "auto" }, claim),
      el(
        "div",
        { class: "row spaced" },
        facts.map((fact) => el("bdi", { class: "muted" }, fact)),
        link(url, "Read it"),
        el(
          "span",
          { class: "row push" },
          fault,
          confirmed ? undo : [button("Same claim", judge(true)), button("Not the same", judge(false))],
        ),
      ),
    );
  }
}

export function findingsView({ root, desk, repeat }, { claimId }) {
  const findings = new Findings(desk, { decisions: false });
  root.append(findings.element);
  repeat(300, async () => findings.due && findings.show(await desk.call("claims", { ids: [claimId] })));
}
