// The claims as a dense table. The keyboard's place in it is the open claim.

import { capital, direction, el, fill } from "../dom.js";
import { shortDate } from "./controls.js";

const EMPTY = {
  shortlist: "No claim is waiting here.",
  "taken-up": "Nothing is taken up yet. On the shortlist, C marks a claim as one to check.",
  repeated: "No claim here repeats one that has been checked.",
  all: "No claim matches.",
};

/** @param {Claim} claim */
function isLate({ due, status }) {
  return due && due < new Date().toLocaleDateString("sv") && (status === "to check" || status === "checking");
}

/** @param {Claim} claim */
function cells(claim) {
  const { title, reasons, status, owner, due, speaker } = claim;
  const why = reasons.join(" · ");
  const state = status === "not worth checking" ? "Not worth it" : capital(status);
  return [
    el(
      "td",
      { class: "claim", dir: direction(title), title: speaker ? `${speaker}: ${title}` : title },
      title.slice(0, 400),
    ),
    el("td", { class: "why muted", title: why }, why),
    el("td", { class: "stage" }, status !== "new" && el("span", { class: "state", "data-state": status }, state)),
    el("td", { class: "owner" }, owner && el("bdi", {}, owner)),
    el("td", { class: isLate(claim) ? "due late" : "due" }, shortDate(due)),
  ];
}

/** @param {import("./list.js").ClaimList} list @param {() => void} onOpen */
export function claimTable(list, onOpen) {
  /** @type {Map<number, {row: HTMLElement, box: HTMLInputElement, shown: string}>} */
  const drawn = new Map();
  const everyId = () => list.rows.map((row) => row.id);
  const all = el("input", { type: "checkbox", "aria-label": "Tick all" });
  all.onchange = () => list.tick(everyId(), all.checked);
  const titles = { claim: "Claim", why: "Why", stage: "Status", owner: "Owner", due: "Due" };
  const heads = Object.entries(titles).map(([kind, title]) => el("th", { scope: "col", class: kind }, title));
  const [body, empty] = [el("tbody"), el("p", { class: "muted empty" }, "Loading…")];
  const table = el("table", {}, el("thead", {}, el("tr", {}, el("th", { class: "tick" }, all), heads)), body);
  const onscroll = () => element.scrollHeight - element.scrollTop < 2 * element.clientHeight && list.loadMore();
  const element = el("section", { class: "claim-table", tabindex: 0, "aria-label": "Claims", onscroll }, table, empty);
  let followed = 0;

  /** @param {Claim} claim */
  function rowOf(claim) {
    let own = drawn.get(claim.id);
    if (!own) {
      const box = el("input", { type: "checkbox", "aria-label": "Tick" });
      box.onchange = () => list.tick([claim.id], box.checked);
      const onclick = (/** @type {Event} */ event) => {
        if (event.target === box) return;
        list.show(claim.id);
        onOpen();
      };
      own = { box, row: el("tr", { onclick }), shown: "" };
      drawn.set(claim.id, own);
    }
    if (own.shown !== JSON.stringify(claim)) fill(own.row, el("td", { class: "tick" }, own.box), cells(claim));
    own.shown = JSON.stringify(claim);
    own.box.checked = list.ticked.has(claim.id);
    own.row.dataset.status = claim.status;
    own.row.ariaCurrent = String(claim.id === list.openId);
    return own.row;
  }

  function update() {
    const rows = list.rows.map(rowOf);
    all.checked = list.ticked.size > 0;
    if (followed !== list.openId && followed) drawn.get(list.openId)?.row.scrollIntoView({ block: "nearest" });
    followed = list.openId;
    return rows;
  }

  list.addEventListener("rows", update);
  list.addEventListener("list", () => {
    fill(body, update());
    const narrowed = Object.keys(list.filters).some((name) => name !== "view" && name !== "order");
    const advice = list.waiting ? "The posts are still being read." : narrowed && "Try fewer words, or clear a filter.";
    fill(empty, EMPTY[list.filters.view ?? "shortlist"], " ", advice);
    empty.hidden = list.rows.length > 0;
  });
  return element;
}
