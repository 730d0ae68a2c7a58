// Posts one under another, each of which can be corrected on the spot.

import { Card } from "./card.js";
import { el } from "./dom.js";
import { focused } from "./focus.js";
import { follow } from "./follow.js";
import { editorKeys } from "./keys.js";

/** @param {View} view @param {{ids: number[], folded: boolean}} options */
export function listView(view, { ids, folded }) {
  const { root, desk, signal } = view;
  /** @type {Card[] | null} */
  let cards = null;
  const current = () => cards?.find((card) => card.text.editable && card.element.contains(focused()));
  const move = (/** @type {number} */ step) => () => {
    const from = current();
    const next = from && cards?.[cards.indexOf(from) + step];
    next?.fold(false);
    next?.focus();
  };
  const help = editorKeys(view, current, { skip: () => current()?.skip(), back: move(-1), saved: move(1) });
  const hint = folded
    ? "Open a post to correct it or see its history."
    : "Drag across words to mark a claim. Drag an edge to resize it.";
  root.append(el("div", { class: "row" }, el("span", { class: "muted" }, hint), help));

  const catchUp = follow(view, () => cards ?? []);
  root.addEventListener("focusin", catchUp); // A card that is opened takes the focus.
  view.onChange(async () => {
    if (cards) return;
    const posts = await desk.outbox.posts(ids);
    cards = posts.map((post) => new Card(desk, post, { folded, settle: true, onSkip: move(1) }));
    root.append(...cards.map((card) => card.element));
    if (!folded && !focused().matches("textarea, input[type=text]")) cards[0]?.focus({ preventScroll: true });
    catchUp();
  });
  if (folded) return;

  // The first edit of a post is enough to keep it, so Streamlit hears of each only once.
  const edited = new Set();
  function noteEdits() {
    const known = edited.size;
    for (const id of ids) if (desk.drafts.get(id) || desk.outbox.concerns(id)) edited.add(id);
    if (edited.size > known) view.tellUnsaved([...edited]);
  }
  for (const name of ["pointerdown", "keyup"]) addEventListener(name, noteEdits, { capture: true, signal });
  view.onBeat(noteEdits);
}
