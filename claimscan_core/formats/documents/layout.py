"""Puts the pieces of text on a page or in a screenshot into the order in which they are read."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise
from statistics import median
from typing import NamedTuple

from claimscan_core.formats.documents.bidi import is_right_to_left
from claimscan_core.text.sentences import ends_sentence

_MOST_GUTTERS_TRIED, _MOST_NESTED_COLUMNS, _MOST_BLOCKS = 12, 6, 300


class Piece(NamedTuple):
    """Words that stand together on one line. `y` is their baseline, and grows down the page."""

    text: str
    left: float
    right: float
    y: float
    size: float


Row = list[Piece]
"""The pieces that are read as one line, from left to right."""


def level(one: Piece, other: Piece) -> bool:
    """Tell whether two pieces stand on the same line."""
    return abs(one.y - other.y) < min(0.5 * max(one.size, other.size), 0.8 * min(one.size, other.size))


def rows_of(pieces: Iterable[Piece]) -> list[Row]:
    """Gather the pieces that follow one another on the same line."""
    rows: list[Row] = []
    for piece in pieces:
        if rows and level(rows[-1][0], piece):
            rows[-1].append(piece)
        else:
            rows.append([piece])
    return [sorted(row, key=lambda piece: piece.left) for row in rows]


def top_down(rows: Sequence[Row]) -> list[Row]:
    """Move each block of lines behind those that stand above it. Browsers draw floats and lists out of their turn."""
    blocks: list[list[Row]] = []
    for row in rows:
        above = blocks[-1][-1] if blocks else None
        if above and 0 < row[0].y - above[0].y < 1.7 * row[0].size and _overlap(_extent([above]), _extent([row])):
            blocks[-1].append(row)
        else:
            blocks.append([row])
    if len(blocks) > _MOST_BLOCKS:
        return list(rows)
    extents, placed = [_extent(block) for block in blocks], dict[int, None]()

    def place(at: int) -> None:
        for other, block in enumerate(blocks):
            if other not in placed and block[-1][0].y < blocks[at][0][0].y and _overlap(extents[other], extents[at]):
                place(other)
        placed[at] = None

    for at in range(len(blocks)):
        if at not in placed:
            place(at)
    return [row for at in placed for row in blocks[at]]


def _extent(rows: Sequence[Row]) -> tuple[float, float]:
    return min(row[0].left for row in rows), max(row[-1].right for row in rows)


def _overlap(one: tuple[float, float], other: tuple[float, float]) -> bool:
    return one[0] < other[1] and other[0] < one[1]


def by_columns(rows: Sequence[Row], depth: int = 0) -> list[Row]:
    """Where the rows run across columns of prose, give each column's lines in turn. A table keeps its rows."""
    found = [(start, stop, x) for x in _gutters(rows) for start, stop in _clear_runs(rows, x)]
    ordered: list[Row] = []
    taken: list[tuple[int, int, float]] = []
    for start, stop, x in sorted(found, key=lambda run: run[0] - run[1]) if depth < _MOST_NESTED_COLUMNS else ():
        if all(stop <= other[0] or other[1] <= start for other in taken) and _are_columns(rows[start:stop], x):
            taken.append((start, stop, x))
    done = 0
    for start, stop, x in sorted(taken):
        sides = _sides(rows[start:stop], x)
        backwards = is_right_to_left("".join(piece.text for row in rows[start:stop] for piece in row))
        ordered += rows[done:start]
        ordered += [row for side in (reversed(sides) if backwards else sides) for row in by_columns(side, depth + 1)]
        done = stop
    return [*ordered, *rows[done:]]


def _gutters(rows: Sequence[Row]) -> list[float]:
    """Give the places beside which several lines start or end."""
    pieces = [piece for row in rows for piece in row]
    unit = median(piece.size for piece in pieces) / 2 if pieces else 1
    edges = Counter(round(edge / unit) for piece in pieces for edge in (piece.left - unit, piece.right + unit))
    return [edge * unit for edge, count in edges.most_common(_MOST_GUTTERS_TRIED) if count > 1]


def _clear_runs(rows: Sequence[Row], x: float) -> Iterable[tuple[int, int]]:
    start = 0
    for clear, run in groupby(not any(piece.left < x < piece.right for piece in row) for row in rows):
        stop = start + len(list(run))
        if clear and stop - start > 1:
            yield start, stop
        start = stop


def _sides(rows: Sequence[Row], x: float) -> tuple[list[Row], list[Row]]:
    left = [[piece for piece in row if piece.right <= x] for row in rows]
    right = [[piece for piece in row if piece.right > x] for row in rows]
    return list(filter(None, left)), list(filter(None, right))


def _are_columns(rows: Sequence[Row], x: float) -> bool:
    """Tell whether the rows mix two flows of text. In a table, a cell does not go on with the sentence above it."""
    sides = _sides(rows, x)
    changes = sum(one != other for one, other in pairwise(piece.right > x for row in rows for piece in row))
    if min(map(len, sides)) < 2 or changes < 3 or min(map(_usual_length, sides)) < 4:
        return False
    wide = [_usual_length(side) >= 15 or _usual_width(side) >= 7 for side in sides]
    shared = {piece for row in rows if row[0].right <= x < row[-1].right for piece in row}
    if len(shared) < min(map(len, sides)):  # The two sides do not even keep to the same lines.
        return any(wide)
    for side, is_wide in zip(sides, wide, strict=True):
        beside = [(above, row) for above, row in pairwise(side) if row[0] in shared]
        open_above = [row[0].text[0] for above, row in beside if not ends_sentence(above[-1].text)]
        running_on = sum(
            first.islower() or (all(wide) and first.isalpha() and not first.isupper()) for first in open_above
        )
        if is_wide and running_on >= max(1, 0.3 * len(beside)) and (all(wide) or running_on > 1):
            return True
    return False


def _usual_length(side: Sequence[Row]) -> float:
    return median(max(len(piece.text) for piece in row) for row in side)


def _usual_width(side: Sequence[Row]) -> float:
    return median(max((piece.right - piece.left) / piece.size for piece in row) for row in side)


def is_tabular(row: Row) -> bool:
    """Tell whether a row's pieces stand so far apart that they are cells or counts, and no sentence."""
    gaps = [(other.left - one.right) / one.size for one, other in pairwise(row) if len(one.text) > 2 or len(row) > 2]
    is_justified = len(gaps) > 1 and max(gaps) < 1.1 * min(gaps) and any(piece.text[0].islower() for piece in row)
    return not is_justified and (sum(gap > 1.8 for gap in gaps) > 1 or any(gap > 4 for gap in gaps))
