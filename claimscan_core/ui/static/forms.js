// Notices what Streamlit's own widgets hold that the server does not have.
// None of it enters the outbox, since it can be a password.

const PATIENCE_MS = 400;

/**
 * Returns a function that says what is not saved, or gives an empty string. Leaving a half-filled form asks first.
 * @param {() => void} changed @param {AbortSignal} signal
 */
export function watchForms(changed, signal) {
  const app = document.querySelector("[data-testid=stApp]");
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

  // Streamlit keeps this state from a click until the server has begun on it.
  const unanswered = () => app?.getAttribute("data-test-script-state") === "rerunRequested";
  const observer = new MutationObserver(() => setTimeout(changed, PATIENCE_MS));
  if (app) observer.observe(app, { attributeFilter: ["data-test-script-state"] });
  signal.addEventListener("abort", () => observer.disconnect());

  return () => (typed() ? "This form is not saved yet" : unanswered() ? "Waiting for the server…" : "");
}
