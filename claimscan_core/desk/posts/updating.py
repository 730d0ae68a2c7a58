"""Brings the posts that an import meets again up to date, and says what changed."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import Connection

from claimscan_core.desk.posts.choices import Revision
from claimscan_core.desk.posts.identity import IncomingPost
from claimscan_core.desk.posts.report import Report
from claimscan_core.domain.corrections import CORRECTION_BITS, additions, corrections, disagreements
from claimscan_core.store.posts import corrections as stored
from claimscan_core.store.posts.corrections import HeldPost
from claimscan_core.text.types import Post

_TITLES = {"author": "Author", "date": "Date", "url": "Link", "reach": "Reach", "time": "Time"}
_DATE_ORDERS = {True: "day first", False: "month first"}


@dataclass
class Updater:
    """Decides how far one file may change the stored posts. It corrects its own, and only adds to the others."""

    revision: Revision
    own_export: bool
    same_file: set[int]
    """The earlier imports of this file, or of a document in it."""
    edited: set[int] = field(default_factory=set)
    """The imports of which this file is an edited version."""

    def update(self, connection: Connection, again: Mapping[int, IncomingPost], report: Report) -> None:
        """Apply what these rows say of their stored posts, and report each change and each that was not made."""
        for held in stored.load(connection, again):
            entry, post = again[held.id][:2]
            changes = self._changes(held, post)
            if kept := [name for name in disagreements(held, post) if name in _TITLES and name not in changes]:
                told = (
                    f"{_TITLES[name]}: {getattr(held, name)!r} stays, not {getattr(post, name)!r}." for name in kept
                )
                report.remark("warned", entry, f"{' '.join(told)} To change that, correct the post under Find posts.")
            if not changes:
                continue
            stored.change(connection, held.id, changes)
            if said := " ".join(filter(None, (_tell(name, getattr(held, name), new) for name, new in changes.items()))):
                report.remark("corrected", entry, said)
            else:
                report.filled += 1

    def _changes(self, held: HeldPost, post: Post) -> dict[str, Any]:
        chosen: frozenset[str] = frozenset()
        if held.first_import in self.same_file:
            changes = corrections(held, post, chosen := self.revision.fields_of(post))
        elif held.first_import in self.edited:
            changes = additions(held, post, newer_cells=True) | disagreements(held, post)
        else:
            changes = additions(held, post, self.own_export) if post.id or not disagreements(held, post) else {}
        protected = {name for name, bit in CORRECTION_BITS.items() if held.corrected & bit} - chosen
        return {name: value for name, value in changes.items() if name not in protected}


def _tell(name: str, old: Any, new: Any) -> str:
    """Describe a change, unless it only fills a gap or concerns no field that the user sees."""
    if name == "day_first" and None not in (old, new) and old != new:
        return f"The date is now read {_DATE_ORDERS[new]}."
    if name == "other_columns" and old and new:
        changed = (heading for heading, cell in old.items() if new.get(heading, cell) != cell)
        return " ".join(f"{heading}: {old[heading][:80]!r} is now {new[heading][:80]!r}." for heading in changed)
    if name not in _TITLES or old is None:
        return ""
    return f"{_TITLES[name]}: {old!r} is now {'unknown' if new is None else repr(new)}."
