// A running Retrain: its stage and the time left, with the loss curve under Details.

import { el, percent, plural, setText } from "./dom.js";

const SVG = "http://www.w3.org/2000/svg";

/** @param {number | null | undefined} seconds */
function timeLeft(seconds) {
  if (seconds == null) return "";
  return seconds < 50 ? "Under a minute left" : `About ${plural(Math.round(seconds / 60), "minute")} left`;
}

/** @param {number[]} losses */
function points(losses) {
  const highest = Math.max(...losses) || 1;
  return losses.map((loss, index) => `${(100 * index) / (losses.length - 1)},${29 - (28 * loss) / highest}`).join(" ");
}

/** @param {View} view @param {{runId: number}} options */
export function retrainView({ root, desk, onBeat, rerun }, { runId }) {
  const [label, left] = [el("strong", {}, "Starting…"), el("span", { class: "muted" })];
  const bar = el("progress", { "aria-label": "Retrain", value: 0 });
  const [chart, line] = ["svg", "polyline"].map((tag) => document.createElementNS(SVG, tag));
  const shape = { class: "curve", viewBox: "0 0 100 30", preserveAspectRatio: "none", "aria-hidden": "true" };
  for (const [name, value] of Object.entries(shape)) chart.setAttribute(name, value);
  chart.append(line);
  const caption = el("p", { class: "muted" });
  const curve = el("details", { hidden: true }, el("summary", { class: "muted" }, "Details"), chart, caption);
  root.append(el("div", { class: "row spaced" }, label, bar, left), curve);

  onBeat(() => {
    const run = desk.status?.retrain;
    if (!run || run.id < runId) return;
    if (run.id > runId || !run.going) return rerun();
    const { stage, share, seconds_left: seconds, losses, cancelling } = run;
    setText(label, cancelling ? "Cancelling…" : `${stage}: ${percent(share)}`);
    setText(left, timeLeft(seconds));
    bar.value = share;
    curve.hidden = losses.length < 2;
    if (curve.hidden) return;
    line.setAttribute("points", points(losses));
    const [first, last] = [losses[0], losses[losses.length - 1]].map((loss) => loss.toFixed(2));
    setText(caption, `Its error on your reviews (the loss) has gone from ${first} to ${last}. Lower is better.`);
  });
}
