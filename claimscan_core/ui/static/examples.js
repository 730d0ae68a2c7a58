// Posts as the earlier model, the new one and a person marked them.

import { el, marked } from "./dom.js";

/** @typedef {{text: string, better: boolean, before: Span[], after: Span[], reviewed: Span[]}} Example */

/** @param {View} view @param {{examples: Example[]}} options */
export function examplesView({ root }, { examples }) {
  for (const { text, better, before, after, reviewed } of examples) {
    const rows = Object.entries({ Before: before, After: after, "Your desk": reviewed }).map(([title, spans]) => [
      el("dt", { class: "muted" }, title),
      marked("dd", text, spans),
    ]);
    const heading = el("strong", {}, better ? "▲ Closer to your review" : "▼ Further from your review");
    root.append(el("article", { class: "card stack" }, heading, el("dl", { class: "compared" }, rows)));
  }
}
