"""The label that other tools give a claim: CLAIM, or its kind."""

from collections.abc import Mapping
from typing import Any

from claimscan_core.formats.values import read_fields
from claimscan_core.text.types import STANCES, TOPICS, Span

_CHOICES = {"stance": STANCES, "topic": TOPICS}


def label_of(span: Span) -> str:
    """Return a span's kind in capitals, or CLAIM if it has none."""
    return (span.kind or "claim").upper()


def labelled_span(start: int, end: int, values: Mapping[str, Any]) -> Span:
    """Make a span with the optional fields that are among these values. An unknown stance or topic is dropped."""
    fields: dict[str, Any] = read_fields(Span, values) | {"kind": kind_of(values.get("kind"))}
    for name, choices in _CHOICES.items():
        fields[name] = choice if (choice := fields.get(name, "").lower()) in choices else None
    return Span(start, end, **fields)


def kind_of(label: Any) -> str | None:
    """Return the kind that a label, or the first of a list of labels, may name.

    A workspace keeps only those that it has.
    """
    name = label[0] if isinstance(label, list) and label else label
    return name if isinstance(name, str) and (name := name.strip().lower()) not in ("", "?", "claim") else None
