// The parts of a card that only show things: where a post came from, its state, its history and posts like it.

import { direction, el, link, number } from "./dom.js";
import { labelled, nameOf } from "./labels.js";
import { postOf } from "./outbox.js";

/** @param {Api["Card"]} post */
export function origin({ author, date, url, reach, source_id, copies, text, title, time }) {
  return [
    author && el("strong", {}, el("bdi", {}, author)),
    title && title !== text && el("bdi", {}, title),
    time && el("span", {}, `at ${time}`),
    date && el("bdi", {}, date.replace(/^([\d-]{10})T(\d\d:\d\d):[\d.]+/, "$1 $2 ").replace(/ Z$/, " UTC")),
    copies && el("strong", {}, `Posted ${number(copies + 1)} times`),
    reach != null && el("span", {}, `Reach ${number(reach)}`),
    link(url, "Open original"),
    !url && !source_id.startsWith("cs-") && el("bdi", {}, `ID ${source_id}`),
  ];
}

/** @param {Api["Card"]} post */
export function quotation({ quoted }) {
  if (!quoted) return null;
  return el(
    "blockquote",
    { class: "muted" },
    el("strong", {}, "Quotes: "),
    el("bdi", { dir: direction(quoted) }, quoted),
  );
}

/** @param {Api["Card"]} post */
export function screenshot({ id, picture }) {
  const address = `/_desk/picture/${id}`;
  const image = picture && el("img", { src: address, alt: "The screenshot that this was read from", loading: "lazy" });
  return image && el("a", { class: "screenshot", href: address, target: "_blank" }, image);
}

/** The cells that stood beside the post in its table, shown on request. @param {Api["Card"]} post */
export function otherColumns({ other_columns }) {
  const rows = Object.entries(other_columns ?? {}).map(([heading, cell]) => [
    el("dt", { class: "prose muted", dir: "auto" }, heading),
    el("dd", { class: "prose", dir: "auto" }, cell),
  ]);
  const summary = el("summary", { class: "muted" }, "Other columns");
  return rows.length > 0 && el("details", { class: "other-columns" }, summary, el("dl", { class: "compared" }, rows));
}

/** The post's own page, where a lead can correct it. @param {Api["Card"]} post @param {boolean} lead */
export function ownPage({ id }, lead) {
  const isOpen = new URLSearchParams(location.search).get("post") === String(id);
  return !isOpen && el("a", { href: `/posts?post=${id}` }, lead ? "Edit details" : "Link");
}

/** What stands around a post in its document. @param {Api["Member"][]} posts @param {number} own */
export function surroundings(posts, own) {
  return posts.map(({ id, text, author, position }, index) => [
    index > 0 &&
      position > posts[index - 1].position + 1 &&
      el("p", { class: "muted" }, el("em", {}, "[Something is left out here.]")),
    el(
      "p",
      { class: id === own ? "prose" : "prose muted", dir: direction(text) },
      author && el("strong", {}, `${author}: `),
      text,
    ),
  ]);
}

/** Returns a name for the style, and the words to show. @param {Api["Card"]} post @param {import("./outbox.js").Outbox} outbox */
export function stateOf({ id, review, offer, suggestion, skipped, blind, agreement }, outbox) {
  const beaten = outbox.problems.values().some(({ save, current }) => current && postOf(save) === id);
  if (review && outbox.saves.get(review.id)) return ["sending", "Saving…"];
  if (review && beaten) return ["edited", "Another review counts"];
  if (agreement === "disputed") return ["disputed", "In dispute"];
  if (agreement === "waiting") return ["disputed", "A copy is in dispute"];
  if (review && agreement === "settled") return ["saved", "✓ Settled by a lead"];
  if (review?.carried_from) return ["saved", "✓ Carried over from a copy"];
  if (review) return ["saved", review.spans.length ? "✓ Saved" : "✓ Saved: no claim"];
  if (skipped) return ["skipped", "Skipped"];
  if (outbox.withdrawn.has(id)) return outbox.concerns(id) ? ["sending", "Saving…"] : ["suggested", "Not reviewed"];
  if (blind) return ["suggested", "Blind double review"];
  if (offer) return ["suggested", "As a copy was reviewed"];
  if (!suggestion) return ["waiting", "Waiting for the model…"];
  if (!suggestion.read) return ["suggested", "Not reviewed"];
  return ["suggested", suggestion.spans.length ? "Suggested" : "No claim found"];
}

/** The server's times are in UTC, and name no zone. @param {string} [time] */
const when = (time) => new Date(`${time}Z`).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

/** @param {Api["Review"][]} reviews @param {import("./text.js").TextView} text */
export function historyRows(reviews, text) {
  if (!reviews.length) return [el("li", {}, "Nobody has saved a review of this post yet.")];
  return reviews.map(({ reviewer, created_at, spans, note, outdated, carried_from, withdrawn_by, withdrawn_at }) => {
    const claims = spans.map((span) => [
      " ",
      el("mark", { "data-kind": nameOf(span) || null }, el("bdi", {}, text.slice(span.start, span.end))),
    ]);
    const extras = [
      note && ` Note: ${note}`,
      carried_from && " (Carried over from a copy.)",
      outdated && " (Another review was saved first, so this one did not count.)",
      withdrawn_at && [" (Taken back by ", el("bdi", {}, withdrawn_by), `, ${when(withdrawn_at)}.)`],
    ];
    const who = [`${when(created_at)}, `, el("bdi", {}, reviewer), ":"];
    return el("li", {}, who, spans.length ? claims : " no claim.", extras);
  });
}

/** @param {Api["SimilarPost"][]} posts */
export function similarPosts(posts) {
  const rows = posts.map(({ text, spans }) => [
    el("dt", { class: "muted" }, spans.length ? "Marked" : "No claim"),
    labelled("dd", text, spans),
  ]);
  return [el("strong", {}, "Similar posts that your desk reviewed"), el("dl", { class: "compared" }, rows)];
}
