"""Takes off a PDF's pages what is not running text: heads, page numbers, line numbers and footnotes."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from claimscan_core.formats.documents.layout import Piece, Row, rows_of
from claimscan_core.formats.documents.raised import CLOSE, OPEN

_PAGE_NUMBER = re.compile(
    r"[-–—\[ ]*(?:page |p\. ?)?(?:\d{1,4}|[ivx]{1,5})(?: ?(?:of|/) ?\d+)?[-–—\] ]*", re.IGNORECASE
)
_OF_A_PRINTOUT = re.compile(r"^VerDate |\b[Pp]age \d+ of \d+|^\d+/\d+$|^\d\d?[/.]\d\d?[/.]\d{2,4},? \d\d?:\d\d")
_NOTE_MARK = re.compile(rf"{OPEN}([^{CLOSE}]{{1,4}}){CLOSE}\s*|(\d{{1,3}}|[*†‡]+)[.)]?(?:\s+|$|(?=[^\W\d_][^\W\d_]))")
_EDGE_ROWS, _MARGIN, _OUTER_MARGIN = 3, 0.16, 0.06


class Sheet(NamedTuple):
    """The pieces of text on a page, and where its upper and lower edges are."""

    pieces: list[Piece]
    top: float
    bottom: float


class _Edge(NamedTuple):
    """A row at a page's top or foot, which may be a running head."""

    row: Row
    at_top: bool
    distance: float
    """How far it is from the paper's edge, as a share of the page's height."""


def without_heads(sheets: Sequence[Sheet]) -> list[list[Piece]]:
    """Leave out the rows that stand apart at the same place on several pages, with the same words or a page number."""
    edges = [list(_edges(sheet)) for sheet in sheets]
    signs = [[_signs(edge, number) for edge in page] for number, page in enumerate(edges)]
    seen = Counter(sign for page in signs for sign in set().union(*page))
    pages = []
    for number, sheet in enumerate(sheets):
        nearby = set().union(
            *(one for page in signs[max(0, number - 2) : number + 3] if page is not signs[number] for one in page)
        )
        heads = {
            piece
            for edge, own in zip(edges[number], signs[number], strict=True)
            if any(sign in nearby or seen[sign] > 3 for sign in own) or _is_surely_furniture(edge)
            for piece in edge.row
        }
        pages.append([piece for piece in sheet.pieces if piece not in heads])
    return pages


