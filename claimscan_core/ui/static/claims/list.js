// The claims that are listed, the open one and the ticked ones. It knows nothing of the page.
//
// A list stays as it is while someone works through it: a decision changes its row, and moves nothing.

const [AT_FIRST, MORE] = [25, 100];
export const MOST_AT_ONCE = 500;

/** @typedef {Partial<Api["ClaimFilters"]>} Filters */

/** Fires "change" whenever something in it has changed. */
export class ClaimList extends EventTarget {
  /** The claims as the server last told of them. @type {Api["Claim"][]} */
  #stored = [];
  /** The same, with the changes that are still on their way to the server. @type {Api["Claim"][]} */
  rows = [];
  /** @type {Omit<Api["ClaimPage"], "claims">} */
  summary = { counts: {}, waiting: 0, narrowed: [] };
  /** @type {Set<number>} */
  ticked = new Set();
  /** The claims that are new in the watchlist that was opened. They come first. @type {number[]} */
  fresh = [];
  openId = 0;
  loaded = false;
  /** Whether the user has done something that a new order would disturb. */
  touched = false;
  ended = true;
  /** The filters that the rows answer to. While others are loading, they differ from `filters`. @type {Filters} */
  shownFilters = {};
  #loads = 0;
  #answers = 0;

  /** @param {View["desk"]} desk @param {Filters} filters @param {import("./actions.js").Actions} actions */
  constructor(desk, filters, actions) {
    super();
    this.desk = desk;
    this.filters = filters;
    this.actions = actions;
  }

  get open() {
    return this.rows.find((row) => row.id === this.openId);
  }

  /** What an action applies to. Only listed claims can be ticked. */
  get chosen() {
    return this.ticked.size ? this.rows.filter((row) => this.ticked.has(row.id)) : this.open ? [this.open] : [];
  }

  get total() {
    return this.summary.counts[this.shownFilters.view ?? "shortlist"] ?? 0;
  }

  announce() {
    this.rows = this.#stored.map(this.actions.overlay());
    const listed = new Set(this.rows.map((row) => row.id));
    this.ticked = new Set([...this.ticked].filter((id) => listed.has(id)));
    if (!listed.has(this.openId)) this.openId = this.rows[0]?.id ?? 0;
    this.dispatchEvent(new Event("change"));
  }

  /**
   * Starts again with the first claims, and returns whether any of `first` was found.
   * @param {Filters} filters @param {number[]} first These come before the rest.
   */
  async load(filters, first = []) {
    const turn = ++this.#loads;
    this.filters = filters;
    const [{ claims, ...summary }, asked] = await Promise.all([
      this.desk.call("claims", { filters, limit: AT_FIRST }),
      first.length ? this.desk.call("claim-rows", { ids: first }) : [],
    ]);
    if (turn !== this.#loads) return true;
    this.#stored = [...asked, ...claims.filter((claim) => !asked.some(({ id }) => id === claim.id))];
    Object.assign(this, { summary, shownFilters: filters, loaded: true, touched: asked.length > 0, openId: 0 });
    this.ended = claims.length >= this.total;
    this.announce();
    return asked.length > 0;
  }

  /** Rows that have left the view since they were loaded no longer take up places, so the pages overlap. */
  async loadMore() {
    if (this.ended) return;
    const [turn, offset] = [this.#loads, Math.max(0, this.rows.length + MORE - MOST_AT_ONCE)];
    const limit = this.rows.length + MORE - offset;
    const { claims, ...summary } = await this.desk.call("claims", { filters: this.shownFilters, limit, offset });
    if (turn !== this.#loads) return;
    const known = new Set(this.#stored.map((row) => row.id));
    this.#stored.push(...claims.filter((claim) => !known.has(claim.id)));
    Object.assign(this, { summary, touched: true });
    this.ended = offset + claims.length >= this.total;
    this.announce();
  }

  /** Takes in what the worker and other people have done. Only a list that nobody has touched is ordered anew. */
  async refresh() {
    const [turn, anew] = [this.#loads + this.#answers, !this.touched];
    const from = Math.max(0, this.rows.findIndex((row) => row.id === this.openId) - MORE / 2);
    const ids = this.rows.slice(from, from + MORE).map((row) => row.id);
    const [{ claims, ...summary }, rows] = await Promise.all([
      this.desk.call("claims", { filters: this.shownFilters, limit: anew ? AT_FIRST : 0 }),
      anew ? [] : this.desk.call("claim-rows", { ids }),
    ]);
    if (turn !== this.#loads + this.#answers || this.filters !== this.shownFilters || (anew && this.touched)) return;
    const wasFirst = this.openId === this.rows[0]?.id;
    if (anew && wasFirst && this.summary.waiting) this.openId = 0; // While posts are read, the best one changes.
    this.summary = summary;
    if (anew) this.#stored = claims;
    else this.#replace(rows, ids);
    this.ended = (this.ended && !anew && this.#stored.length >= this.total) || (anew && claims.length >= this.total);
    this.announce();
  }

  /** @param {Api["Claim"][]} claims @param {number[]} asked Those of these that are not among `claims` are gone. */
  #replace(claims, asked) {
    const found = new Map(claims.map((claim) => [claim.id, claim]));
    this.#stored = this.#stored.flatMap((row) => found.get(row.id) ?? (asked.includes(row.id) ? [] : row));
  }

  /** Takes in the result of an action. @param {Api["ActionResult"]} result @param {boolean} add Whether to list any new claims. */
  take({ claims, gone }, add) {
    this.#answers++; // A refresh that is still on its way is older than this.
    const missing = claims.filter((claim) => add && !this.#stored.some(({ id }) => id === claim.id));
    this.#stored.splice(this.#stored.findIndex((row) => row.id === this.openId) + 1, 0, ...missing);
    this.#replace(claims, gone);
    if (gone.includes(this.openId)) this.openId = claims[0]?.id ?? 0;
    this.announce();
  }

  /** @param {number} id */
  show(id) {
    [this.openId, this.touched] = [id, true];
    this.announce();
  }

  /** Opens a claim further down or up, and returns whether there was one. @param {number} step */
  move(step) {
    const at = this.rows.findIndex((row) => row.id === this.openId);
    const next = Math.max(0, Math.min(at + step, this.rows.length - 1));
    if (this.rows.length) this.show(this.rows[next].id);
    return next !== at;
  }

  /** @param {number[]} ids @param {boolean} on */
  tick(ids, on) {
    for (const id of ids) {
      if (!on) this.ticked.delete(id);
      else if (this.ticked.size < MOST_AT_ONCE) this.ticked.add(id);
    }
    this.touched = true;
    this.announce();
  }
}
