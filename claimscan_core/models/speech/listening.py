"""Goes through a recording of any length, holding no more of it than Whisper can hear at once.

Each step depends only on the sound from its position on. So a transcription that is taken up again at a step's end
gives the same words as one that was never stopped.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from claimscan_core.models.speech.voice import FRAME

_RATE = 16_000
_FRAMES_A_SECOND = _RATE / FRAME
_WINDOW = int(30 * _FRAMES_A_SECOND)
# The lengths below count frames, of which a second has about 31.
_SHORTEST_SPEECH = 6
_MARGIN = 10
"""What Whisper is given before the first word, and twice that after the last."""
_LEAD_IN = 31
"""A window is moved on if nobody speaks this early in it."""
_PAUSE, _EARLIEST_CUT = 21, 560
"""A window ends in the quietest stretch of the first length that lies after the second."""
_LEFT_OVER = 47
"""More speech than this is never passed over in silence."""
_LONG_SILENCE = 156


class Phrase(NamedTuple):
    """Some words, and the seconds at which they begin and end. The end is None if Whisper broke off before it."""

    start: float
    end: float | None
    text: str


class Stretch(NamedTuple):
    """One step through a recording, from the sample `start` to the sample `end`."""

    start: int
    end: int
    said: list[tuple[float, str]]
    """Each phrase, after the second of the recording at which it begins."""
    unclear: bool = False
    """Whether someone speaks here whose words could not be made out."""


class Listener(NamedTuple):
    """The two models: one gives each frame's chance of being speech, and the other the words."""

    find_voice: Callable[[np.ndarray], np.ndarray]
    write_down: Callable[[np.ndarray], list[Phrase] | None]

    def __call__(self, blocks: Iterable[np.ndarray], position: int = 0) -> Iterator[Stretch]:
        """Yield the steps through some sound, whose first sample is number `position` of its recording."""
        blocks, sound = iter(blocks), np.zeros(0, np.float32)
        while True:
            while len(sound) <= _WINDOW * FRAME and (block := next(blocks, None)) is not None:
                sound = np.concatenate([sound, np.nan_to_num(block).clip(-4, 4)])
            if not len(sound):
                return
            frames, phrases = self._step(sound[: _WINDOW * FRAME], last=len(sound) <= _WINDOW * FRAME)
            end = position + (taken := min(frames * FRAME, len(sound)))
            said = [(min(position / _RATE + one.start, end / _RATE), one.text) for one in phrases or ()]
            yield Stretch(position, end, said, unclear=phrases is None)
            sound, position = sound[taken:], end

    def _step(self, sound: np.ndarray, last: bool) -> tuple[int, list[Phrase] | None]:
        """Return how many frames have been dealt with, and what is said in them."""
        chances = self.find_voice(sound)
        if not len(spoken := _spoken(chances)):
            return len(chances) - (0 if last else _LEAD_IN), []
        if spoken[0] > _LEAD_IN:
            return int(spoken[0]) - _MARGIN, []
        cut = len(chances) if last else _longest_pause(chances)
        spoken = spoken[spoken < cut]
        # Whisper is not given a long stretch of music between two speakers, since it would fill that in.
        spoken = np.split(spoken, np.flatnonzero(np.diff(spoken) > _LONG_SILENCE) + 1)[0]
        cut = min(cut, int(spoken[-1]) + 2 * _MARGIN)
        if not (phrases := self.write_down(sound[: cut * FRAME])):
            return cut, None if len(spoken) > _LEFT_OVER else []
        # Whisper may stop before the speech does. It then goes on from its last whole phrase.
        whole = [phrase for phrase in phrases if phrase.end]
        reached = round((whole[-1].end or 0) * _FRAMES_A_SECOND) if whole else cut
        return (reached, whole) if reached and np.sum(spoken >= reached) > _LEFT_OVER else (cut, phrases)


def _spoken(chances: np.ndarray) -> np.ndarray:
    """Return the numbers of the frames that are speech, without blips that are too short to be a word."""
    likely = np.flatnonzero(chances > 0.5)
    runs = np.split(likely, np.flatnonzero(np.diff(likely) > 2) + 1)
    return np.concatenate([likely[:0], *(run for run in runs if len(run) >= _SHORTEST_SPEECH)])


def _longest_pause(chances: np.ndarray) -> int:
    """Return the frame at which to end a window, so that no word is cut, and seldom a sentence."""
    smoothed = np.convolve(np.pad(chances, _PAUSE // 2, constant_values=1), np.hanning(_PAUSE), "valid").round(1)
    return len(chances) - 1 - int(smoothed[_EARLIEST_CUT:][::-1].argmin())
