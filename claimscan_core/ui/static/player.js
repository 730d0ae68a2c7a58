// Marks a post that was transcribed by machine, and plays its recording from where it is said.

import { button, el, fill, link, setText } from "./dom.js";

/** @typedef {{id: number, time: string | null, transcription: string | null}} Heard */

/** @type {Record<string, string>} */
const MARKS = {
  machine: "Transcribed by machine. Listen before you quote it.",
  corrected: "Transcribed by machine, and corrected by a person.",
};
const LEAD_IN_SECONDS = 0.5;

/** The page has one player, so that two recordings never sound at once. */
const audio = el("audio", { controls: true, preload: "none", "aria-label": "The recording" });
let playing = 0;
let tell = (/** @type {string} */ _fault) => {};

audio.addEventListener("error", async () => {
  const answer = await fetch(audio.src, { headers: { Range: "bytes=0-0" } }).catch(() => null);
  audio.remove();
  playing = 0;
  if (answer?.status === 404) tell("This post came without its recording, or has been deleted.");
  else tell("The recording cannot be played just now. Reload the page, and try again.");
});

/** @param {string} time */
const secondsIn = (time) => time.split(":").reduce((sum, part) => 60 * sum + Number(part), 0) || 0;

/**
 * Returns the row for a post that was heard in a recording, or null for any other.
 * A browser pauses the player when its row leaves the page, as it does when the next post comes up.
 * @param {Heard} post @param {boolean} mayCorrect
 */
export function player({ id, time, transcription }, mayCorrect) {
  if (!transcription || !Object.hasOwn(MARKS, transcription)) return null;
  const [slot, fault] = [el("span", { class: "sound" }), el("span", { role: "alert" })];
  function toggle() {
    if (playing === id && audio.isConnected && !audio.paused) return audio.pause();
    setText(fault, "");
    tell = (message) => setText(fault, message);
    fill(slot, audio);
    if (playing !== id) audio.src = `/_desk/sound/${id}`;
    playing = id;
    audio.currentTime = Math.max(0, secondsIn(time ?? "") - LEAD_IN_SECONDS);
    audio.play().catch(() => {}); // The player's own event reports a fault, and being paused early is none.
  }
  // A view that is drawn again while the post plays keeps the player.
  if (playing === id && !audio.paused)
    queueMicrotask(() => slot.isConnected && !audio.isConnected && fill(slot, audio));
  const play = time && button(`Play from ${time.replace(/^00:/, "")}`, toggle, { kind: "play" });
  const onItsPage = new URLSearchParams(location.search).get("post") === String(id);
  const correct = mayCorrect && !onItsPage && link(`/posts?post=${id}`, "Correct the words");
  return el(
    "div",
    { class: "player row spaced muted" },
    play,
    el("span", {}, MARKS[transcription]),
    correct,
    fault,
    slot,
  );
}
