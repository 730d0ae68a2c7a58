// What can be done to all the claims that are ticked.

import { button, direction, el, plural, redraw } from "../dom.js";
import { dueField, labelled, named, offer, ownerField, STATUS_CHOICES, tagsIn } from "./controls.js";

const UNCHANGED = "As they are";
const TITLES_SHOWN = 30;

/** @param {import("./view.js").ClaimsPage} page @param {HTMLElement} decisions */
export function tickedForm(page, decisions) {
  const { list, actions, options } = page;
  const choice = (/** @type {import("./controls.js").Choices} */ choices) =>
    offer(el("select"), [["", UNCHANGED], ...choices]);
  const fields = {
    status: choice(STATUS_CHOICES.filter(([status]) => status !== "checked")),
    owner: ownerField(page, UNCHANGED),
    due: dueField(),
    topic: choice(named(options.topics)),
    kind: choice(named(options.kinds)),
    note: el("textarea", { rows: 2, dir: "auto", maxlength: options.note_length }),
  };
  const tags = el("input", { list: "tags", maxlength: 200 });
  const untick = () => list.tick([...list.ticked], false);

  /** The browser does not submit a due date that is impossible or out of range. @param {Event} event */
  function onsubmit(event) {
    event.preventDefault();
    const filled = Object.entries(fields).filter(([, field]) => field.value.trim());
    const changes = Object.fromEntries(filled.map(([name, { value }]) => [name, value]));
    const all = tags.value.trim() ? { ...changes, add_tags: tagsIn(tags.value) } : changes;
    if (!Object.keys(all).length) actions.say("Choose what to change first.", true);
    else if (actions.editChosen(all, (name) => `changing ${name}`)) untick();
  }

  const { status, owner, due, topic, kind, note } = fields;
  const short = Object.entries({ Status: status, Owner: owner, Due: due, Topic: topic, Kind: kind, "Add tags": tags });
  const [count, titles] = [el("strong"), el("ul", { class: "history muted" })];
  const merge = button("Merge into one", () => page.merge(), { key: "G" });
  const element = el(
    "div",
    { class: "stack" },
    [el("div", { class: "row" }, count, button("Untick", untick, { key: "Esc", kind: "quiet push" })), decisions],
    el(
      "form",
      { class: "stack", onsubmit },
      el(
        "div",
        { class: "fields" },
        short.map(([title, field]) => labelled(title, field)),
      ),
      labelled("A note, in place of any that they have", note),
      el("div", { class: "row" }, el("button", {}, "Apply to all"), merge),
    ),
    titles,
  );

  function draw() {
    const { chosen } = list;
    redraw(count, `${plural(chosen.length, "claim")} ticked`);
    redraw(
      titles,
      chosen.slice(0, TITLES_SHOWN).map(({ title }) => el("li", { dir: direction(title) }, title.slice(0, 200))),
    );
    merge.hidden = chosen.length < 2;
  }
  return { element, draw };
}
