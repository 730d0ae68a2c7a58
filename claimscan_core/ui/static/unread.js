// The posts of an import that the model cannot read, and the offer of the multilingual model.

import { button, el, messageOf, number, plural, setText } from "./dom.js";

/** @param {View} view @param {{importId: number}} options */
export function unreadView({ root, desk, watch, rerun }, { importId }) {
  const [what, cost, fault] = [el("span"), el("span", { class: "muted" }), el("span", { role: "alert" })];
  const use = button("Use the multilingual model", () =>
    desk.call("use-model", { name: "multilingual" }).then(rerun, (error) => setText(fault, messageOf(error))),
  );
  const notice = el("div", { class: "notice row", role: "status", hidden: true }, what, use, cost, fault);
  root.append(notice);

  watch(
    "unread",
    () => ({ import_id: importId }),
    ({ posts, languages, megabytes }) => {
      const download = megabytes ? `It downloads ${number(megabytes)} MB, this once. ` : "";
      setText(what, `The model in use cannot read ${plural(posts, "post")}: ${languages}.`);
      setText(cost, `${download}It reads English too, and you can switch back on the Models page.`);
      [notice.hidden, use.hidden, cost.hidden] = [!posts, megabytes === null, megabytes === null];
    },
  );
}
