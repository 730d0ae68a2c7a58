"""Writes CSV that a spreadsheet shows as it was meant, and never runs."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from typing import BinaryIO

Cells = dict[str, str]
"""A row, by its columns' `name_key`."""

# Formulas, and numbers that would lose their leading zeros or their last digits.
_UNSAFE = re.compile(r"'*(?:\s*[=+\-@＝＋－＠]|[\t\r]|0\d+\Z|\d{12,}\Z)")


def protect(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run or round."""
    return f"'{text}" if _UNSAFE.match(text) else text


def unprotect(cell: str) -> str:
    """Remove the apostrophe that `protect` added, and nothing else."""
    return cell[1:] if cell.startswith("'") and _UNSAFE.match(cell) else cell


def write_csv(header: Sequence[str], rows: Iterable[Sequence[object]], stream: BinaryIO, encoding: str) -> None:
    """Write rows, and leave the stream open. Text is quoted, so a spreadsheet set to `;` cannot cut a formula out."""
    text = io.TextIOWrapper(stream, encoding=encoding, newline="")
    try:
        plain = all(name.isidentifier() for name in header)
        csv.writer(text, quoting=csv.QUOTE_MINIMAL if plain else csv.QUOTE_ALL).writerow(header)
        csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(rows)
    finally:
        text.detach()
