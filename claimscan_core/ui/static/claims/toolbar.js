// Above the list: the views, the search, the filters, the watchlists and the files, and whatever narrows the list.

import { button, el, link, number, plural, redraw } from "../dom.js";
import { fileAddress, labelled, menu, named, offer, STATUS_CHOICES } from "./controls.js";
import { watchlistMenu } from "./watchlists.js";

/** @import {Choices} from "./controls.js" */

const VIEWS = { shortlist: "Shortlist", "taken-up": "Taken up", repeated: "Being repeated again", all: "All" };
const ORDERS = {
  "": "Most worth checking",
  posts: "Most posts",
  reach: "Widest reach",
  latest: "Last seen",
  due: "Due first",
};
const PERIODS = {
  1: "The last day",
  3: "The last 3 days",
  7: "The last week",
  30: "The last 30 days",
  365: "The last year",
};
const NOBODY = "\n"; // An empty value means any owner.
const TYPING_MS = 250;

export class Toolbar {
  search = el("input", { type: "search", "aria-label": "Search", placeholder: "Search", maxlength: 500, dir: "auto" });
  /** Names each filter that is on, and the posts that went unread. */
  caveats = el("div", { class: "row caveats" });
  #tabs = el("div", { class: "row tight tabs" });
  #mine = button("Mine", () => this.#change({ owner: this.#isMine ? null : this.#me }));
  #files = el("div", { class: "stack" });
  #author = el("input", { maxlength: 200, dir: "auto" });
  #typing = 0;
  #selects = {
    order: el("select", { "aria-label": "Order" }),
    topic: el("select"),
    kind: el("select"),
    days: el("select"),
    import_id: el("select"),
    lang: el("select"),
    status: el("select"),
    owner: el("select"),
    tag: el("select"),
    matched: el("select"),
  };

  /** @param {import("./view.js").ClaimsPage} page */
  constructor(page) {
    this.page = page;
    for (const [name, select] of Object.entries(this.#selects)) {
      select.onchange = () => this.#change({ [name]: select.value === NOBODY ? "" : select.value || null });
    }
    for (const field of [this.search, this.#author]) {
      field.oninput = () => {
        clearTimeout(this.#typing);
        this.#typing = setTimeout(() => this.applyTyped(), TYPING_MS);
      };
    }
    const { order, topic, kind, days, import_id, lang, status, owner, tag, matched } = this.#selects;
    const fields = { Topic: topic, Kind: kind, Period: days, Import: import_id, "Speaker or author": this.#author };
    const more = { Language: lang, Status: status, Owner: owner, Tag: tag, "Earlier fact-checks": matched };
    const filters = Object.entries({ ...fields, ...more }).map(([title, control]) => labelled(title, control));
    this.watchlists = watchlistMenu(page);
    this.element = el(
      "div",
      { class: "row toolbar" },
      [this.#tabs, el("span", { class: "push" }), this.search, order, this.#mine],
      [menu("Filters", el("div", { class: "fields" }, filters)), this.watchlists.element],
      el("a", { href: "/digest" }, "Digest"),
      page.desk.options.lead && menu("Meeting sheet", this.#files),
    );
    this.showWords();
  }

  get #me() {
    return this.page.desk.options.reviewer;
  }

  get #isMine() {
    return this.page.list.filters.owner === this.#me;
  }

  /** Searches for what has been typed, without waiting for more. */
  applyTyped() {
    if (this.#typing) this.#change({});
  }

  /** @param {Record<string, string | null>} changes Null takes a filter away. */
  #change(changes) {
    clearTimeout(this.#typing);
    this.#typing = 0;
    const typed = { text: this.search.value.trim() || null, author: this.#author.value.trim() || null };
    const entries = Object.entries({ ...this.page.list.filters, ...typed, ...changes });
    this.page.filter(Object.fromEntries(entries.filter(([, value]) => value != null)));
    if ("text" in changes || "author" in changes) this.showWords();
  }

  showWords() {
    const { text, author } = this.page.list.filters;
    [this.search.value, this.#author.value] = [text ?? "", author ?? ""];
  }

  draw() {
    const { filters, summary } = this.page.list;
    const tabs = Object.entries(VIEWS).map(([view, title]) => {
      const count = view === "shortlist" ? undefined : summary.counts[view];
      const tab = button(count === undefined ? title : `${title} ${number(count)}`, () => this.#change({ view }));
      tab.ariaPressed = String(view === (filters.view ?? "shortlist"));
      return tab;
    });
    redraw(this.#tabs, tabs);
    this.#mine.ariaPressed = String(this.#isMine);
    this.#drawSelects();
    this.#drawCaveats();
    this.#drawFiles();
    this.watchlists.draw();
  }

  #drawSelects() {
    const { options, list } = this.page;
    const same = (/** @type {string[]} */ names) => /** @type {Choices} */ (names.map((name) => [name, name]));
    /** @type {Record<string, Choices>} */
    const choices = {
      topic: named(options.topics),
      kind: named(options.kinds),
      days: Object.entries(PERIODS),
      import_id: options.imports.map(([id, name]) => [String(id), name]),
      lang: options.languages,
      status: STATUS_CHOICES,
      owner: [[NOBODY, "Nobody"], ...same(options.owners)],
      tag: same(options.tags),
      matched: [["true", "Only claims that have one"]],
    };
    for (const [name, select] of Object.entries(this.#selects)) {
      const value = /** @type {Record<string, unknown>} */ (list.filters)[name];
      const all = name === "order" ? Object.entries(ORDERS) : /** @type {Choices} */ ([["", "Any"], ...choices[name]]);
      offer(select, all, value === "" ? NOBODY : String(value ?? ""));
    }
  }

  #drawCaveats() {
    const [{ narrowed }, { unread_posts, unread_languages, blind_posts }] = [this.page.list.summary, this.page.options];
    const without = (/** @type {{name: string}[]} */ filters) => () =>
      this.#change(Object.fromEntries(filters.map(({ name }) => [name, null])));
    const chips = narrowed.map((filter) => button(`${filter.words} ✕`, without([filter]), { kind: "chip" }));
    const missing = unread_posts && [
      `The model could not read ${plural(unread_posts, "post")}: ${unread_languages}. `,
      this.page.desk.options.lead && el("a", { href: "/models" }, "Choose another model"),
    ];
    redraw(
      this.caveats,
      narrowed.length && [el("span", { class: "muted" }, "Only:"), chips],
      narrowed.length > 1 && button("Clear the filters", without(narrowed), { kind: "quiet" }),
      missing && el("span", { class: "muted push" }, missing),
      blind_posts &&
        el(
          "span",
          { class: "muted push" },
          `Left out until their blind double review: ${plural(blind_posts, "post")}.`,
        ),
    );
  }

  #drawFiles() {
    const { shownFilters: filters, summary, total } = this.page.list;
    const file = (/** @type {string} */ name, /** @type {string} */ title) =>
      el("a", { href: fileAddress(name, filters), download: true }, title);
    const only = summary.narrowed.map(({ words }) => words).join(" · ");
    redraw(
      this.#files,
      only &&
        el(
          "p",
          { class: "notice" },
          `These files are narrowed as the list is. ${only}. `,
          link(fileAddress("meeting.html", {}), "Open the whole sheet"),
        ),
      el("p", { class: "muted" }, "What is taken up, the best 25 of the rest, and the repeats:"),
      link(fileAddress("meeting.html", filters), "Open the sheet to print"),
      file("meeting.xlsx", "The sheet, for Excel"),
      el("p", { class: "muted" }, `“${VIEWS[filters.view ?? "shortlist"]}” in full, with ${plural(total, "claim")}:`),
      [file("list.xlsx", "The list, for Excel"), file("list.csv", "The list, as CSV")],
    );
  }
}
