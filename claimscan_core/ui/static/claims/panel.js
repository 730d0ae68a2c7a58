// Beside the table: the open claim, or what can be done to all that are ticked.

import { surroundings } from "../details.js";
import { button, direction, el, fill, link, marked, number, plural } from "../dom.js";
import { Findings } from "../findings.js";
import { labelled, offer, STATUS_CHOICES, shortDate } from "./controls.js";
import { ownerField, PlanForm, tagsIn } from "./plan.js";

const POSTS_AT_FIRST = 5;

/** @param {ClaimDetails} claim */
function timeline({ timeline: bars, first_seen, last_seen }) {
  if (!bars.length) return null;
  const highest = Math.max(...bars);
  const columns = bars.map((posts) =>
    el("span", { style: `height: ${posts && Math.max(10, (100 * posts) / highest)}%` }),
  );
  const chart = el("div", { class: "timeline", role: "img", "aria-label": "Posts over time" }, columns);
  return el("div", { class: "row muted" }, shortDate(first_seen), chart, shortDate(last_seen));
}

export class Panel {
  element = el("aside", { class: "claim-panel stack", "aria-label": "The open claim", tabindex: -1 });
  /** @type {PlanForm | null} */
  form = null;
  /** Forms whose save was refused wait here until their claim is opened again. @type {Map<number, PlanForm>} */
  #forms = new Map();
  #why = el("p", { class: "muted" });
  #details = el("div", { class: "stack" });
  #shown = "";
  #limit = POSTS_AT_FIRST;

  /** @param {Board} board @param {Record<"take" | "pass" | "merge", () => unknown>} actions */
  constructor(board, actions) {
    this.board = board;
    this.actions = actions;
    this.findings = new Findings(board.desk, { decisions: false });
  }

  draw() {
    const { open, ticked, chosen } = this.board.list;
    const shown = ticked.size ? `ticked ${[...ticked]}` : String(open?.id);
    if (shown !== this.#shown) {
      this.#shown = shown;
      if (ticked.size) this.#drawMany(chosen);
      else this.#drawOne(open);
    }
    if (open && !ticked.size) {
      this.form?.show(open);
      const speaker = open.speaker && ["First said by ", el("strong", {}, el("bdi", {}, open.speaker)), " · "];
      fill(this.#why, speaker, open.reasons.join(" · "));
    }
  }

  #decisions() {
    const close = button("Back to the list", () => this.element.classList.remove("over"), { kind: "quiet close" });
    const { take, pass } = this.actions;
    return el(
      "div",
      { class: "row" },
      close,
      button("To check", take, { key: "C", kind: "primary" }),
      button("Not worth checking", pass, { key: "N" }),
    );
  }

