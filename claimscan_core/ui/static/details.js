// The parts of a card that only show things: where a post came from, its history and posts like it.

import { capital, direction, el, link, marked, number } from "./dom.js";

/** @param {Post} post */
export function origin({ author, date, url, reach, sourceId, copies, title, time }) {
  return [
    author && el("strong", {}, el("bdi", {}, author)),
    title && el("bdi", {}, title),
    time && el("span", {}, `at ${time}`),
    date && el("bdi", {}, date.replace(/^([\d-]{10})T(\d\d:\d\d):[\d.]+/, "$1 $2 ").replace(/ Z$/, " UTC")),
    copies && el("strong", {}, `Posted ${number(copies + 1)} times`),
    reach != null && el("span", {}, `Reach ${number(reach)}`),
    link(url, "Open original"),
    !url && !sourceId.startsWith("cs-") && el("bdi", {}, `ID ${sourceId}`),
  ];
}

/** @param {Post} post */
export function quotation({ quoted }) {
  if (!quoted) return null;
  return el(
    "blockquote",
    { class: "muted" },
    el("strong", {}, "Quotes: "),
    el("bdi", { dir: direction(quoted) }, quoted),
  );
}

/** @param {Post} post */
export function screenshot({ id, picture }) {
  const address = `/_desk/picture/${id}`;
  const image = picture && el("img", { src: address, alt: "The screenshot that this was read from", loading: "lazy" });
  return image && el("a", { class: "screenshot", href: address, target: "_blank" }, image);
}

/** What stands around a post in its document. @param {Neighbour[]} posts @param {number} own */
export function surroundings(posts, own) {
  return posts.map(({ id, text, author }) =>
    el(
      "p",
      { class: id === own ? "prose" : "prose muted", dir: direction(text) },
      author && el("strong", {}, `${author}: `),
      text,
    ),
  );
}

/** @param {PastReview[]} reviews @param {import("./text.js").TextView} text */
export function historyRows(reviews, text) {
  if (!reviews.length) return [el("li", {}, "Nobody has saved a review of this post yet.")];
  return reviews.map(({ reviewer, at, spans, note, outdated, carried }) => {
    const when = new Date(at).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
    const claims = spans.map(([start, end, , kind]) => [
      " ",
      el("mark", { "data-kind": kind && capital(kind) }, el("bdi", {}, text.slice(start, end))),
    ]);
    const extras = [
      note && ` Note: ${note}`,
      carried && " (Carried over from a copy.)",
      outdated && " (Another review was saved first, so this one did not count.)",
    ];
    return el("li", {}, `${when}, `, el("bdi", {}, reviewer), ":", spans.length ? claims : " no claim.", extras);
  });
}

/** @param {{text: string, spans: Span[]}[]} posts */
export function similarPosts(posts) {
  const rows = posts.map(({ text, spans }) => [
    el("dt", { class: "muted" }, spans.length ? "Marked" : "No claim"),
    marked("dd", text, spans),
  ]);
  return [el("strong", {}, "Similar posts that your desk reviewed"), el("dl", { class: "compared" }, rows)];
}
