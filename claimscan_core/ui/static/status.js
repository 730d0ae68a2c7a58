// The line on top of every page: what the model is doing, and what is not saved yet.

import { button, el, messageOf, number, percent, plural, setText } from "./dom.js";

const DRAFTS_SHOWN = 50;
const megabytes = (bytes = 0) => number(Math.round(bytes / 1e6));

/** @param {Status} status */
function describe({ stage, device, backlog, done, total, retrain }) {
  const retraining = retrain?.going ? `. Retrain is running: ${percent(retrain.share ?? 0)}` : "";
  return {
    loading: "Loading the model…",
    waiting: "Another ClaimScan is scoring this workspace's posts.",
    downloading: `Downloading the language model, this once: ${megabytes(done)} of ${megabytes(total)} MB`,
    ready: `Model ready on ${device}${backlog ? `, ${plural(backlog, "post")} to score` : ""}${retraining}`,
    failed: "The model is not running. You can still mark posts yourself.",
  }[stage];
}

/** @param {import("./outbox.js").Outbox} outbox @param {Problem} problem */
function problemNotice(outbox, problem) {
  const { save, reason } = problem;
  const what = reason
    ? `was not saved. ${reason}`
    : "came after another review, which still counts. Yours is kept in the post's history.";
  return el(
    "div",
    { class: "notice row" },
    el("span", {}, "Your review of “", el("bdi", {}, save.excerpt), `” ${what}`),
    !reason && button("Use mine instead", () => outbox.insist(problem)),
    button("Dismiss", () => outbox.dismiss(problem), { kind: "quiet" }),
  );
}

/** @param {string} reviewer */
function account(reviewer) {
  const name = el("a", { href: "/account", title: "Your account" }, el("bdi", {}, reviewer));
  return el(
    "form",
    { method: "post", action: "/sign-out", class: "row" },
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

/**
 * In an outage Streamlit covers the page and asks about the internet. Reviewing can go on, and our notice says so.
 * @param {AbortSignal} signal
 */
function closeConnectionDialogs(signal) {
  const observer = new MutationObserver(() => {
    const dialog = document.querySelector("[role=dialog]");
    if (dialog?.textContent.includes("Connection error") && dialog.textContent.includes("Streamlit")) {
      /** @type {HTMLElement | null} */ (dialog.querySelector("button[aria-label=Close]"))?.click();
    }
  });
  observer.observe(document.body, { childList: true, subtree: true });
  signal.addEventListener("abort", () => observer.disconnect());
}

/** @param {View} view */
export function statusView({ root, desk, signal, repeat }) {
  const { outbox } = desk;
  const model = el("span", { class: "model" }, describe({ stage: "loading" }));
  const download = el("progress", { "aria-label": "Download", hidden: true });
  const [sending, edits] = [el("span"), el("a", { hidden: true })];
  const saves = el("span", { class: "saves push" }, sending, edits);
  const failure = el("p", { class: "notice error", role: "alert", hidden: true });
  const hint = el("p", { class: "notice", hidden: true });
  const problems = el("div", { class: "stack", role: "alert" });
  root.append(
    el(
      "div",
      { class: "row spaced muted" },
      model,
      download,
      saves,
      desk.options.share && account(desk.options.reviewer),
    ),
    failure,
    hint,
    problems,
  );

  /** @type {Status} */
  let worker = { stage: "loading" };
  let [outage, listed] = ["", ""];
  function draw() {
    const [waiting, drafts] = [outbox.saves.keys().length, desk.drafts.keys()];
    const settled = drafts.length || outbox.problems.keys().length ? "" : "✓ Everything is saved";
    setText(sending, waiting ? `${plural(waiting, "save")} not yet stored${drafts.length ? ", " : ""}` : settled);
    setText(edits, drafts.length ? `${plural(drafts.length, "post")} with unsaved edits` : "");
    edits.href = `/posts?drafts=${drafts.slice(0, DRAFTS_SHOWN)}`;
    edits.hidden = !drafts.length;

    const trouble = outage || outbox.failure;
    const kept = outbox.saves.durable
      ? "Your saves are kept in this browser, and sent when it is back."
      : "Keep this tab open until it is back.";
    setText(
      failure,
      trouble ? `${trouble} ${kept}` : worker.message ? `${worker.message} ClaimScan keeps trying.` : "",
    );
    setText(hint, worker.hint ?? "");
    for (const notice of [failure, hint]) notice.hidden = !notice.textContent;

    if (listed !== outbox.problems.keys().join()) {
      listed = outbox.problems.keys().join();
      problems.replaceChildren(...outbox.problems.values().map((problem) => problemNotice(outbox, problem)));
    }
  }

  outbox.on("change", draw, signal);
  closeConnectionDialogs(signal);
  forgetOrphanedDrafts(desk).catch(desk.ignoreOutage);
  repeat(1000, async () => {
    try {
      [worker, outage] = [await desk.call("status"), ""];
      desk.status = worker;
    } catch (error) {
      outage = messageOf(error);
    }
    setText(model, outage ? "Not connected" : describe(worker));
    download.hidden = worker.stage !== "downloading";
    download.value = worker.total ? (worker.done ?? 0) / worker.total : 0;
    draw();
  });
}
