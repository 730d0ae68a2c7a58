"""Cuts a transcript into its speakers' turns."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import regex

_TIME = r"\d\d?:\d\d(?::\d\d)?"
_NAME = r"[\p{Lu}\p{Lo}][\p{L}\p{M}.'’-]*(?:,? [\p{L}\p{N}][\p{L}\p{M}\p{N}.'’-]*){0,4}"
_OPENING = regex.compile(
    rf"""(?x) [\s>*]* (?: [\[(]? (?P<time>{_TIME}) (?:[.,]\d+)? [\])]? [\s-]+ )?
    (?P<name>(?-x:{_NAME})) \s? (?: [\[(] (?: (?P<time>{_TIME}) | [^()\[\]]{{1,40}} ) [\])] \s? )?
    \**(?::\**(?:\s+|$)|：)
    (?: [\[(] (?P<time>{_TIME}) [\])] \s* )?"""
)
_STAGE_DIRECTION = regex.compile(r"[\[(][^()\[\]]{1,40}[\])]\.?")
# Posts open with these as turns do with a name.
_LEAD_INS = {"breaking", "update", "urgent", "alert", "watch", "video", "photo", "new", "just", "in", "note"}
_LEAD_INS |= {"fact", "myth", "claim", "false", "true"}
_MOST_SPEAKERS, _LONG_TURN = 20, 1500


class Turn(NamedTuple):
    """What one person says. Before the first speaker, a paragraph has none."""

    line: int
    text: str
    speaker: str | None = None
    time: str | None = None


def opening(line: str) -> Turn | None:
    """The line as the start of a turn, if a name and a colon open it."""
    match = _OPENING.match(line)
    if not match or _LEAD_INS.issuperset(match["name"].lower().split()):
        return None
    words = match["name"].split()
    if sum(word[0].islower() for word in words) > (len(words) - 1) // 2:  # "The point is this:" is no name.
        return None
    return Turn(0, line[match.end() :].strip(), match["name"], match["time"])


def is_transcript(text: str) -> bool:
    """Whether a few names open most of a text's paragraphs, or of its lines."""
    return any(_few_open_most(units) for units in (regex.split(r"\n\s*\n", text), text.splitlines()))


def _few_open_most(units: Sequence[str]) -> bool:
    spoken = [unit for unit in map(str.strip, units) if unit and not _STAGE_DIRECTION.fullmatch(unit)]
    names = Counter((turn.speaker or "").casefold() for turn in map(opening, spoken) if turn)
    recurring = sum(count for _, count in names.most_common(_MOST_SPEAKERS) if count > 1)
    return len(names) > 1 and 2 * names.total() > len(spoken) and 2 * recurring > names.total()


def turns(lines: Iterable[str]) -> Iterator[Turn]:
    """A line without a name goes on with the turn before it. A long turn is cut at its paragraphs."""
    current, parts = Turn(1, ""), [""]
    for number, line in enumerate(map(str.strip, lines), start=1):
        if turn := opening(line):
            yield from _finish(current, parts)
            current, parts = turn._replace(line=number), [turn.text]
        elif not line or _STAGE_DIRECTION.fullmatch(line):
            parts.append("")
        elif current.speaker is None or (len(parts[-1]) > _LONG_TURN and parts[-1].endswith((".", "?", "!"))):
            parts.append(line)
        else:
            parts[-1] = f"{parts[-1]} {line}".lstrip()
    yield from _finish(current, parts)


def _finish(turn: Turn, parts: Sequence[str]) -> Iterator[Turn]:
    paragraphs = list(filter(None, parts))
    if turn.speaker and paragraphs and sum(map(len, paragraphs)) <= _LONG_TURN:
        paragraphs = ["\n\n".join(paragraphs)]
    return (turn._replace(text=paragraph) for paragraph in paragraphs)
