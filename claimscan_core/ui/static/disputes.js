// One dispute at a time: the reviews side by side, and the editor for the final spans.

import { Card } from "./card.js";
import { button, el, fill } from "./dom.js";
import { focused } from "./focus.js";
import { editorKeys } from "./keys.js";
import { labelled } from "./labels.js";

/** @param {View} view */
export function disputesView(view) {
  const { root, desk, signal } = view;
  const { outbox } = desk;
  const stage = el("div", { class: "stack" }, el("p", { class: "muted" }, "Loading…"));
  const receipt = el("p", { class: "notice row", role: "status", hidden: true });
  const later = new Set();
  /** @type {Card | null} */
  let card = null;
  /** The id of the settlement that the receipt is about. */
  let latest = "";
  let hadFocus = false;

  function leave() {
    hadFocus = stage.contains(focused());
    card = null;
    stage.inert = true;
    load();
  }

  function putOff() {
    later.add(card?.post.id);
    leave();
  }

  /** @param {string} state @param {Save} save @param {Child} [more] @param {boolean} [refused] */
  function report(state, save, more, refused = false) {
    fill(receipt, el("span", {}, `${state}: “`, el("bdi", {}, save.excerpt), "”"), more);
    receipt.classList.toggle("error", refused);
    receipt.hidden = false;
  }

  /** @param {Save} save */
  function awaitAnswer(save) {
    latest = save.id;
    report("Saving", save);
  }

  /** @param {Save} save */
  async function undo(save) {
    report("Undoing", save);
    const { problem } = await outbox.withdraw(save.post, save.id, save.excerpt);
    if (latest === save.id && problem) {
      outbox.dismiss(problem);
      report("Not undone", save, problem.reason, true);
    } else if (latest === save.id) receipt.hidden = true;
    leave();
  }

  /** @param {{save: Save, answer: Api["SaveAnswer"]}} outcome */
  function showAnswer({ save, answer: { outcome, reason, current } }) {
    load();
    if (save.id !== latest) return;
    const undoing = button("Undo settling", () => undo(save));
    if (outcome === "saved") return report("Settled", save, undoing);
    const problem = { save, reason, current };
    outbox.dismiss(problem);
    const first = current && [
      el("bdi", {}, current.reviewer),
      " settled it first. Yours is kept in the post's history.",
    ];
    const insist = current && button("Use mine instead", () => outbox.insist(problem));
    report("Not settled", save, [el("span", {}, reason ?? first), insist], true);
  }

  /** @param {Api["Dispute"]} dispute */
  function show({ post, opinions }) {
    /** @type {import("./card.js").CardOptions} */
    const options = {
      settle: true,
      inDispute: true,
      buttons: [button("Later", putOff, { key: "S" })],
      onSave(_first, save) {
        if (save) awaitAnswer(save);
        leave();
      },
    };
    const editor = new Card(desk, { ...post, offer: { id: "", spans: opinions[0].spans }, followers: 0 }, options);
    const columns = opinions.map(({ reviewer, spans, note }) => {
      const take = () => editor.edit((marks) => marks.edit(marks.fromSpans(spans)));
      const use = () => {
        take();
        editor.accept();
      };
      return el(
        "section",
        { class: "card stack" },
        el("strong", {}, el("bdi", {}, reviewer), spans.length ? "" : ": no claim"),
        labelled("p", post.text, spans),
        note && el("p", { class: "muted", dir: "auto" }, note),
        el("div", { class: "row" }, button("Use this", use), button("Edit from this", take, { kind: "quiet" })),
      );
    });
    fill(stage, el("div", { class: "opinions" }, columns), editor.element);
    if (hadFocus) editor.focus({ preventScroll: true });
    card = editor;
  }

  const load = view.onChange(async () => {
    if (card || outbox.waiting().length) return;
    const open = await desk.call("disputes", {});
    if (open.every(({ post }) => later.has(post.id))) later.clear();
    const next = open.find(({ post }) => !later.has(post.id));
    stage.inert = false;
    if (next) show(next);
    else fill(stage, el("p", { class: "muted" }, "There is no dispute to settle."));
  });
  outbox.on("saved", showAnswer, signal);
  outbox.on("insisted", awaitAnswer, signal);
  // The page is about more than disputes, so keys act only once the user has gone to one.
  const help = editorKeys(view, () => (stage.contains(focused()) ? card : null), { skip: putOff });
  root.append(receipt, stage, el("div", { class: "row" }, help));

  /** Streamlit draws the figures above the disputes, which go by these reviews. @type {Api["ReviewCounts"] | null} */
  let drawn = null;
  view.onChange(async () => {
    const counts = await desk.call("team-counts");
    if (drawn && (counts.saved !== drawn.saved || counts.withdrawn !== drawn.withdrawn)) view.rerun();
    drawn = counts;
  });
}
