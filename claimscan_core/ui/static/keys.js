// The editor's keys, and the help that lists them.

import { button, el } from "./dom.js";

const HELP = [
  [["Enter", "A"], "Accept, or save your changes, and go on"],
  [["N"], "No claim, and go on"],
  [["S"], "Skip"],
  [["B"], "Back to the post before"],
  [["1–9"], "Mark or unmark that sentence"],
  [["←", "→"], "Move the highlight's end by a word"],
  [["Shift ←", "Shift →"], "Move its start"],
  [["J", "K"], "Choose the next or the previous highlight"],
  [["M"], "Start another highlight"],
  [["X", "Delete"], "Remove the highlight"],
  [["U", "Ctrl Z"], "Undo; with nothing to undo, go back"],
  [["Y", "Ctrl Shift Z"], "Redo"],
  [["C"], "Save for the post's copies too, or not"],
  [["T"], "Write a note; Esc leaves it, and Ctrl Enter saves"],
  [["?"], "Show these keys"],
];

// Enter presses a control only if Tab led there. One that was clicked keeps the focus, but not the key.
let tabbing = false;
addEventListener("pointerdown", () => (tabbing = false), true);
addEventListener("keydown", (event) => event.key === "Tab" && (tabbing = true), true);

function isTextField(element) {
  return element.matches?.("textarea, select, [role=slider], input:not([type=checkbox], [type=radio], [type=file])");
}

function commandFor(event, card, moves) {
  const edit = (change) => () => card.edit(change);
  const undo = card.marks.canUndo ? edit((marks) => marks.undo()) : moves.back;
  const redo = edit((marks) => marks.redo());
  // On a keyboard without Latin letters, or with digits under Shift, go by the key's place.
  const place = /^(?:Key|Digit)(.)$/.exec(event.code)?.[1].toLowerCase();
  const key = /^([a-z?]|\w\w+)$/i.test(event.key) ? event.key.toLowerCase() : (place ?? event.key);
  if (event.ctrlKey || event.metaKey) return { z: event.shiftKey ? redo : undo, y: redo }[key];
  if (/^[1-9]$/.test(key)) return () => card.toggleSentence(key - 1);
  const nudge = (step) =>
    edit((marks) => marks.nudge(event.shiftKey ? "first" : "last", card.text.rightToLeft ? -step : step));
  const accept = () => card.accept() && moves.saved?.();
  const remove = edit((marks) => marks.remove());
  return {
    enter: accept,
    a: accept,
    n: () => (card.noClaim(), moves.saved?.()),
    s: moves.skip,
    b: moves.back,
    arrowleft: nudge(-1),
    arrowright: nudge(1),
    j: edit((marks) => marks.choose(1)),
    k: edit((marks) => marks.choose(-1)),
    m: edit((marks) => marks.begin()),
    x: remove,
    delete: remove,
    backspace: remove,
    u: undo,
    y: redo,
    c: () => card.toggleCarry(),
    t: () => card.openNote(),
  }[key];
}

// `current` gives the card that keys act on, if there is one. `moves` has `skip`, `back`, and perhaps
// `saved`, which follows a save by key. Returns the button that opens the help.
export function listenForKeys({ root, signal }, current, moves) {
  const rows = HELP.map(([keys, what]) =>
    el(
      "tr",
      {},
      el(
        "th",
        { scope: "row" },
        keys.map((key) => el("kbd", {}, key)),
      ),
      el("td", {}, what),
    ),
  );
  const help = el(
    "dialog",
    { "aria-label": "Keys" },
    el("h2", {}, "Keys"),
    el("table", {}, rows),
    button("Close", () => help.close()),
  );
  root.append(help);

  function route(event) {
    const [target] = event.composedPath();
    const card = current();
    if (help.open) return event.key === "?" ? () => help.close() : null;
    if (card && target === card.note) {
      if (event.key === "Escape") return () => (card.focus(), card.draw());
      return event.key === "Enter" && (event.ctrlKey || event.metaKey) ? () => card.accept() : null;
    }
    if (isTextField(target) || document.querySelector("[role=dialog], [role=menu], [role=listbox]")) return null;
    if (event.key === "?") return () => help.showModal();
    if (event.key === "Enter" && tabbing && target.matches("button, a, summary, input")) return null;
    if (!card) return /^[bu]$/i.test(event.key) && !event.ctrlKey && !event.metaKey ? moves.back : null;
    return card.text.dragging ? null : commandFor(event, card, moves);
  }

  // In the capture phase, ahead of Streamlit's own shortcuts.
  function onKey(event) {
    if (!root.isConnected || event.altKey || event.isComposing) return;
    const command = route(event);
    if (!command) return;
    event.preventDefault();
    event.stopPropagation();
    // A key that is held down must not review post after post.
    if (!event.repeat || event.key.startsWith("Arrow")) command();
  }
  addEventListener("keydown", onKey, { capture: true, signal });
  return button("Keys", () => help.showModal(), { key: "?", kind: "quiet push" });
}
