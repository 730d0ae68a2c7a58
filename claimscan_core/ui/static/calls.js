// How the scripts call the server: a POST to /_desk/ROUTE, with JSON both ways.

const TIMEOUT_MS = 40_000; // Longer than the database waits for a lock.
const NO_ANSWER = "ClaimScan is not answering. If it was closed, start it again.";
// No answer, signed out, a stale tab, too many calls, and a server or a database that is down.
const WORTH_RETRYING = [0, 401, 412, 429, 502, 503, 504];

/** A call that failed. Its message is meant for the user. */
export class CallError extends Error {
  /** @param {string} message @param {number} status The HTTP status, or 0 if there was no answer. */
  constructor(message, status) {
    super(message);
    this.status = status;
    /** Whether the server has refused for good, so that sending the same again is useless. */
    this.refused = !WORTH_RETRYING.includes(status);
  }
}

/**
 * Returns the answer's JSON as text. The headers let the server refuse a tab that belongs to someone else.
 * @param {DeskOptions} tab @param {string} route @param {unknown} body
 */
export async function post({ workspace, reviewer }, route, body) {
  let response, text;
  try {
    response = await fetch(`/_desk/${route}`, {
      method: "POST",
      headers: {
        "Content-Type": "application/json",
        "X-Workspace": workspace,
        "X-Reviewer": encodeURIComponent(reviewer),
      },
      body: JSON.stringify(body ?? {}),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    text = await response.text();
  } catch {
    throw new CallError(NO_ANSWER, 0);
  }
  const ours = response.headers.get("Content-Type") === "application/json";
  if (ours && response.ok) return text;
  if (ours) throw new CallError(JSON.parse(text).error, response.status);
  if (response.status === 500) throw new CallError("ClaimScan ran into a fault. Its terminal has the details.", 500);
  throw new CallError(NO_ANSWER, 0); // A proxy has answered in the server's place.
}
