// A claim's ClaimReview: what it still needs, the dialog in which a lead confirms what will go out, and the download.

import { button, el, link, plural } from "../dom.js";
import { dayOf, fileAddress, labelled, nameOf } from "./controls.js";

/** @typedef {import("./view.js").ClaimsPage} ClaimsPage */

/** @param {Api["Claim"]} claim */
const addressOf = ({ id }) => fileAddress("reviews.jsonld", { claim: id });

/** The next step towards a claim's ClaimReview. @param {ClaimsPage} page @param {Api["Claim"]} claim @param {Api["Publication"][]} confirmed */
export function publishingStep(page, claim, confirmed) {
  const hint = (/** @type {string} */ words) => el("p", { class: "muted" }, words);
  if (claim.status === "checking") {
    return hint("To get its ClaimReview, type your verdict and the link, and set the Status to Checked.");
  }
  if (claim.status !== "checked") return null;
  if (!claim.link) return hint("To get its ClaimReview, add the link to your fact-check.");
  if (!page.desk.options.lead) return hint("A lead can now confirm and download its ClaimReview.");
  const open = () =>
    page.attempt(async () => {
      const draft = await page.desk.call("claim-review", { claim: claim.id });
      const { open: current } = page.list; // The verdict may have changed since this button was drawn.
      if (current?.id === claim.id) confirmation(page, current, draft);
    });
  if (!confirmed.length) return el("div", {}, button("Prepare its ClaimReview", open, { kind: "primary" }));
  const summaries = confirmed.map(({ wording, speaker, appearances, confirmed_by }) =>
    el(
      "p",
      {},
      [el("strong", {}, "✓ ClaimReview, confirmed by ", el("bdi", {}, confirmed_by), ": "), el("bdi", {}, wording)],
      el(
        "span",
        { class: "muted" },
        " (",
        el("bdi", {}, speaker || "no speaker"),
        `, ${plural(appearances.length, "appearance")})`,
      ),
    ),
  );
  const file = el("a", { href: addressOf(claim), download: true }, "Download its ClaimReview");
  return el(
    "div",
    { class: "finding stack" },
    summaries,
    el("div", { class: "row" }, file, button("Change it", open, { kind: "quiet" })),
  );
}

/** @param {Api["CandidatePost"]} post */
function candidate({ url, author, day, words, ticked }) {
  const box = el("input", { type: "checkbox", checked: ticked, value: url });
  const facts = el(
    "span",
    { class: "muted" },
    el("bdi", {}, [author, dayOf(day)].filter(Boolean).join(" · ")),
    " ",
    link(url, url),
  );
  return el("label", { class: "candidate" }, box, el("span", { class: "stack" }, words && el("bdi", {}, words), facts));
}

/** @param {ClaimsPage} page @param {Api["Claim"]} claim @param {Api["PublicationDraft"]} draft */
function confirmation(page, claim, draft) {
  const dialog = el("dialog", { class: "confirmation", "aria-label": "The ClaimReview" });
  const wording = el("textarea", { rows: 3, maxlength: 2000, dir: "auto", required: true }, draft.wording);
  const speaker = el("input", { value: draft.speaker, maxlength: 200, dir: "auto", placeholder: "Nobody is named" });
  const organisation = el("input", { value: draft.organisation, maxlength: 200, dir: "auto", required: true });
  const posts = el(
    "fieldset",
    { class: "stack" },
    el("legend", { class: "muted" }, "Where it appeared. Only the ticked posts are published."),
    draft.candidates.map(candidate),
  );

  /** @param {Event} event */
  async function onsubmit(event) {
    event.preventDefault();
    const urls = [...posts.querySelectorAll("input")].filter((box) => box.checked).map((box) => box.value);
    const typed = { wording: wording.value, speaker: speaker.value, organisation: organisation.value };
    dialog.close();
    const saved = await page.actions.send(
      { do: "confirm", claim: claim.id, urls, ...typed },
      `confirming the ClaimReview of ${nameOf([claim])}`,
    );
    if (saved) el("a", { href: addressOf(claim), download: true }).click();
  }

  const remarks = [
    draft.private_posts && `${plural(draft.private_posts, "post")} without a public link will not be published.`,
    draft.unlisted && `${plural(draft.unlisted, "more post")} with less reach cannot be listed.`,
  ];
  const form = el(
    "form",
    { class: "stack", onsubmit },
    el("h2", {}, "This will be published"),
    [labelled("The claim", wording), labelled("Who made it", speaker)],
    !draft.speaker &&
      claim.speaker &&
      el("p", { class: "muted" }, "No public post names the speaker. Type a name only if it may be published."),
    draft.candidates.length && posts,
    remarks.map((remark) => remark && el("p", { class: "muted" }, remark)),
    el(
      "p",
      {},
      "Your verdict: ",
      el("strong", {}, el("bdi", {}, claim.verdict)),
      ", at ",
      link(claim.link, claim.link),
    ),
    !draft.organisation && labelled("Your organisation", organisation),
    draft.organisation && el("p", {}, "Published by ", el("bdi", {}, draft.organisation)),
    el(
      "p",
      { class: "muted" },
      "Once you confirm, no import, merge or taking out changes the claim, speaker or posts above.",
    ),
    el(
      "div",
      { class: "row" },
      el("button", { class: "primary" }, "Confirm and download"),
      button("Cancel", () => dialog.close()),
    ),
  );
  dialog.append(form);
  dialog.onclose = () => dialog.remove();
  page.root.querySelector(".confirmation")?.remove();
  page.root.append(dialog);
  dialog.showModal();
}
