"""Excel and OpenDocument workbooks."""

from typing import BinaryIO

from python_calamine import CalamineError, CalamineWorkbook

from claimscan_core.errors import ClaimScanError
from claimscan_core.formats.reading import Columns, Reading
from claimscan_core.formats.tables import Row, read_table
from claimscan_core.formats.values import as_cell

_SAMPLE_ROWS = 1000


def read_workbook(stream: BinaryIO, chosen: Columns) -> Reading:
    """Read the sheet with the most text: reports often open with a cover or a summary."""
    try:
        book = CalamineWorkbook.from_filelike(stream)
        sheets = [book.get_sheet_by_name(name) for name in book.sheet_names]
        sheet = max(sheets, key=lambda sheet: len(str(sheet.to_python(nrows=_SAMPLE_ROWS))))
    except (CalamineError, ValueError) as error:
        raise ClaimScanError(
            f"This workbook cannot be opened ({error}). Remove any password, or save it again as XLSX or CSV."
        ) from error
    cells = sheet.iter_rows() if sheet.height else ()
    rows = (Row(number, list(map(as_cell, row))) for number, row in enumerate(cells, start=1))
    return read_table(f"Workbook, sheet {sheet.name!r}" if len(sheets) > 1 else "Workbook", rows, chosen)
