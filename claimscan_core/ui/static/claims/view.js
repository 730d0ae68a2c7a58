// The Claims page: puts its parts together, and gives it its keys.

import { el, messageOf, pause, plural, redraw } from "../dom.js";
import { beginWriting, targetOf } from "../focus.js";
import { keyOf, listenForKeys } from "../keys.js";
import { Actions } from "./actions.js";
import { ClaimList } from "./list.js";
import { Panel } from "./panel.js";
import { claimTable } from "./table.js";
import { Toolbar } from "./toolbar.js";

/** @type {import("../keys.js").Help} */
const HELP = [
  [["↓", "J"], "Open the next claim"],
  [["↑", "K"], "Open the one before"],
  [["C"], "To check, and go on"],
  [["N"], "Not worth checking, and go on"],
  [["S", "A"], "Answer “Is this the same?”: the same claim, or another"],
  [["M"], "Make it mine"],
  [["O", "D"], "Give it an owner, or a due date"],
  [["E"], "Edit its title"],
  [["T", "L"], "Write a note, or add a tag"],
  [["X"], "Tick it, to change or merge several at once"],
  [["G"], "Merge the ticked claims"],
  [["U"], "Undo the last thing that you did"],
  [["F"], "Search"],
  [["Enter", "Esc"], "Save a field, and go back to the list"],
];
// While posts are being read, the workspace changes all the time. These are the least pauses between refreshes.
const [LIST_PAUSE_MS, OPTIONS_PAUSE_MS] = [1000, 8000];

/** Reads what a link asks for. Its filters count once, so that a reload keeps them as the user has left them. */
function takeLink() {
  const query = new URLSearchParams(location.search);
  if (!query.has("claim")) history.replaceState(history.state, "", location.pathname);
  const [claim, import_id] = ["claim", "import"].map((name) => Number(query.get(name)?.match(/^\d{1,9}$/)));
  const view = /** @type {const} */ (["shortlist", "repeated"]).find((name) => name === query.get("view"));
  /** @type {import("./list.js").Filters | null} */
  const others = query.has("checked") ? { view: "all", status: "checked" } : view ? { view } : null;
  return { claim, filters: import_id ? { import_id } : others, watchlist: query.get("watchlist"), of: query.get("of") };
}

export class ClaimsPage {
  #suggestions = { owners: el("datalist", { id: "owners" }), tags: el("datalist", { id: "tags" }) };
  /** Settles once the list answers to its filters. Keys wait for it. @type {Promise<unknown> | null} */
  #loading = null;

  /** @param {View} view @param {Api["BoardOptions"]} options */
  constructor(view, options) {
    const { desk, root, signal } = view;
    this.desk = desk;
    this.root = root;
    this.options = options;
    const linked = takeLink();
    const filters = linked.filters ?? desk.positions.get("claims") ?? {};
    this.actions = new Actions(this, signal);
    this.list = new ClaimList(desk, filters, this.actions);
    this.toolbar = new Toolbar(this);
    this.panel = new Panel(this, view);
    this.table = claimTable(this);

    let open = 0;
    this.list.addEventListener("change", () => {
      if (open !== this.list.openId && this.actions.notice.matches(".error")) this.actions.hide();
      open = this.list.openId;
      this.toolbar.draw();
      this.panel.draw();
    });
    const help = listenForKeys(view, HELP, (event, meant) => (meant ? this.#command(event) : this.#leave(event)));
    this.toolbar.element.append(help);
    const both = el("div", { class: "beside" }, this.table, this.panel.element);
    root.append(el("h1", { class: "unseen" }, "Claims"), this.toolbar.element, this.toolbar.caveats, both);
    root.append(this.actions.notice, ...Object.values(this.#suggestions));
    this.#takeKeysFromLists();
    for (const name of ["pagehide", "visibilitychange"])
      addEventListener(name, () => this.panel.form?.save(), { signal });

    if (linked.watchlist) this.openWatchlist(linked.watchlist, linked.of);
    else if (linked.claim) this.#openLinked(linked.claim);
    else this.filter(filters, linked.filters ? [] : (desk.positions.get("claims-new") ?? []));
    this.#loading?.then(() => this.table.focus({ preventScroll: true }));
    this.#follow(view);
  }

  /** After a choice by mouse, a letter is a command again. In the drop-down list it would choose another option. */
  #takeKeysFromLists() {
    /** @type {HTMLElement | null} */
    let clicked = null;
    this.root.addEventListener("pointerdown", (event) => {
      clicked = targetOf(event).closest("label")?.control ?? targetOf(event).closest("select");
    });
    this.root.addEventListener("change", (event) => {
      const list = targetOf(event);
      if (list === clicked && list.matches("select:focus:not(form *, details *)")) {
        this.table.focus({ preventScroll: true });
      }
      clicked = null;
    });
  }

  /** Keeps the list and the options up to date. @param {View} view */
  #follow({ onChange }) {
    let wake = () => {};
    const rest = (/** @type {number} */ length) =>
      Promise.race([pause(length), new Promise((resolve) => (wake = () => resolve(null)))]);
    const list = onChange(async () => {
      await this.#loading;
      this.list.touched ||= this.panel.element.matches(":focus-within");
      if (this.list.loaded && this.list.filters === this.list.shownFilters) await this.list.refresh();
      else await this.list.load(this.list.filters, this.list.fresh);
      await pause(LIST_PAUSE_MS);
    });
    const options = onChange(async () => {
      this.options = await this.desk.call("claim-options");
      for (const name of /** @type {const} */ (["owners", "tags"])) {
        redraw(
          this.#suggestions[name],
          this.options[name].map((value) => el("option", { value })),
        );
      }
      this.toolbar.draw();
      await rest(OPTIONS_PAUSE_MS);
    });
    this.refresh = (everything = false) => {
      list();
      this.panel.refresh();
      if (!everything) return;
      options();
      wake();
    };
  }

  /** Asks the server again for the list and the open claim, and perhaps for the watchlists too. */
  refresh = (_everything = false) => {};

  /** Whether the user is in a field, so that the open claim must stay open. */
  get writing() {
    return Boolean(this.panel.element.querySelector("input:focus, textarea:focus"));
  }

  /** @param {import("./list.js").Filters} filters @param {number[]} fresh The claims that are new in a watchlist. */
  filter(filters, fresh = []) {
    this.#replaceList(() => this.#load(filters, fresh));
  }

  /** @param {string} name @param {string | null} owner */
  openWatchlist(name, owner = null) {
    this.#replaceList(async () => {
      const { filters, new_claims } = await this.desk.call("open-watchlist", { name, owner });
      const loaded = this.#load(filters, new_claims);
      this.toolbar.showWords();
      await loaded;
      this.refresh(true);
    });
  }

