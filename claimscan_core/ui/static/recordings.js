// The recordings that are being transcribed, each with its progress, and those that have lately ended.

import { button, el, fill, messageOf, plural, setText } from "./dom.js";

/** @param {number} seconds */
function clock(seconds) {
  const parts = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60, Math.floor(seconds) % 60];
  return parts
    .slice(parts[0] ? 0 : 1)
    .map((part, place) => String(part).padStart(place ? 2 : 1, "0"))
    .join(":");
}

/** @param {Api["Recording"]} recording */
function describe({ state, seconds, seconds_done: done, posts, message }) {
  const [reached, made] = [`${clock(Math.min(done, seconds))} of ${clock(seconds)}`, plural(posts, "post")];
  const words = {
    waiting: message ? "" : `Waiting to be transcribed (${clock(seconds)}).`,
    working: `Transcribing: ${reached}, ${made} so far.`,
    done: `Transcribed: ${made} from ${clock(seconds)}.`,
    cancelled: `Cancelled, with ${made} kept. Add the file again to finish it.`,
    failed: posts ? `Stopped at ${reached}, with ${made} kept.` : "",
  };
  return `${words[state]} ${message}`.trim();
}

/** One recording's row is kept as it goes on, so that a click on its button is never lost. */
class Row {
  #status = el("span");
  #links = el("span", { class: "row spaced" });
  #bar = el("progress", { "aria-label": "Transcription", value: 0 });
  #linked = 0;

  /** @param {Api["Recording"]} recording @param {() => unknown} cancel */
  constructor({ name }, cancel) {
    this.cancel = button("Cancel", cancel);
    this.element = el(
      "section",
      { class: "recording stack", "aria-label": name },
      el("div", { class: "row spaced" }, el("strong", {}, el("bdi", {}, name)), this.#links),
      el("div", { class: "row spaced" }, this.#status, this.#bar, this.cancel),
    );
  }

  /** @param {Api["Recording"]} recording */
  draw(recording) {
    const { state, seconds, seconds_done: done, posts, import_id: importId } = recording;
    const going = state === "waiting" || state === "working";
    setText(this.#status, describe(recording));
    this.element.classList.toggle("notice", state === "failed");
    Object.assign(this.#bar, { hidden: !going, value: seconds ? done / seconds : 0 });
    this.cancel.hidden = !going && state !== "failed";
    setText(this.cancel, going ? "Cancel" : "Dismiss");
    const linked = (posts && importId) || 0;
    if (linked === this.#linked) return;
    this.#linked = linked;
    const pages = Object.entries({ claims: "See the claims", review: "Start reviewing", imports: "Correct it" });
    fill(this.#links, linked && pages.map(([page, label]) => el("a", { href: `/${page}?import=${linked}` }, label)));
  }
}

/** @param {View} view */
export function recordingsView({ root, desk, watch }) {
  /** @type {Map<number, Row>} */
  let rows = new Map();
  const [list, fault] = [
    el("div", { class: "stack" }),
    el("p", { class: "notice error", role: "alert", hidden: true }),
  ];
  root.append(list, fault);

  /** @param {number} recording */
  async function cancel(recording) {
    fault.hidden = true;
    try {
      await desk.call("cancel-recording", { recording });
      refresh();
    } catch (error) {
      setText(fault, `It was not cancelled. ${messageOf(error)}`);
      fault.hidden = false;
    }
  }

  const refresh = watch(
    "recordings",
    () => undefined,
    (recordings) => {
      rows = new Map(recordings.map((one) => [one.id, rows.get(one.id) ?? new Row(one, () => cancel(one.id))]));
      for (const recording of recordings) rows.get(recording.id)?.draw(recording);
      const elements = [...rows.values()].map((row) => row.element);
      if (elements.length !== list.children.length || elements.some((one, at) => one !== list.children[at]))
        fill(list, elements);
    },
  );
}
