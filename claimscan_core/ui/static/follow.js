// Keeps the cards on screen in step with the outbox and the worker.

/** @import {Card} from "./card.js" */

/** @param {View} view @param {() => Card[]} shown @param {() => Card[]} all Those that can come on screen again too. */
export function follow({ desk, signal, repeat }, shown, all = shown) {
  const idsOf = (/** @type {Card[]} */ cards) => cards.map((card) => card.post.id);
  const cardOf = (/** @type {number} */ id) => all().find((card) => card.post.id === id);
  const open = () => shown().filter((card) => card.text.editable && !card.post.blind);

  /** @param {Save} save */
  async function showCarried({ post, group, carry }) {
    const copies = carry ? all().filter((card) => card.post.group === group && card.post.id !== post) : [];
    for (const { id, review } of await desk.outbox.posts(idsOf(copies))) if (review?.carried) cardOf(id)?.adopt(review);
  }

  desk.outbox.on("change", () => shown().map((card) => card.drawState()), signal);
  desk.outbox.on("review", ({ post, review }) => cardOf(post)?.adopt(review), signal);
  desk.outbox.on("stored", (save) => showCarried(save).catch(desk.ignoreOutage), signal);
  repeat(300, async () => {
    const due = open().filter((card) => card.findings.due);
    const found = due.length ? await desk.call("findings", { ids: idsOf(due) }) : [];
    for (const [index, card] of due.entries()) card.findings.show(found[index]);
  });
  repeat(300, async () => {
    const due = open().filter((card) => !card.similarShown);
    const found = due.length ? await desk.call("similar", { ids: idsOf(due.slice(0, 5)) }) : [];
    for (const [index, posts] of found.entries()) due[index].showSimilar(posts);
  });
  repeat(80, async () => {
    const waiting = shown().filter((card) => !card.post.suggestion);
    for (const post of await desk.outbox.posts(idsOf(waiting.slice(0, 12)))) cardOf(post.id)?.suggest(post.suggestion);
  });
}
