// The claims that are listed, the open one and the ticked ones. Knows nothing of the page.
//
// A list stays as it is while someone works through it: a decision changes its row, and moves nothing.

const PAGE = 100;
export const MOST_AT_ONCE = 500;

/** Fires "list" when its rows are replaced or added to, and "rows" when only their state changes. */
export class ClaimList extends EventTarget {
  /** @type {Claim[]} */
  rows = [];
  /** @type {Record<string, number>} */
  counts = {};
  /** @type {Set<number>} */
  ticked = new Set();
  openId = 0;
  /** Posts that have yet to be scored or grouped. */
  waiting = 0;
  loaded = false;
  /** Whether the user has done something that a fresh list would disturb. */
  touched = false;
  #turn = 0;
  #ended = false;

  /** @param {View["desk"]} desk @param {Filters} filters */
  constructor(desk, filters) {
    super();
    this.desk = desk;
    this.filters = filters;
  }

  get open() {
    return this.rows.find((row) => row.id === this.openId);
  }

  /** What an action applies to. Only listed claims can be ticked. */
  get chosen() {
    return this.ticked.size ? this.rows.filter((row) => this.ticked.has(row.id)) : this.open ? [this.open] : [];
  }

  /** @param {"list" | "rows"} name */
  announce(name) {
    this.dispatchEvent(new Event(name));
  }

  /** @param {Filters} filters @param {number} wanted A claim to open, even if the filters leave it out. */
  async load(filters = this.filters, wanted = 0) {
    const turn = ++this.#turn;
    this.filters = filters;
    const { claims, counts, waiting } = await this.desk.call("claims", { filters, limit: PAGE });
    const [asked] = wanted ? await this.desk.call("claim-rows", { ids: [wanted] }) : [];
    if (turn !== this.#turn) return;
    Object.assign(this, { rows: claims, counts, waiting, loaded: true, touched: Boolean(asked) });
    this.#ended = claims.length < PAGE;
    if (asked && !this.rows.some((row) => row.id === asked.id)) this.rows.unshift(asked);
    this.ticked = new Set(this.rows.map((row) => row.id).filter((id) => this.ticked.has(id)));
    this.openId = asked?.id ?? this.rows[0]?.id ?? 0;
    this.announce("list");
  }

  /** Rows that have left the view since they were loaded no longer take up places, so the pages overlap. */
  async loadMore() {
    if (this.#ended || !this.loaded) return;
    this.#ended = true;
    const [turn, offset] = [this.#turn, Math.max(0, this.rows.length - (MOST_AT_ONCE - PAGE))];
    try {
      /** @type {{claims: Claim[]}} */
      const { claims } = await this.desk.call("claims", { filters: this.filters, limit: MOST_AT_ONCE, offset });
      if (turn !== this.#turn) return;
      const known = new Set(this.rows.map((row) => row.id));
      this.rows.push(...claims.filter((claim) => !known.has(claim.id)));
      this.#ended = claims.length < MOST_AT_ONCE;
      this.announce("list");
    } catch (error) {
      this.#ended = false;
      this.desk.ignoreOutage(error);
    }
  }

  /** Takes in what the worker and other people have done. */
  async refresh() {
    if (!this.loaded) return;
    const [turn, before] = [this.#turn, JSON.stringify([this.counts, this.waiting])];
    const { counts, waiting } = await this.desk.call("claims", { filters: this.filters, limit: 0 });
    if (turn !== this.#turn) return;
    if (!this.touched && before !== JSON.stringify([counts, waiting])) return this.load();
    const at = Math.max(0, this.rows.findIndex((row) => row.id === this.openId) - PAGE / 2);
    const rows = await this.desk.call("claim-rows", { ids: this.rows.slice(at, at + PAGE).map((row) => row.id) });
    if (turn !== this.#turn) return;
    Object.assign(this, { counts, waiting });
    this.take(rows);
  }

  /** @param {Claim[]} claims */
  take(claims) {
    const fresh = new Map(claims.map((claim) => [claim.id, claim]));
    this.rows = this.rows.map((row) => fresh.get(row.id) ?? row);
    this.announce("rows");
  }

  /** @param {Claim[]} claims @param {Changes} changes @param {Changes} [shown] What the user saw, if not the rows. */
  async edit(claims, changes, shown) {
    const fields = /** @type {(keyof Plan)[]} */ (Object.keys(changes).filter((name) => !name.endsWith("_tags")));
    const before = (/** @type {Claim} */ claim) => Object.fromEntries(fields.map((name) => [name, claim[name]]));
    const seen = Object.fromEntries(claims.map((claim) => [claim.id, shown ?? before(claim)]));
    const ids = claims.map((claim) => claim.id);
    this.touched = true;
    try {
      const rows = await this.desk.call("edit-claims", { ids, changes, seen });
      this.#turn++; // An answer that is still on its way is older than this one.
      this.take(rows);
    } catch (error) {
      await this.desk.call("claim-rows", { ids }).then((rows) => this.take(rows), this.desk.ignoreOutage);
      throw error;
    }
  }

  /** @param {number} id */
  show(id) {
    [this.openId, this.touched] = [id, true];
    this.announce("rows");
  }

  /** @param {number} step */
  move(step) {
    const at = this.rows.findIndex((row) => row.id === this.openId) + step;
    if (this.rows.length) this.show(this.rows[Math.max(0, Math.min(at, this.rows.length - 1))].id);
    if (at > this.rows.length - 20) this.loadMore();
  }

  /** @param {number[]} ids @param {boolean} on */
  tick(ids, on) {
    for (const id of ids) {
      if (!on) this.ticked.delete(id);
      else if (id && this.ticked.size < MOST_AT_ONCE) this.ticked.add(id);
    }
    this.touched = true;
    this.announce("rows");
  }
}
