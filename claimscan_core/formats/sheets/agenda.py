"""Lists of claims, as CSV, as XLSX, and as a page to print."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape
from itertools import groupby
from pathlib import Path
from string import Template
from typing import BinaryIO

from claimscan_core.formats.sheets.cells import protect, write_csv
from claimscan_core.formats.sheets.xlsx import EXCEL_CELL, Value, write_xlsx

Row = Mapping[str, Value]

# Scripts read these columns by their place, so a new one goes at the end.
HEADER = (
    *("claim", "posts", "reach", "first seen", "last seen", "status", "verdict", "link", "checked before"),
    *("title", "speaker", "kind", "why", "owner", "due", "tags", "note"),
)
FOR_A_MEETING = ("part", "title", "speaker", "why", "status", "owner", "due", "note", "tags", "claim", "checked before")

_WIDTHS = {"claim": 70, "title": 60, "why": 45, "note": 40, "checked before": 60, "link": 30}
_WIDTHS |= dict.fromkeys(["part", "speaker", "status", "owner", "verdict", "tags"], 20)


def write(rows: Iterable[Row], stream: BinaryIO, excel: bool, header: Sequence[str] = HEADER) -> None:
    """Write those of the rows' cells that the header names."""
    guard = (lambda text: text[:EXCEL_CELL]) if excel else protect
    safe = ([guard(cell) if isinstance(cell, str) else cell for cell in map(row.get, header)] for row in rows)
    if excel:
        write_xlsx(header, safe, stream, _WIDTHS)
    else:
        write_csv(header, safe, stream, "utf-8-sig")


def write_page(title: str, rows: Iterable[Row], stream: BinaryIO) -> None:
    """A table for each part. An empty cell leaves room to write in."""
    head = "<thead><tr><th>Claim</th><th>Why</th><th>Owner</th><th>Due</th></tr></thead>"
    tables = "".join(
        f"<h2>{escape(str(part))}</h2><table>{head}{''.join(map(_line, some))}</table>"
        for part, some in groupby(rows, key=lambda row: row["part"])
    )
    page = Template(Path(__file__).with_name("agenda.html").read_text(encoding="utf-8"))
    stream.write(page.substitute(title=escape(title), tables=tables or "<p>There is no claim to discuss.</p>").encode())


def _line(row: Row) -> str:
    cell = {name: escape(str(value or "")) for name, value in row.items()}
    beneath = "".join(f'<p dir="auto">{cell[name]}</p>' for name in ("speaker", "note", "tags") if cell[name])
    claim = f'<div dir="auto">{cell["title"]}</div>{beneath}'
    return "<tr>" + "".join(f"<td>{text}</td>" for text in (claim, cell["why"], cell["owner"], cell["due"])) + "</tr>"
