// Streamlit calls its entry again on every run. A view is rebuilt only when what it shows has changed.

import { claimsView } from "./claims/view.js";
import { clipboardView } from "./clipboard.js";
import { Desk } from "./desk.js";
import { disputesView } from "./disputes.js";
import { el } from "./dom.js";
import { examplesView } from "./examples.js";
import { listView } from "./list.js";
import { subscriptions } from "./pulse.js";
import { queueView } from "./queue.js";
import { recordingsView } from "./recordings.js";
import { retrainView } from "./retrain.js";
import { rulesView } from "./rules.js";
import { scoringView } from "./scoring.js";
import { settingsView } from "./settings.js";
import { sourcesView } from "./sources.js";
import { statusView } from "./status.js";
import { unreadView } from "./unread.js";

/** @type {Record<string, (view: View, options: any) => void>} */
const VIEWS = {
  claims: claimsView,
  clipboard: clipboardView,
  disputes: disputesView,
  examples: examplesView,
  list: listView,
  queue: queueView,
  recordings: recordingsView,
  retrain: retrainView,
  rules: rulesView,
  scoring: scoringView,
  settings: settingsView,
  sources: sourcesView,
  status: statusView,
  unread: unreadView,
};
/** @type {Map<string, {root: HTMLElement, shown: string, life: AbortController}>} */
const mounted = new Map();
/** @type {Desk} */
let desk;

// The browser's Back button may bring a page back as it was frozen, without its connection or its sign-in.
addEventListener("pageshow", (event) => event.persisted && location.reload());

/** @param {HTMLElement} parent @param {{view: string, key: string, desk: DeskOptions}} data @param {Pick<View, "rerun" | "tellUnsaved">} streamlit */
export function mount(parent, data, streamlit) {
  desk ??= new Desk(data.desk);
  const { workspace, reviewer } = desk.options;
  if (workspace !== data.desk.workspace || reviewer !== data.desk.reviewer) return location.reload();
  desk.options = data.desk;
  const shown = JSON.stringify(data);
  const earlier = mounted.get(data.view + data.key);
  if (earlier?.shown === shown && earlier.root.parentNode === parent) return;
  earlier?.life.abort();
  earlier?.root.remove();

  const root = parent.appendChild(el("div", { class: `view ${data.view}` }));
  const life = new AbortController();
  mounted.set(data.view + data.key, { root, shown, life });
  VIEWS[data.view]({ root, desk, ...streamlit, ...subscriptions(desk, root, life.signal), signal: life.signal }, data);
}
