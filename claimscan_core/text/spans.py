"""Checks, moves and compares spans, and writes and reads their stored form."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from operator import attrgetter
from typing import Any

from claimscan_core.errors import ClaimScanError
from claimscan_core.text.types import ASSERTS, Span

Spans = tuple[Span, ...]
_FIELDS = attrgetter(*Span.__slots__)


def to_stored(spans: Iterable[Span]) -> list[list[Any]]:
    """Return spans as the database and the editor hold them.

    Each is a list of its fields in order, without the unknown ones at the end.
    """
    stored = []
    for span in spans:
        fields = [rounded(value) if isinstance(value, float) else value for value in _FIELDS(span)]
        while fields[-1] is None:
            fields.pop()
        stored.append(fields)
    return stored


def from_stored(stored: Iterable[Sequence[Any]]) -> Spans:
    """Read spans from the form that `to_stored` gives."""
    return tuple(Span(*fields) for fields in stored)


def rounded(figure: float | None) -> float | None:
    """Round a model's figure to the digits that are stored and exported."""
    return None if figure is None else round(figure, 4)


def outline(spans: Iterable[Span]) -> list[list[int]]:
    """Return only the offsets of some spans."""
    return [[span.start, span.end] for span in spans]


def says_the_same(new: Sequence[Span], old: Sequence[Span]) -> bool:
    """Say whether the new spans are the old ones, and give no kind or stance that the old ones do not."""
    return outline(new) == outline(old) and all(
        one.kind in (None, other.kind) and one.stance in (None, other.stance or ASSERTS)
        for one, other in zip(new, old, strict=True)
    )


def tidy_spans(text: str, spans: Iterable[Span]) -> Spans:
    """Trim white space, put the spans in order and join those that overlap. Those that only touch stay two."""
    tidy: list[Span] = []
    for span in sorted(spans, key=lambda span: span.start):
        if not 0 <= span.start <= span.end <= len(text):
            raise ClaimScanError(f"The span {span.start}-{span.end} does not lie in a text of {len(text)} characters.")
        stretch = text[span.start : span.end]
        start, end = span.end - len(stretch.lstrip()), span.start + len(stretch.rstrip())
        if start >= end:
            continue
        if tidy and start < tidy[-1].end:
            first = tidy[-1]
            labels = {name: getattr(first, name) or getattr(span, name) for name in ("kind", "stance", "topic")}
            tidy[-1] = Span(first.start, max(end, first.end), **labels)
        else:
            tidy.append(replace(span, start=start, end=end))
    return tuple(tidy)


def move_spans(spans: Iterable[Span], source: str, target: str) -> Spans:
    """Carry tidy spans over to a text that differs from theirs in white space alone."""
    if source == target:
        return tuple(spans)
    old, new = ([offset for offset, letter in enumerate(text) if not letter.isspace()] for text in (source, target))
    moved = dict(zip(old, new, strict=True))
    return tuple(replace(span, start=moved[span.start], end=moved[span.end - 1] + 1) for span in spans)
