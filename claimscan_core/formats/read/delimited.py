"""CSV and TSV, with any common separator. A broken row costs only itself."""

import csv
import io
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TextIO

from claimscan_core.formats.read.columns import is_known
from claimscan_core.formats.read.header import SAMPLE_ROWS, Row, find_header
from claimscan_core.formats.reading import Choices

_SEPARATORS = "\t,;|"
_DECLARATION = re.compile(r'"?sep=(.)"?[\r\n]')
# Well above the longest post, so that such a row is reported for its length and not as broken.
csv.field_size_limit(2**22)


def find_separator(head: str, name: str, choices: Choices) -> str | None:
    """Return the separator of a file that starts with `head`. It is "" for a single column, and None for plain text."""
    if declared := _DECLARATION.match(head):
        return declared[1]
    promised = name.lower().endswith((".csv", ".tsv")) or bool(choices.columns or choices.header_row)
    trials = []
    for separator in _SEPARATORS:
        if not (sample := _sample(head, separator)):
            continue
        at, rows = find_header(sample, choices), [row.cells for row in sample]
        body = rows[at or 0 :]
        width = len(rows[at]) if at is not None else Counter(map(len, rows)).most_common(1)[0][0]
        even = sum(len(row) == width for row in body) / len(body)
        known = at is not None and any(map(is_known, rows[at]))
        # In prose, a space follows the comma.
        prose = 2 * sum(cell.startswith(" ") for row in body for cell in row[1:]) > len(body) * (width - 1)
        known &= promised or not prose or all(len(cell.split()) <= 2 for cell in body[0])
        if width > 1 and (known or (even >= 0.8 and not prose and (promised or len(body) > 2 or separator == "\t"))):
            trials.append((known, round(even, 1), width, separator))
    if trials:
        return max(trials)[-1]
    return "" if promised or is_known(head.lstrip().splitlines()[0]) else None


def _sample(head: str, separator: str) -> list[Row]:
    rows = islice(_parse(io.StringIO(head, newline=""), separator), SAMPLE_ROWS)
    return [
        Row(number, cells) for number, (cells, _) in enumerate(rows, start=1) if cells and any(map(str.strip, cells))
    ]


def read_rows(text: TextIO, separator: str, head: str, choices: Choices) -> Iterator[Row]:
    """Yield the rows, with a fault for each that does not fit the header."""
    sample = _sample(head, separator or ",")
    at = find_header(sample, choices) if sample else None
    width = len(sample[at].cells) if at is not None else None if separator else 1
    padded = at is not None and bool(separator) and all(cell.startswith(" ") for cell in sample[at].cells[1:])
    for number, (cells, line) in enumerate(_parse(text, separator or ",", padded), start=1):
        if number == 1 and _DECLARATION.match(line):
            continue
        if cells is None:
            yield Row(number, [], "A quotation mark is never closed, or the file was cut short here.")
        elif not separator:
            yield Row(number, [",".join(cells)])
        elif width and any(map(str.strip, cells[width:])):
            yield Row(
                number, [], f"The row has {len(cells)} cells, not {width}. Put text with {separator!r} in quotes."
            )
        elif width and len(cells) < width and line.strip() and not line.endswith(("\n", "\r")):
            yield Row(number, [], "The file was cut short here.")
        else:
            yield Row(number, cells)


def _parse(lines: Iterable[str], separator: str, padded: bool = False) -> Iterator[tuple[list[str] | None, str]]:
    """Yield each row's cells, or None, and its last line. After a stray quote, go back to the line that follows it."""
    source = iter(lines)
    again: deque[str] = deque()
    taken: list[str] = []

    def feed() -> Iterator[str]:
        while line := again.popleft() if again else next(source, ""):
            taken.append(line)
            yield line

    while True:
        try:
            for cells in csv.reader(feed(), delimiter=separator, strict=True, skipinitialspace=padded):
                yield cells, taken[-1]
                taken.clear()
            return
        except csv.Error:
            line = taken[0]
            again.extendleft(reversed(taken[1:]))
            taken.clear()
            yield _loosely(line, separator), line


def _loosely(line: str, separator: str) -> list[str] | None:
    """Read a line whose writer did not escape its quotes."""
    if separator != "\t" and line.count('"') % 2:
        return None
    return line.rstrip("\r\n").split(separator)
