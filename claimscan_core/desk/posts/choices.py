"""What the user has said about a file: how it is remembered, and what a change of mind means for stored posts."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, replace
from typing import Any, NamedTuple

from claimscan_core.formats.reading import Choices, Entry
from claimscan_core.text.cleaning import clean
from claimscan_core.text.provenance import Provenance

LAYOUT = ("part", "encoding", "header_row", "transcript", "wrapped")
"""The choices that decide which rows and columns a file has."""


class Revision(NamedTuple):
    """How the choices for a file differ from those of its latest import."""

    fields: frozenset[str] = frozenset()
    """The fields of a post that are now taken from somewhere else."""
    speakers: frozenset[str | None] = frozenset()
    """The names that some speaker has just been given."""
    layout: bool = False
    """Whether the file now has other rows, so that some earlier posts were misread."""

    def fields_of(self, post: Provenance) -> frozenset[str]:
        """Return the fields of one post about which the user has just decided."""
        return self.fields | {"author"} if post.author in self.speakers else self.fields


def restore(stored: dict[str, Any] | None) -> Choices:
    """Make choices from their stored form, which is that of `asdict`."""
    choices = Choices(**(stored or {}))
    return replace(choices, columns={role: tuple(names) for role, names in choices.columns.items()})


def overlay(earlier: Choices, new: Choices) -> Choices:
    """Add new choices to earlier ones. Another layout gives other columns, so the earlier columns then go."""
    given = {name: value for name, value in asdict(new).items() if value is not None}
    if any(given.get(name, getattr(earlier, name)) != getattr(earlier, name) for name in LAYOUT):
        earlier = replace(earlier, columns={}, header_row=None)
    given |= {"columns": {**earlier.columns, **new.columns}, "speakers": {**earlier.speakers, **new.speakers}}
    return replace(earlier, **given)


def revision(old: Choices, new: Choices) -> Revision:
    """Compare the choices of two imports of one file."""
    fields = {role for role in {*old.columns, *new.columns} if old.columns.get(role) != new.columns.get(role)}
    fields |= {name for name in ("date", "day_first") if getattr(old, name) != getattr(new, name)}
    renamed = [name for name in {*old.speakers, *new.speakers} if old.speakers.get(name) != new.speakers.get(name)]
    layout = any(getattr(old, name) != getattr(new, name) for name in LAYOUT)
    return Revision(frozenset(fields), frozenset(_renamed(name, new) for name in renamed), layout)


def as_chosen(entries: Iterable[Entry], choices: Choices) -> Iterator[Entry]:
    """Give posts the date, the order of day and month, and the speakers' names that were chosen."""
    if not (choices.date or choices.speakers or choices.day_first is not None):
        yield from entries
        return
    for entry in entries:
        if post := entry.post:
            day_first = choices.day_first if post.day_first is None and post.date else post.day_first
            author, date = _renamed(post.author or "", choices), post.date or choices.date
            entry = entry._replace(post=replace(post, author=author, date=date, day_first=day_first))
        yield entry


def _renamed(name: str, choices: Choices) -> str | None:
    return (clean(choices.speakers[name]) if name in choices.speakers else name) or None
