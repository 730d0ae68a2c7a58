"""ClaimScan's tables for editors, as CSV or XLSX, with a row for each claim or for each post."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any, BinaryIO

from claimscan_core.domain.declarations import known_fields, optional_fields
from claimscan_core.formats.annotation.jsonl import read_details, read_source, span_record
from claimscan_core.formats.annotation.labels import labelled_span
from claimscan_core.formats.annotation.offsets import with_spans
from claimscan_core.formats.read.columns import name_key
from claimscan_core.formats.reading import Entry, Record, entry
from claimscan_core.formats.sheets import xlsx
from claimscan_core.formats.sheets.cells import Cells, protect, unprotect, write_csv
from claimscan_core.text.provenance import PROVENANCE_FIELDS, Provenance
from claimscan_core.text.types import Post, Span

_POST_FIELDS = ("id", "text", "source", "claim_score", "reviewer", "note", "lang")
_SPAN_FIELDS = tuple(field.name for field in optional_fields(Span))
# Scripts read these columns by their place, so a field that is not named here goes after them.
_PLACED = (
    *("id", "text", "claim", "start", "end", "source", "claim_score", "reviewer", "note"),
    *("author", "date", "url", "quoted", "reach", "kind", "worth", "lang", "title", "time"),
)
_BY_CLAIM = tuple(dict.fromkeys((*_PLACED, *_SPAN_FIELDS, *PROVENANCE_FIELDS)))
_RENAMED_BY_POST = {"claim": "claims", "start": "offsets", "kind": "kinds"}
_BY_POST = tuple(_RENAMED_BY_POST.get(name, name) for name in _BY_CLAIM if name != "end")
_HEADERS = {False: _BY_CLAIM, True: _BY_POST}
_NAMES = {name_key(name): name for name in (*_BY_CLAIM, *_BY_POST)}
_WIDTHS = {"id": 22, "text": 60, "claim": 60, "claims": 60}
_UNKNOWN = "?"


def _rows(posts: Iterable[Post], by_post: bool) -> Iterator[list[xlsx.Value]]:
    for post in posts:
        shared = {name: getattr(post, name) for name in _POST_FIELDS} | known_fields(post, Provenance)
        claims = [span_record(post.text, span) for span in post.spans or ()]
        for own in [_in_one_row(claims)] if by_post else [one | {"claim": one["text"]} for one in claims] or [{}]:
            cells = own | shared
            yield [_cell(cells.get(name)) for name in _HEADERS[by_post]]


def _in_one_row(claims: Sequence[Record]) -> Record:
    """Give each claim a line in the cells of a post's row. `worth` stays a number to sort by: the greatest."""
    lines = {
        _RENAMED_BY_POST.get(name, name): "\n".join(str(_cell(claim.get(name, _UNKNOWN))) for claim in claims)
        for name in _SPAN_FIELDS
        if any(name in claim for claim in claims)
    }
    return lines | {
        "claims": "\n".join(claim["text"] for claim in claims),
        "offsets": " ".join(f"[{claim['start']}:{claim['end']}]" for claim in claims),
        "worth": max((claim["worth"] for claim in claims if "worth" in claim), default=None),
    }


def _cell(value: Any) -> xlsx.Value:
    """Write a flag as a word that no spreadsheet translates, as they do TRUE and FALSE."""
    return ("yes" if value else "no") if isinstance(value, bool) else value


def write(posts: Iterable[Post], stream: BinaryIO, by_post: bool = False) -> None:
    """Write CSV, with the byte-order mark by which Excel knows UTF-8."""
    rows = ([protect(cell) if isinstance(cell, str) else cell for cell in row] for row in _rows(posts, by_post))
    write_csv(_HEADERS[by_post], rows, stream, "utf-8-sig")


def write_xlsx(posts: Iterable[Post], stream: BinaryIO, by_post: bool = False) -> None:
    """Write a workbook."""
    xlsx.write_xlsx(_HEADERS[by_post], _rows(posts, by_post), stream, _WIDTHS)


def matches(keys: Sequence[str]) -> bool:
    """Whether a header, as `name_key` gives it, is one of ours."""
    return {"id", "text", "source"}.issubset(keys) and ({"claim", "start", "end"}.issubset(keys) or "offsets" in keys)


def read_rows(rows: Iterable[tuple[int, Cells, str]]) -> Iterator[Entry]:
    """Yield a post for each run of rows that share an id and a text."""
    for _, run in groupby(rows, key=lambda row: (row[1].get("id"), row[1].get("text"), row[2] and row[0])):
        numbers, cells, faults = zip(*run, strict=True)
        yield Entry(numbers[0], None, faults[0]) if faults[0] else entry(numbers[0], _read, cells)


def _read(rows: Sequence[Cells]) -> Post:
    named = [{_NAMES.get(key, key): unprotect(cell) for key, cell in row.items()} for row in rows]
    first, claims = named[0], [row for row in named if row.get("start")] + _claims_in(named[0])
    source = read_source(first["source"].strip().lower())
    post = Post(first["text"], first["id"] or None, None, source, **read_details(first))
    return with_spans(post, ((labelled_span(int(one["start"]), int(one["end"]), one), one["claim"]) for one in claims))


def _claims_in(row: Cells) -> list[Cells]:
    """Undo `_in_one_row`. The worth is that of a single claim, or else only the greatest, and so not read."""
    offsets = re.findall(r"(\d+):(\d+)", row.get("offsets", ""))
    lines = {name: row.get(_RENAMED_BY_POST.get(name, name), "").splitlines() for name in _SPAN_FIELDS}
    lines["worth"] *= len(offsets) == 1
    return [
        {"start": start, "end": end, "claim": ""}
        | {name: values[at] for name, values in lines.items() if at < len(values)}
        for at, (start, end) in enumerate(offsets)
    ]
