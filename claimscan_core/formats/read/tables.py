"""Reads posts from rows of cells, whichever kind of file they came in."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from claimscan_core.errors import ClaimScanError
from claimscan_core.formats.annotation import curt
from claimscan_core.formats.platforms.layouts import Layout, find_layout
from claimscan_core.formats.read.columns import guess_others, guess_text, is_known, name_key
from claimscan_core.formats.reading import Columns, Entry, Reading
from claimscan_core.formats.sheets import sheet
from claimscan_core.formats.values import as_count, as_date, as_text
from claimscan_core.text.types import Post

SAMPLE_ROWS = 200
_TITLE_ROWS = 30
_ROUNDED_ID = re.compile(r"\d[.,]\d+e\+\d+", re.IGNORECASE)
_STATUS_LINK = re.compile(r"/status(?:es)?/(\d+)")


class Row(NamedTuple):
    """A row's number as a spreadsheet shows it, and its cells or why they could not be read."""

    number: int
    cells: list[str]
    fault: str = ""


def read_table(kind: str, rows: Iterable[Row], chosen: Columns, header: Sequence[str] | None = None) -> Reading:
    """Find the header unless it is given, guess the columns that the user has not chosen, and read on."""
    filled = (row for row in rows if row.fault or any(map(str.strip, row.cells)))
    sample = list(islice(filled, SAMPLE_ROWS))
    if not any(row.cells for row in sample):
        raise ClaimScanError("No row of this file can be read. Check that it is complete, or export it again.")
    if header is None:
        at = find_header([row.cells for row in sample], chosen)
        header = [""] * max(len(row.cells) for row in sample) if at is None else sample[at].cells
        sample = sample if at is None else sample[at + 1 :]
    names = _distinct(header)
    # Files that were joined end to end repeat their header.
    body = (row for row in chain(sample, filled) if row.cells != header)

    if "text" not in chosen:
        keys = [name_key(name) for name in names]
        records = ((row.number, dict(zip(keys, row.cells, strict=False)), row.fault) for row in body)
        if curt.matches(keys):
            return Reading("CURT CSV", curt.read_rows(records))
        if sheet.matches(keys):
            return Reading("ClaimScan table", sheet.read_rows(records))

    layout = find_layout(names)
    columns = dict(layout.columns(names) if layout else guess_others(names))
    columns |= {role: tuple(_find(name, names) for name in wanted) for role, wanted in chosen.items()}
    if not columns.get("text"):
        columns["text"] = (guess_text(names, [row.cells for row in sample]),)
    indices = {role: [names.index(name) for name in wanted] for role, wanted in columns.items()}
    entries = _entries(body, indices, layout, names if chosen.get("text") else ())
    return Reading(layout.kind if layout else kind, entries, names, columns, plain=layout is None)


def find_header(rows: Sequence[Sequence[str]], chosen: Columns) -> int | None:
    """The index of the header among a table's first rows. Titles may stand above it, and it may be missing."""
    wanted = {name_key(name) for names in chosen.values() for name in names}
    sizes = [sum(bool(cell.strip()) for cell in row) for row in rows]
    usual = Counter(reversed(sizes[len(sizes) // 2 :])).most_common(1)[0][0]
    for index, row in enumerate(rows[:_TITLE_ROWS]):
        keys = [name_key(cell) for cell in row]
        if find_layout(row) or curt.matches(keys):
            return index
        if sizes[index] >= min(usual, max(sizes[index:])) and _looks_like_names(row):
            if any(map(is_known, row)) or wanted.intersection(keys):
                return index
            if sizes[index] > 1 and sizes[index] >= max(sizes) - 1 and _stands_out(row, rows[index + 1 :]):
                return index
    return None


def _looks_like_names(row: Sequence[str]) -> bool:
    cells = [cell for cell in row if cell.strip()]
    data = sum(
        not any(map(str.isalpha, cell)) or "://" in cell or cell.rstrip().endswith((".", "!", ":")) for cell in cells
    )
    return data <= len(cells) // 5


def _stands_out(row: Sequence[str], body: Sequence[Sequence[str]]) -> bool:
    """Whether the row has a word above a column of numbers, or a short cell above one of long ones."""
    for index, name in enumerate(row):
        cells = [other[index] for other in body if index < len(other) and other[index]]
        if name and cells and not any(letter.isalpha() for cell in cells for letter in cell):
            return True
        if name and cells and all(len(other) <= 30 for other in row) and 2 * len(name) < min(map(len, cells)):
            return True
    return False


def _distinct(header: Sequence[str]) -> tuple[str, ...]:
    names: dict[str, None] = {}
    for number, cell in enumerate(header, start=1):
        name = cell.strip() or f"Column {number}"
        while name in names:
            name += f" ({number})"
        names[name] = None
    return tuple(names)


def _find(wanted: str, names: tuple[str, ...]) -> str:
    found = [name for name in names if name == wanted] or [name for name in names if name_key(name) == name_key(wanted)]
    if not found:
        raise ClaimScanError(f"There is no column {wanted!r}. Choose from: {', '.join(map(repr, names))}.")
    return found[0]


def _entries(
    rows: Iterable[Row], indices: dict[str, list[int]], layout: Layout | None, names: Sequence[str]
) -> Iterator[Entry]:
    def first(cells: list[str], role: str) -> str | None:
        for index in indices.get(role, ()):
            if index < len(cells) and cells[index].strip():
                return cells[index]
        return None

    for number, cells, fault in rows:
        if fault:
            yield Entry(number, None, fault)
            continue
        text, url = first(cells, "text") or "", first(cells, "url")
        source_id, remark = _source_id(first(cells, "id"), url)
        post = Post(
            text=layout.repair(text) if layout else text,
            id=source_id,
            author=as_text(first(cells, "author")),
            date=as_date(first(cells, "date")),
            url=as_text(url),
            reach=as_count(*(cells[index] for index in indices.get("reach", ()) if index < len(cells))),
            quoted=first(cells, "quoted"),
        )
        yield Entry(number, post, remark, cells=dict(zip(names, cells, strict=False)) if names else None)


def _source_id(cell: str | None, url: str | None) -> tuple[str | None, str]:
    """The post's id, from its link if the cell is empty or a spreadsheet has ruined it, and any warning."""
    given = (cell or "").strip().strip("\"'")
    if given and not _ROUNDED_ID.fullmatch(given):
        return given, ""
    linked = match[1] if url and (match := _STATUS_LINK.search(url)) else None
    if not given:
        return linked, ""
    remedy = "It was taken from the link instead." if linked else "To keep ids, upload the file as it was exported."
    return linked or given, f"A spreadsheet has rounded the id. {remedy}"
