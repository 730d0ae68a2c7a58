"""The list of claims for a meeting, as CSV or XLSX."""

from collections.abc import Iterable, Sequence
from typing import BinaryIO

from claimscan_core.formats.sheets.cells import protect, write_csv
from claimscan_core.formats.sheets.xlsx import EXCEL_CELL, Value, write_xlsx

HEADER = ("claim", "posts", "reach", "first seen", "last seen", "status", "verdict", "link", "checked before")
_WIDTHS = {"claim": 70, "status": 18, "verdict": 20, "link": 30, "checked before": 60}


def write(rows: Iterable[Sequence[Value]], stream: BinaryIO, excel: bool) -> None:
    """Write rows in the order of HEADER."""
    guard = (lambda text: text[:EXCEL_CELL]) if excel else protect
    safe = ([guard(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    if excel:
        write_xlsx(HEADER, safe, stream, _WIDTHS)
    else:
        write_csv(HEADER, safe, stream, "utf-8-sig")
