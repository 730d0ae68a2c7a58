// Listens for a view's keys, and lists them in a help.

import { button, el } from "./dom.js";
import { focused, isInView, isMeantFor, targetOf } from "./focus.js";
import { guidelineDialog } from "./guideline.js";

/**
 * @import {Card} from "./card.js"
 * @typedef {(() => unknown) | null | undefined} Command
 * @typedef {{skip?: Command, back?: Command, saved?: Command}} Moves `saved` follows a save by key.
 * @typedef {[keys: string[], meaning: string][]} Help
 */

/** @type {Help} */
const EDITOR_HELP = [
  [["Enter", "A"], "Accept, or save your changes, and go on"],
  [["N"], "No claim, and go on"],
  [["S"], "Skip"],
  [["B"], "Back to the post before"],
  [["1–9"], "Mark or unmark that sentence"],
  [["J", "K"], "Choose the next or the previous highlight"],
  [["←", "→"], "Move its end by a word"],
  [["Shift ←", "Shift →"], "Move its start"],
  [["L"], "Choose its kind, or whether the writer asserts, denies or supposes it"],
  [["D"], "Split it: before the word that you clicked, or else near its middle"],
  [["F"], "Join it to the next"],
  [["X", "Delete"], "Remove it"],
  [["M"], "Start another highlight"],
  [["U", "Ctrl Z"], "Undo; with nothing to undo, go back"],
  [["Y", "Ctrl Shift Z"], "Redo"],
  [["C"], "Save for the post's copies too, or not"],
  [["O"], "Show what comes before and after it in its document"],
  [["P"], "Play or pause its recording"],
  [["G"], "Read the desk's guideline"],
  [["T"], "Write a note; Esc leaves it, and Ctrl Enter saves"],
];

/** On a keyboard without Latin letters, or with digits under Shift, go by the key's place. @param {KeyboardEvent} event */
export function keyOf({ key, code }) {
  const place = /^(?:Key|Digit)(.)$/.exec(code)?.[1].toLowerCase();
  return /^([a-z?]|\w\w+)$/i.test(key) ? key.toLowerCase() : (place ?? key);
}

/**
 * Returns the button that opens the help.
 * @param {View} view @param {Help} entries @param {(event: KeyboardEvent, meant: boolean) => Command} route
 */
export function listenForKeys({ root, signal }, entries, route) {
  const rows = entries.map(([keys, meaning]) => {
    const caps = keys.map((key) => el("kbd", {}, key));
    return el("tr", {}, el("th", { scope: "row" }, caps), el("td", {}, meaning));
  });
  const close = button("Close", () => help.close());
  const help = el(
    "dialog",
    { class: "keys", "aria-label": "Keys" },
    el("h2", {}, "Keys"),
    el("table", {}, rows),
    close,
  );
  root.append(help);

  /** In the capture phase, ahead of Streamlit's own shortcuts. @param {KeyboardEvent} event */
  function onKey(event) {
    if (!root.isConnected || event.altKey || event.isComposing) return;
    const meant = isMeantFor(event, root);
    const toggleHelp = () => (help.open ? help.close() : help.showModal());
    const command = meant && event.key === "?" ? toggleHelp : !help.open && route(event, meant);
    if (!command) return;
    event.preventDefault();
    event.stopPropagation();
    // A key that is held down must not review post after post.
    if (!event.repeat || /^(Arrow|Page)/.test(event.key)) command();
  }
  addEventListener("keydown", onKey, { capture: true, signal });
  return button("Keys", () => help.showModal(), { key: "?", kind: "quiet push keyboard" });
}

/** @param {View} view @param {() => Card | null | undefined} current The card that keys act on. @param {Moves} moves */
export function editorKeys(view, current, moves) {
  const openGuideline = guidelineDialog(view);
  const help = listenForKeys(view, EDITOR_HELP, (event, meant) => {
    const [card, withControl] = [current(), event.ctrlKey || event.metaKey];
    if (card && targetOf(event) === card.note) {
      if (event.key === "Escape") return () => card.closeNote();
      return event.key === "Enter" && withControl ? () => card.accept() && moves.saved?.() : null;
    }
    // A letter is a command only while the view has the focus, which its card shows.
    if (!meant || !view.root.contains(focused()) || card?.text.dragging) return null;
    if (keyOf(event) === "g" && !withControl) return openGuideline;
    if (!card) return /^[bu]$/.test(keyOf(event)) && !withControl ? moves.back : null;
    const command = commandFor(event, card, moves);
    // Nothing is done to a post that cannot be seen. The key brings it into view instead.
    return command && !isInView(card.text.element) ? () => card.element.scrollIntoView({ block: "center" }) : command;
  });
  return el("span", { class: "row tight push" }, button("Guideline", openGuideline, { key: "G", kind: "quiet" }), help);
}

/** @param {KeyboardEvent} event @param {Card} card @param {Moves} moves @returns {Command} */
function commandFor(event, card, moves) {
  const edit = (/** @type {Parameters<Card["edit"]>[0]} */ change) => () => card.edit(change);
  const undo = card.marks.canUndo ? edit((marks) => marks.undo()) : moves.back;
  const [key, redo] = [keyOf(event), edit((marks) => marks.redo())];
  if (event.ctrlKey || event.metaKey) return { z: event.shiftKey ? redo : undo, y: redo }[key];
  if (/^[1-9]$/.test(key)) return () => card.toggleSentence(Number(key) - 1);
  const nudge = (/** @type {number} */ step) =>
    edit((marks) => marks.nudge(event.shiftKey ? "first" : "last", card.text.rightToLeft ? -step : step));
  const accept = () => card.accept() && moves.saved?.();
  const remove = edit((marks) => marks.remove());
  return {
    enter: accept,
    a: accept,
    n() {
      card.noClaim();
      moves.saved?.();
    },
    s: moves.skip,
    b: moves.back,
    arrowleft: nudge(-1),
    arrowright: nudge(1),
    j: edit((marks) => marks.choose(1)),
    k: edit((marks) => marks.choose(-1)),
    l: () => card.chooseLabels(),
    d: () => card.split(),
    f: edit((marks) => marks.join()),
    m: edit((marks) => marks.begin()),
    x: remove,
    delete: remove,
    backspace: remove,
    u: undo,
    y: redo,
    c: () => card.toggleCarry(),
    o: () => card.toggleContext(),
    p: () => card.togglePlaying(),
    t: () => card.openNote(),
  }[key];
}
