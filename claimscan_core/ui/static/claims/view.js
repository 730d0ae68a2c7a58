// The Claims page: puts its parts together, and gives it its keys.

import { button, el, fill, messageOf, plural } from "../dom.js";
import { beginWriting, targetOf } from "../focus.js";
import { keyOf, listenForKeys } from "../keys.js";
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
  [["M"], "Make it mine"],
  [["O", "D"], "Give it an owner, or a due date"],
  [["E"], "Edit its title"],
  [["T", "L"], "Write a note, or add a tag"],
  [["X"], "Tick it, to change or merge several at once"],
  [["G"], "Merge the ticked claims"],
  [["U"], "Undo the last decision or merge"],
  [["F"], "Search"],
  [["Enter", "Esc"], "Save a field, and go back to the list"],
];
const NOTICE_MS = 6000;

class ClaimsPage {
  /** @type {ClaimOptions} */
  options = { owners: [], tags: [], imports: [], languages: [], organisation: "", watchlists: [] };
  /** @type {(() => Promise<unknown>)[]} */
  #undoing = [];
  #doing = Promise.resolve();
  #notice = el("div", { class: "notice row floating", role: "status", hidden: true });
  #hiding = 0;
  #suggestions = { owners: el("datalist", { id: "owners" }), tags: el("datalist", { id: "tags" }) };

