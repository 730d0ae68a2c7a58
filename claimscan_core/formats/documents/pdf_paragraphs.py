"""Joins the lines of a PDF into paragraphs, across columns and pages."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from claimscan_core.formats.documents.bidi import is_right_to_left
from claimscan_core.formats.documents.layout import Row, is_tabular
from claimscan_core.text.conventions import Kind
from claimscan_core.text.names import Likeness
from claimscan_core.text.sentences import ends_sentence
from claimscan_core.text.speakers import label_of
from claimscan_core.text.stamps import stamp_alone
from claimscan_core.text.wrapping import BULLET, LONG_PASSAGE

_LEADER = re.compile(r"(?:\. ?){6}")  # The dots in a table of contents.
_NEIGHBOURS, _MOST_ASIDES, _MOST_CAPTIONS = 6, 40, 2


class PrintedLine(NamedTuple):
    """A line with its place. `start` and `end` are measured in the direction in which it is read."""

    text: str
    page: int
    start: float
    end: float
    y: float
    size: float
    tabular: bool


def line_of(row: Row, page: int) -> PrintedLine:
    """Join a row's pieces. Two spaces stand for a wide gap, as between a speaker and a time."""
    backwards = is_right_to_left("".join(piece.text for piece in row))
    longest = max(row, key=lambda piece: len(piece.text))
    start, end = (-row[-1].right, -row[0].left) if backwards else (row[0].left, row[-1].right)
    text = "  ".join(piece.text for piece in (reversed(row) if backwards else row))
    return PrintedLine(
        text, page, start, end, longest.y, longest.size, is_tabular(row) or _LEADER.search(text) is not None
    )


def paragraphs_of(lines: Sequence[PrintedLine]) -> list[list[str]]:
    """Give each paragraph's lines. A caption or a box that stands inside a sentence comes after its paragraph."""
    lines = [line._replace(tabular=False) if _is_justified(lines, at) else line for at, line in enumerate(lines)]
    leadings = _leadings(lines)
    paragraphs: list[list[int]] = []
    length = 0
    for at, line in enumerate(lines):
        if at and not _parts(lines, at, leadings[round(line.size)], length):
            paragraphs[-1].append(at)
            length += len(line.text)
        else:
            paragraphs.append([at])
            length = len(line.text)
    joined: list[list[int]] = []
    for paragraph in paragraphs:
        if (earlier := _left_open(lines, joined[-_MOST_ASIDES:], paragraph[0])) is None:
            joined.append(paragraph)
        else:
            earlier += paragraph
    return [[lines[at].text for at in paragraph] for paragraph in joined]


def _is_justified(lines: Sequence[PrintedLine], at: int) -> bool:
    """Tell whether a line's wide gaps only stretch it from margin to margin, like the prose around it."""
    line, near = lines[at], lines[max(0, at - 2) : at + 3]
    return line.tabular and any(
        not one.tabular and abs(one.end - line.end) < 1 and _same_size(one, line) for one in near
    )


