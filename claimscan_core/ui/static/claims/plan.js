// The form for one claim. Each field is saved as it is left, and on its own, so two people can work on one claim.

import { button, el, fill, setText } from "../dom.js";
import { fileAddress, labelled, offer, STATUS_CHOICES } from "./controls.js";

/** Whom a claim can be given to. Without accounts, any name will do. @param {Board} board */
export function ownerField({ desk, options }) {
  if (desk.options.share) {
    const people = options.owners.map((name) => /** @type {[string, string]} */ ([name, name]));
    return offer(el("select"), [["", "Nobody"], ...people]);
  }
  return el("input", { list: "owners", maxlength: 64, dir: "auto", placeholder: "Nobody" });
}

/** @param {string} typed */
export const tagsIn = (typed) => typed.split(",").filter((tag) => tag.trim());

export class PlanForm {
  /** What the server held in each field when the user began on it. @type {Record<string, string>} */
  #seen = {};
  #saving = Promise.resolve();
  #tags = el("div", { class: "row tags" });
  #state = el("span", { class: "muted push", role: "status" });
  #retry = button("Save it again", () => this.#saveChanged());
  #review = el("div", { class: "row" });

  /** @param {Board} board @param {Claim} claim */
  constructor(board, claim) {
    this.board = board;
    this.claim = claim;
    this.fields = {
      title: el("textarea", { class: "title", "aria-label": "Title", rows: 2, maxlength: 500, dir: "auto" }),
      status: offer(el("select"), STATUS_CHOICES),
      owner: ownerField(board),
      due: el("input", { type: "date", max: "9999-12-31" }),
      verdict: el("input", { maxlength: 500, dir: "auto" }),
      link: el("input", { type: "url", maxlength: 2000, placeholder: "https://" }),
      note: el("textarea", { rows: 2, maxlength: board.desk.options.noteLength, dir: "auto" }),
    };
    const { title, status, owner, due, verdict, link, note } = this.fields;
    this.tag = el("input", { list: "tags", "aria-label": "Add a tag", placeholder: "Add a tag", maxlength: 60 });
    this.tag.onchange = () => this.#retag({ add_tags: tagsIn(this.tag.value) });
    for (const field of Object.values(this.fields)) {
      field.addEventListener(field instanceof HTMLSelectElement ? "change" : "blur", () => this.#saveChanged());
    }
    this.outcome = el(
      "div",
      { class: "fields" },
      labelled("Your verdict", verdict),
      labelled("Link to your fact-check", link),
    );
    this.element = el(
      "div",
      { class: "stack plan" },
      title,
      el("div", { class: "fields three" }, labelled("Status", status), labelled("Owner", owner), labelled("Due", due)),
      [this.outcome, this.#review, labelled("Note", note)],
      el("div", { class: "row" }, this.#tags, this.tag, this.#state, this.#retry),
    );
    this.#retry.hidden = true;
    this.show(claim);
  }

  /** A field that holds something unsaved is left alone. @param {Claim} claim */
  show(claim) {
    this.claim = claim;
    for (const [name, field] of Object.entries(this.fields)) {
      const stored = claim[/** @type {keyof Plan} */ (name)] ?? "";
      if (name in this.#seen && field.value !== this.#seen[name]) continue;
      if (field instanceof HTMLSelectElement && ![...field.options].some(({ value }) => value === stored)) {
        field.append(el("option", { value: stored }, stored));
      }
      if (field.value !== stored) field.value = stored;
      this.#seen[name] = field.value;
    }
    const { status, verdict, link } = this.fields;
    this.outcome.hidden = !(status.value.startsWith("check") || verdict.value || link.value);
    if (this.#tags.dataset.shown !== JSON.stringify(claim.tags)) {
      this.#tags.dataset.shown = JSON.stringify(claim.tags);
      fill(
        this.#tags,
        claim.tags.map((tag) => button(`${tag} ✕`, () => this.#retag({ remove_tags: [tag] }), { kind: "chip" })),
      );
    }
    this.#offerReview();
  }

  #offerReview() {
    const { desk, options, attempt, loadOptions } = this.board;
    const ready = desk.options.lead && this.claim.status === "checked" && Boolean(this.claim.link);
    const state = String(ready && (options.organisation || "unnamed"));
    if (this.#review.dataset.shown === state) return;
    this.#review.dataset.shown = state;
    const name = el("input", { maxlength: 200, dir: "auto" });
    name.onchange = () => attempt(() => desk.call("organisation", { name: name.value }).then(loadOptions));
    const file = el(
      "a",
      { href: fileAddress("reviews.jsonld", { claim: this.claim.id }), download: true },
      "Download its ClaimReview",
    );
    fill(this.#review, ready && (options.organisation ? file : labelled("Your organisation, for a ClaimReview", name)));
  }

  /** @param {Changes} changes */
  async #retag(changes) {
    const { list, attempt, loadOptions } = this.board;
    this.tag.value = "";
    await attempt(() => list.edit([this.claim], changes).then(loadOptions));
  }

  #saveChanged() {
    this.#saving = this.#saving.then(() => this.#save());
  }

  async #save() {
    const { status, verdict, due } = this.fields;
    const lacksVerdict = status.value === "checked" && !verdict.value.trim() && this.#seen.status !== "checked";
    const changed = Object.entries(this.fields).filter(
      ([name, field]) => field.value !== this.#seen[name] && !(field === status && lacksVerdict),
    );
    if (lacksVerdict) {
      const asked = !this.outcome.hidden && this.#state.textContent.includes("verdict");
      this.outcome.hidden = false;
      setText(this.#state, "It counts as checked once you have typed the verdict.");
      if (!asked) verdict.focus();
    }
    if (!changed.length) return;
    const typed = Object.fromEntries(changed.map(([name, field]) => [name, field.value]));
    const asSent = (/** @type {Record<string, string>} */ values) =>
      Object.fromEntries(changed.map(([name, field]) => [name, field === due ? values[name] || null : values[name]]));
    const saved = await this.board.attempt(() => this.board.list.edit([this.claim], asSent(typed), asSent(this.#seen)));
    const latest = this.board.list.rows.find((row) => row.id === this.claim.id) ?? this.claim;
    // After a refusal the user has been told what the server holds, so saving again replaces that.
    for (const name in typed) this.#seen[name] = saved ? typed[name] : (latest[/** @type {keyof Plan} */ (name)] ?? "");
    if (!lacksVerdict || !saved) setText(this.#state, saved ? "✓ Saved" : "Not saved");
    this.#retry.hidden = saved;
    this.unsaved = !saved;
    this.show(latest);
  }

  /** Whether a save has been refused, so that the form holds the only copy of what was typed. */
  unsaved = false;
}
