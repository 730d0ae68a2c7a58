"""Checks and tidies spans that come from outside."""

from collections.abc import Iterable, Sequence

from claimscan_core.errors import ClaimScanError
from claimscan_core.text.types import Span


def tidy_spans(text: str, spans: Iterable[Span]) -> tuple[Span, ...]:
    """Trim white space, put the spans in order and join those that overlap."""
    tidy: list[Span] = []
    for span in sorted(spans, key=lambda span: span.start):
        if not 0 <= span.start <= span.end <= len(text):
            raise ClaimScanError(f"The span {span.start}-{span.end} does not lie in a text of {len(text)} characters.")
        stretch = text[span.start : span.end]
        start, end = span.end - len(stretch.lstrip()), span.start + len(stretch.rstrip())
        if start >= end:
            continue
        if tidy and start < tidy[-1].end:
            tidy[-1] = Span(tidy[-1].start, max(end, tidy[-1].end))
        else:
            tidy.append(Span(start, end, span.score))
    return tuple(tidy)


def move_spans(spans: Iterable[Span], source: str, target: str) -> tuple[Span, ...]:
    """Carry tidy spans over to a text that differs from theirs in white space alone."""
    if source == target:
        return tuple(spans)
    old, new = ([offset for offset, letter in enumerate(text) if not letter.isspace()] for text in (source, target))
    moved = dict(zip(old, new, strict=True))
    return tuple(Span(moved[span.start], moved[span.end - 1] + 1) for span in spans)


def to_pairs(spans: Iterable[Span]) -> list[list[int]]:
    """Spans as the database and the editor hold them."""
    return [[span.start, span.end] for span in spans]


def from_pairs(pairs: Iterable[Sequence[int]] | None) -> tuple[Span, ...]:
    """The inverse of `to_pairs`."""
    return tuple(Span(start, end) for start, end in pairs or ())
