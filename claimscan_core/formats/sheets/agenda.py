"""Writes lists of claims, as CSV, as XLSX, and as a page to print."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape
from itertools import groupby
from pathlib import Path
from string import Template
from typing import BinaryIO, NamedTuple

from claimscan_core.formats.sheets.cells import protect, write_csv
from claimscan_core.formats.sheets.xlsx import EXCEL_CELL, Marked, Value, write_xlsx

Row = Mapping[str, Value | Marked]

# Scripts read these columns by their place, so a new one goes at the end.
HEADER = (
    *("claim", "posts", "reach", "first seen", "last seen", "status", "verdict", "link", "checked before"),
    *("title", "speaker", "kind", "why", "owner", "due", "tags", "note", "topic", "context", "follows"),
)
FOR_A_MEETING = (
    *("part", "title", "speaker", "why", "status", "owner", "due", "note", "tags", "claim", "checked before"),
    *("topic", "context", "first seen", "posts", "post link", "selection", "follows"),
)

_WIDTHS = {"claim": 70, "context": 70, "title": 60, "checked before": 60, "follows": 60}
_WIDTHS |= dict.fromkeys(["why", "note", "selection"], 40)
_WIDTHS |= dict.fromkeys(["part", "speaker", "status", "owner", "verdict", "tags", "link", "post link"], 20)
_HEAD = "<thead><tr><th>Claim</th><th>Owner</th><th>Due</th></tr></thead>"


class Part(NamedTuple):
    """A section of the meeting sheet. `extent` says how many of its claims are shown, such as "25 of 293"."""

    title: str
    extent: str
    rows: Sequence[Row]
    by_topic: bool


def write(rows: Iterable[Row], stream: BinaryIO, excel: bool, header: Sequence[str] = HEADER) -> None:
    """Write those of the rows' cells that the header names. In XLSX, a claim's words are bold within their context."""
    lines = ([row.get(name) for name in header] for row in rows)
    if excel:
        write_xlsx(header, (list(map(_for_excel, line)) for line in lines), stream, _WIDTHS)
    else:
        write_csv(header, (list(map(_for_csv, line)) for line in lines), stream, "utf-8-sig")


def _for_excel(cell: Value | Marked) -> Value | Marked:
    if isinstance(cell, Marked):
        return cell if len("".join(cell)) <= EXCEL_CELL else "".join(cell)[:EXCEL_CELL]
    return cell[:EXCEL_CELL] if isinstance(cell, str) else cell


def _for_csv(cell: Value | Marked) -> Value:
    return protect("".join(cell)) if isinstance(cell, str | Marked) else cell


def write_page(title: str, narrowed: str, parts: Iterable[Part], stream: BinaryIO) -> None:
    """Write a table for each part that has rows. An empty cell leaves room to write in."""
    page = Template(Path(__file__).with_name("agenda.html").read_text(encoding="utf-8"))
    filled = page.substitute(
        title=escape(title),
        narrowed=narrowed and f'<p class="narrowed">This sheet has only some claims. {escape(narrowed)}</p>',
        parts="\n".join(_table(part) for part in parts if part.rows) or "<p>There is no claim to discuss.</p>",
    )
    stream.write(filled.encode())


def _table(part: Part) -> str:
    lines = []
    for topic, rows in groupby(part.rows, key=lambda row: part.by_topic and str(row["topic"] or "no topic")):
        lines += [f'<tr class="topic"><th colspan="3"><h3>{escape(topic.capitalize())}</h3></th></tr>'] if topic else []
        lines += map(_line, rows)
    return f"<h2>{escape(part.title)} <small>{escape(part.extent)}</small></h2><table>{_HEAD}{''.join(lines)}</table>"


def _html(cell: Value | Marked) -> str:
    if isinstance(cell, Marked):
        return f"{escape(cell.before)}<mark>{escape(cell.words)}</mark>{escape(cell.after)}"
    return escape(str(cell or "")).replace("\n", "<br>")


def _line(row: Row) -> str:
    cell = {name: _html(value) for name, value in row.items()}
    speaker, link = cell["speaker"], cell["post link"]
    facts = [speaker and f"<b><bdi>{speaker}</bdi></b>", cell["when"], cell["count"], cell["why"]]
    beneath = [
        cell["context"] if cell["context"] != cell["title"] else "",
        " · ".join(filter(None, [*facts, link and f'<a href="{link}" rel="noreferrer">{link}</a>'])),
        cell["checked before"] and f"<b>Earlier fact-check.</b> {cell['checked before']}",
        *(cell[name] for name in ("link", "note", "tags")),
    ]
    claim = cell["follows"] and f"<p>After {cell['follows']}</p>"
    claim += f'<a class="claim" dir="auto" href="{cell["claim link"]}">{cell["title"]}</a>'
    claim += "".join(f"<p>{text}</p>" for text in beneath if text)
    return f"<tr><td>{claim}</td><td>{cell['owner']}</td><td>{cell['due by']}</td></tr>"
