// The posts of the open claim: those that make it, those that deny it, and its course over time.

import { surroundings } from "../details.js";
import { button, el, fill, link, marked, number } from "../dom.js";
import { question } from "../findings.js";
import { player } from "../player.js";
import { dayOf, nameOf } from "./controls.js";

/** @typedef {import("./view.js").ClaimsPage} ClaimsPage */

/** @param {ClaimsPage} page @param {Api["Claim"]} claim @param {number} post */
const takeOut = (page, claim, post) => () =>
  page.actions.send({ do: "take-out", claim: claim.id, post }, `taking a post out of ${nameOf([claim])}`);

/** The contexts that the user has opened, by post. They stay open when the claim is drawn again. @type {Map<number, Api["Member"][]>} */
const openContexts = new Map();

/** @param {ClaimsPage} page @param {Api["Claim"]} claim @param {Api["Excerpt"]} shown @param {boolean} removable */
export function excerpt(page, claim, { post, spans, day }, removable) {
  const { id, text, author, title, time, date, url, copies, spread } = post;
  const shownContext = () => surroundings(openContexts.get(id) ?? [], id);
  const around = el("div", { class: "stack" }, shownContext());
  const context = () =>
    page.attempt(async () => {
      if (!openContexts.delete(id)) openContexts.set(id, await page.desk.call("context", { post: id }));
      fill(around, shownContext());
    });
  const facts = [
    title !== text && title,
    time && `at ${time}`,
    dayOf(day) || date,
    copies > 1 && `posted ${number(copies)} times`,
    spread && `reach ${number(spread)}`,
  ];
  return el(
    "article",
    { class: "excerpt stack", "data-post": id },
    el(
      "p",
      { class: "facts muted" },
      author && el("strong", {}, el("bdi", {}, author)),
      facts.map((fact) => fact && el("bdi", {}, fact)),
    ),
    marked(
      "p",
      text,
      spans.map(([start, end]) => [start, end]),
    ),
    player(post, page.desk.options.lead),
    el(
      "div",
      { class: "row spaced muted" },
      [link(`/posts?post=${id}`, "Open in the editor"), link(url, "Open original")],
      [
        title && button("Context", context, { kind: "quiet" }),
        removable && post.claim_id === claim.id && button("Take out", takeOut(page, claim, id), { kind: "quiet" }),
      ],
    ),
    around,
  );
}

/** Asks about a post that the model would no longer put in this claim. @param {ClaimsPage} page @param {Api["Claim"]} claim @param {Api["Excerpt"]} shown */
export function doubtedPost(page, claim, shown) {
  const keep = () =>
    page.actions.send(
      { do: "keep", claim: claim.id, post: shown.post.id, confirmed: true },
      `keeping a post in ${nameOf([claim])}`,
    );
  const heading = el(
    "p",
    {},
    el("strong", {}, "Is this the same? "),
    "This post is counted here, but may make another claim.",
  );
  return question([heading, excerpt(page, claim, shown, false)], keep, takeOut(page, claim, shown.post.id), true);
}

/** @param {Api["Claim"]} claim @param {number[]} bars */
export function timeline({ first_seen, last_seen }, bars) {
  if (!bars.length) return null;
  const highest = Math.max(...bars);
  const columns = bars.map((posts) =>
    el("span", { style: `height: ${posts && Math.max(10, (100 * posts) / highest)}%` }),
  );
  const chart = el("div", { class: "timeline", role: "img", "aria-label": "Posts over time" }, columns);
  return el("div", { class: "row muted" }, dayOf(first_seen), chart, dayOf(last_seen));
}

/** @param {ClaimsPage} page @param {Api["MergedClaim"]} part */
export function mergedClaim(page, part) {
  const unmerge = () =>
    page.actions.send(
      { do: "unmerge", claim: part.id },
      `parting ${nameOf([part])} from the claim that it was merged into`,
    );
  return el(
    "p",
    { class: "row muted", "data-claim": part.id },
    el(
      "span",
      {},
      "Merged in: ",
      el("bdi", {}, part.title.slice(0, 200)),
      part.note && [" Its note: ", el("bdi", {}, part.note)],
    ),
    button("Undo the merge", unmerge, { kind: "quiet" }),
  );
}
