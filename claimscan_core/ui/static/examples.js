// Posts as the earlier model, the new one and a person marked them.

import { el, marked } from "./dom.js";

const ROWS = { before: "Before", after: "After", reviewed: "Your desk" };

export function examplesView({ root }, { examples }) {
  for (const example of examples) {
    const rows = Object.entries(ROWS).flatMap(([key, title]) => [
      el("dt", { class: "muted" }, title),
      el("dd", { dir: "auto" }, marked(example.text, example[key])),
    ]);
    const heading = el("strong", {}, example.better ? "▲ Closer to your review" : "▼ Further from your review");
    root.append(el("article", { class: "card stack" }, heading, el("dl", { class: "compared" }, rows)));
  }
}
