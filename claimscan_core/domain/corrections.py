"""The rules by which a stored post is corrected, by a later import or by a person."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import accumulate
from typing import Any

from claimscan_core.domain.declarations import known_fields
from claimscan_core.text.dates import parse_date
from claimscan_core.text.provenance import Provenance
from claimscan_core.text.spans import Spans, tidy_spans
from claimscan_core.text.types import Span

CORRECTION_BITS = {"author": 1, "date": 2, "day_first": 2, "url": 4, "text": 8}
"""A post's `corrected` has a field's bit set once a person has corrected it. An import then leaves that field alone."""
_TOKEN = re.compile(r"\w+|\W")


def disagreements(stored: Provenance, given: Provenance) -> dict[str, Any]:
    """Return the given author if it is someone else, and the given date if it is another day.

    A gap is no disagreement, and neither is another tool's way to write the same name or day.
    """
    found: dict[str, Any] = {}
    if stored.author and given.author and _name(stored.author) != _name(given.author):
        found["author"] = given.author
    if stored.date and given.date and (stored.date, stored.day_first) != (given.date, given.day_first):
        old, new = (parse_date(one.date, one.day_first) for one in (stored, given))
        if old.date() != new.date() if old and new else not (old or new) and stored.date != given.date:
            found |= {"date": given.date, "day_first": given.day_first}
    return found


def _name(author: str) -> str:
    return author.removeprefix("@").casefold()


def additions(stored: Provenance, given: Provenance, newer_cells: bool = False) -> dict[str, Any]:
    """Return what another file knows of a post that the workspace does not.

    With `newer_cells`, the file's other columns also replace those of the same name.
    """
    held, new = known_fields(stored, Provenance), known_fields(given, Provenance)
    if held.get("date", given.date) != given.date:
        new.pop("day_first", None)
    added = {name: value for name, value in new.items() if name not in held}
    old_cells, new_cells = stored.other_columns or {}, given.other_columns or {}
    cells = old_cells | new_cells if newer_cells else new_cells | old_cells
    return added | ({"other_columns": cells} if cells != old_cells else {})


def corrections(stored: Provenance, given: Provenance, chosen_anew: Collection[str]) -> dict[str, Any]:
    """Return what changes when a post's own file is read again.

    A value that the file no longer gives is kept, since another file may have added it. It goes if the user has
    just chosen anew where that field comes from, or if it is the speaker in a document. A title is the file's name.
    """
    old, new, known = stored.provenance(), given.provenance(), known_fields(given, Provenance)
    if given.other_columns:  # A cell that has just been taken for a field is no longer one of the others.
        others = {name: cell for name, cell in (stored.other_columns or {}).items() if cell not in new.values()}
        new["other_columns"] = others | given.other_columns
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
