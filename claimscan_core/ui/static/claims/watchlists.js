// The menu of a person's saved searches, each with its conditions and the number of claims that are new in it.

import { button, el, link, number, redraw, setText } from "../dom.js";
import { menu } from "./controls.js";

/** @param {import("./view.js").ClaimsPage} page */
export function watchlistMenu(page) {
  const [unseen, rows, hint] = [el("span"), el("div", { class: "stack" }), el("p", { class: "muted" })];
  const name = el("input", {
    "aria-label": "The watchlist's name",
    placeholder: "A name",
    maxlength: 60,
    dir: "auto",
    required: true,
  });

  /** @param {Event} event */
  function onsubmit(event) {
    event.preventDefault();
    const { import_id, ...filters } = page.list.filters;
    page.actions.send({ do: "watch", name: name.value, filters }, `adding the watchlist “${name.value}”`);
    form.reset();
  }

  /** @param {Api["WatchlistSummary"]} watchlist */
  function row({ name, conditions, new: fresh, link: address }) {
    const open = () => {
      element.open = false;
      page.openWatchlist(name);
    };
    const remove = () => page.actions.send({ do: "unwatch", name }, `deleting the watchlist “${name}”`);
    return el(
      "div",
      { class: "row" },
      [
        button(name, open),
        fresh && el("strong", {}, `${number(fresh)} new`),
        el("span", { class: "push" }, link(address, "Link")),
        button("Delete", remove, { kind: "quiet" }),
      ],
      el("bdi", { class: "muted conditions" }, conditions.join(" · ")),
    );
  }

  function draw() {
    const { watchlists } = page.options;
    const count = watchlists.reduce((sum, one) => sum + one.new, 0);
    setText(unseen, count ? ` (${number(count)} new)` : "");
    redraw(rows, watchlists.map(row));
    const imports = page.list.filters.import_id
      ? " It will look in every import, so that it finds what comes later."
      : "";
    setText(hint, `Save this search and its filters, and see what is new in it.${imports}`);
  }

  const form = el("form", { class: "row", onsubmit }, name, el("button", {}, "Watch this search"));
  const element = menu(["Watchlists", unseen], [rows, hint, form]);
  return { element, draw };
}
