// What is already known about a claim: the desk's decision, claims like it, and earlier fact-checks.

import { dayOf, nameOf } from "./claims/controls.js";
import { button, direction, el, link, marked, pause, plural, redraw } from "./dom.js";
import { takeFocus, targetOf } from "./focus.js";

/** @typedef {(action: Api["ActionRequest"]["action"], what: string) => Promise<unknown>} Send */

const SETTLE_MS = 1500;

/**
 * A box that asks whether two things are the same claim. It takes no second answer while the first is on its way.
 * @param {Child} content @param {() => Promise<unknown>} same @param {() => Promise<unknown>} apart @param {boolean} keys
 */
export function question(content, same, apart, keys) {
  const answer = (/** @type {() => Promise<unknown>} */ send) => async () => {
    element.inert = true;
    await send();
    await pause(SETTLE_MS);
    element.inert = false;
  };
  const choices = [
    button("Same claim", answer(same), { key: keys ? "S" : undefined, kind: "same" }),
    button("Not the same", answer(apart), { key: keys ? "A" : undefined, kind: "apart" }),
  ];
  const element = el("div", { class: "finding question stack" }, content, el("div", { class: "row" }, choices));
  return element;
}

/** @param {Api["Findings"]} finding */
function decision({ id, status, verdict, link: href }) {
  if (status === "new") return null;
  const words = [el("strong", {}, `Your desk has this claim as “${status}”`), verdict && el("bdi", {}, verdict)];
  return el("p", { class: "row spaced" }, words, link(href, "Read it"), link(`/claims?claim=${id}`, "Open the claim"));
}

/** Two wordings, with their differences marked. @param {Api["Lookalike"]} other */
function compared({ id, here, there, context, speaker, posts, status, verdict }) {
  const dd = (/** @type {Api["Lookalike"]["here"]} */ [text, spans]) =>
    marked(
      "dd",
      text,
      spans.map(([start, end]) => [start, end]),
    );
  const facts = [speaker, plural(posts, "post"), status !== "new" && status, verdict].filter(Boolean).join(" · ");
  return el(
    "dl",
    { class: "compared" },
    [el("dt", { class: "muted" }, "This claim"), dd(here)],
    [el("dt", { class: "muted" }, link(`/claims?claim=${id}`, "The other")), dd(there)],
    [
      el("dt"),
      el("dd", { class: "muted" }, context && el("p", { dir: direction(context) }, context), el("bdi", {}, facts)),
    ],
  );
}

export class Findings {
  element = el("div", { class: "stack" });
  /** @type {Api["Findings"][] | null} */
  #shown = null;

  /** @param {import("./desk.js").Desk} desk @param {Send} [send] The Claims page gives its own, which can be undone. */
  constructor(desk, send) {
    this.onClaimsPage = Boolean(send);
    // An answer's button is about to go, and the keys must not go with it.
    const keepKeys = (/** @type {Event} */ event) => {
      const around = targetOf(event).closest("button")?.closest("[tabindex]");
      if (around instanceof HTMLElement) takeFocus(around, { preventScroll: true });
    };
    this.element.addEventListener("click", keepKeys, true);
    /** @type {Send} */
    this.send = send ?? ((action) => desk.outbox.edit("claim-action", { action }, "Your answer about a claim"));
  }

  /** @param {Api["Findings"][]} claims */
  show(claims) {
    if (this.#shown === claims) return;
    this.#shown = claims;
    const parts = claims.flatMap((claim) => [
      !this.onClaimsPage && decision(claim),
      ...claim.matches.map((match) => this.#match(claim.id, match)),
      ...claim.lookalikes.map((other) => this.#lookalike(claim.id, other)),
    ]);
    redraw(this.element, parts);
  }

  /** @param {number} claim @param {Api["Lookalike"]} other */
  #lookalike(claim, other) {
    const name = nameOf([{ title: other.there[0] }]);
    const merge = () => this.send({ do: "merge", claims: [claim, other.id] }, `merging with ${name}`);
    const answer = (/** @type {"apart" | null} */ relation, /** @type {string} */ what) => () =>
      this.send({ do: "answer", claim, other: other.id, relation }, what);
    const apart = answer("apart", `saying that ${name} is another claim`);
    const heading = (/** @type {string} */ words) => [el("strong", {}, words), compared(other)];
    if (other.relation === "perhaps") return question(heading("Is this the same?"), merge, apart, this.onClaimsPage);
    if (other.answered && other.relation === "apart") {
      const again = button("Ask again", answer(null, `taking back the answer about ${name}`), { kind: "quiet" });
      return el("p", { class: "row muted" }, "Not the same claim:", link(`/claims?claim=${other.id}`, name), again);
    }
    const opposite = other.relation === "opposite";
    return el(
      "div",
      { class: "finding stack" },
      heading(opposite ? "Another claim says the opposite" : "Like another claim, but not the same"),
      el(
        "div",
        { class: "row" },
        opposite && button("Not its opposite", apart, { kind: "quiet" }),
        button("Merge the two", merge, { kind: "quiet" }),
      ),
    );
  }

  /** @param {number} claimId @param {Api["Match"]} match */
  #match(claimId, { id: check, claim, title, date, verdict, publisher, url, confirmed, relation, own }) {
    const name = el("bdi", { "data-match": `${claimId} ${check}` }, title || claim);
    const judge = (/** @type {boolean | null} */ confirmed) => () =>
      this.send(
        { do: "judge", claim: claimId, check, confirmed },
        `your answer about the fact-check ${nameOf([{ title: title || claim }])}`,
      );
    const again = button("Ask again", judge(null), { kind: "quiet" });
    if (confirmed === false) return el("p", { class: "row muted" }, "Not the same claim:", name, again);
    const facts = [verdict && `${own ? "Your desk's" : "Their"} verdict: ${verdict}`, publisher, dayOf(date)];
    const body = (/** @type {string} */ heading, /** @type {Child} */ more = null) => [
      el("p", {}, el("strong", {}, heading), name),
      title && el("p", { class: "muted", dir: direction(claim) }, claim),
      el(
        "div",
        { class: "row spaced" },
        facts.map((fact) => fact && el("bdi", { class: "muted" }, fact)),
        link(url, "Read it"),
        more,
      ),
    ];
    if (confirmed) return el("div", { class: "finding stack" }, body("✓ Checked before: ", again));
    const heading = {
      same: "Probably checked before: ",
      opposite: "The opposite was checked before, so its verdict does not apply: ",
    }[String(relation)];
    return question(body(heading ?? "Possibly checked before: "), judge(true), judge(false), this.onClaimsPage);
  }
}
