// The desk's guideline, in a dialog over the editor.

import { button, el, messageOf } from "./dom.js";

/** Returns what opens it. @param {View} view */
export function guidelineDialog({ root, desk }) {
  const text = el("div", { class: "guideline", dir: "auto", tabindex: 0 });
  const dialog = el("dialog", { "aria-label": "Guideline" }, text);
  dialog.append(button("Close", () => dialog.close()));
  root.append(dialog);
  return async () => {
    try {
      text.innerHTML = await desk.call("guideline"); // desk/rules.py lets no markup of the writer's through.
      for (const link of text.querySelectorAll("a"))
        Object.assign(link, { target: "_blank", rel: "noopener noreferrer" });
    } catch (error) {
      text.textContent = messageOf(error);
    }
    if (!dialog.open) dialog.showModal();
  };
}