  /** @param {View} view */
  constructor(view) {
    this.desk = view.desk;
    const imported = new URLSearchParams(location.search).get("import") ?? "";
    this.list = new ClaimList(
      view.desk,
      /^\d{1,9}$/.test(imported) ? { import_id: imported } : (view.desk.positions.get("claims") ?? {}),
    );
    this.toolbar = new Toolbar(this);
    const actions = {
      take: () => this.#decide("to check"),
      pass: () => this.#decide("not worth checking"),
      merge: () => this.#merge(),
    };
    this.panel = new Panel(this, actions);
    this.table = claimTable(this.list, () => this.panel.element.classList.add("over"));
    for (const name of ["list", "rows"]) this.list.addEventListener(name, () => this.#draw());
    this.toolbar.element.append(
      listenForKeys(view, HELP, (event, meant) => (meant ? this.#command(event) : this.#leave(event))),
    );
    const both = el("div", { class: "beside" }, this.table, this.panel.element);
    const title = el("h1", { class: "unseen" }, "Claims");
    view.root.append(title, this.toolbar.element, both, this.#notice, ...Object.values(this.#suggestions));
  }

  #draw() {
    this.toolbar.draw();
    this.panel.draw();
  }

  /** @type {Board["loadOptions"]} */
  loadOptions = async () => {
    const before = this.options;
    this.options = await this.desk.call("claim-options");
    for (const name of /** @type {const} */ (["owners", "tags"])) {
      if (String(before[name]) === String(this.options[name])) continue;
      fill(
        this.#suggestions[name],
        this.options[name].map((value) => el("option", { value })),
      );
    }
    this.#draw();
  };

  /** @type {Board["filter"]} */
  filter = (filters) => {
    this.desk.positions.set("claims", filters);
    this.attempt(() => this.list.load(filters).then(() => this.table.scrollTo(0, 0)));
  };

  /** @type {Board["attempt"]} */
  attempt = async (action, done) => {
    try {
      await action();
      if (done) this.#say(done);
      return true;
    } catch (error) {
      this.#say(messageOf(error), true);
      return false;
    }
  };

  /** A refusal stays until it is dismissed. @param {Child} message */
  #say(message, refused = false) {
    const hide = () => this.#notice.toggleAttribute("hidden", true);
    fill(this.#notice, message, refused && button("Dismiss", hide));
    this.#notice.classList.toggle("error", refused);
    this.#notice.hidden = false;
    clearTimeout(this.#hiding);
    if (!refused) this.#hiding = setTimeout(hide, NOTICE_MS);
  }

  /** Keys come faster than answers, so their work is done in their order. @param {() => Promise<unknown>} action */
  #inTurn(action) {
    this.#doing = this.#doing.then(async () => void (await this.attempt(action)));
  }

  /** @param {string} done @param {() => Promise<unknown>} undo */
  #offerUndo(done, undo) {
    this.#undoing.push(undo);
    this.#say([done, button("Undo", () => this.#undo(), { key: "U" })]);
  }

  #undo() {
    this.#inTurn(async () => {
      const undo = this.#undoing.pop();
      await undo?.();
      this.#say(undo ? "Undone." : "There is nothing to undo.");
    });
  }

  /** @param {"status" | "owner"} field @param {string} value @param {string} done */
  #set(field, value, done) {
    const { list } = this;
    const ids = list.chosen.map((claim) => claim.id);
    const current = () => list.rows.filter((row) => ids.includes(row.id));
    this.#inTurn(async () => {
      const before = current();
      if (field === "status" && before.some((claim) => claim.status === "checked")) {
        throw new Error("A checked claim keeps its verdict. To take that back, change its Status beside the list.");
      }
      if (!before.length) return;
      await list.edit(before, { [field]: value });
      this.#offerUndo(`${plural(ids.length, "claim")}: ${done}.`, async () => {
        for (const claim of before) await list.edit([claim], { [field]: claim[field] }, { [field]: value });
        if (current().length) list.show(ids[0]);
      });
    });
  }

  /** @param {string} status */
  #decide(status) {
    this.#set("status", status, status);
    if (this.list.ticked.size) this.list.tick([...this.list.ticked], false);
    else this.list.move(1);
  }

  #merge() {
    const { list, desk } = this;
    const ids = list.chosen.map((claim) => claim.id);
    this.#inTurn(async () => {
      const target = await desk.call("merge", { ids });
      list.ticked.clear();
      await list.load(list.filters, target);
      this.#offerUndo(`${plural(ids.length, "claim")} merged.`, async () => {
        for (const claim of ids.filter((id) => id !== target)) await desk.call("unmerge", { claim });
        await list.load(list.filters, target);
        await this.panel.refresh();
      });
    });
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

  /** @param {KeyboardEvent} event @returns {import("../keys.js").Command} */
  #command(event) {
    if (event.ctrlKey || event.metaKey) return keyOf(event) === "z" ? () => this.#undo() : null;
    const [{ list }, { form }] = [this, this.panel];
    const write = (/** @type {HTMLElement | undefined} */ field) => () => {
      field?.focus();
      beginWriting(field ?? null);
    };
    const move = (/** @type {number} */ step) => () => list.move(step);
    return {
      arrowdown: move(1),
      j: move(1),
      arrowup: move(-1),
      k: move(-1),
      pagedown: move(20),
      pageup: move(-20),
      c: () => this.#decide("to check"),
      n: () => this.#decide("not worth checking"),
      m: () => this.#set("owner", this.desk.options.reviewer, "yours"),
      o: write(form?.fields.owner),
      d: write(form?.fields.due),
      e: write(form?.fields.title),
      t: write(form?.fields.note),
      l: write(form?.tag),
      f: write(this.toolbar.search),
      x: () => list.tick([list.openId], !list.ticked.has(list.openId)),
      escape: list.ticked.size ? () => list.tick([...list.ticked], false) : null,
      g: () => this.#merge(),
      u: () => this.#undo(),
    }[keyOf(event)];
  }
}

/** @param {View} view */
export function claimsView(view) {
  const page = new ClaimsPage(view);
  const { list, panel } = page;
  view.repeat(500, async () => {
    if (list.loaded) return;
    const wanted = Number(new URLSearchParams(location.search).get("claim")?.match(/^\d{1,9}$/));
    await page.loadOptions();
    await list.load(list.filters, wanted);
    panel.element.classList.toggle("over", wanted > 0);
    page.table.focus({ preventScroll: true });
  });
  view.repeat(3000, async () => {
    if (document.hidden || !list.loaded) return;
    list.touched ||= panel.element.matches(":focus-within");
    await list.refresh();
    await panel.refresh();
  });
  view.repeat(20_000, async () => list.loaded && !document.hidden && page.loadOptions());
  view.repeat(300, async () => panel.findings.judged && panel.refresh());
}
