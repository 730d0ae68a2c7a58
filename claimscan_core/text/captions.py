"""Joins cues into whole sentences, each with its speaker and the time at which it starts."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import regex

from claimscan_core.text.conventions import Kind
from claimscan_core.text.cues import Cue, CueLine
from claimscan_core.text.names import Likeness
from claimscan_core.text.passages import Turn, is_punctuated, resumed
from claimscan_core.text.sentences import ends_sentence, segment
from claimscan_core.text.speakers import Label, label_of
from claimscan_core.text.stamps import clock
from claimscan_core.text.wrapping import LONG_PASSAGE, gap_between

_NEW_SPEAKER = regex.compile(r"(?:>>+|[-–](?![-\d]))\s*")
_NUMBERED_SPEAKER = regex.compile(r"^[\[(]((?i:speaker)[ _]?\w{1,2})[\])](?!:)")
# A mark for words that could not be heard is no sound, and stays.
_SOUND = regex.compile(
    r"(?i)\[(?!inaudible|unintelligible|\W*__)[^\[\]\d]{1,40}\]:?|^\([^()\d]{1,30}\)$|\((?:applause|laugh\w+|music)\)"
)
_LONGEST_UNPUNCTUATED, _MOST_REPEATED_WORDS = 400, 100


class _Said(NamedTuple):
    turn: Turn
    opens: bool
    """Whether it cannot go on with the sentence before."""


def sentences(cues: Sequence[Cue]) -> Iterator[Turn]:
    """Yield the sentences. Captions without punctuation come in passages of a few lines."""
    said = list(_with_speakers(_without_repeats(cues)))
    longest = LONG_PASSAGE if is_punctuated([one.turn.text for one in said]) else _LONGEST_UNPUNCTUATED
    held: Turn | None = None
    titles: list[Turn] = []
    for turn, opens in said:
        if held and turn.time is None and longest == LONG_PASSAGE and not ends_sentence(held.text):
            titles.append(turn)  # A chapter may begin in the middle of a sentence.
            continue
        if held and (opens or None in (turn.time, held.time) or len(held.text) > longest):
            yield from (held, *titles)
            held, titles = None, []
        known, held = (len(held.text), held._replace(text=_joined(held.text, turn.text))) if held else (0, turn)
        document = segment(held.text)
        spans = list(map(document.span, document.sentences))
        parts = [(held if one.start < known else turn)._replace(text=held.text[one.start : one.end]) for one in spans]
        if len(parts) > 1:  # A sentence is known to be whole once the next has begun.
            yield from (parts[0], *titles, *(part._replace(after_gap=False) for part in parts[1:-1]))
            parts[-1], titles = parts[-1]._replace(after_gap=False), []
        held = parts[-1] if parts else None
    yield from (held, *titles) if held else titles


def _joined(before: str, after: str) -> str:
    return resumed(before, after) if after.startswith(("...", "…")) else f"{before}{gap_between(before, after)}{after}"


def _without_repeats(cues: Sequence[Cue]) -> list[Cue]:
    """Drop what roll-up captions show again. Where that is not a file's habit, a repeat was really said."""
    repeats = [0, *(_repeated_words(before, cue) for before, cue in pairwise(cues))]
    rolling = sum(map(bool, repeats)) >= max(2, 0.3 * len(cues))
    kept = list(cues[:1])
    for (before, cue), count in zip(pairwise(cues), repeats[1:], strict=True):
        mid_sentence = count > 3 and before.lines[-1].text[-1].isalnum()
        kept.append(cue._replace(lines=list(_after_words(cue.lines, count))) if rolling or mid_sentence else cue)
    return [cue for cue in kept if cue.lines]


def _repeated_words(before: Cue, cue: Cue) -> int:
    """Count the words that close one cue and open the next. A single word counts only if it is a whole line."""
    old, new = ([(word, line.voice) for line in one.lines for word in line.text.split()] for one in (before, cue))
    line_ends = set(accumulate(len(line.text.split()) for line in cue.lines))
    counts = range(min(len(old), len(new), _MOST_REPEATED_WORDS), 0, -1)
    return next((count for count in counts if old[-count:] == new[:count] and (count > 1 or count in line_ends)), 0)


def _after_words(lines: Iterable[CueLine], count: int) -> Iterator[CueLine]:
    for line in lines:
        words = line.text.split()
        if len(words) > count:
            yield line._replace(text=" ".join(words[count:]))
        count = max(0, count - len(words))


def _label(line: CueLine) -> Label | None:
    text = line.text[dash.end() :] if (dash := _NEW_SPEAKER.match(line.text)) else line.text
    if line.voice:
        return Label(line.voice, text, likeness=Likeness.FORMAL)
    label = label_of(_NUMBERED_SPEAKER.sub(r"\1:", text))
    return label if label and label.kind == Kind.COLON else None


def _with_speakers(cues: Sequence[Cue]) -> Iterator[_Said]:
    """Give each line its speaker. Zoom names one in every cue, Otter at each change, and a film now and then."""
    labels = [list(map(_label, cue.lines)) for cue in cues]
    counts = Counter(label.speaker for found in labels for label in found if label)
    every_cue = sum(found[0] is not None for found in labels) >= max(2, 0.6 * len(cues))
    every_change = bool(labels and labels[0][0]) or any(cue.lines[0].text.startswith(">>") for cue in cues)
    speaker, last, gap, opens = None, "", False, False
    for cue, found in zip(cues, labels, strict=True):
        time = None if cue.seconds is None else clock(cue.seconds)
        for place, (line, label) in enumerate(zip(cue.lines, found, strict=True)):
            dash, closed = _NEW_SPEAKER.match(line.text), not last or ends_sentence(last)
            text, now = line.text[dash.end() if dash else 0 :], speaker
            named = label and label.likeness >= Likeness.NAME
            sure = label and (label.likeness == Likeness.FORMAL or (named and counts[label.speaker] > 1))
            unnamed = not place and ((closed or text[:1].isupper()) if every_cue else closed and not every_change)
            if label and time and (sure or (every_cue and not place)):
                text, now = label.words, label.speaker
            elif dash or unnamed or (label and closed):
                now = None
            opens = now != speaker or bool(dash) or opens
            speaker, spoken = now, " ".join(_SOUND.sub(" ", text).split())
            if spoken:
                yield _Said(Turn(cue.number, spoken, now, time, gap), opens)
            last, gap, opens = spoken or last, not spoken and bool(text), opens and not spoken
