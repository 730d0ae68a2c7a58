// How much of an import the model has scored.

import { el, number, setText } from "./dom.js";

export function scoringView({ root, desk, repeat }, { importId }) {
  const [label, bar] = [el("span"), el("progress", { "aria-label": "Posts scored", value: 0 })];
  root.append(el("div", { class: "row spaced" }, label, bar));
  repeat(1000, async () => {
    const { scored, total } = await desk.call("progress", { import_id: importId });
    setText(label, `${number(scored)} of ${number(total)} posts scored`);
    bar.value = total ? scored / total : 0;
  });
}
