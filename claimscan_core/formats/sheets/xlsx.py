"""Writes a workbook of one sheet, in which all text is typed as text."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import BinaryIO, NamedTuple

from claimscan_core.errors import ClaimScanError

EXCEL_ROWS, EXCEL_CELL = 1_048_576, 32_767
Value = str | int | float | None

_WRAPPED_FROM_WIDTH = 40


class Marked(NamedTuple):
    """A text in three parts, of which the middle one stands out."""

    before: str
    words: str
    after: str


def write_xlsx(
    header: Sequence[str], rows: Iterable[Sequence[Value | Marked]], stream: BinaryIO, widths: Mapping[str, int]
) -> None:
    """Write rows under a frozen header. `widths` are in characters; a wide column wraps its text."""
    import xlsxwriter

    with xlsxwriter.Workbook(stream, {"constant_memory": True, "use_zip64": True}) as book:
        sheet, wrapped = book.add_worksheet("Claims"), book.add_format({"text_wrap": True, "valign": "top"})
        for column, width in enumerate(widths.get(name, 12) for name in header):
            sheet.set_column(column, column, width, wrapped if width >= _WRAPPED_FROM_WIDTH else None)
        sheet.freeze_panes(1, 0)
        sheet.set_row(0, None, bold := book.add_format({"bold": True}))
        for number, row in enumerate(chain([header], rows)):
            if number >= EXCEL_ROWS:
                raise ClaimScanError(f"Excel holds at most {EXCEL_ROWS:,} rows. Export one import, or use CSV.")
            for column, value in enumerate(row):
                if isinstance(value, int | float):
                    sheet.write_number(number, column, value)
                elif isinstance(value, Marked):
                    parts = [part for part in (value.before, bold, value.words, value.after) if part]
                    sheet.write_rich_string(number, column, *parts)
                elif value and len(value) > EXCEL_CELL:
                    raise ClaimScanError(
                        f"The row of {row[0]} is over Excel's {EXCEL_CELL:,} characters a cell. Use CSV."
                    )
                elif value and value.startswith("<r>"):  # XlsxWriter would take it for rich text's own markup.
                    sheet.write_rich_string(number, column, "<", "r", value[2:])
                elif value:
                    sheet.write_string(number, column, value)
