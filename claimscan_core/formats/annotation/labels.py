"""The label that other tools give a claim: CLAIM, or its kind."""

from typing import Any

from claimscan_core.text.types import Span


def label_of(span: Span) -> str:
    """Its kind in capitals, if it has one."""
    return (span.kind or "claim").upper()


def kind_of(label: Any) -> str | None:
    """The kind that a label, or the first of a list of labels, may name. A workspace keeps only those that it has."""
    name = label[0] if isinstance(label, list) and label else label
    return name if isinstance(name, str) and (name := name.strip().lower()) not in ("", "?", "claim") else None
