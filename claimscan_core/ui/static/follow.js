// Keeps the cards on screen in step with the outbox and the worker.

/** @import {Card} from "./card.js" */

const SIMILAR_AT_ONCE = 5;
const SCORED_AT_ONCE = 12;

/**
 * Returns a function to call when other cards have come on screen.
 * @param {View} view @param {() => Card[]} shown @param {() => Card[]} all Those that can come on screen again too.
 */
export function follow({ desk, signal, onChange }, shown, all = shown) {
  const { outbox } = desk;
  const idsOf = (/** @type {Card[]} */ cards) => cards.map((card) => card.post.id);
  const cardOf = (/** @type {number} */ id) => all().find((card) => card.post.id === id);
  const open = () => shown().filter((card) => card.text.editable && !card.post.blind);

  /** The posts for which the server may have decided something else than their cards show. @type {Set<Card>} */
  const unsure = new Set();
  let doubts = 0;
  const reload = onChange(async () => {
    const turn = doubts;
    const cards = [...unsure].filter((card) => !outbox.concerns(card.post.id));
    const before = cards.map((card) => card.post.review);
    for (const post of await outbox.posts(idsOf(cards))) {
      const at = cards.findIndex((card) => card.post.id === post.id);
      if (cards[at].post.review === before[at]) cards[at].update(post);
    }
    if (turn === doubts) for (const card of cards) unsure.delete(card); // Or else this answer is too old.
  });

  /** A change to one post can reach its copies. @param {number} id @param {boolean} itself */
  function doubt(id, itself) {
    const group = cardOf(id)?.post.group;
    for (const card of all()) if (card.post.group === group && (itself || card.post.id !== id)) unsure.add(card);
    doubts++;
    if (unsure.size) reload();
  }

  outbox.on("change", () => shown().map((card) => card.drawState()), signal);
  outbox.on("insisted", (save) => cardOf(save.post)?.update({ review: outbox.reviewOf(save) }), signal);
  outbox.onAnswer("withdraw", ({ edit }) => doubt(edit.fields.post, true), signal);
  outbox.on(
    "saved",
    ({ save, answer }) => {
      const card = cardOf(save.post);
      // A refused review becomes an edit again, so that the work is not lost.
      if (answer.outcome === "rejected" && card?.post.review?.id === save.id) card?.unsave();
      doubt(save.post, answer.outcome !== "saved" || Boolean(card?.post.blind || card?.post.agreement));
    },
    signal,
  );

  const suggestions = onChange(async () => {
    const waiting = shown().filter((card) => !card.post.suggestion);
    if (waiting.length && desk.status?.worker.stage === "ready") desk.pulse.hurry();
    for (const post of await outbox.posts(idsOf(waiting.slice(0, SCORED_AT_ONCE))))
      cardOf(post.id)?.suggest(post.suggestion);
    if (waiting.length > SCORED_AT_ONCE && waiting[0].post.suggestion) suggestions();
  });
  const findings = onChange(async () => {
    const cards = open();
    const found = cards.length ? await desk.call("findings", { ids: idsOf(cards) }) : [];
    for (const [index, card] of cards.entries()) card.findings.show(found[index]);
  });
  const similar = onChange(async () => {
    const due = open().filter((card) => !card.similarShown);
    const found = due.length ? await desk.call("similar", { ids: idsOf(due.slice(0, SIMILAR_AT_ONCE)) }) : [];
    for (const [index, posts] of found.entries()) due[index].showSimilar(posts);
    if (due.length > SIMILAR_AT_ONCE) similar();
  });

  let pending = 0;
  return () => {
    suggestions();
    // Someone who goes quickly from post to post reads nothing below them.
    clearTimeout(pending);
    pending = setTimeout(() => [findings(), similar()], 150);
  };
}
