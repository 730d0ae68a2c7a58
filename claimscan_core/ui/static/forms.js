// Notices text that has been typed into one of Streamlit's forms and not submitted.
// None of it enters the outbox, since it can be a password.

/**
 * Returns a function that says whether a form holds typed text. Leaving a half-filled form asks first.
 * @param {() => void} changed @param {AbortSignal} signal
 */
export function watchForms(changed, signal) {
  /** What each box held before it was typed in. Its form's class changes when the form has been accepted.
   * @type {Map<HTMLInputElement | HTMLTextAreaElement, {value: string, form: string | undefined}>} */
  const before = new Map();
  const formOf = (/** @type {Element} */ box) => box.closest("[class*=st-key-to-save]")?.className;
  /** @param {Event} event */
  function remember({ target: box }) {
    if (!(box instanceof HTMLInputElement || box instanceof HTMLTextAreaElement) || box.role === "combobox") return;
    if (before.get(box)?.form !== formOf(box)) before.set(box, { value: box.value, form: formOf(box) });
  }
  const typed = () =>
    [...before].some(([box, { value, form }]) => box.isConnected && form === formOf(box) && box.value !== value);
  addEventListener("beforeinput", remember, { signal });
  addEventListener("input", changed, { signal });
  addEventListener("beforeunload", (event) => typed() && event.preventDefault(), { signal });
  return typed;
}
