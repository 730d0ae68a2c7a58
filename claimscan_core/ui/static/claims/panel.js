// Beside the list: the open claim, or what can be done to all that are ticked.

import { button, el, fill, link, redraw } from "../dom.js";
import { Findings } from "../findings.js";
import { isInView } from "../focus.js";
import { dayOf, nameOf } from "./controls.js";
import { PlanForm } from "./plan.js";
import { doubtedPost, excerpt, mergedClaim, timeline } from "./posts.js";
import { publishingStep } from "./publishing.js";
import { tickedForm } from "./ticked.js";

const [POSTS_AT_FIRST, MOST_POSTS] = [5, 500];

export class Panel {
  element = el("aside", { class: "claim-panel stack", "aria-label": "The open claim", tabindex: -1 });
  /** @type {PlanForm | null} */
  form = null;
  /** @type {ReturnType<typeof tickedForm> | null} */
  #ticked = null;
  /** The server's latest answer, which may be for a claim that was open before. @type {Api["ClaimDetails"] | null} */
  #details = null;
  #limit = POSTS_AT_FIRST;
  #first = el("div", { class: "stack first" });
  #standing = el("div", { class: "stack" });
  #doubted = el("div", { class: "stack" });
  #publishing = el("div", { class: "stack" });
  #rest = el("div", { class: "stack" });

  /** @param {import("./view.js").ClaimsPage} page @param {View} view */
  constructor(page, view) {
    this.page = page;
    this.findings = new Findings(page.desk, (action, what) => page.actions.send(action, what));
    const asked = () => this.form && { claim: this.form.claim.id, limit: this.#limit };
    this.refresh = view.watch("claim", asked, (details) => {
      this.#details = details;
      this.#drawPosts();
      this.draw();
    });
  }

  /** The open claim's details, once they have come. */
  get #current() {
    return this.#details?.id === this.form?.claim.id ? this.#details : null;
  }

  draw() {
    const { open, ticked } = this.page.list;
    const claim = ticked.size ? undefined : open;
    if (claim?.id !== this.form?.claim.id || ticked.size > 0 !== Boolean(this.#ticked)) this.#open(claim);
    this.#ticked?.draw();
    const [shown, details] = [this.page.list.open, this.#current];
    if (!shown || !this.form) return;
    this.form.show(shown);
    this.findings.show(details?.findings ?? []);
    redraw(this.#standing, this.#speaker(shown), details?.repeated && this.#repeat(shown));
    redraw(this.#publishing, details && publishingStep(this.page, shown, details.publications));
  }

  /** Answers the open claim's first question. If that is out of sight, it is only brought into view. @param {"same" | "apart"} answer */
  answer(answer) {
    const choice = this.element.querySelector(`.question:not([inert]) button.${answer}`);
    if (choice instanceof HTMLElement && isInView(choice)) choice.click();
    else choice?.scrollIntoView({ block: "center" });
  }

  /** @param {Api["Claim"] | undefined} claim */
  #open(claim) {
    const { page, form: left } = this;
    this.#limit = POSTS_AT_FIRST;
    this.form = claim ? new PlanForm(page, claim, this.#publishing) : null;
    this.#ticked = page.list.ticked.size ? tickedForm(page, this.#decisions()) : null;
    for (const part of [this.#standing, this.#publishing]) fill(part);
    const parts = this.form && [
      this.#decisions(link(`/claims?claim=${claim?.id}`, "Link")),
      this.#first,
      this.#standing,
      this.findings.element,
      this.#doubted,
      this.form.element,
      this.#rest,
    ];
    fill(this.element, this.#ticked?.element ?? parts);
    this.element.scrollTop = 0;
    this.#drawPosts();
    this.refresh();
    left?.save();
  }

  /** @param {Child} address */
  #decisions(address = null) {
    const { page } = this;
    return el(
      "div",
      { class: "row" },
      button("Back to the list", () => this.element.classList.remove("over"), { kind: "quiet close" }),
      button("To check", () => page.decide("to check"), { key: "C", kind: "primary" }),
      button("Not worth checking", () => page.decide("not worth checking"), { key: "N" }),
      address && el("span", { class: "push" }, address),
    );
  }

  /** @param {Api["Claim"]} claim */
  #speaker({ speaker, said_first, first_seen, posts }) {
    const name = speaker && el("strong", {}, el("bdi", {}, speaker));
    if (!name || (posts === 1 && speaker === this.#current?.posts[0]?.post.author)) return null;
    return el(
      "p",
      { class: "speaker" },
      said_first ? ["First said by ", name, `, ${dayOf(first_seen)}`] : ["Said by ", name],
    );
  }

  /** @param {Api["Claim"]} claim */
  #repeat(claim) {
    const dismiss = () =>
      this.page.actions.send({ do: "dismiss", claim: claim.id }, `dismissing the repeat of ${nameOf([claim])}`);
    return el(
      "p",
      { class: "notice row" },
      "It has been said again since it was checked.",
      button("Dismiss the repeat", dismiss),
    );
  }

  #drawPosts() {
    const [{ page }, claim, details] = [this, this.form?.claim, this.#current];
    if (!claim || !details) {
      fill(this.#first, el("p", { class: "prose", dir: "auto" }, claim?.context ?? claim?.text));
      fill(this.#doubted);
      return fill(this.#rest);
    }
    const { posts, denials, suppositions, more } = details;
    const removable = more || posts.length + denials.length + suppositions.length > 1;
    const shown = (/** @type {Api["Excerpt"][]} */ some) => some.map((post) => excerpt(page, claim, post, removable));
    const doubted = [...posts, ...denials, ...suppositions].filter(({ post }) => post.doubted);
    const [first, ...others] = shown(posts.filter(({ post }) => !post.doubted));
    const doubts = Object.entries({ "Denied by": denials, "Only supposed by": suppositions }).map(
      ([title, some]) =>
        some.length && el("section", { class: "stack", "aria-label": title }, el("h2", {}, title), shown(some)),
    );
    const showMore = () => {
      this.#limit = Math.min(4 * this.#limit, MOST_POSTS);
      this.refresh();
    };
    const nobody = doubts.some(Boolean)
      ? "No post asserts this claim. If the model has misread one, correct it in the editor."
      : "No post makes this claim any more.";
    redraw(this.#first, first ?? [el("p", { class: "muted" }, posts.length ? claim.title : nobody), doubts]);
    redraw(
      this.#doubted,
      doubted.map((post) => doubtedPost(page, claim, post)),
    );
    redraw(
      this.#rest,
      [first && doubts, others.length && el("h2", {}, "Also said in"), timeline(claim, details.timeline), others],
      more && this.#limit < MOST_POSTS && button("Show more posts", showMore),
      details.parts.map((part) => mergedClaim(page, part)),
    );
  }
}
