"""Finds a table's header. Titles may stand above it, and it may be missing."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from claimscan_core.formats.annotation import curt
from claimscan_core.formats.platforms.layouts import find_layout
from claimscan_core.formats.read.columns import is_known, is_text_name, name_key
from claimscan_core.formats.reading import Choices
from claimscan_core.formats.sheets import sheet

SAMPLE_ROWS = 200
_TITLE_ROWS = 30


class Row(NamedTuple):
    """A row's number as a spreadsheet shows it, and its cells or why they could not be read."""

    number: int
    cells: list[str]
    fault: str = ""


def find_header(rows: Sequence[Row], choices: Choices) -> int | None:
    """Return the header's index among a table's first rows that are not empty."""
    if choices.header_row is not None:
        return next((index for index, row in enumerate(rows) if row.number == choices.header_row), None)
    return next(iter(header_candidates(rows, choices)), None)


def header_candidates(rows: Sequence[Row], choices: Choices) -> list[int]:
    """Return the indices of the rows that could be the header, the likeliest first."""
    wanted = {name_key(name) for names in choices.columns.values() for name in names}
    table = [row.cells for row in rows]
    sizes = [sum(bool(cell.strip()) for cell in cells) for cells in table]
    usual = Counter(reversed(sizes[len(sizes) // 2 :])).most_common(1)[0][0]
    found: list[int] = []
    for index, cells in enumerate(table[:_TITLE_ROWS]):
        keys, below = [name_key(cell) for cell in cells], table[index + 1 :]
        if find_layout(cells) or curt.matches(keys) or sheet.matches(keys):
            return [index]
        known = sum(is_known(cell) or key in wanted for cell, key in zip(cells, keys, strict=True))
        unnamed_index = sizes[index] > 1 and not cells[0].strip()  # R and pandas give the row numbers no heading.
        wide = sizes[index] + unnamed_index >= min(usual, max(sizes[index:])) or known > 1
        if not (wide and _looks_like_names(cells)) or (found and not _is_label_row(cells, below)):
            continue
        if any(is_text_name(cell) or key in wanted for cell, key in zip(cells, keys, strict=True)):
            return [index, *found]
        if known or (sizes[index] > 1 and sizes[index] >= max(sizes) - 1 and _stands_out(cells, below)):
            after_a_gap = index and rows[index].number > rows[index - 1].number + 1
            found.insert(0 if after_a_gap else len(found), index)
    return found


def _looks_like_names(row: Sequence[str]) -> bool:
    cells = [cell for cell in row if cell.strip()]
    data = sum(
        not any(map(str.isalpha, cell)) or "://" in cell or cell.rstrip().endswith((".", "!", ":")) for cell in cells
    )
    return data <= len(cells) // 5


def _is_label_row(row: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    """To overrule an earlier row, its cells must be short, and none may come again in its column as data do."""
    again = any(cell and cell == under for other in below for cell, under in zip(row, other, strict=False))
    return bool(below) and not again and all(len(cell.split()) <= 3 for cell in row)


def _stands_out(row: Sequence[str], body: Sequence[Sequence[str]]) -> bool:
    """Say whether the row has a word above a column of numbers, or a short cell above one of long ones."""
    for index, name in enumerate(row):
        cells = [other[index] for other in body if index < len(other) and other[index]]
        if name and cells and not any(letter.isalpha() for cell in cells for letter in cell):
            return True
        if name and cells and all(len(other) <= 30 for other in row) and 2 * len(name) < min(map(len, cells)):
            return True
    return False
