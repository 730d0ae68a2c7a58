// The Sources page: the form that adds a feed or a folder, and a card for each with its state.

import { button, el, fill, messageOf, plural, redraw, setText } from "./dom.js";

/** @typedef {Api["SourceState"]} SourceState */

const INTERVALS = [1, 5, 15, 30, 60, 360, 1440];

/** @param {number} minutes */
function every(minutes) {
  const [count, unit] =
    minutes % 1440 ? (minutes % 60 ? [minutes, "minute"] : [minutes / 60, "hour"]) : [minutes / 1440, "day"];
  return `Every ${count === 1 ? unit : plural(count, unit)}`;
}

/** @param {string} utc */
function when(utc) {
  const moment = new Date(`${utc}Z`);
  return moment.toLocaleString("en-GB", { day: "numeric", month: "short", hour: "2-digit", minute: "2-digit" });
}

/** @param {string} label @param {HTMLElement} box */
const field = (label, box) => el("label", {}, label, box);

/**
 * Makes a function that calls the server, one call at a time, and shows a refusal in `fault`.
 * @param {HTMLElement} fault @param {() => void} refresh
 */
function attempts(fault, refresh) {
  let busy = false;
  return async (/** @type {() => Promise<unknown>} */ task) => {
    if (busy) return;
    [busy, fault.hidden] = [true, true];
    await task().catch((error) => {
      setText(fault, messageOf(error));
      fault.hidden = false;
    });
    busy = false;
    refresh();
  };
}

/** A form whose `submit` runs for Enter and for its button. @param {() => unknown} submit @param {Child[]} children */
function form(submit, ...children) {
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    submit();
  };
  return el("form", { class: "row", onsubmit }, ...children);
}

/** One source. It is updated in place, so that a refresh takes away neither the focus nor what is being typed. */
class SourceCard {
  #name = el("h2", { dir: "auto" });
  #state = el("span", { class: "state", role: "status" });
  #facts = el("p");
  #error = el("p");
  #summary = el("summary");
  #listed = el("ul");
  #problems = el("details", { class: "notice" }, this.#summary, this.#listed);
  #links = el("span", { class: "row spaced push" });
  #fault = el("p", { class: "notice error", role: "alert", hidden: true });
  #question = el("div", { class: "stack" });

