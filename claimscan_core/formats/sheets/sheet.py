"""ClaimScan's tables for editors, as CSV or XLSX, with a row for each claim or for each post."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby, repeat
from typing import BinaryIO

from claimscan_core.formats.annotation.jsonl import read_details, read_source
from claimscan_core.formats.annotation.labels import kind_of
from claimscan_core.formats.annotation.offsets import with_spans
from claimscan_core.formats.reading import Entry, entry
from claimscan_core.formats.sheets import xlsx
from claimscan_core.formats.sheets.cells import Cells, protect, unprotect, write_csv
from claimscan_core.text.spans import rounded
from claimscan_core.text.types import DETAILS, Post, Span

# Scripts read these columns by their place, so a new one goes at the end.
_TAIL = ("source", "claim_score", "reviewer", "note", "author", "date", "url", "quoted", "reach")
_LAST = ("lang", *(name for name in DETAILS if name not in _TAIL))
_HEADERS = {
    False: ("id", "text", "claim", "start", "end", *_TAIL, "kind", "worth", *_LAST),
    True: ("id", "text", "claims", "offsets", *_TAIL, "kinds", "worth", *_LAST),
}
_WIDTHS = {"id": 22, "text": 60, "claim": 60, "claims": 60}
_UNKNOWN = "?"


def _rows(posts: Iterable[Post], by_post: bool) -> Iterator[list[xlsx.Value]]:
    """A row for a post has a line for each claim in its cells, and the greatest of their worths."""
    for post in posts:
        spans, tail = post.spans or (), [getattr(post, name) for name in _TAIL]
        last = [getattr(post, name) for name in _LAST]
        claims = [post.text[span.start : span.end] for span in spans]
        if by_post:
            offsets = " ".join(f"[{span.start}:{span.end}]" for span in spans)
            kinds = "\n".join(span.kind or _UNKNOWN for span in spans) if any(span.kind for span in spans) else None
            worth = max((span.worth for span in spans if span.worth is not None), default=None)
            yield [post.id, post.text, "\n".join(claims), offsets, *tail, kinds, rounded(worth), *last]
        elif not spans:
            yield [post.id, post.text, None, None, None, *tail, None, None, *last]
        else:
            for claim, span in zip(claims, spans, strict=True):
                yield [post.id, post.text, claim, span.start, span.end, *tail, span.kind, rounded(span.worth), *last]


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
    marks = [(row["start"], row["end"], row.get("kind"), unprotect(row["claim"])) for row in rows if row.get("start")]
    kinds = chain(first.get("kinds", "").splitlines(), repeat(None))
    marks += [(start, end, next(kinds), "") for start, end in re.findall(r"(\d+):(\d+)", first.get("offsets", ""))]
    source = read_source(first["source"].strip().lower())
    post = Post(first["text"], first["id"] or None, None, source, **read_details(first))
    return with_spans(
        post, ((Span(int(start), int(end), kind=kind_of(kind)), said) for start, end, kind, said in marks)
    )
