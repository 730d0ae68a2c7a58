// How much of an import the model has scored, how long the rest will take, and the offer of the fast model.

import { button, el, number, plural, setText } from "./dom.js";

const OFFERED_ABOVE_SECONDS = 180;

/** @param {number} seconds */
function duration(seconds) {
  if (seconds < 50) return "under a minute";
  if (seconds < 5400) return `about ${plural(Math.round(seconds / 60), "minute")}`;
  return `about ${plural(Math.round(seconds / 3600), "hour")}`;
}

/** @param {View} view @param {{importId: number}} options */
export function scoringView({ root, desk, onBeat, watch }, { importId }) {
  const [label, bar, offered] = [el("span"), el("progress", { "aria-label": "Posts scored", value: 0 }), el("span")];
  const fault = el("span", { role: "alert" });
  function useFast() {
    offer.hidden = true;
    desk.call("use-model", { name: "fast" }).catch((error) => setText(fault, error.message));
  }
  const offer = el("div", { class: "notice row", hidden: true }, offered, button("Use the fast model", useFast), fault);
  root.append(el("div", { class: "stack" }, el("div", { class: "row spaced" }, label, bar), offer));

  /** @type {{scored: number, total: number} | null} */
  let counts = null;
  function draw() {
    if (!counts || !desk.status) return;
    const { scored, total } = counts;
    const { backlog, fast_gain: fastGain, worker } = desk.status;
    const { pace, device } = worker;
    // Earlier imports may come first, so the estimate is for all that waits.
    const seconds = pace && scored < total ? backlog / pace : 0;
    setText(label, `${number(scored)} of ${number(total)} posts scored${seconds ? `, ${duration(seconds)} left` : ""}`);
    bar.value = total ? scored / total : 0;
    offer.hidden = !(fastGain && device === "CPU" && seconds > OFFERED_ABOVE_SECONDS);
    if (offer.hidden || !pace || !fastGain) return;
    setText(
      offered,
      `The fast model would take ${duration((backlog + scored) / pace / fastGain)}. It is a little less accurate, ` +
        "and knows nothing that Retrain has taught. You can switch back on the Models page.",
    );
  }
  onBeat(draw);
  watch(
    "progress",
    () => ({ import_id: importId }),
    (answer) => {
      counts = answer;
      draw();
    },
  );
}