def _edges(sheet: Sheet) -> Iterator[_Edge]:
    """Yield the rows in the margins that a gap sets apart from the body."""
    rows = rows_of(sorted(sheet.pieces, key=lambda piece: piece.y))
    steps = sorted(other[0].y - one[0].y for one, other in pairwise(rows))
    height = sheet.bottom - sheet.top or 1
    for at_top, inwards in ((True, rows), (False, rows[::-1])):
        outer = [
            _Edge(row, at_top, abs(row[0].y - (sheet.top if at_top else sheet.bottom)) / height)
            for row in inwards[: _EDGE_ROWS + 1]
        ]
        count = 0
        for at, edge in enumerate(outer[:_EDGE_ROWS]):
            gap = outer[at + 1].distance - edge.distance if at + 1 < len(outer) else 1
            usual = min(steps[len(steps) // 4] if steps else 0, 2.2 * edge.row[0].size)
            if edge.distance < _MARGIN and (gap * height > 1.3 * usual or edge.distance < _OUTER_MARGIN):
                count = at + 1
        yield from outer[:count]


def _signs(edge: _Edge, page: int) -> set[tuple[object, ...]]:
    """Give what a running head would share with its like on other pages: its place, with its words or its count."""
    text, place = " ".join(piece.text for piece in edge.row), (edge.at_top, round(edge.distance * 200))
    numbers = [int(number) for number in re.findall(r"(?<![\d.,])\d{1,4}(?![\d%]|[.,]\d)", text)]
    if not edge.at_top and _NOTE_MARK.match(text) and len(edge.row) < 3 and text.endswith("."):
        return set()
    words = re.sub(r"\d+", "", text)
    apart = [int(one.text) for one in (edge.row[0], edge.row[-1]) if one.text.isdecimal() and len(one.text) < 6]
    counted = {(*place, words, at, number - page) for at, number in enumerate(numbers)}
    by_column = {(*place, "columns", number - 2 * page) for number in apart if edge.at_top and len(edge.row) > 1}
    return {(*place, text), *counted, *by_column, *((*place, number - page) for number in apart)}


def _is_surely_furniture(edge: _Edge) -> bool:
    """Tell a page number, and the lines that a browser or the printer of Congress adds, even on a single page."""
    if _PAGE_NUMBER.fullmatch(" ".join(piece.text for piece in edge.row)):
        return True
    return edge.distance < 2 * _OUTER_MARGIN and any(_OF_A_PRINTOUT.search(piece.text) for piece in edge.row)


def without_line_numbers(pieces: Sequence[Piece]) -> list[Piece]:
    """Leave out numbers that count evenly down a margin beside prose. A table's ranks and years stay."""
    words = [piece for piece in pieces if not piece.text.isdecimal()]
    prose = bool(words) and 3 * sum(len(piece.text) >= 25 for piece in words) >= len(words)
    running_on = 10 * sum(piece.text[0].islower() for piece in words) >= len(words)
    columns: list[list[Piece]] = []
    for piece in sorted(
        (one for one in pieces if one.text.isdecimal() and len(one.text) < 5), key=lambda one: one.right
    ):
        if columns and piece.right - columns[-1][-1].right < piece.size:
            columns[-1].append(piece)
        else:
            columns.append([piece])
    counting = {piece for column in columns if _counts_lines(column, prose and running_on, words) for piece in column}
    return [piece for piece in pieces if piece not in counting]


def _counts_lines(column: Sequence[Piece], beside_prose: bool, words: Sequence[Piece]) -> bool:
    ordered = sorted(column, key=lambda piece: piece.y)
    steps = [(int(other.text) - int(one.text), other.y - one.y) for one, other in pairwise(ordered)]
    if (
        len(steps) < 2
        or (step := median(rise for rise, _ in steps)) not in (1, 5, 10)
        or 1900 < int(ordered[0].text) < 2100
    ):
        return False
    if 5 * sum(piece.left < column[0].right and column[0].left < piece.right for piece in words) > len(words):
        return False  # The text runs over and under these numbers, so they are in no margin.
    height = max(piece.y for piece in words) - min(piece.y for piece in words) if words else 0
    if ordered[-1].y - ordered[0].y < height / 2 or step * len(steps) < 4:
        return False
    lines = [drop / rise for rise, drop in steps if rise == step]
    even = len(lines) >= 0.8 * len(steps) and median(lines) < 3 * column[0].size
    return even and (beside_prose or (len(steps) >= 20 and len(words) < 2 * len(steps) and ordered[0].text == "1"))


def split_notes(rows: Sequence[Row], body_size: float) -> tuple[list[Row], dict[str, list[str]]]:
    """Part a page's rows into its body and its footnotes. The notes come as their lines, under their marks."""
    cited = set(
        re.findall(rf"(?<=.){OPEN} ?([^{CLOSE}]+){CLOSE}", "\n".join(piece.text for row in rows for piece in row))
    )
    large = [row for row in rows if max(piece.size for piece in row) > 0.95 * body_size and row[0].text[0] != OPEN]
    body: list[Row] = []
    notes: dict[str, list[str]] = {}
    lines: list[str] | None = None
    for row in rows:
        text = " ".join(piece.text for piece in row)
        small = max(piece.size for piece in row) <= 0.95 * body_size or text[0] == OPEN
        beneath = (
            other
            for other in large
            if other[0].y > row[0].y and other[0].left < row[-1].right and row[0].left < other[-1].right
        )
        at_foot = small and bool(large) and len(row) < 3 and not any(beneath)
        mark = _NOTE_MARK.match(text) if at_foot else None
        name = (mark[1] or mark[2]).strip() if mark else ""
        follows = not notes or not name.isdecimal() or str(int(name) - 1) in notes
        if mark and name not in notes and (mark[1] or name in cited or (follows and (notes or name in "1*†"))):
            notes[name] = lines = [text[mark.end() :]]
        elif at_foot and lines is not None:
            lines.append(text)
        else:
            body.append(row)
            lines = None
    return body, notes
