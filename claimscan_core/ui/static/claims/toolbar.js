// Above the table: the views, the search, the filters, the watchlists and the files.

import { button, el, fill, link, number, plural, setText } from "../dom.js";
import { fileAddress, labelled, menu, named, offer, STATUS_CHOICES } from "./controls.js";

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

export class Toolbar {
  search = el("input", { type: "search", "aria-label": "Search", placeholder: "Search", maxlength: 500, dir: "auto" });
  #tabs = el("div", { class: "row tight tabs" });
  #progress = el("span", { class: "muted" });
  #count = el("span");
  #unseen = el("span");
  #mine = button("Mine", () => this.#change({ owner: this.#isMine ? null : this.#me }));
  #watchlists = el("div", { class: "stack" });
  #files = el("div", { class: "stack" });
  #author = el("input", { maxlength: 200, dir: "auto" });
  #selects = {
    order: el("select", { "aria-label": "Order" }),
    kind: el("select"),
    days: el("select"),
    import_id: el("select"),
    lang: el("select"),
    status: el("select"),
    owner: el("select"),
    tag: el("select"),
    matched: el("select"),
  };

  /** @param {Board} board */
  constructor(board) {
    this.board = board;
    for (const [name, select] of Object.entries(this.#selects)) {
      select.onchange = () => this.#change({ [name]: select.value === NOBODY ? "" : select.value || null });
    }
    let timer = 0;
    const typed = () =>
      this.#change({ text: this.search.value.trim() || null, author: this.#author.value.trim() || null });
    for (const field of [this.search, this.#author]) {
      field.oninput = () => {
        clearTimeout(timer);
        timer = setTimeout(typed, 250);
      };
    }
    this.element = this.#build();
    this.#showWords();
  }

  get #me() {
    return this.board.desk.options.reviewer;
  }

  get #isMine() {
    return this.board.list.filters.owner === this.#me;
  }

  #build() {
    const { order, kind, days, import_id, lang, status, owner, tag, matched } = this.#selects;
    const fields = { Kind: kind, Period: days, Import: import_id, "Speaker or author": this.#author, Language: lang };
    const more = { Status: status, Owner: owner, Tag: tag, "Earlier fact-checks": matched };
    const filters = Object.entries({ ...fields, ...more }).map(([title, control]) => labelled(title, control));
    const clear = button("Clear the filters", () => this.#use({ view: this.board.list.filters.view }));
    const name = el("input", {
      "aria-label": "The watchlist's name",
      placeholder: "A name",
      maxlength: 60,
      dir: "auto",
    });
    const onsubmit = (/** @type {Event} */ event) => {
      event.preventDefault();
      this.#about("watch", name.value).then((done) => done && form.reset());
    };
    const form = el("form", { class: "row", onsubmit }, name, el("button", {}, "Watch this search"));
    return el(
      "div",
      { class: "row toolbar" },
      [this.#tabs, this.#progress, el("span", { class: "push" }), this.search, order, this.#mine],
      menu(["Filters", this.#count], [el("div", { class: "fields" }, filters), el("div", {}, clear)]),
      menu(["Watchlists", this.#unseen], [this.#watchlists, form]),
      this.board.desk.options.lead && menu("Meeting sheet", this.#files),
    );
  }

  /** @param {"watch" | "watched" | "unwatch"} route @param {string} name */
  #about(route, name) {
    const { desk, list, attempt, loadOptions } = this.board;
    return attempt(() => desk.call(route, { name, filters: list.filters }).then(loadOptions));
  }

  /** @param {Record<string, string | null>} changes Null takes a filter away. */
  #change(changes) {
    const entries = Object.entries({ ...this.board.list.filters, ...changes });
    this.board.filter(Object.fromEntries(entries.flatMap(([name, value]) => (value == null ? [] : [[name, value]]))));
  }

  /** @param {Filters} filters */
  #use(filters) {
    this.board.filter(filters);
    this.#showWords();
  }

  #showWords() {
    [this.search.value, this.#author.value] = [
      this.board.list.filters.text ?? "",
      this.board.list.filters.author ?? "",
    ];
  }

  draw() {
    const { filters, counts, waiting } = this.board.list;
    const tabs = Object.entries(VIEWS).map(([view, title]) => {
      const tab = button(view in counts ? `${title} ${number(counts[view])}` : title, () => this.#change({ view }));
      tab.ariaPressed = String(view === (filters.view ?? "shortlist"));
      return tab;
    });
    if (tabs.map((tab) => tab.outerHTML).join("") !== this.#tabs.innerHTML) fill(this.#tabs, tabs);
    setText(this.#progress, waiting ? `${plural(waiting, "post")} still to read` : "");
    this.#mine.ariaPressed = String(this.#isMine);
    const narrowing = Object.keys(filters).filter((name) => !["view", "order", "text"].includes(name));
    setText(this.#count, narrowing.length ? ` (${narrowing.length})` : "");
    this.#drawSelects();
    this.#drawWatchlists();
    this.#drawFiles();
  }

  #drawSelects() {
    const { options, desk, list } = this.board;
    const same = (/** @type {string[]} */ names) => /** @type {Choices} */ (names.map((name) => [name, name]));
    /** @type {Record<string, Choices>} */
    const choices = {
      kind: named(desk.options.kinds),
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

  #drawWatchlists() {
    const { watchlists } = this.board.options;
    const unseen = watchlists.reduce((sum, one) => sum + one.new, 0);
    setText(this.#unseen, unseen ? ` (${number(unseen)} new)` : "");
    if (this.#watchlists.dataset.shown === JSON.stringify(watchlists)) return;
    this.#watchlists.dataset.shown = JSON.stringify(watchlists);
    const rows = watchlists.map(({ name, filters, new: fresh }) => {
      const open = () => {
        this.#use(filters);
        this.#watchlists.closest("details")?.removeAttribute("open");
        this.#about("watched", name);
      };
      const remove = button("Delete", () => this.#about("unwatch", name), { kind: "quiet push" });
      return el("div", { class: "row" }, button(name, open), fresh && el("strong", {}, `${number(fresh)} new`), remove);
    });
    fill(
      this.#watchlists,
      rows.length ? rows : el("p", { class: "muted" }, "Save a search, and see what is new in it."),
    );
  }

  #drawFiles() {
    const { filters } = this.board.list;
    if (this.#files.dataset.shown === JSON.stringify(filters)) return;
    this.#files.dataset.shown = JSON.stringify(filters);
    const file = (/** @type {string} */ name, /** @type {string} */ title) =>
      el("a", { href: fileAddress(name, filters), download: true }, title);
    fill(
      this.#files,
      el("p", { class: "muted" }, "What is taken up, the ten best of the rest, and the repeats."),
      [
        link(fileAddress("meeting.html", filters), "Open the sheet to print"),
        file("meeting.xlsx", "The sheet, for Excel"),
      ],
      el("p", { class: "muted" }, "Every claim in this list:"),
      [file("list.xlsx", "The list, for Excel"), file("list.csv", "The list, as CSV")],
    );
  }
}
