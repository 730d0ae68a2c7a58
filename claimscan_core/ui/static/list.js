// Posts one under another, each of which can be corrected on the spot.

import { Card } from "./card.js";
import { el } from "./dom.js";
import { follow } from "./follow.js";
import { editorKeys } from "./keys.js";

/** @param {View} view @param {{ids: number[], folded: boolean}} options */
export function listView(view, { ids, folded }) {
  const { root, desk } = view;
  /** @type {Card[] | null} */
  let cards = null;
  const focused = () => cards?.find((card) => card.text.editable && card.element.matches(":focus-within"));
  const move = (/** @type {number} */ step) => () => {
    const from = focused();
    const next = from && cards?.[cards.indexOf(from) + step];
    next?.fold(false);
    next?.focus();
  };
  const help = editorKeys(view, focused, { skip: move(1), back: move(-1), saved: move(1) });
  const hint = folded
    ? "Open a post to correct it or see its history."
    : "Drag across words to mark a claim. Drag an edge to resize it.";
  root.append(el("div", { class: "row" }, el("span", { class: "muted" }, hint), help));

  view.repeat(500, async () => {
    if (cards) return;
    const posts = await desk.outbox.posts(ids);
    cards = posts.map((post) => new Card(desk, post, { folded, settle: desk.options.lead && post.double }));
    root.append(...cards.map((card) => card.element));
    if (!folded && !document.activeElement?.matches("textarea, input[type=text]"))
      cards[0]?.focus({ preventScroll: true });
  });
  // The first edit of a post is enough to keep it, so Streamlit hears of each only once.
  const edited = new Set();
  function noteEdits() {
    const known = edited.size;
    for (const id of ids)
      if (desk.drafts.get(id) || desk.outbox.waiting().some((save) => save.post === id)) edited.add(id);
    if (edited.size > known) view.tellUnsaved([...edited]);
  }
  if (!folded) addEventListener("pointerdown", noteEdits, { capture: true, signal: view.signal });
  if (!folded) view.repeat(500, async () => noteEdits());

  follow(view, () => cards ?? []);
}