  /** @param {View["desk"]} desk @param {SourceState} source @param {() => void} refresh */
  constructor(desk, source, refresh) {
    this.desk = desk;
    this.source = source;
    this.attempt = attempts(this.#fault, refresh);
    const { id } = source;
    this.fetch = button("Fetch now", () => this.attempt(() => desk.call("fetch-source", { source: id })));
    this.pause = button("Pause", () =>
      this.attempt(() => desk.call("pause-source", { source: id, paused: !this.source.paused })),
    );
    const others = [button("Change", () => this.#askForSettings()), button("Remove", () => this.#askToRemove())];
    this.element = el(
      "section",
      { class: "card stack" },
      el("div", { class: "row" }, this.#name, this.#state),
      el("p", { class: "muted" }, source.location),
      [this.#facts, this.#error, this.#problems],
      el("div", { class: "row" }, this.fetch, this.pause, others, this.#links),
      [this.#question, this.#fault],
    );
  }

  /** @param {SourceState} source */
  draw(source) {
    this.source = source;
    const { paused, fetching, failures, due_at, succeeded_at, failed_at, dropped, keep_days, import_id } = source;
    setText(this.#name, source.name);
    this.element.setAttribute("aria-label", source.name);
    setText(this.#state, paused || !due_at ? "Paused" : fetching ? "Fetching…" : `Next: ${when(due_at)}`);
    const facts = [
      `Brought ${plural(source.posts, "post")}${dropped ? ` (${dropped.toLocaleString("en")} since dropped)` : ""}`,
      succeeded_at ? `Last success: ${when(succeeded_at)}` : "No success yet",
      every(source.minutes),
      keep_days && `Drops posts after ${plural(keep_days, "day")}`,
    ];
    setText(this.#facts, facts.filter(Boolean).join(" · "));
    setText(this.#error, failed_at ? `Last error, ${when(failed_at)}: ${source.error}` : "");
    [this.#error.className, this.#error.hidden] = [failures ? "notice error" : "muted", !failed_at];
    const summary = `Problems with ${plural(source.problem_count, source.kind === "folder" ? "file" : "recording")}`;
    const listed = source.problems.map((problem) => el("li", {}, problem));
    setText(this.#summary, summary);
    redraw(this.#listed, listed);
    this.#problems.hidden = !source.problem_count;
    const pages = Object.entries({ posts: "Its posts", claims: "Its claims" });
    redraw(
      this.#links,
      import_id && pages.map(([page, label]) => el("a", { href: `/${page}?import=${import_id}` }, label)),
    );
    this.fetch.disabled = paused;
    setText(this.pause, paused ? "Resume" : "Pause");
  }

  #cancel() {
    return button("Cancel", () => {
      fill(this.#question);
      this.#fault.hidden = true;
      this.pause.focus();
    });
  }

  #askForSettings() {
    const { id, name, minutes, keep_days } = this.source;
    const nameBox = el("input", { value: name, dir: "auto", required: true });
    const choices = [...new Set([...INTERVALS, minutes])].sort((one, other) => one - other);
    const options = choices.map((value) => el("option", { value, selected: value === minutes }, every(value)));
    const interval = el("select", {}, options);
    const days = el("input", { type: "number", min: 1, value: keep_days, placeholder: "Never" });
    const save = async () => {
      const settings = { name: nameBox.value, minutes: Number(interval.value), keep_days: Number(days.value) || null };
      await this.desk.call("change-source", { source: id, settings });
      fill(this.#question);
      this.pause.focus();
    };
    const fields = [field("Name", nameBox), field("Interval", interval), field("Drop posts after (days)", days)];
    const submit = el("button", { class: "primary" }, "Save");
    const kept =
      "Dropped posts are deleted for good. Those with a review, a note or a claim that the desk has worked on stay.";
    fill(
      this.#question,
      form(() => this.attempt(save), fields, submit, this.#cancel()),
      el("p", { class: "muted" }, kept),
    );
    nameBox.focus();
  }

  #askToRemove() {
    const remove = () => this.attempt(() => this.desk.call("remove-source", { source: this.source.id }));
    const [question, cancel] = ["Remove this source? Its posts stay, under Imports.", this.#cancel()];
    fill(this.#question, el("div", { class: "notice row" }, question, button("Remove it", remove), cancel));
    cancel.focus();
  }
}

/** @param {View} view */
export function sourcesView({ root, desk, onBeat, watch }) {
  const location = el("input", {
    required: true,
    spellcheck: "false",
    autocapitalize: "none",
    placeholder: "https://",
  });
  const name = el("input", { dir: "auto", placeholder: "Optional" });
  const asked = el("span", {}, "A feed's address");
  const fault = el("p", { class: "notice error", role: "alert", hidden: true });
  const list = el("div", { class: "stack" });
  const hint = el(
    "p",
    { class: "muted", hidden: true },
    "New posts come in by themselves while ClaimScan runs. News sites and podcasts have feeds, and so do the public " +
      "accounts of Bluesky, Mastodon, Reddit and YouTube. From a folder, it takes any file that Upload reads.",
  );
  /** @type {Map<number, SourceCard>} */
  const cards = new Map();
  const refresh = watch(
    "sources",
    () => undefined,
    ({ sources, may_add_folders }) => {
      setText(asked, `A feed's address${may_add_folders ? ", or a folder's path" : ""}`);
      hint.hidden = sources.length > 0;
      for (const [id, card] of cards) {
        if (sources.some((source) => source.id === id)) continue;
        card.element.remove();
        cards.delete(id);
      }
      for (const source of sources.toReversed()) {
        const card = cards.get(source.id) ?? new SourceCard(desk, source, refresh);
        if (!cards.has(source.id)) list.prepend(card.element);
        cards.set(source.id, card);
        card.draw(source);
      }
    },
  );
  // A source that falls due changes nothing in the database until its fetch has ended.
  const isOverdue = (/** @type {SourceState} */ { due_at, fetching }) =>
    due_at && !fetching && new Date(`${due_at}Z`) < new Date();
  onBeat(() => [...cards.values()].some((card) => isOverdue(card.source)) && refresh());

  const attempt = attempts(fault, refresh);
  const add = async () => {
    await desk.call("add-source", { location: location.value, name: name.value });
    [location.value, name.value] = ["", ""];
  };
  const fields = [el("label", { class: "wide" }, asked, location), field("Name", name)];
  root.append(
    form(() => attempt(add), fields, el("button", { class: "primary" }, "Add the source")),
    fault,
    hint,
    list,
  );
}
