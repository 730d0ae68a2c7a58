"""Excel and OpenDocument workbooks."""

import re
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import BinaryIO

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from claimscan_core.errors import ClaimScanError
from claimscan_core.formats.read import archives
from claimscan_core.formats.read.columns import prose_words
from claimscan_core.formats.read.header import SAMPLE_ROWS, Row
from claimscan_core.formats.read.tables import read_table
from claimscan_core.formats.reading import Choices, Entry, Reading, TextColumnError
from claimscan_core.formats.values import as_cell

MAX_CELLS = 100_000_000
"""A sheet is held as a full grid, so one stray value in a far corner could take all the memory."""


def check_extent(archive: zipfile.ZipFile) -> None:
    """Refuse an XLSX file whose sheets declare too many cells."""
    for member in archive.infolist():
        if member.filename.startswith("xl/worksheets/"):
            corner = re.search(rb'<dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"', archives.peek(archive, member))
            width = sum(26**place * (letter - 64) for place, letter in enumerate(corner[1][::-1])) if corner else 0
            if corner and width * int(corner[2]) > MAX_CELLS:
                raise ClaimScanError(f"A sheet spans more than {MAX_CELLS:,} cells. Save it as CSV.")


def read_workbook(stream: BinaryIO, choices: Choices) -> Reading:
    """Read the visible sheet with the most prose, since many open with a cover, then any with the same columns."""
    try:
        book = CalamineWorkbook.from_filelike(stream)
        sheets = [sheet for sheet in map(book.get_sheet_by_name, book.sheet_names) if sheet.start]
    except CalamineError as error:
        raise ClaimScanError(
            f"This workbook or document cannot be opened ({error}). "
            "Remove any password, or save it again as XLSX, CSV or DOCX."
        ) from error
    if not sheets:
        raise ClaimScanError("The workbook is empty. Check that its export finished.")
    names = tuple(sheet.name for sheet in sheets)
    if choices.part and not (sheets := [sheet for sheet in sheets if sheet.name.casefold() == choices.part.casefold()]):
        raise ClaimScanError(f"There is no sheet {choices.part!r}. Choose from: {', '.join(map(repr, names))}.")
    hidden = {sheet.name for sheet in book.sheets_metadata if sheet.visible != SheetVisibleEnum.Visible}
    shown = [sheet for sheet in sheets if sheet.name not in hidden] or sheets
    main = max(shown, key=_prose) if len(shown) > 1 else shown[0]

    def placed(reading: Reading) -> Reading:
        return replace(reading, parts=names, taken=replace(reading.taken, part=main.name))

    try:
        reading = placed(_read_sheet(main, choices))
    except TextColumnError as error:
        error.reading = placed(error.reading)
        raise
    if len(sheets) == 1:
        return reading

    def entries(sheet: CalamineSheet) -> Iterator[Entry]:
        if sheet not in shown:
            yield Entry(1, None, "This sheet is hidden. To import it, choose it.", sheet.name)
            return
        try:
            part = reading if sheet is main else _read_sheet(sheet, choices)
        except ClaimScanError:
            part = None
        if part and part.header == reading.header:
            yield from (entry._replace(member=sheet.name) for entry in part.entries)
        else:
            yield Entry(1, None, "This sheet has other columns. To import it, choose it.", sheet.name)

    return replace(reading, entries=chain.from_iterable(map(entries, sheets)))


def _prose(sheet: CalamineSheet) -> float:
    """Names and labels have a word or two, so only what goes beyond that counts."""
    cells = (cell for row in sheet.to_python(nrows=SAMPLE_ROWS) for cell in row if isinstance(cell, str))
    return sum(max(0.01, prose_words(cell) - 2) for cell in cells if cell)


def _read_sheet(sheet: CalamineSheet, choices: Choices) -> Reading:
    rows = (Row(number, list(map(as_cell, row))) for number, row in enumerate(sheet.iter_rows(), start=1))
    return read_table("Workbook", rows, choices)
