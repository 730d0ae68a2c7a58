"""Finds the lines of a transcript at which someone starts to speak.

A line's shape makes it a candidate. The rest of the document then decides: a label is believed if it recurs or is
written as the document's other labels are. One that stays in doubt opens a turn whose speaker is unknown.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import regex

from claimscan_core.text.conventions import LAYOUTS, Kind, Layout
from claimscan_core.text.names import Likeness, has_title, likeness, speaker_name
from claimscan_core.text.sentences import ends_sentence
from claimscan_core.text.stamps import as_written, stamp_alone

_SHOUTED = regex.compile(r"\p{Lu}{2}[^:\p{Ll}]{1,200}: ")
_VOCATIVE = regex.compile(r"(?:Mr\.|Madam) (?:President|Speaker|Chair\w*|Secretary)")
_MOST_WORDS_TYPED = 8


class Line(NamedTuple):
    """A line that holds something."""

    number: int
    text: str
    fresh: bool
    """Whether a blank line or an indent shows that it opens a paragraph."""


class Label(NamedTuple):
    """The opening of a turn. `speaker` is None if a new speaker starts here and it is not sure who."""

    speaker: str | None
    words: str
    time: str | None = None
    kind: Kind = Kind.COLON
    likeness: Likeness = Likeness.NONE
    office: str | None = None
    """What Hansard calls this speaker from here on, such as The Prime Minister."""

    @property
    def key(self) -> str:
        """Give what stays the same each time that this speaker is named."""
        return (self.office or self.speaker or "").casefold()

    @property
    def has_capitals(self) -> bool:
        """Tell whether the name or the office is written in capitals, as in `Mr. PREWLIN`."""
        return regex.search(r"\p{Lu}{3}", self.office or self.speaker or "") is not None

    @property
    def could_be_a_person(self) -> bool:
        """Tell whether the name has a title, or is as long as a person's full name."""
        name = self.speaker or ""
        return has_title(name) or (2 <= len(name.split()) <= 3 and not regex.search(r"\d|^The ", name))


def label_of(line: str) -> Label | None:
    """Read a line as the opening of a turn, going by its shape alone."""
    for layout in LAYOUTS:
        if (match := layout.pattern.match(line)) and (like := _likeness_in(layout, match["who"])):
            who, time, words = match["who"], match.groupdict().get("time"), line[match.end() :].strip()
            name = speaker_name(who)
            office = who.partition(" (")[0] if who.startswith("The ") and not who.startswith(name) else None
            words = f"--{words}" if "[continuing]" in who else words
            return Label(name, words, time and as_written(time), layout.kind, like, office)
    return None


def _likeness_in(layout: Layout, who: str) -> Likeness:
    like = likeness(who)
    if layout.sure and 0 < len(speaker_name(who).split()) <= _MOST_WORDS_TYPED:
        return max(like, Likeness.NAME)
    if layout.capitalised and like < Likeness.NAME:
        return Likeness.NONE
    if layout.capitalised and layout.kind == Kind.STOP and not (has_title(who) and " " in who):
        return Likeness.LOOSE if " " in who or who in ("Voice", "Voices") else Likeness.NONE  # It may be a sentence.
    return like


def find_labels(lines: Sequence[Line]) -> dict[int, Label]:
    """Give the labels that open turns, by the index of their lines."""
    if beside := _beside_stamps(lines):
        return beside
    found = {at: label for at, line in enumerate(lines) if (label := label_of(line.text))}
    headings = {at for at, one in found.items() if one.kind == Kind.OWN_LINE and not _heads_words(lines, at, found)}
    shouted = {at for at, line in enumerate(lines) if _SHOUTED.match(line.text)}
    colons = shouted | {at for at, label in found.items() if label.kind == Kind.COLON}
    style = _Style([label for at, label in found.items() if at not in headings], len(colons) >= 0.6 * len(lines))
    labels = {}
    for at, line in enumerate(lines):
        after_break = _follows_a_break(lines, at)
        label = style.judge(found[at], line.text, after_break) if at in found and at not in headings else None
        in_doubt = (
            (at in headings and style.is_a_record and line.fresh)
            or (at in shouted and (after_break or style.dense))
            or (style.names_every_line and after_break and line.text[0].isalpha())
        )
        if label or in_doubt:
            labels[at] = label or Label(None, line.text)
    return labels


def _follows_a_break(lines: Sequence[Line], at: int) -> bool:
    before = lines[at - 1].text
    return at == 0 or lines[at].fresh or ends_sentence(before) or before.endswith(("-", "–", "—", "…", ")", "]"))


def _heads_words(lines: Sequence[Line], at: int, found: dict[int, Label]) -> bool:
    """Tell a name on a line of its own, which has words under it, from a heading, which has a name under it."""
    if at + 1 == len(lines) or (_ends_wrapped_line(lines, at) and found[at].likeness < Likeness.FORMAL):
        return False
    below = found.get(at + 1)
    if not below or (below.kind == Kind.STOP and not below.has_capitals):
        return True
    return below.likeness == Likeness.LOOSE and not below.time and found[at].could_be_a_person


