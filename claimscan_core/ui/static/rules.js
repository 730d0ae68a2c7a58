// The desk's rules. What is typed stays in this browser until it is saved, and saves go through the outbox.

import { button, capital, el, setText } from "./dom.js";

/** @typedef {Api["RuleChange"]["rule"]} Rule */

/**
 * Makes the box for one rule's text. It shows the unsaved text if there is one, and otherwise the server's.
 * @param {View["desk"]} desk @param {Rule} rule @param {string} what
 * @param {HTMLInputElement | HTMLTextAreaElement} box @param {() => void} saved
 */
function textRule({ outbox, ruleDrafts: drafts }, rule, what, box, saved) {
  let stored = "";
  const state = el("span", { class: "muted", role: "status" });
  const waiting = () => outbox.waitingEdits("change-rule").findLast((edit) => edit.fields.rule === rule);
  const refusals = () => outbox.refusals("change-rule").filter(({ save }) => save.fields.rule === rule);
  const base = () => waiting()?.fields.text ?? stored;

  function draw() {
    // A refused text comes back into the box. Saving it again then knowingly replaces a colleague's.
    const refused = refusals().at(-1)?.save.fields.text;
    if (refused !== undefined && !drafts.get(rule)) drafts.set(rule, { text: refused, seen: null });
    const draft = drafts.get(rule);
    const text = draft?.text ?? base();
    if (box.value !== text) box.value = text;
    [save.disabled, discard.hidden] = [!draft, !draft];
    setText(state, draft ? "Not saved yet" : waiting() ? "Waiting for the server…" : "");
  }
  function dropDraft() {
    drafts.delete(rule);
    for (const problem of refusals()) outbox.dismiss(problem);
    draw();
  }
  async function send() {
    const draft = drafts.get(rule);
    if (!draft) return;
    const outcome = outbox.edit(
      "change-rule",
      { rule, text: draft.text, seen: refusals().length ? null : draft.seen },
      what,
    );
    for (const problem of refusals()) outbox.dismiss(problem);
    dropDraft();
    const { answer } = await outcome;
    if (answer) stored = answer[rule];
    saved();
    draw();
  }
  const [save, discard] = [
    button(`Save ${what.toLowerCase()}`, send, { kind: "primary" }),
    button("Discard", dropDraft),
  ];
  box.addEventListener("input", () => {
    const { seen = base() } = drafts.get(rule) ?? {};
    if (box.value === base()) return dropDraft();
    drafts.set(rule, { text: box.value, seen });
    draw();
  });
  if (box instanceof HTMLInputElement) box.addEventListener("keydown", ({ key }) => key === "Enter" && send());
  return {
    actions: el("div", { class: "row" }, save, discard, state),
    /** @param {string} text */
    show(text) {
      stored = text;
      box.disabled = false;
      draw();
    },
  };
}

/** @param {View} view */
export function rulesView({ root, desk, watch }) {
  const guidelineBox = el("textarea", { id: "guideline", rows: 15, dir: "auto", disabled: true });
  const nameBox = el("input", { id: "organisation", dir: "auto", disabled: true });
  const guideline = textRule(desk, "guideline", "The guideline", guidelineBox, () => refresh());
  const organisation = textRule(desk, "organisation", "The name", nameBox, () => refresh());

  const kinds = el("p");
  const kindBox = el("input", { id: "kind", dir: "auto", value: desk.ruleDrafts.get("kind")?.text });
  function keepKind() {
    if (kindBox.value) desk.ruleDrafts.set("kind", { text: kindBox.value, seen: null });
    else desk.ruleDrafts.delete("kind");
  }
  async function addKind() {
    const name = kindBox.value;
    if (!name.trim()) return;
    const outcome = desk.outbox.edit("add-kind", { name }, `The kind “${name}”`);
    kindBox.value = "";
    keepKind();
    if ((await outcome).problem) kindBox.value ||= name;
    refresh();
  }
  kindBox.addEventListener("input", keepKind);
  kindBox.addEventListener("keydown", ({ key }) => key === "Enter" && addKind());

  root.append(
    el("label", { for: "guideline" }, "What counts as a claim. Reviewers open this from the editor, with G"),
    guidelineBox,
    el("p", { class: "muted" }, "Markdown works. Save it empty to get the first guideline back."),
    guideline.actions,
    el("h2", {}, "Kinds of claim"),
    kinds,
    el("label", { for: "kind" }, "A kind of your own"),
    el("div", { class: "row" }, kindBox, button("Add the kind", addKind)),
    el("p", { class: "muted" }, "A kind cannot be removed. Retrain learns it once about 15 reviewed claims have it."),
    el("h2", {}, "Publishing"),
    el("label", { for: "organisation" }, "Your organisation, as each ClaimReview names it"),
    el("div", { class: "row" }, nameBox, organisation.actions),
  );
  const refresh = watch(
    "rules",
    () => undefined,
    (rules) => {
      guideline.show(rules.guideline);
      organisation.show(rules.organisation);
      setText(kinds, rules.kinds.map(capital).join(" · "));
    },
  );
}
