"""ClaimScan's tables for editors, as CSV or XLSX, with a row for each claim or for each post."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from tempfile import TemporaryFile
from typing import Any, BinaryIO

from claimscan_core.domain.declarations import known_fields, optional_fields
from claimscan_core.formats.annotation.jsonl import read_details, read_source, read_span, span_record
from claimscan_core.formats.annotation.offsets import with_spans
from claimscan_core.formats.read.columns import name_key
from claimscan_core.formats.reading import Entry, Record, entry
from claimscan_core.formats.sheets import xlsx
from claimscan_core.formats.sheets.cells import Cells, protect, unprotect, write_csv
from claimscan_core.formats.values import as_date
from claimscan_core.text.provenance import PROVENANCE_FIELDS, Provenance
from claimscan_core.text.types import Post, Span

KIND = "ClaimScan table"
_POST_FIELDS = ("id", "text", "source", "claim_score", "reviewer", "note", "lang")
_SPAN_FIELDS = tuple(field.name for field in optional_fields(Span))
_OF_A_CLAIM = ("start", "end", "claim", *_SPAN_FIELDS)
# Scripts read these columns by their place, so a field that is not named here goes after them.
_PLACED = (
    *("id", "text", "claim", "start", "end", "source", "claim_score", "reviewer", "note"),
    *("author", "date", "url", "quoted", "reach", "kind", "worth", "lang", "title", "time"),
)
_OTHERS, _CLASH = "other_columns", " (imported)"
_BY_CLAIM = tuple(name for name in dict.fromkeys((*_PLACED, *_SPAN_FIELDS, *PROVENANCE_FIELDS)) if name != _OTHERS)
_RENAMED_BY_POST = {"claim": "claims", "start": "offsets", "kind": "kinds"}
_BY_POST = tuple(_RENAMED_BY_POST.get(name, name) for name in _BY_CLAIM if name != "end")
_HEADERS = {False: _BY_CLAIM, True: _BY_POST}
_NAMES = {name_key(name): name for name in (*_BY_CLAIM, *_BY_POST)}
_WIDTHS = {"id": 22, "text": 60, "claim": 60, "claims": 60}
_UNKNOWN = "?"


@contextmanager
def _table(posts: Iterable[Post], by_post: bool) -> Iterator[tuple[list[str], Iterator[list[xlsx.Value]]]]:
    """Give the header and the rows. They wait in a file, since the last post may still add one of its own columns."""
    others: dict[str, None] = {}
    with TemporaryFile("w+", encoding="utf-8") as waiting:
        for post in posts:
            own = post.other_columns or {}
            others.update(dict.fromkeys(own))
            cells = [own.get(name) for name in others]
            waiting.writelines(f"{json.dumps(row + cells)}\n" for row in _rows(post, by_post))
        waiting.seek(0)
        header = [*_HEADERS[by_post], *(protect(name + _CLASH * _clashes(name)) for name in others)]
        yield header, (row + [None] * (len(header) - len(row)) for row in map(json.loads, waiting))


def _clashes(name: str) -> bool:
    return name_key(name.replace(_CLASH, "")) in _NAMES


def _rows(post: Post, by_post: bool) -> Iterator[list[xlsx.Value]]:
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
    with _table(posts, by_post) as (header, rows):
        safe = ([protect(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
        write_csv(header, safe, stream, "utf-8-sig")


def write_xlsx(posts: Iterable[Post], stream: BinaryIO, by_post: bool = False) -> None:
    """Write a workbook. Only text that looks protected already needs protecting, so that it is read back as it is."""
    with _table(posts, by_post) as (header, rows):
        safe = ([protect(cell) if isinstance(cell, str) and cell[:1] == "'" else cell for cell in row] for row in rows)
        xlsx.write_xlsx(header, safe, stream, _WIDTHS)


def matches(keys: Sequence[str]) -> bool:
    """Say whether a header, as `name_key` gives it, is one of ours."""
    return {"id", "text", "source"}.issubset(keys) and ({"claim", "start", "end"}.issubset(keys) or "offsets" in keys)


def read_rows(header: Sequence[str], rows: Iterable[tuple[int, list[str], str]]) -> Iterator[Entry]:
    """Yield a post for the rows that share an id and a text, wherever sorting has put them."""
    ours = {_NAMES[key]: at for at, name in reversed(list(enumerate(header))) if (key := name_key(name)) in _NAMES}
    others = {at: unprotect(name) for at, name in enumerate(header) if at not in ours.values()}
    others = {at: name.removesuffix(_CLASH) if _clashes(name) else name for at, name in others.items()}
    posts: dict[tuple[str, str], tuple[int, Record, list[Cells]]] = {}
    for number, cells, fault in rows:
        if fault:
            yield Entry(number, None, fault)
            continue
        row = {name: unprotect(cells[at]) for name, at in ours.items() if at < len(cells) and cells[at]}
        if (post := (row.get("id", ""), row.get("text", ""))) not in posts:
            posts[post] = number, {_OTHERS: {}}, []
        _, fields, claims = posts[post]
        # A note that someone has typed on one of a post's rows counts, whichever row that is.
        _merge(fields, row)
        _merge(fields[_OTHERS], {name: unprotect(cells[at]) for at, name in others.items() if any(cells[at : at + 1])})
        claims += [{name: row[name] for name in _OF_A_CLAIM if name in row}] if "start" in row else _claims_in(row)
    for number, fields, claims in posts.values():
        yield entry(number, _read, (fields, claims))


def _merge(known: Record, row: Cells) -> None:
    for name, cell in row.items():
        if known.setdefault(name, cell) != cell and name == "note" and cell not in known[name]:
            known[name] = cell if known[name] in cell else f"{known[name]}\n{cell}"


def _read(found: tuple[Record, Sequence[Cells]]) -> Post:
    fields, claims = found
    source = read_source(fields.get("source", "").strip().lower())
    if fields.get("date", "").replace(".", "").isdecimal():  # A spreadsheet may have made it a day's number.
        fields["date"] = as_date(fields["date"])
    post = Post(fields.get("text", ""), fields.get("id"), None, source, **read_details(fields))
    marks = ((read_span(one), one.get("claim")) for one in claims)
    return with_spans(post, marks)


def _claims_in(row: Cells) -> list[Cells]:
    """Undo `_in_one_row`. The worth is that of a single claim, or else only the greatest, and so not read."""
    offsets = re.findall(r"(\d+):(\d+)", row.get("offsets", ""))
    lines = {name: row.get(_RENAMED_BY_POST.get(name, name), "").splitlines() for name in _SPAN_FIELDS}
    lines["worth"] *= len(offsets) == 1
    return [
        {"start": start, "end": end} | {name: values[at] for name, values in lines.items() if at < len(values)}
        for at, (start, end) in enumerate(offsets)
    ]
