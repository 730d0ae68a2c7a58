"""What one person says, and how a sentence that was interrupted is put together again."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import regex

from claimscan_core.text.sentences import ends_sentence
from claimscan_core.text.wrapping import LONG_PASSAGE, gap_between

_BREAKS_OFF = regex.compile(r"(?r)\s*(?:(?:-{1,6}|[–—…]|\.{3})(?:\s*[\[(][^()\[\]\d]{1,40}[\])]\.?)?)\Z")
_RESUMES = regex.compile(r"(?:--|[–—…]|\.{3}|-(?!\d))\s*")
_MOST_INTERJECTIONS, _LONGEST_INTERJECTION = 3, 160


class Turn(NamedTuple):
    """A passage of a transcript. What is not known of it is None."""

    line: int
    text: str
    speaker: str | None = None
    time: str | None = None
    after_gap: bool = False
    """Whether it did not directly follow the passage before, because applause came between or a turn was moved."""


def runs_on(before: str, after: str) -> bool:
    """Tell whether `after` goes on with a sentence that `before` left open."""
    broken = _BREAKS_OFF.match(before) is not None
    if ends_sentence(before) and not broken:
        return False
    first = after[:1]
    return bool(_RESUMES.match(after)) or (first.isalnum() and not first.isupper()) or first in "$£€"


def resumed(before: str, after: str) -> str:
    """Join the two parts of a sentence, without the dashes or dots that marked the break."""
    if opening := _RESUMES.match(after):
        after = after[opening.end() :]
    if (closing := _BREAKS_OFF.match(before)) and (opening or closing[0] != "-"):
        before = before[: closing.start()]
    return f"{before}{gap_between(before, after)}{after}".strip()


def is_punctuated(texts: Sequence[str]) -> bool:
    """Tell whether a transcript marks the ends of its sentences. Some automatic ones never do."""
    return len(regex.findall(r"[.!?。！？؟।](?!\d)", " ".join(texts))) * 400 > sum(map(len, texts))


def rejoin(turns: Iterable[Turn]) -> list[Turn]:
    """Make one passage of a speaker's sentence that others interrupted.

    Their interjections follow it, with a gap before and after, since they did not come in that order.
    """
    turns = list(turns)
    punctuated = is_punctuated([turn.text for turn in turns])
    passages: list[Turn] = []
    moved = False
    for turn in turns:
        at = _interrupted(passages, turn, punctuated)
        if at is None:
            passages.append(turn._replace(after_gap=turn.after_gap or moved))
            moved = False
            continue
        passages[at] = passages[at]._replace(text=resumed(passages[at].text, turn.text))
        if moved := at + 1 < len(passages):
            passages[at + 1] = passages[at + 1]._replace(after_gap=True)
    return passages


def _interrupted(passages: Sequence[Turn], turn: Turn, punctuated: bool) -> int | None:
    """Find the passage that this turn goes on with."""
    for at in range(len(passages) - 1, max(-1, len(passages) - 2 - _MOST_INTERJECTIONS), -1):
        earlier = passages[at]
        if _same_speaker(earlier.speaker, turn.speaker):
            marked = punctuated or _BREAKS_OFF.match(earlier.text) is not None
            adjacent = at == len(passages) - 1 and not ends_sentence(earlier.text) and earlier.text[-1] not in "-–—…"
            fits = len(earlier.text) < (2 * LONG_PASSAGE if marked else 0)
            return at if fits and (adjacent or runs_on(earlier.text, turn.text)) else None
        if len(earlier.text) > _LONGEST_INTERJECTION:
            break
    return None


def _same_speaker(first: str | None, later: str | None) -> bool:
    """Tell whether two labels name one person. A broadcaster gives a name in full once, and then the surname."""
    return bool(first and later) and later in (first, (first or "").partition(",")[0].rpartition(" ")[2])
