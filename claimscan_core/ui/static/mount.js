// Streamlit calls its entry again on every run. A view is rebuilt only when what it shows has changed.

import { Desk } from "./desk.js";
import { disputesView } from "./disputes.js";
import { el } from "./dom.js";
import { examplesView } from "./examples.js";
import { findingsView } from "./findings.js";
import { listView } from "./list.js";
import { queueView } from "./queue.js";
import { retrainView } from "./retrain.js";
import { scoringView } from "./scoring.js";
import { statusView } from "./status.js";

const VIEWS = {
  disputes: disputesView,
  examples: examplesView,
  findings: findingsView,
  list: listView,
  queue: queueView,
  retrain: retrainView,
  scoring: scoringView,
  status: statusView,
};
const mounted = new Map();
let desk;

// `rerun` asks Streamlit to draw the page again.
export function mount(parent, data, rerun) {
  if (desk && (desk.workspace !== data.desk.workspace || desk.reviewer !== data.desk.reviewer))
    return location.reload();
  desk ??= new Desk(data.desk);
  const shown = JSON.stringify(data);
  const earlier = mounted.get(data.view);
  if (earlier?.shown === shown && earlier.root.parentNode === parent) return;
  earlier?.life.abort();
  earlier?.root.remove();

  const root = parent.appendChild(el("div", { class: `view ${data.view}` }));
  const life = new AbortController();
  mounted.set(data.view, { root, shown, life });
  const view = {
    root,
    desk,
    rerun,
    signal: life.signal,
    // Runs a task now and then again after each pause, until the view goes. A failed call is simply tried again.
    async repeat(pause, task) {
      while (!life.signal.aborted) {
        if (root.isConnected) await task().catch(desk.ignoreOutage);
        await new Promise((resolve) => setTimeout(resolve, pause));
      }
    },
  };
  VIEWS[data.view](view, data);
}
