// The list of claims. The keyboard's place in it is the open claim.

import { button, capital, direction, el, marked, number, plural, redraw } from "../dom.js";
import { dayOf } from "./controls.js";

const EMPTY = {
  shortlist: "No claim is waiting here.",
  "taken-up": "Nothing is taken up yet. On the shortlist, C marks a claim as one to check.",
  repeated: "No claim here repeats one that has been checked.",
  all: "No claim matches.",
};
const PIXELS_A_LETTER = 7.5;

/** About how many letters fit in a row: three lines beside the other columns, or five on a phone. @param {number} width */
const lettersInARow = (width) =>
  Math.floor((innerWidth > 800 ? 3 * (width - 150) : 5 * (width - 35)) / PIXELS_A_LETTER);

/**
 * A claim as someone can read it out: the desk's title, or else the post's words marked within their context.
 * If that is too long for a row, the context is cut at its start, so that the claim's own words stay in sight.
 * @param {Api["Claim"]} claim @param {number} letters
 */
function wording({ title, text, context }, letters) {
  const at = title === text && context ? context.indexOf(text) : -1;
  if (at < 0 || !context) return el("p", { class: "prose", dir: direction(title) }, title);
  const room = Math.max(60, letters - text.length);
  const before = at > room ? `…${context.slice(at - room, at).replace(/^\S*/, "")}` : context.slice(0, at);
  const start = Array.from(before).length;
  return marked("p", before + context.slice(at), [[start, start + Array.from(text).length]]);
}

/** @param {Api["Claim"]} claim */
function facts({ speaker, topic, first_seen, last_seen, posts, questions }) {
  const days = [...new Set([dayOf(first_seen), dayOf(last_seen)])].join(" to ");
  const counts = [posts && plural(posts, "post"), questions && plural(questions, "lookalike")];
  const known = [topic && capital(topic), capital(days), ...counts];
  return [speaker && el("strong", {}, el("bdi", {}, speaker)), known.map((fact) => fact && el("span", {}, fact))];
}

/** @param {Api["Claim"]} claim */
function plan({ status, owner, due }) {
  const late = due && due < new Date().toLocaleDateString("sv") && (status === "to check" || status === "checking");
  const state = status === "not worth checking" ? "Not worth it" : capital(status);
  return [
    status !== "new" && el("span", { class: "state", "data-state": status }, state),
    owner && el("bdi", {}, owner),
    due && el("span", { class: late ? "late" : "muted" }, `Due ${dayOf(due)}`),
  ];
}

/** @param {import("./view.js").ClaimsPage} page */
export function claimTable(page) {
  const { list } = page;
  /** @type {Map<number, ReturnType<typeof newRow>>} */
  const drawn = new Map();
  const all = el("input", { type: "checkbox", "aria-label": "Tick all" });
  const everyId = () => list.rows.map((row) => row.id);
  all.onchange = () => list.tick(everyId(), all.checked);
  const [body, heading, footer] = [
    el("tbody"),
    el("th", { scope: "col" }),
    el("div", { class: "row muted footer" }, "Loading…"),
  ];
  const head = el(
    "tr",
    {},
    el("th", { class: "tick" }, all),
    heading,
    el("th", { scope: "col", class: "plan" }, el("span", { class: "unseen" }, "Status, owner and due date")),
  );
  const table = el("table", {}, el("thead", {}, head), body);
  const element = el("section", { class: "claim-table", tabindex: 0, "aria-label": "Claims" }, table, footer);
  let followed = 0;

  /** @param {number} id */
  function newRow(id) {
    const box = el("input", { type: "checkbox", "aria-label": "Tick" });
    box.onchange = () => list.tick([id], box.checked);
    const onclick = (/** @type {Event} */ event) => event.target === box || page.open(id);
    const [said, planned] = [el("td", { class: "claim" }), el("td", { class: "plan" })];
    const row = el("tr", { onclick }, el("td", { class: "tick" }, box), said, planned);
    return { row, box, said, planned, claim: /** @type {Api["Claim"] | null} */ (null) };
  }

  /** @param {Api["Claim"]} claim @param {number} letters */
  function rowOf(claim, letters) {
    const own = drawn.get(claim.id) ?? newRow(claim.id);
    drawn.set(claim.id, own);
    if (own.claim !== claim) {
      const reasons = [list.fresh.includes(claim.id) && "new in this watchlist", ...claim.reasons];
      const why = reasons.map((reason) => reason && el("bdi", { class: "why" }, capital(reason)));
      const after = claim.follows && el("p", { class: "facts muted" }, "After ", el("bdi", {}, claim.follows));
      redraw(own.said, after, wording(claim, letters), el("p", { class: "facts muted" }, facts(claim), why));
      redraw(own.planned, plan(claim));
    }
    own.claim = claim;
    own.box.checked = list.ticked.has(claim.id);
    own.row.dataset.status = claim.status;
    own.row.ariaCurrent = String(claim.id === list.openId);
    return own.row;
  }

  function drawEnds() {
    const { rows, total, ended, summary, shownFilters: filters } = list;
    const best = (filters.view ?? "shortlist") === "shortlist" && !filters.order;
    const shown = ended ? plural(rows.length, "claim") : `The ${best ? "best" : "first"} ${number(rows.length)}`;
    redraw(heading, shown, summary.waiting && ` so far, with ${plural(summary.waiting, "post")} still to read`);
    const advice = summary.waiting
      ? "The posts are still being read."
      : summary.narrowed.length && "Clear a filter to see more.";
    const more = button("Show more", () => page.attempt(() => list.loadMore()));
    if (rows.length) redraw(footer, !ended && [more, `There are ${number(total)} in all.`]);
    else redraw(footer, el("p", {}, EMPTY[filters.view ?? "shortlist"], " ", advice));
  }

  list.addEventListener("change", () => {
    if (!list.loaded) return;
    const letters = lettersInARow(element.clientWidth);
    const rows = list.rows.map((claim) => rowOf(claim, letters));
    if (rows.length !== body.rows.length || rows.some((row, at) => row !== body.rows[at]))
      body.replaceChildren(...rows);
    all.checked = list.ticked.size > 0;
    if (followed !== list.openId && followed) drawn.get(list.openId)?.row.scrollIntoView({ block: "nearest" });
    followed = list.openId;
    drawEnds();
  });
  return element;
}
