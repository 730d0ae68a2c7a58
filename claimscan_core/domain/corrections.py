"""The rules by which a stored post is corrected, by a later import or by a person."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import accumulate
from typing import Any

from claimscan_core.domain.declarations import known_fields
from claimscan_core.text.provenance import Provenance
from claimscan_core.text.spans import Spans, tidy_spans
from claimscan_core.text.types import Span

CORRECTED_BY_HAND = frozenset({"author", "date", "day_first", "url"})
"""The fields that a person can correct, and that an import then leaves alone."""
_TOKEN = re.compile(r"\w+|\W")


def additions(stored: Provenance, given: Provenance, same_id: bool) -> dict[str, Any]:
    """Return what another file knows of a post that the workspace does not.

    Unless an id shows that it is the same post, the same text by another author or on another date adds nothing.
    """
    held, new = known_fields(stored, Provenance), known_fields(given, Provenance)
    if not same_id and any(held[name] != new[name] for name in ("author", "date") if name in held and name in new):
        return {}
    if held.get("date", given.date) != given.date:
        new.pop("day_first", None)
    added = {name: value for name, value in new.items() if name not in held}
    cells = (given.other_columns or {}) | (stored.other_columns or {})
    return added | ({"other_columns": cells} if cells != (stored.other_columns or {}) else {})


def corrections(stored: Provenance, given: Provenance, chosen_anew: Collection[str]) -> dict[str, Any]:
    """Return what changes when a post's own file is read again.

    A value that the file no longer gives is kept, since another file may have added it. It goes if the user has
    just chosen anew where that field comes from, or if it is the speaker in a document. A title is the file's name.
    """
    old, new, known = stored.provenance(), given.provenance(), known_fields(given, Provenance)
    replaced = {*known, *chosen_anew, *(["author"] if given.title else [])} - ({"title"} if stored.title else set())
    return {name: new[name] for name in new if name in replaced and new[name] != old[name]}


def refit_spans(spans: Spans, old: str, new: str) -> Spans:
    """Move spans to a corrected text. A span takes in the words that replace its own, and goes if they all do."""
    before, after = _TOKEN.findall(old), _TOKEN.findall(new)
    was, is_now = ([0, *accumulate(map(len, tokens))] for tokens in (before, after))
    steps = SequenceMatcher(None, before, after, autojunk=False).get_opcodes()

    def parts(span: Span) -> Iterator[int]:
        for step, first, last, new_first, new_last in steps:
            start, end = max(span.start, was[first]), min(span.end, was[last])
            if start < end and step == "equal":
                yield from (offset + is_now[new_first] - was[first] for offset in (start, end))
            elif start < end:
                yield from (is_now[new_first], is_now[new_last])

    moved = ((span, list(parts(span))) for span in spans)
    return tidy_spans(new, (replace(span, start=edges[0], end=edges[-1]) for span, edges in moved if edges))
