// One dispute at a time: the reviews side by side, and the editor for the final spans.

import { Card } from "./card.js";
import { button, el, fill, marked, messageOf, pause } from "./dom.js";
import { editorKeys } from "./keys.js";

const FETCHED = 50;

/** @typedef {{post: Post, opinions: Review[]}} Dispute */

/** @param {View} view */
export function disputesView(view) {
  const { root, desk, repeat, rerun } = view;
  const stage = el("div", { class: "stack" }, el("p", { class: "muted" }, "Loading…"));
  const receipt = el("p", { class: "notice row", role: "status", hidden: true });
  const later = new Set();
  /** @type {Card | null} */
  let card = null;
  let [hadFocus, counts] = [false, ""];

  function leave() {
    hadFocus = stage.matches(":focus-within");
    card = null;
  }

  function putOff() {
    later.add(card?.post.id);
    leave();
  }

  /** @param {Card} editor */
  function offerUndo({ post, text }) {
    async function undo() {
      while (desk.outbox.waiting().length && !desk.outbox.failure) await pause(100);
      await desk.call("reopen", { post: post.id });
      receipt.hidden = true;
      leave();
    }
    const attempt = () => undo().catch((error) => receipt.append(messageOf(error)));
    fill(
      receipt,
      el("span", {}, "Settled: “", el("bdi", {}, text.slice(0, 80)), "”"),
      button("Undo settling", attempt),
    );
    receipt.hidden = false;
  }

  /** @param {Dispute} dispute */
  function show({ post, opinions }) {
    const onSave = () => {
      offerUndo(editor);
      leave();
    };
    const options = { onSave, settle: true, drafts: false, buttons: [button("Later", putOff, { key: "S" })] };
    const editor = new Card(desk, { ...post, offer: { spans: opinions[0].spans }, followers: 0 }, options);
    const sides = opinions.map(({ reviewer, spans, note }) => {
      const take = () => editor.edit((marks) => marks.edit(marks.fromSpans(spans)));
      const use = () => {
        take();
        editor.accept();
      };
      return el(
        "section",
        { class: "card stack" },
        el("strong", {}, el("bdi", {}, reviewer), spans.length ? "" : ": no claim"),
        marked("p", post.text, spans),
        note && el("p", { class: "muted", dir: "auto" }, note),
        el("div", { class: "row" }, button("Use this", use), button("Edit from this", take, { kind: "quiet" })),
      );
    });
    fill(stage, el("div", { class: "sides" }, sides), editor.element);
    if (hadFocus) editor.focus({ preventScroll: true });
    card = editor;
  }

  // The page is about more than disputes, so keys act only once the user has gone to one.
  const help = editorKeys(view, () => (stage.matches(":focus-within") ? card : null), { skip: putOff });
  root.append(receipt, stage, el("div", { class: "row" }, help));

  repeat(300, async () => {
    if (card || desk.outbox.waiting().length) return;
    /** @type {Dispute[]} */
    const open = await desk.call("disputes", { limit: FETCHED });
    if (open.every(({ post }) => later.has(post.id))) later.clear();
    const next = open.find(({ post }) => !later.has(post.id));
    if (next) return show(next);
    fill(stage, el("p", { class: "muted" }, "There is no dispute to settle."));
    await pause(1000);
  });
  // The figures above are Streamlit's.
  repeat(2000, async () => {
    const before = counts;
    counts = JSON.stringify(await desk.call("team-counts"));
    if (before && before !== counts) rerun();
  });
}