  /** Puts one claim at the top of the list, and opens it. @param {number} id */
  #openLinked(id) {
    this.#replaceList(async () => {
      if (await this.list.load(this.list.filters, [id])) this.panel.element.classList.add("over");
      else this.actions.say("The claim in that link is gone, because its posts were deleted or corrected.", true);
    });
  }

  /** @param {import("./list.js").Filters} filters @param {number[]} fresh */
  #load(filters, fresh) {
    this.desk.positions.set("claims", filters);
    this.desk.positions.set("claims-new", fresh);
    this.list.fresh = fresh;
    return this.list.load(filters, fresh);
  }

  /** Keys wait until this is done. @param {() => Promise<unknown>} load */
  #replaceList(load) {
    const loading = this.attempt(load).then(() => {
      this.table.scrollTo(0, 0);
      if (this.#loading === loading) this.#loading = null;
    });
    this.#loading = loading;
  }

  /** Does something that needs the server now, and tells the user if it fails. @param {() => Promise<unknown>} task */
  async attempt(task) {
    await task().catch((error) => this.actions.say(messageOf(error), true));
  }

  /** @param {number} id */
  open(id) {
    this.list.show(id);
    this.panel.element.classList.add("over");
  }

  /** @param {Api["ClaimStatus"]} status */
  decide(status) {
    const { list } = this;
    if (!this.actions.editChosen({ status }, (name) => `marking ${name} as “${status}”`)) return;
    if (list.ticked.size) list.tick([...list.ticked], false);
    else list.move(1);
  }

  merge() {
    const claims = this.list.chosen.map((claim) => claim.id);
    if (claims.length < 2) return this.actions.say("Tick at least two claims to merge.", true);
    this.actions.send({ do: "merge", claims }, `merging ${plural(claims.length, "claim")}`);
    this.list.tick(claims, false);
    this.list.show(claims[0]);
  }

  /** Leaving a field is what saves it. @param {KeyboardEvent} event */
  #leave(event) {
    const field = targetOf(event);
    const own = field === this.toolbar.search || Boolean(this.panel.form?.element.contains(field));
    const finishes = event.key === "Enter" && (field.matches("input, .title") || event.ctrlKey || event.metaKey);
    if (!own || field.matches("button, a") || !(finishes || event.key === "Escape")) return null;
    return () => {
      beginWriting(null);
      this.table.focus({ preventScroll: true });
    };
  }

  /**
   * A key acts on the list that the user has asked for. If that is still loading, the key waits, and if it cannot be
   * loaded, the key does nothing.
   * @param {KeyboardEvent} event @returns {import("../keys.js").Command}
   */
  #command(event) {
    const key = keyOf(event);
    const command = event.ctrlKey || event.metaKey ? key === "z" && this.#commands().u : this.#commands()[key];
    if (!command || key === "f") return command || null;
    return () => {
      this.toolbar.applyTyped();
      const run = () => this.list.filters === this.list.shownFilters && command();
      if (this.#loading) this.#loading.then(run);
      else run();
    };
  }

  /** @returns {Record<string, import("../keys.js").Command>} */
  #commands() {
    const { list, panel, actions } = this;
    const write = (/** @type {() => HTMLElement | undefined} */ find) => () => {
      find()?.focus();
      beginWriting(find() ?? null);
    };
    const move = (/** @type {number} */ step) => () =>
      list.move(step) || step < 0 || this.attempt(() => list.loadMore().then(() => list.move(1)));
    return {
      arrowdown: move(1),
      j: move(1),
      arrowup: move(-1),
      k: move(-1),
      pagedown: move(10),
      pageup: move(-10),
      c: () => this.decide("to check"),
      n: () => this.decide("not worth checking"),
      s: () => panel.answer("same"),
      a: () => panel.answer("apart"),
      m: () => actions.editChosen({ owner: this.desk.options.reviewer }, (name) => `making ${name} yours`),
      o: write(() => panel.form?.fields.owner),
      d: write(() => panel.form?.fields.due),
      e: write(() => panel.form?.fields.title),
      t: write(() => panel.form?.fields.note),
      l: write(() => panel.form?.tag),
      f: write(() => this.toolbar.search),
      x: () => list.tick([list.openId], !list.ticked.has(list.openId)),
      escape: list.ticked.size ? () => list.tick([...list.ticked], false) : null,
      g: () => this.merge(),
      u: () => actions.undo(),
    };
  }
}

/** @param {View} view */
export function claimsView(view) {
  view.onChange(async () => {
    if (!view.root.firstChild) new ClaimsPage(view, await view.desk.call("claim-options"));
  });
}
