// Notices text that has been typed into one of Streamlit's forms and not submitted.
// None of it enters the outbox, since it can be a password.

/**
 * Returns a function that says whether a form holds typed text. Leaving a half-filled form asks first.
 * @param {() => void} changed @param {AbortSignal} signal
 */
export function watchForms(changed, signal) {
  /** @type {Map<HTMLInputElement, string>} */
  const firstValues = new Map();
  /** @param {Event} event */
  function remember({ target }) {
    if (
      target instanceof HTMLInputElement &&
      target.matches("[class*=st-key-to-save] input:not([role=combobox])") &&
      !firstValues.has(target)
    )
      firstValues.set(target, target.value);
  }
  const typed = () => [...firstValues].some(([input, first]) => input.isConnected && input.value !== first);
  addEventListener("beforeinput", remember, { signal });
  addEventListener("input", changed, { signal });
  addEventListener("beforeunload", (event) => typed() && event.preventDefault(), { signal });
  return typed;
}
