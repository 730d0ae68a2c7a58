// One dispute at a time: the reviews side by side, and the editor for the final spans.

import { Card } from "./card.js";
import { button, el, marked } from "./dom.js";
import { listenForKeys } from "./keys.js";

const FETCHED = 50;

export function disputesView(view) {
  const { root, desk, repeat, rerun } = view;
  const stage = el("div", { class: "stack" }, el("p", { class: "muted" }, "Loading…"));
  let [card, later, settled] = [null, new Set(), false];
  const putOff = () => card && (later.add(card.post.id), (card = null));
  root.append(
    stage,
    el(
      "div",
      { class: "row" },
      listenForKeys(view, () => card, { skip: putOff }),
    ),
  );

  function show({ post, opinions }) {
    const onSave = () => ([card, settled] = [null, true]);
    const editor = new Card(
      desk,
      { ...post, suggestion: null, offer: { spans: opinions[0].spans }, followers: 0 },
      {
        onSave,
        settle: true,
        buttons: [button("Later", putOff, { key: "S" })],
      },
    );
    const side = ({ reviewer, spans, note }) => {
      const take = () => editor.edit((marks) => marks.edit(marks.fromSpans(spans)));
      return el(
        "section",
        { class: "card stack" },
        el("strong", {}, el("bdi", {}, reviewer), spans.length ? "" : ": no claim"),
        el("p", { class: "opinion", dir: "auto" }, marked(post.text, spans)),
        note && el("p", { class: "muted", dir: "auto" }, note),
        el(
          "div",
          { class: "row" },
          button("Use this", () => (take(), editor.accept())),
          button("Edit from this", take, { kind: "quiet" }),
        ),
      );
    };
    stage.replaceChildren(el("div", { class: "sides" }, opinions.map(side)), editor.element);
    card = editor;
  }

  repeat(300, async () => {
    if (card || desk.outbox.waiting().length) return;
    if (settled) rerun(); // The figures above have changed.
    settled = false;
    const open = await desk.call("disputes", { limit: FETCHED });
    if (open.every(({ post }) => later.has(post.id))) later.clear();
    const next = open.find(({ post }) => !later.has(post.id));
    if (next) return show(next);
    stage.replaceChildren(el("p", { class: "muted" }, "There is no dispute to settle."));
    await new Promise((resolve) => setTimeout(resolve, 3000));
  });
}
