"""The CSV of the CURT and X-CLAIM corpora: a list of tokens, and spans as inclusive token indices."""

import ast
import re
import warnings
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from operator import itemgetter
from typing import Any, BinaryIO

from claimscan_core.errors import ClaimScanError
from claimscan_core.formats.annotation.jsonl import read_source
from claimscan_core.formats.reading import Entry, entry
from claimscan_core.formats.sheets.cells import Cells, protect, unprotect, write_csv
from claimscan_core.text.types import Post, Span
from claimscan_core.text.words import word_offsets

_LEADING_PUNCTUATION = re.compile(r"\W*\s")


def matches(keys: Sequence[str]) -> bool:
    """Say whether a header, as `name_key` gives it, is this format's."""
    return {"tokens", "spanstartindex", "spanendindex"}.issubset(keys)


def read_rows(rows: Iterable[tuple[int, Cells, str]]) -> Iterator[Entry]:
    """Yield a post a row."""
    return (Entry(number, None, fault) if fault else entry(number, _read, cells) for number, cells, fault in rows)


def _list(cell: str) -> list[Any]:
    try:
        with warnings.catch_warnings(action="ignore"):
            return list(ast.literal_eval(cell.strip() or "[]"))
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        raise ClaimScanError("The tokens and the span indices must each be a list, such as [3, 8].") from None


def _read(cells: Cells) -> Post:
    tokens, firsts, lasts = (_list(cells[key]) for key in ("tokens", "spanstartindex", "spanendindex"))
    # CURT's tokens carry their leading space and punctuation; X-CLAIM's are bare.
    gap = "" if "claimlabel" in cells or any(token.startswith(" ") for token in tokens) else " "
    text = gap.join(tokens)
    starts = accumulate((len(token) + len(gap) for token in tokens), initial=0)
    offsets = tuple(Span(start, end - len(gap)) for start, end in pairwise(starts))
    spans = []
    for first, last in zip(firsts, lasts, strict=True):
        if not 0 <= first <= last < len(tokens):
            raise ClaimScanError(f"A span from token {first} to token {last} cannot lie in {len(tokens)} tokens.")
        lead = _LEADING_PUNCTUATION.match(tokens[first])
        spans.append(Span(offsets[first].start + (lead.end() if lead else 0), offsets[last].end))
    source_id = unprotect(cells.get("id", "")) or None
    return Post(text, source_id, tuple(spans), read_source(cells.get("source")), tokens=offsets)


def _row(post: Post) -> list[object]:
    text, spans = post.text, post.spans or ()
    ends = [0, *map(itemgetter(1), word_offsets(text, spans))]
    ends += [len(text)] * (ends[-1] < len(text))
    tokens = [text[start:end] for start, end in pairwise(ends)]
    firsts = [bisect_right(ends, span.start) - 1 for span in spans]
    lasts = [ends.index(span.end) - 1 for span in spans]
    return [tokens, int(bool(spans)), firsts, lasts, protect(post.id or ""), post.source]


def write(posts: Iterable[Post], stream: BinaryIO) -> None:
    """Write CURT's four columns, then `id` and `source`. The tokens join to the exact text."""
    header = ["tokens", "claim_label", "span_start_index", "span_end_index", "id", "source"]
    write_csv(header, map(_row, posts), stream, "utf-8")
