// The form for one claim. Each field is saved as it is left, and on its own, so two people can work on one claim.

import { button, el, redraw, setText } from "../dom.js";
import { BAD_DATE, dueField, labelled, named, nameOf, offer, ownerField, STATUS_CHOICES, tagsIn } from "./controls.js";

/** @typedef {keyof PlanForm["fields"]} FieldName */

export class PlanForm {
  /** What each field was last filled with. A field that holds something else is being edited. @type {Record<string, string>} */
  #filled = {};
  /** The claim as it was when each field was last filled. @type {Record<string, Api["Claim"]>} */
  #seen = {};
  #tags = el("div", { class: "row tags" });
  #hint = el("p", { class: "notice", role: "status" });
  #refusals = el("div", { class: "stack" });

  /** @param {import("./view.js").ClaimsPage} page @param {Api["Claim"]} claim @param {HTMLElement} publishing */
  constructor(page, claim, publishing) {
    this.page = page;
    this.claim = claim;
    this.fields = {
      title: el("textarea", { class: "title", rows: 1, maxlength: 500, dir: "auto" }),
      status: offer(el("select"), STATUS_CHOICES),
      owner: ownerField(page),
      due: dueField(),
      verdict: el("input", { maxlength: 500, dir: "auto" }),
      link: el("input", { type: "url", maxlength: 2000, placeholder: "https://" }),
      speaker: el("input", { maxlength: 200, dir: "auto", placeholder: "Unknown" }),
      topic: offer(el("select"), [["", "None"], ...named(page.options.topics)]),
      kind: offer(el("select"), [["", "None"], ...named(page.options.kinds)]),
      note: el("textarea", { rows: 2, maxlength: page.options.note_length, dir: "auto" }),
    };
    const { title, status, owner, due, verdict, link, speaker, topic, kind, note } = this.fields;
    this.tag = el("input", { list: "tags", "aria-label": "Add a tag", placeholder: "Add a tag", maxlength: 60 });
    this.tag.onchange = () => this.save();
    for (const field of Object.values(this.fields)) {
      field.addEventListener(field instanceof HTMLSelectElement ? "change" : "blur", () => this.save());
    }
    const inARow = (/** @type {Record<string, HTMLElement>} */ fields) =>
      el(
        "div",
        { class: "fields across" },
        Object.entries(fields).map(([title, field]) => labelled(title, field)),
      );
    this.outcome = inARow({ "Your verdict": verdict, "Link to your fact-check": link });
    this.element = el(
      "div",
      { class: "stack plan-form" },
      [inARow({ Status: status, Owner: owner, Due: due }), this.outcome, this.#hint, this.#refusals, publishing],
      [labelled("Title", title), inARow({ Speaker: speaker, Topic: topic, Kind: kind }), labelled("Note", note)],
      el("div", { class: "row" }, this.#tags, this.tag),
    );
    this.show(claim);
  }

  get #entries() {
    return /** @type {[FieldName, PlanForm["fields"][FieldName]][]} */ (Object.entries(this.fields));
  }

  /** A field that is being edited is left alone, and one that was refused keeps what was typed. @param {Api["Claim"]} claim */
  show(claim) {
    this.claim = claim;
    const refused = this.page.actions.refusedFor(claim.id);
    const typed = Object.assign({}, ...refused.map((problem) => problem.changes));
    for (const [name, field] of this.#entries) {
      if (name in this.#filled && field.value !== this.#filled[name]) continue;
      const value = (name in typed ? typed[name] : claim[name]) ?? "";
      if (field instanceof HTMLSelectElement && ![...field.options].some((option) => option.value === value)) {
        field.append(el("option", { value }, value));
      }
      if (field.value !== value) field.value = value;
      [this.#filled[name], this.#seen[name]] = [field.value, claim];
    }
    const { status, verdict, link } = this.fields;
    this.outcome.hidden = !(status.value.startsWith("check") || verdict.value || link.value);
    const untag = (/** @type {string} */ tag) => () =>
      this.page.actions.edit([claim], { remove_tags: [tag] }, `removing the tag “${tag}”`);
    redraw(
      this.#tags,
      claim.tags.map((tag) => button(`${tag} ✕`, untag(tag), { kind: "chip" })),
    );
    redraw(
      this.#refusals,
      refused.map((problem) => this.#refusal(problem)),
    );
  }

  /** @param {ReturnType<import("./actions.js").Actions["refusedFor"]>[number]} problem */
  #refusal(problem) {
    const { actions, desk } = this.page;
    const again = () => {
      desk.outbox.dismiss(problem);
      // The user has read the colleague's value in the refusal, although the list may not have it yet.
      const edit = { claims: [this.claim.id], changes: problem.changes, seen: {}, spare_checked: false };
      actions.send({ do: "edit", ...edit }, `changing ${nameOf([this.claim])}`);
    };
    return el(
      "div",
      { class: "notice error row", "data-edit": problem.save.id },
      el("span", {}, `Not saved. ${problem.reason}`),
      [button("Save it again", again), button("Discard mine", () => desk.outbox.dismiss(problem), { kind: "quiet" })],
    );
  }

  /** Sends the fields that have been edited. */
  save() {
    const [{ actions, desk }, { status, verdict, due }] = [this.page, this.fields];
    const badDate = !due.validity.valid && (due.validity.badInput || due.value !== this.#filled.due);
    if (badDate) due.value = this.#filled.due;
    const lacksVerdict = status.value === "checked" && !verdict.value.trim() && this.#filled.status !== "checked";
    const asks = lacksVerdict && !this.#hint.textContent;
    const edited = this.#entries.filter(
      ([name, field]) => field.value !== this.#filled[name] && !(field === status && lacksVerdict),
    );
    if (badDate) setText(this.#hint, BAD_DATE);
    else if (lacksVerdict) setText(this.#hint, "It counts as checked once you have typed the verdict.");
    else if (edited.length || this.#hint.textContent !== BAD_DATE) setText(this.#hint, "");
    if (asks) {
      this.outcome.hidden = false;
      queueMicrotask(() => verdict.focus());
    }
    const add_tags = tagsIn(this.tag.value);
    this.tag.value = "";
    if (add_tags.length) actions.edit([this.claim], { add_tags }, `adding the tag “${add_tags.join(", ")}”`);
    if (!edited.length) return;

    const changes = Object.fromEntries(
      edited.map(([name, field]) => [name, field === due ? due.value || null : field.value]),
    );
    const seen = { ...this.claim, ...Object.fromEntries(edited.map(([name]) => [name, this.#seen[name][name]])) };
    const replaced = actions
      .refusedFor(seen.id)
      .filter((problem) => Object.keys(problem.changes).some((name) => name in changes));
    const all = Object.assign({}, ...replaced.map((problem) => problem.changes), changes);
    const names = Object.keys(all).map((name) => (name === "due" ? "due date" : name));
    actions.edit([seen], all, `changing the ${names.join(" and ")} of ${nameOf([this.claim])}`);
    for (const problem of replaced) desk.outbox.dismiss(problem);
    for (const [name, field] of edited) this.#filled[name] = field.value;
    this.page.list.announce();
  }
}
