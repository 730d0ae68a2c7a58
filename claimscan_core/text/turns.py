"""Cuts a transcript into its speakers' turns."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import regex

from claimscan_core.text.captions import sentences
from claimscan_core.text.conventions import NARRATION, NOT_SPOKEN, Kind
from claimscan_core.text.cues import is_subtitles, is_timed, read_cues
from claimscan_core.text.dialogue import names_speakers
from claimscan_core.text.names import Likeness, likeness
from claimscan_core.text.passages import Turn, rejoin, resumed, runs_on
from claimscan_core.text.sentences import ends_sentence
from claimscan_core.text.speakers import Label, Line, find_labels
from claimscan_core.text.stamps import BRACKETED_STAMP, SPOKEN_TIME, as_written, stamp_alone
from claimscan_core.text.wrapping import (
    LONG_PASSAGE,
    join_lines,
    without_line_numbers,
    without_page_marks,
)

_BRACKETED = regex.compile(r"[*_]*(\((?:[^()]++|(?1))*\)|\[(?:[^\[\]]++|(?1))*\])[*_.]*")
_ASIDES = regex.compile(r"(\(\p{Lu}[^()]{1,60}\) ?){1,3}")
_STANDS_UP = regex.compile(r"(?:[^.:!?]|hon\.){3,60} rose ?[—–-]+")
_CLIP_EDGE = regex.compile(r"(?i)\b(?:begin|end)\b.*\b(?:video|audio|clip|tape)")
_TIME_IN_WORDS = regex.compile(SPOKEN_TIME)
_INNER_STAMP = regex.compile(rf"^{BRACKETED_STAMP}:?\s*|\s\[\d\d:\d\d:\d\d\]")
_LONGEST_DIRECTION, _MOST_LINES_A_DIRECTION, _SHORTEST_WRAPPED_LINE = 43, 8, 50


def is_transcript(text: str) -> bool:
    """Tell whether a text names its speakers, or gives the time of each line."""
    lines = text.splitlines()
    spoken = [line for line in _filled(lines) if not _is_direction(line.text)]
    return is_subtitles(text) or names_speakers(spoken, find_labels(spoken)) or is_timed(lines)


def turns(lines: Sequence[str]) -> list[Turn]:
    """Give a passage for each turn, or each paragraph of a long one. Subtitles give one for each sentence."""
    if is_subtitles("\n".join(lines[:20])):
        return rejoin(sentences(read_cues(lines)))
    filled = _filled(lines)
    labels = find_labels(filled)
    if is_timed(lines) and not names_speakers(filled, labels):
        return rejoin(sentences(read_cues([line for line in lines if not NOT_SPOKEN.fullmatch(line.strip())])))
    return rejoin(passage for speech in _speeches(filled, labels) for passage in speech.passages())


def _filled(lines: Sequence[str]) -> list[Line]:
    """Give the lines that hold something. A remark in brackets that takes several lines becomes one."""
    plain = without_page_marks(without_line_numbers([line.replace("\xa0", " ") for line in lines]))
    margin = min((_indent(line) for line in plain if line.strip()), default=0)
    filled = [
        Line(number, line.strip(), _is_fresh(before, line, margin))
        for number, (before, line) in enumerate(pairwise(["", *plain]), start=1)
        if line.strip()
    ]
    if 2 * sum(line.fresh and line.text[0].islower() for line in filled[1:]) > sum(line.fresh for line in filled) / 2:
        filled = [line._replace(fresh=ends_sentence(before.text)) for before, line in pairwise([filled[0], *filled])]
    kept: list[Line] = []
    at = 0
    while at < len(filled):
        count, text = _lines_in_brackets(filled, at)
        if kept and _completes_a_name(kept[-1].text, text):
            kept[-1] = kept[-1]._replace(text=f"{kept[-1].text} {text}")
        elif not NOT_SPOKEN.fullmatch(text) and not _TIME_IN_WORDS.fullmatch(text):
            kept.append(filled[at]._replace(text=text))
        at += count
    return kept


def _completes_a_name(before: str, text: str) -> bool:
    """Tell whether a line holds a member's seat and party, or a minister's name, which Hansard puts under a label."""
    groups = _ASIDES.fullmatch(text)
    expected = groups and (len(groups.captures(1)) > 1 or before.startswith(("The ", "Lord ", "Baroness ")))
    return bool(expected) and before[-1].isalpha() and likeness(before) >= Likeness.NAME


def _is_fresh(before: str, line: str, margin: int) -> bool:
    """Tell whether a blank line or an indent opens a paragraph. Paragraphs of one line are indented alike."""
    return not before.strip() or _indent(line) > (margin if ends_sentence(before) else _indent(before))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _lines_in_brackets(lines: Sequence[Line], at: int) -> tuple[int, str]:
    first = lines[at].text
    if first[0] in "([" and first[1:2].isupper():
        for count in range(1, _MOST_LINES_A_DIRECTION + 1):
            if _BRACKETED.fullmatch(text := join_lines([line.text for line in lines[at : at + count]])):
                return count, text
    return 1, first


def _is_direction(text: str) -> bool:
    return bool(_BRACKETED.fullmatch(text) or _STANDS_UP.fullmatch(text))


@dataclass
class _Speech:
    """The lines from one label to the next. A blank line stands for the end of a paragraph."""

    opening: Turn
    lines: list[str] = field(default_factory=list)
    remarks: list[Turn] = field(default_factory=list)
    """What the record notes in brackets meanwhile, if it is too long to drop."""
    labelled: bool = True

    def add(self, text: str, fresh: bool) -> None:
        """Add a line. After an interruption or a blank line, a sentence that was left open goes on."""
        last = self.lines[-1] if self.lines else ":"
        left_open = len(last) > _SHORTEST_WRAPPED_LINE / 2 and (last[-1].islower() or last[-1] == ",")
        goes_on = last[-1] != ":" and (runs_on(last, text) or (self.labelled and left_open))
        if fresh and goes_on and (self.labelled or len(last) > _SHORTEST_WRAPPED_LINE):
            self.lines[-1] = resumed(last, text)
            return
        wrapped = self.labelled or (
            len(last) > _SHORTEST_WRAPPED_LINE and (goes_on or last.rpartition(" ")[2].islower())
        )
        self.lines += ["", text] if self.lines and (fresh or not wrapped) else [text]

    def passages(self) -> Iterator[Turn]:
        """Yield one passage, or one for each paragraph if the speech is long or stands before the first label."""
        paragraphs = list(self._paragraphs())
        if self.labelled and paragraphs and sum(map(len, paragraphs)) <= LONG_PASSAGE:
            paragraphs = ["\n\n".join(paragraphs)]
        for at, paragraph in enumerate(paragraphs):
            yield self.opening._replace(text=paragraph, after_gap=self.opening.after_gap and not at)
        yield from self.remarks

    def _paragraphs(self) -> Iterator[str]:
        held: list[str] = []
        length = 0
        for line in [*self.lines, ""]:
            if held and (not line or length > LONG_PASSAGE * (1 if ends_sentence(held[-1]) else 3)):
                yield " ".join(join_lines(held).split())
                held, length = [], 0
            held += [line] * bool(line)
            length += len(line)


def _speeches(lines: Sequence[Line], labels: dict[int, Label]) -> Iterator[_Speech]:
    speech, time, gap = _Speech(Turn(1, ""), labelled=False), None, False
    offices: dict[str, str | None] = {}
    stamped = 2 * sum(label.kind == Kind.STAMP for label in labels.values()) > len(labels)
    for at, (number, text, fresh) in enumerate(lines):
        label, stamp = labels.get(at), stamp_alone(text)
        if not label and stamp and stamped and text[0].isdigit():  # Otter leaves out a name that it does not know.
            label = Label(None, "", stamp)
        elif not label and _is_direction(text) and _CLIP_EDGE.search(text):
            label, gap = Label(None, ""), True
        elif not label and fresh and NARRATION.match(text):
            label = Label(None, text)
        if label and (label.speaker or label.time or speech.labelled):
            yield speech
            offices |= {label.office: label.speaker} if label.office else {}
            gap |= speech.opening.after_gap and not speech.lines
            speech = _Speech(Turn(number, "", offices.get(label.speaker or "", label.speaker), label.time or time, gap))
            text, time = label.words, None
        elif label and not label.words:
            continue
        elif stamp:
            time = stamp
            continue
        elif speech.labelled and _is_direction(text) and not (not fresh and regex.match(r".[a-z].*\d|.\d", text)):
            if len(text) > _LONGEST_DIRECTION or regex.search(r"\d|: ", text):
                speech.remarks.append(Turn(number, text))
            gap = True
            continue
        if (inner := _INNER_STAMP.match(text)) and inner["time"] and not speech.lines:
            speech.opening = speech.opening._replace(time=speech.opening.time or as_written(inner["time"]))
        if text := _INNER_STAMP.sub("", text):
            speech.add(text, fresh or gap)
            time = None
        gap = False
    yield speech
