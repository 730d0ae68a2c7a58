"""Offsets as other tools count them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from claimscan_core.errors import ClaimScanError
from claimscan_core.formats.reading import UnfitSpanError
from claimscan_core.text.types import Post, Span


def to_units(text: str, offset: int) -> int:
    """Convert an offset in code points to UTF-16 units, of which an emoji takes two."""
    return len(text[:offset].encode("utf-16-le", errors="replace")) // 2


def from_units(text: str, units: int) -> int:
    """Convert an offset in UTF-16 units to code points."""
    before = _first_units(text, units)
    if to_units(before, len(before)) != units:
        raise ClaimScanError(f"The offset {units} lies outside the text, or in the middle of an emoji.")
    return len(before)


def _first_units(text: str, units: int) -> str:
    return text.encode("utf-16-le", errors="replace")[: 2 * units].decode("utf-16-le", errors="ignore")


def with_spans(post: Post, marks: Iterable[tuple[Span, object]]) -> Post:
    """Give a post its spans. One that comes with its text is checked against that, and moved if need be."""
    spans = []
    for span, quoted in marks:
        if isinstance(quoted, str) and quoted.strip():
            fitting = (
                one for one in _readings(post.text, span) if _bare(post.text[one.start : one.end]) == _bare(quoted)
            )
            if (fit := next(fitting, None)) is None:
                raise UnfitSpanError(post, quoted)
            span = fit
        spans.append(span)
    return replace(post, spans=tuple(spans))


def _bare(text: str) -> str:
    """Label Studio writes a line break in a span's text as a backslash and an n."""
    return "".join(text.replace("\\n", "").split())


def _readings(text: str, span: Span) -> Iterator[Span]:
    """Yield what the offsets could mean: code points or UTF-16 units, with each line end as it is, as one or as two."""
    yield span
    for line_end in (None, "\n", "\r\n"):
        counted = re.sub(r"\r?\n", line_end, text) if line_end else text
        for cut in (lambda whole, offset: whole[:offset], _first_units):
            start, end = (_length_in(text, cut(counted, offset)) for offset in (span.start, span.end))
            yield replace(span, start=start, end=end)


def _length_in(text: str, opening: str) -> int:
    """Return the length of a text's opening, given a form of that opening that differs only in carriage returns."""
    kept = [at for at, letter in enumerate(text) if letter != "\r"]
    size = len(opening.replace("\r", ""))
    return kept[size - 1] + 1 if size else 0