  /** @param {Claim | undefined} claim */
  #drawOne(claim) {
    for (const [id, form] of [...this.#forms].slice(0, -3)) if (!form.unsaved) this.#forms.delete(id);
    this.form = claim ? (this.#forms.get(claim.id) ?? new PlanForm(this.board, claim)) : null;
    if (this.form) this.#forms.set(this.form.claim.id, this.form);
    this.#limit = POSTS_AT_FIRST;
    this.#details.dataset.shown = "";
    fill(this.#details);
    this.findings.show([]);
    fill(
      this.element,
      this.form && [this.#decisions(), this.form.element, this.#why, this.findings.element, this.#details],
    );
    this.element.scrollTop = 0;
    this.refresh().catch(this.board.desk.ignoreOutage);
  }

  /** @param {Claim[]} claims */
  #drawMany(claims) {
    const { list, attempt, loadOptions } = this.board;
    const [status, owner] = [offer(el("select"), [["", "As they are"], ...STATUS_CHOICES]), ownerField(this.board)];
    const [due, tags] = [
      el("input", { type: "date", max: "9999-12-31" }),
      el("input", { list: "tags", maxlength: 200 }),
    ];
    const note = el("textarea", { rows: 2, dir: "auto", maxlength: this.board.desk.options.noteLength });
    if (owner instanceof HTMLSelectElement) owner.options[0].text = "As they are";
    else owner.placeholder = "As they are";
    const onsubmit = (/** @type {Event} */ event) => {
      event.preventDefault();
      const filled = Object.entries({ status, owner, due, note }).filter(([, field]) => field.value.trim());
      const changes = {
        ...Object.fromEntries(filled.map(([name, { value }]) => [name, value])),
        add_tags: tagsIn(tags.value),
      };
      const apply = async () => {
        await list.edit(list.chosen, changes);
        list.tick([...list.ticked], false);
        await loadOptions();
      };
      attempt(apply, `${plural(claims.length, "claim")} changed.`);
    };
    const fields = Object.entries({ Status: status, Owner: owner, Due: due, "Add tags": tags });
    const merge = claims.length > 1 && button("Merge into one", this.actions.merge, { key: "G" });
    this.form = null;
    fill(
      this.element,
      el(
        "div",
        { class: "row" },
        el("strong", {}, `${plural(claims.length, "claim")} ticked`),
        button("Untick", () => list.tick([...list.ticked], false), { key: "Esc", kind: "quiet push" }),
      ),
      this.#decisions(),
      el(
        "form",
        { class: "stack", onsubmit },
        el(
          "div",
          { class: "fields" },
          fields.map(([title, field]) => labelled(title, field)),
        ),
        labelled("A note, in place of any that they have", note),
        el("div", { class: "row" }, el("button", {}, "Apply to all"), merge),
      ),
      el(
        "ul",
        { class: "history muted" },
        claims.slice(0, 30).map(({ title }) => el("li", { dir: direction(title) }, title.slice(0, 200))),
      ),
    );
  }

  async refresh() {
    const [claim, { desk }] = [this.form?.claim.id, this.board];
    if (!claim) return;
    const asked = [desk.call("claim", { claim, limit: this.#limit }), desk.call("claim-findings", { ids: [claim] })];
    const [details, findings] = await Promise.all(asked);
    if (claim !== this.form?.claim.id) return;
    this.findings.show(findings);
    const shown = JSON.stringify(details && [details.carriers, details.parts, details.timeline]);
    if (this.#details.dataset.shown === shown) return;
    this.#details.dataset.shown = shown;
    fill(
      this.#details,
      details ? this.#posts(details) : el("p", { class: "muted" }, "No post makes this claim any more."),
    );
  }

  /** @param {ClaimDetails} claim */
  #posts(claim) {
    const { desk, list, attempt } = this.board;
    const regroup = (/** @type {string} */ route, /** @type {object} */ fields, /** @type {string} */ done) => () =>
      attempt(
        () => desk.call(route, fields).then(() => list.load(list.filters, claim.id).then(() => this.refresh())),
        done,
      );
    const parts = claim.parts.map(({ id, title, note }) =>
      el(
        "p",
        { class: "row muted" },
        el("span", {}, "Merged in: ", el("bdi", {}, title.slice(0, 200)), note && [" Its note: ", el("bdi", {}, note)]),
        button("Undo the merge", regroup("unmerge", { claim: id }, "It is a claim of its own again."), {
          kind: "quiet",
        }),
      ),
    );
    const posts = claim.carriers.map((post) => {
      const out = regroup("take-out", { claim: claim.id, post: post.id }, "That post now makes a claim of its own.");
      return this.#post(post, (claim.carriers.length > 1 || claim.more) && button("Take out", out, { kind: "quiet" }));
    });
    const more = () => {
      this.#limit = Math.min(4 * this.#limit, 500);
      return this.refresh();
    };
    return [timeline(claim), parts, posts, claim.more && this.#limit < 500 && button("Show more posts", more)];
  }

  /** @param {Carrier} post @param {Child} takeOut */
  #post({ id, text, spans, author, title, time, date, url, copies, spread }, takeOut) {
    const around = el("div", { class: "stack" });
    const { desk, attempt } = this.board;
    const context = () =>
      attempt(async () =>
        fill(around, around.firstChild ? null : surroundings(await desk.call("context", { post: id }), id)),
      );
    const facts = [
      title,
      time && `at ${time}`,
      date,
      copies > 1 && `posted ${number(copies)} times`,
      spread && `reach ${number(spread)}`,
    ];
    return el(
      "article",
      { class: "carrier stack" },
      marked("p", text, spans),
      el(
        "div",
        { class: "row spaced muted" },
        [author && el("strong", {}, el("bdi", {}, author)), facts.map((fact) => fact && el("bdi", {}, fact))],
        [link(url, "Open original"), title && button("Context", context, { kind: "quiet" }), takeOut],
      ),
      around,
    );
  }
}
