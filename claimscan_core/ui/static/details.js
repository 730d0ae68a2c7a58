// The parts of a card that only show things: where a post came from, its sentences, its history and posts like it.

import { el, marked, number, percent } from "./dom.js";

export function origin({ author, date, url, reach, sourceId, copies }) {
  return [
    author && el("strong", {}, el("bdi", {}, author)),
    date && el("bdi", {}, date.replace(/^([\d-]{10})T(\d\d:\d\d):[\d.]+/, "$1 $2 ").replace(/ Z$/, " UTC")),
    copies && el("strong", {}, `Posted ${number(copies + 1)} times`),
    reach != null && el("span", {}, `Reach ${number(reach)}`),
    url &&
      el("a", { href: url, target: "_blank", rel: "noopener noreferrer", title: `Post ${sourceId}` }, "Open original"),
    !url && !sourceId.startsWith("cs-") && el("bdi", {}, `ID ${sourceId}`),
  ];
}

export function quotation({ quoted }) {
  return quoted && el("blockquote", { class: "muted" }, el("strong", {}, "Quotes: "), el("bdi", {}, quoted));
}

export function sentenceRows({ sentences, english }, slice, toggle) {
  return sentences.map((sentence, index) => {
    const [start, end, score] = sentence;
    const row = el(
      "button",
      {
        type: "button",
        title: "Mark or unmark this sentence",
        onclick: (event) => event.detail <= 1 && toggle(sentence),
      },
      el(index < 9 ? "kbd" : "span", {}, String(index + 1)),
      english ? el("progress", { value: score, "aria-hidden": "true" }) : el("span"),
      el("span", { class: "score" }, english && percent(score)),
      el("span", { class: "words", dir: "auto" }, slice(start, end)),
    );
    return el("li", {}, row);
  });
}

export function historyRows(reviews, slice) {
  if (!reviews.length) return [el("li", {}, "Nobody has saved a review of this post yet.")];
  return reviews.map(({ reviewer, at, spans, note, outdated, carried_from: carried }) => {
    const when = new Date(at).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
    const claims = spans.map(([start, end]) => [" ", el("mark", {}, el("bdi", {}, slice(start, end)))]);
    const extras = [
      note && ` Note: ${note}`,
      carried && " (Carried over from a copy.)",
      outdated && " (Another review was saved first, so this one did not count.)",
    ];
    return el("li", {}, `${when}, `, el("bdi", {}, reviewer), ":", spans.length ? claims.flat() : " no claim.", extras);
  });
}

export function similarPosts(posts) {
  const rows = posts.flatMap(({ text, spans }) => [
    el("dt", { class: "muted" }, spans.length ? "Marked" : "No claim"),
    el("dd", { dir: "auto" }, marked(text, spans)),
  ]);
  return [el("strong", {}, "Similar posts that your desk reviewed"), el("dl", { class: "compared" }, ...rows)];
}
