// Knows where the user means their keys to go, which is not always where the browser has put the focus.
//
// Someone who has gone to a text field is writing until they leave it themselves: by a click, Tab, Escape or sending
// it. If a dialog or a redraw takes the focus meanwhile, their letters are still text, and never commands.

const FIELDS = "textarea, select, [role=slider], input:not([type=checkbox], [type=radio], [type=file])";
const CHOICES = "select, [role=slider], [role=combobox]";
const BARE_PAGE = "body, [data-testid=stMain]";

/** @type {HTMLElement | null} */
let writingIn = null;
let tabbing = false;

/** @param {Event} event */
export function targetOf(event) {
  const [target] = event.composedPath();
  return target instanceof HTMLElement ? target : document.body;
}

/** The element that has the focus, even inside a view's shadow tree. */
export function focused() {
  let element = document.activeElement ?? document.body;
  while (element.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
  return /** @type {HTMLElement} */ (element);
}

/** @param {HTMLElement} element */
function arriveAt(element) {
  if (element.matches(FIELDS) && !element.matches(CHOICES)) writingIn = element;
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const [target, { key }] = [targetOf(event), event];
  const sends = key === "Enter" && (event.ctrlKey || event.metaKey || target instanceof HTMLInputElement);
  if (key === "Tab") {
    tabbing = true;
    setTimeout(() => arriveAt(focused()));
  }
  if (key === "Tab" || key === "Escape" || sends) writingIn = null;
  else if (target.matches(FIELDS)) writingIn = key.length === 1 ? target : writingIn;
  else if (writingIn) {
    event.stopImmediatePropagation();
    writingIn.focus();
  }
}

/** @param {PointerEvent} event */
function onPointer(event) {
  [writingIn, tabbing] = [null, false];
  const target = targetOf(event);
  arriveAt(target.closest("label")?.control ?? target);
}

addEventListener("keydown", onKey, true);
addEventListener("keyup", (event) => event.key === "Tab" && arriveAt(targetOf(event)), true);
addEventListener("pointerdown", onPointer, true);

/** Says that the user is about to write in a field, or has finished. @param {HTMLElement | null} field */
export function beginWriting(field) {
  writingIn = field;
}

/** Focuses an element, unless the user is writing elsewhere. @param {HTMLElement} element @param {FocusOptions} [options] */
export function takeFocus(element, options) {
  if (!writingIn) element.focus(options);
}

/** Whether no control has the focus, as after a click on a blank part of the page. */
export const nothingIsFocused = () => focused().matches(BARE_PAGE);

/** Whether a key is meant for a view: it was pressed in it, or on the bare page. @param {KeyboardEvent} event @param {Node} root */
export function isMeantFor(event, root) {
  const target = targetOf(event);
  if (
    target.matches(FIELDS) ||
    target.closest("dialog:not(.keys), details[open]") ||
    document.querySelector("[role=dialog], [role=menu], [role=listbox]")
  )
    return false;
  // Enter presses a control only if Tab led there. One that was clicked keeps the focus, but not the key.
  if (event.key === "Enter" && tabbing && target.matches("button, a, summary, input")) return false;
  return root.contains(target) || target.matches(BARE_PAGE);
}

/** Whether some of an element can be seen, below the app's menu. @param {Element} element */
export function isInView(element) {
  const { top, bottom } = element.getBoundingClientRect();
  return top < innerHeight - 30 && bottom > 80;
}