def _ends_wrapped_line(lines: Sequence[Line], at: int) -> bool:
    return not _follows_a_break(lines, at) and lines[at + 1].text[0].islower()


def _beside_stamps(lines: Sequence[Line]) -> dict[int, Label]:
    """Read the layout in which a time and a name have a line each, in either order, as older Teams files do."""
    times = {at: time for at, line in enumerate(lines) if (time := stamp_alone(line.text))}
    for step in (1, -1):
        beside = {at: lines[at + step].text for at in times if at + step >= 0 and at + max(step, 0) + 1 < len(lines)}
        likes = {
            at: likeness(name)
            for at, name in beside.items()
            if at + max(step, 0) + 1 not in times and not ends_sentence(name) and ":" not in name
        }
        if sum(like >= Likeness.NAME for like in likes.values()) >= max(2, 0.6 * len(times)):
            labels = {at: Label(None, "", time, Kind.STAMP) for at, time in times.items()}
            for at in filter(likes.get, likes):
                label = Label(speaker_name(beside[at]), "", times[at], Kind.STAMP, max(likes[at], Likeness.NAME))
                labels[min(at, at + step)], labels[max(at, at + step)] = label._replace(speaker=None), label
            return dict(sorted(labels.items()))
    return {}


class _Style:
    """How one document labels its turns. It is `dense` if most of its lines open with a few words and a colon."""

    def __init__(self, labels: Sequence[Label], dense: bool) -> None:
        self.dense = dense
        self.counts = Counter(label.key for label in labels)
        self.kinds = Counter(label.kind for label in labels if label.likeness >= Likeness.NAME)
        usual = [one for one in labels if self.counts[one.key] > 1 or one.likeness == Likeness.FORMAL or one.time]
        usual = [one for one in usual if one.kind != Kind.OWN_LINE or one.could_be_a_person]
        named = [one for one in usual if one.likeness >= Likeness.NAME]
        votes = Counter(one.kind for one in named)
        self.kind = max(votes, key=lambda kind: (votes[kind], kind != Kind.OWN_LINE), default=Kind.COLON)
        self.is_a_record = self.kind in (Kind.STOP, Kind.OWN_LINE)
        own = [one for one in named if one.kind == self.kind]
        self.known = {one.key for one in own}
        self.formal = bool(own) and sum(one.likeness == Likeness.FORMAL for one in own) >= 0.8 * len(own)
        self.capitals = 2 * sum(one.has_capitals for one in own) > len(own)
        self.alone = bool(own) and sum(not one.words for one in own) >= 0.7 * len(own)
        self.lower_case = 3 * sum(one.words[:1].islower() for one in own) > len(own)
        repeats = sum(one.key == other.key for one, other in pairwise(own))
        self.names_every_line = dense and not self.alone and 5 * repeats > len(own)

    def judge(self, label: Label, line: str, after_break: bool) -> Label | None:
        """Return the label if it is believed, one without a speaker if it is in doubt, and None if it is no label."""
        recurs, unsure = self.counts[label.key] > 1, Label(None, line)
        known, formal = label.key in self.known, label.likeness == Likeness.FORMAL
        match label.kind:
            case Kind.COLON:
                return self._judge_colon(label, line, after_break)
            case Kind.QUESTION:
                return label if self.counts["q"] and after_break else None
            case Kind.STAMP | Kind.STOP if label.likeness == Likeness.LOOSE:
                stands_out = after_break or (self.alone and not label.words)
                return (label if recurs else unsure) if label.kind == self.kind and stands_out else None
            case Kind.STAMP:
                return label if self.kinds[Kind.STAMP] > 1 or self.kinds.total() == 1 or known else unsure
            case Kind.STOP:
                alike = label.has_capitals or (self.kind == Kind.STOP and (recurs or not self.capitals))
                return label if after_break and alike and not _VOCATIVE.fullmatch(label.speaker or "") else None
            case Kind.OWN_LINE if self.kind == Kind.OWN_LINE:
                return label if known or label.could_be_a_person else unsure if after_break else None
            case Kind.OWN_LINE if self.is_a_record:
                return unsure if after_break and line.isupper() else None
            case _:
                return label if after_break and (known or (formal and has_title(label.speaker or ""))) else None

    def _judge_colon(self, label: Label, line: str, after_break: bool) -> Label | None:
        if label.key in self.known or label.time:
            return label
        if label.likeness == Likeness.FORMAL and (after_break or label.has_capitals):
            return label
        if self.kind != Kind.COLON or self.alone == bool(label.words) or not (after_break or self.dense):
            return None
        unsure, words = Label(None, line), len(label.key.split())
        if label.likeness >= Likeness.NAME:
            return unsure if self.formal and words == 1 and len(label.key) > 1 else label
        if words <= 2 or regex.search(r"[|@/\d]", label.key):  # It may be a name as people type it into Zoom.
            return label if self.counts[label.key] > 1 or (self.dense and not self.formal) else unsure
        return None if label.words[:1].islower() and not self.lower_case else unsure
