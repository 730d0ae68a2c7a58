// The desk's settings. Each change goes through the outbox at once, so there is no Save button.

import { el } from "./dom.js";

/**
 * @typedef {Api["DeskSettings"]} Settings
 * @typedef {(change: Partial<Settings>, what: string) => void} Send
 * @typedef {{parts: Child[], show: (settings: Settings) => void}} Controls
 */

/** @type {[Settings["sensitivity"], string][]} */
const LEVELS = [
  ["low", "Low: only clear claims"],
  ["normal", "Normal: the best balance"],
  ["high", "High: doubtful ones too"],
];

/** @param {Send} send @returns {Controls} */
function sensitivity(send) {
  const radios = LEVELS.map(([value]) => {
    const onchange = () => send({ sensitivity: value }, "The sensitivity");
    return el("input", { type: "radio", name: "sensitivity", value, onchange });
  });
  return {
    parts: [el("legend", {}, "Sensitivity"), LEVELS.map(([, label], index) => el("label", {}, radios[index], label))],
    show(settings) {
      for (const radio of radios) radio.checked = radio.value === settings.sensitivity;
    },
  };
}

/** @param {Send} send @returns {Controls} */
function doubleReview(send) {
  /** @type {HTMLSelectElement} */
  const share = el("select", {
    onchange: () => send({ double_percent: Number(share.value) }, "The share of posts to review twice"),
  });
  /** @type {HTMLInputElement} */
  const hide = el("input", {
    type: "checkbox",
    onchange: () => send({ hide_model: hide.checked }, "Whether to hide the model's highlights"),
  });
  return {
    parts: [
      el("label", {}, "Posts that two people review blind", share),
      el("label", {}, hide, "Hide the model's highlights on those posts"),
    ],
    show({ double_percent, hide_model }) {
      const steps = new Set([0, 1, 2, double_percent, ...Array.from({ length: 20 }, (_, step) => 5 * step + 5)]);
      if (steps.size !== share.length)
        share.replaceChildren(...[...steps].sort((a, b) => a - b).map((value) => el("option", { value }, `${value}%`)));
      [share.value, hide.checked] = [String(double_percent), hide_model];
    },
  };
}

/** @param {View} view @param {{subject: "sensitivity" | "doubleReview"}} options */
export function settingsView({ root, desk: { outbox }, watch, rerun }, { subject }) {
  /** @type {Settings} */
  let stored;
  /** @returns {Settings} */
  const shown = () => outbox.waitingEdits("change-settings").at(-1)?.fields.wanted ?? stored;
  const controls = { sensitivity, doubleReview }[subject](async (change, what) => {
    const { answer } = await outbox.edit("change-settings", { seen: shown(), wanted: { ...shown(), ...change } }, what);
    stored = answer ?? stored;
    controls.show(shown());
    rerun();
  });
  const group = root.appendChild(el("fieldset", { class: "row spaced", disabled: true }, controls.parts));
  watch(
    "settings",
    () => undefined,
    (settings) => {
      [stored, group.disabled] = [settings, false];
      controls.show(shown());
    },
  );
}
