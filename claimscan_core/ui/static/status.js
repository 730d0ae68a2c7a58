// The line on top of every page: what the model is doing, and what is not saved yet.

import { el, number, percent, plural, setText } from "./dom.js";
import { watchForms } from "./forms.js";
import { problemNotices } from "./problems.js";

const DRAFTS_SHOWN = 50;
const CONNECTION = "data-test-connection-state";
const LOADING = "Loading the model…";
const megabytes = (bytes = 0) => number(Math.round(bytes / 1e6));

/** @param {Api["ServerStatus"]} status */
function describe({ worker: { stage, done, total }, backlog, retrain }) {
  const retraining = retrain?.going ? `. Retrain is running: ${percent(retrain.share)}` : "";
  return {
    loading: LOADING,
    waiting: "Another ClaimScan is scoring this workspace's posts.",
    downloading: `Downloading the language model, this once: ${megabytes(done)} of ${megabytes(total)} MB`,
    ready: `Model ready${backlog ? `, ${plural(backlog, "post")} to score` : ""}${retraining}`,
    failed: "The model is not running. You can still mark posts yourself.",
  }[stage];
}

/** @param {string} reviewer */
function account(reviewer) {
  const name = el("a", { href: "/account", title: "Your account" }, el("bdi", {}, reviewer));
  return el(
    "form",
    { method: "post", action: "/sign-out", class: "account row" },
    name,
    el("button", { class: "quiet" }, "Sign out"),
  );
}

/** The draft of a deleted post could never be saved. @param {View["desk"]} desk */
async function forgetOrphanedDrafts(desk) {
  const ids = desk.drafts.keys().slice(0, DRAFTS_SHOWN).map(Number);
  const posts = await desk.outbox.posts(ids);
  for (const id of ids) if (!posts.some((post) => post.id === id)) desk.drafts.delete(id);
}

/** Why the server cannot be used, with the way out. @param {{status: number}} failure */
function remedy({ status }) {
  const here = encodeURIComponent(location.pathname + location.search);
  if (status === 401)
    return { title: "Signed out", href: `/sign-in?next=${here}`, label: "Sign in", until: "you have signed in" };
  if (status === 412)
    return {
      title: "This page is out of date",
      href: location.href,
      label: "Reload",
      until: "you are back in this workspace",
    };
  return { title: "Not connected", href: "", label: "", until: "it is back" };
}

/**
 * A restarted server knows nothing of the page that is open, and would misread the first click on it.
 * Streamlit does not draw the page again when it has reconnected, so this asks for that.
 * @param {View} view
 */
function redrawOnReconnect({ rerun, signal }) {
  const app = document.querySelector(`[${CONNECTION}]`);
  const observer = new MutationObserver(() => app?.getAttribute(CONNECTION) === "CONNECTED" && rerun());
  if (app) observer.observe(app, { attributeFilter: [CONNECTION] });
  signal.addEventListener("abort", () => observer.disconnect());
}

/** @param {View} view */
export function statusView(view) {
  const { root, desk, signal, onBeat } = view;
  const { outbox, pulse } = desk;
  const model = el("span", { class: "model" }, LOADING);
  const download = el("progress", { "aria-label": "Download", hidden: true });
  const [sending, edits, rules] = [el("span"), el("a"), el("a", { href: "/rules" })];
  const saves = el("span", { class: "saves row spaced" }, sending, edits, rules);
  const [cause, wayOut] = [el("span"), el("a")];
  const failure = el("p", { class: "notice error", role: "alert", hidden: true }, cause, " ", wayOut);
  const hint = el("p", { class: "notice", hidden: true });
  root.append(
    el(
      "div",
      { class: "row spaced muted" },
      model,
      download,
      saves,
      desk.options.in_team && account(desk.options.reviewer),
    ),
    failure,
    hint,
    problemNotices(outbox, signal),
  );

  const formIsTyped = watchForms(draw, signal);
  function draw() {
    const [waiting, drafts] = [outbox.saves.keys().length, desk.drafts.keys()];
    const ruleDrafts = desk.ruleDrafts.keys().length;
    // In an outage, a click on one of Streamlit's own widgets may not have arrived.
    const settled = !(drafts.length || ruleDrafts || outbox.problems.keys().length || pulse.failure);
    const otherwise = formIsTyped() ? "This form is not saved yet" : pulse.late ? "Waiting for the server…" : "";
    const unsent = waiting ? `${plural(waiting, "save")} not yet stored` : otherwise;
    setText(sending, unsent ? `${unsent}${drafts.length ? ", " : ""}` : settled ? "✓ Everything is saved" : "");
    setText(rules, ruleDrafts ? "Unsaved edits to the rules" : "");
    setText(edits, drafts.length ? `${plural(drafts.length, "post")} with unsaved edits` : "");
    edits.href = `/posts?drafts=${drafts.slice(0, DRAFTS_SHOWN)}`;
    for (const part of [sending, edits, rules]) part.hidden = !part.textContent;

    const worker = pulse.status?.worker;
    const { title, href, label, until } = remedy(pulse.failure ?? { status: 0 });
    setText(model, pulse.failure ? title : pulse.status ? describe(pulse.status) : LOADING);
    model.title = model.textContent ?? "";
    download.hidden = Boolean(pulse.failure) || worker?.stage !== "downloading";
    download.value = worker?.total ? worker.done / worker.total : 0;

    const trouble = pulse.failure?.message || outbox.failure;
    const kept = outbox.saves.durable
      ? `Your saves are kept in this browser, and sent when ${until}.`
      : `Keep this tab open until ${until}.`;
    setText(cause, trouble ? `${trouble} ${kept}` : worker?.message ? `${worker.message} ClaimScan keeps trying.` : "");
    setText(wayOut, label);
    failure.classList.toggle("outage", Boolean(trouble));
    failure.classList.toggle("over-menu", Boolean(pulse.failure));
    // Without storage, leaving the page would lose the saves. A sign-in in another tab serves this one too.
    Object.assign(wayOut, { href, hidden: !label, target: outbox.saves.durable ? "_self" : "_blank" });
    setText(hint, worker?.hint ?? "");
    [failure.hidden, hint.hidden] = [!cause.textContent, !hint.textContent];
  }

  outbox.on("change", draw, signal);
  forgetOrphanedDrafts(desk).catch(desk.ignoreOutage);
  pulse.addEventListener("late", draw, { signal });
  onBeat(draw);
  redrawOnReconnect(view);
}
