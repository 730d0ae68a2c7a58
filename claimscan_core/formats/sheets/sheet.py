"""ClaimScan's tables for editors, as CSV or XLSX, with a row for each claim or for each post."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import BinaryIO

from claimscan_core.formats.annotation.jsonl import read_source
from claimscan_core.formats.reading import Entry, entry
from claimscan_core.formats.sheets import xlsx
from claimscan_core.formats.sheets.cells import Cells, protect, unprotect, write_csv
from claimscan_core.formats.values import as_count
from claimscan_core.text.types import Post, Span

_DETAILS = ("reviewer", "note", "author", "date", "url", "quoted")
_TAIL = ("source", "claim_score", *_DETAILS, "reach")
_HEADERS = {False: ("id", "text", "claim", "start", "end", *_TAIL), True: ("id", "text", "claims", "offsets", *_TAIL)}
_WIDTHS = {"id": 22, "text": 60, "claim": 60, "claims": 60}


def _rows(posts: Iterable[Post], by_post: bool) -> Iterator[list[xlsx.Value]]:
    for post in posts:
        spans = post.spans or ()
        claims = [post.text[span.start : span.end] for span in spans]
        middles: list[tuple[xlsx.Value, ...]]
        if by_post:
            middles = [("\n".join(claims), " ".join(f"[{span.start}:{span.end}]" for span in spans))]
        else:
            middles = [(claim, span.start, span.end) for claim, span in zip(claims, spans, strict=True)]
        tail = [getattr(post, name) for name in _TAIL]
        for middle in middles or [(None, None, None)]:
            yield [post.id, post.text, *middle, *tail]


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
    first = {key: unprotect(cell) for key, cell in rows[0].items()}
    offsets = [(row["start"], row["end"]) for row in rows if row.get("start")]
    offsets += re.findall(r"(\d+):(\d+)", first.get("offsets", ""))
    return Post(
        first["text"],
        first["id"] or None,
        tuple(Span(int(start), int(end)) for start, end in offsets),
        read_source(first["source"].strip().lower()),
        reach=as_count(first.get("reach")),
        claim_score=None,
        tokens=None,
        **{name: first.get(name) or None for name in _DETAILS},
    )
