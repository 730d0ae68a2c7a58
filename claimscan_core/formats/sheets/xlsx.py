"""Writes a workbook of one sheet, in which all text is typed as text.

XlsxWriter takes 16 s for 100,000 of our rows, and the part of the format that we need is small.
"""

import re
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, islice
from string import ascii_uppercase
from typing import BinaryIO

from claimscan_core.errors import ClaimScanError

EXCEL_ROWS, EXCEL_CELL = 1_048_576, 32_767
Value = str | int | float | None

_WRAPPED_FROM_WIDTH = 40
_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f'xmlns="{_SCHEMAS}/spreadsheetml/2006/main"'
_OFFICE = f"{_SCHEMAS}/officeDocument/2006/relationships"
_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml"
_FIXED_PARTS = {
    "[Content_Types].xml": f"""<Types xmlns="{_SCHEMAS}/package/2006/content-types">
        <Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
        <Override PartName="/xl/workbook.xml" ContentType="{_TYPE}.sheet.main+xml"/>
        <Override PartName="/xl/styles.xml" ContentType="{_TYPE}.styles+xml"/>
        <Override PartName="/xl/worksheets/sheet1.xml" ContentType="{_TYPE}.worksheet+xml"/></Types>""",
    "_rels/.rels": f"""<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">
        <Relationship Id="rId1" Type="{_OFFICE}/officeDocument" Target="xl/workbook.xml"/></Relationships>""",
    "xl/_rels/workbook.xml.rels": f"""<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">
        <Relationship Id="rId1" Type="{_OFFICE}/worksheet" Target="worksheets/sheet1.xml"/>
        <Relationship Id="rId2" Type="{_OFFICE}/styles" Target="styles.xml"/></Relationships>""",
    "xl/workbook.xml": f"""<workbook {_MAIN} xmlns:r="{_OFFICE}">
        <sheets><sheet name="Claims" sheetId="1" r:id="rId1"/></sheets></workbook>""",
    # Cell styles: 0 is plain, 1 is bold and 2 is wrapped.
    "xl/styles.xml": f"""<styleSheet {_MAIN}>
        <fonts><font><sz val="11"/><name val="Calibri"/></font>
        <font><b/><sz val="11"/><name val="Calibri"/></font></fonts>
        <fills><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>
        <borders><border/></borders><cellStyleXfs><xf/></cellStyleXfs>
        <cellXfs><xf xfId="0"/><xf xfId="0" fontId="1" applyFont="1"/>
        <xf xfId="0" applyAlignment="1"><alignment vertical="top" wrapText="1"/></xf></cellXfs>
        <cellStyles><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>""",
}
_FROZEN_HEADER = '<sheetView workbookViewId="0"><pane ySplit="1" topLeftCell="A2" state="frozen"/></sheetView>'
# What XML cannot hold is written as _xHHHH_, and so is the underscore of text that already looks like that.
_SPECIAL = re.compile("[&<>_\x00-\x08\x0b-\x1f\ufffe\uffff](?:(?<!_)|(?=x[0-9A-Fa-f]{4}))")
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}


def write_xlsx(
    header: Sequence[str], rows: Iterable[Sequence[Value]], stream: BinaryIO, widths: Mapping[str, int]
) -> None:
    """Write at most 26 columns under a frozen header. `widths` are in characters; a wide column wraps its text."""
    sizes = [widths.get(name, 12) for name in header]
    columns = (f'<col min="{at}" max="{at}" width="{size}" customWidth="1"/>' for at, size in enumerate(sizes, 1))
    styles = [' s="2"' if size >= _WRAPPED_FROM_WIDTH else "" for size in sizes]
    parts = chain(
        [f"<worksheet {_MAIN}><sheetViews>{_FROZEN_HEADER}</sheetViews><cols>{''.join(columns)}</cols><sheetData>"],
        [_row(1, header, [' s="1"'] * len(header))],
        (_row(number, row, styles) for number, row in enumerate(rows, start=2)),
        ["</sheetData></worksheet>"],
    )
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book:
        for name, xml in _FIXED_PARTS.items():
            book.writestr(name, xml)
        with book.open("xl/worksheets/sheet1.xml", "w") as sheet:
            while chunk := "".join(islice(parts, 500)):
                sheet.write(chunk.encode())


def _row(number: int, values: Sequence[Value], styles: Sequence[str]) -> str:
    if number > EXCEL_ROWS:
        raise ClaimScanError(f"Excel holds at most {EXCEL_ROWS:,} rows. Export one import, or use CSV.")
    cells, row = [], str(number)
    for column, value, style in zip(ascii_uppercase, values, styles, strict=False):
        if value and isinstance(value, str):
            if len(value) > EXCEL_CELL:
                raise ClaimScanError(
                    f"The row of {values[0]} is over Excel's {EXCEL_CELL:,} characters a cell. Use CSV."
                )
            text = f'<t xml:space="preserve">{_SPECIAL.sub(_escape, value)}</t>'
            cells.append(f'<c r="{column}{row}"{style} t="inlineStr"><is>{text}</is></c>')
        elif value is not None and value != "":
            cells.append(f'<c r="{column}{row}"><v>{value}</v></c>')
    return f'<row r="{row}">{"".join(cells)}</row>'


def _escape(match: re.Match[str]) -> str:
    return _ENTITIES.get(match[0]) or f"_x{ord(match[0]):04X}_"