def _leadings(lines: Sequence[PrintedLine]) -> dict[int, float]:
    """Find the usual distance between lines, for each size of type."""
    steps = defaultdict(list)
    for one, other in pairwise(lines):
        if _is_under(one, other) and _same_size(one, other):
            steps[round(other.size)].append(other.y - one.y)
    found = {size: min(sorted(drops)[len(drops) // 4], 2.6 * size) for size, drops in steps.items()}
    return defaultdict(float, found)


def _is_under(one: PrintedLine, other: PrintedLine) -> bool:
    reach = 4 * one.size
    return (
        one.page == other.page
        and other.y > one.y + 1
        and other.start < one.end + reach
        and one.start < other.end + reach
    )


def _same_size(one: PrintedLine, other: PrintedLine) -> bool:
    return abs(one.size - other.size) <= 0.08 * one.size


def _room(lines: Sequence[PrintedLine], at: int) -> float:
    """Measure what is left of a line's column after it, as a share of the column's width."""
    line, near = lines[at], lines[max(0, at - _NEIGHBOURS) : at + _NEIGHBOURS + 1]
    column = [one.end for one in near if abs(one.start - line.start) < 5 * line.size and one.size < 1.3 * line.size]
    return (max(column) - line.end) / (max(column) - line.start or 1)


def _is_closed(text: str) -> bool:
    return ends_sentence(text) or text.endswith(":")


def _opens_turn(text: str) -> bool:
    label = label_of(text)
    return bool(stamp_alone(text) or (label and label.kind != Kind.OWN_LINE and label.likeness >= Likeness.NAME))


def _is_header(text: str) -> bool:
    """Tell whether a line holds only a speaker and a time, so that no sentence runs on from it."""
    label = label_of(text) if ":" in text else None
    return bool(stamp_alone(text) or (label and label.time and not label.words and label.likeness >= Likeness.NAME))


def _parts(lines: Sequence[PrintedLine], at: int, leading: float, length: int) -> bool:
    """Tell whether a paragraph ends before this line. `length` is how many characters it has so far."""
    one, other = lines[at - 1], lines[at]
    if not _is_under(one, other) or not _same_size(one, other) or other.y - one.y > 1.25 * leading:
        return True
    if one.text.endswith("-") and one.text[-2:-1].isalnum():
        return False
    if _is_header(one.text) or _is_header(other.text) or length > 10 * LONG_PASSAGE:
        return True
    room, first_word = _room(lines, at - 1), len(other.text.split()[0][:20]) + 1
    short = room / (1.001 - room) > first_word / len(one.text) + 0.04  # The next word would have fitted.
    closed, is_first = _is_closed(one.text) or one.text.endswith((";", "—", "--")), length == len(one.text)
    if BULLET.match(other.text) and (closed or short or other.text[0] in "•◦▪■●○‣"):
        return True
    if other.text[0].islower():
        return False
    if one.tabular or other.tabular or (is_first and _is_a_name(one.text, room)):
        return True
    if closed:
        indented = other.start > one.start + one.size / 2 and not is_first
        return short or indented or length > LONG_PASSAGE or _opens_turn(other.text)
    falls_short = room > 0.3 and one.text[-1] != "," and (is_first or lines[at - 2].end > one.end + 5 * one.size)
    return short and (falls_short or _opens_turn(other.text)) and (other.text[0].isupper() or other.text[0] in "([")


def _is_a_name(text: str, room: float) -> bool:
    """Tell whether a line holds only a speaker's name, as in Hansard."""
    label = label_of(text) if room > 0.3 or text.endswith(")") else None
    return label is not None and label.kind == Kind.OWN_LINE


def _left_open(lines: Sequence[PrintedLine], earlier: Sequence[list[int]], at: int) -> list[int] | None:
    """Find the paragraph whose sentence this line goes on with, though a page, a column or a box came between."""
    line, passed = lines[at], 0
    if line.tabular or BULLET.match(line.text) or _opens_turn(line.text):
        return None
    lower = line.text[0].islower()
    for paragraph in reversed(earlier):
        last = lines[paragraph[-1]]
        if _is_header(last.text) or line.page - last.page > 2:
            return None
        if not _same_size(last, line) or last.tabular:
            continue
        turned, is_next = not _is_under(last, line), paragraph is earlier[-1]
        full = _room(lines, paragraph[-1]) < 0.2 and (len(paragraph) > 1 or len(last.text) > 50)
        if not _is_closed(last.text):
            if (turned and full and not passed) or (lower and (is_next or (full and (turned or not passed)))):
                return paragraph
            if lower and not passed and len(paragraph) > 1:
                return paragraph
        if (passed := passed + 1) > _MOST_CAPTIONS or not lower or len(paragraph) > 3:
            return None
    return None
