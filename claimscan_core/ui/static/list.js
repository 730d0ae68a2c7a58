// Posts one under another, each of which can be corrected on the spot.

import { Card, follow } from "./card.js";
import { el } from "./dom.js";
import { listenForKeys } from "./keys.js";

export function listView(view, { ids, folded }) {
  const { root, desk, signal } = view;
  let cards = null;
  const focused = () => cards?.find((card) => card.text.editable && card.element.matches(":focus-within"));
  const move = (step) => () => {
    const next = focused() && cards[cards.indexOf(focused()) + step];
    next?.fold(false);
    next?.focus();
  };
  const help = listenForKeys(view, focused, { skip: move(1), back: move(-1), saved: move(1) });
  const hint = folded
    ? "Open a post to correct it or see its history."
    : "Drag across words to mark a claim. Drag an edge to resize it.";
  root.append(el("div", { class: "row" }, el("span", { class: "muted" }, hint), help));

  view.repeat(500, async () => {
    if (cards) return;
    const waiting = desk.outbox.waiting();
    const posts = desk.outbox.overlay(await desk.call("posts", { ids }), waiting);
    cards = posts.map((post) => new Card(desk, post, { folded }));
    root.append(...cards.map((card) => card.element));
    if (!folded && !document.activeElement.matches("textarea, input[type=text]"))
      cards[0]?.focus({ preventScroll: true });
  });

  follow(view, () => cards ?? []);
  const adopt = ({ detail }) => cards?.find((card) => card.post.id === detail.post)?.adopt(detail.review);
  desk.outbox.addEventListener("review", adopt, { signal });
}
