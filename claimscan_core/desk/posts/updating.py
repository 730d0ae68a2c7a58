"""Brings the posts that an import meets again up to date, and says what changed."""

from collections.abc import Collection, Mapping
from typing import Any

from sqlalchemy import Connection

from claimscan_core.desk.posts.choices import Revision
from claimscan_core.desk.posts.identity import Row
from claimscan_core.desk.posts.report import Report
from claimscan_core.domain.corrections import CORRECTED_BY_HAND, additions, corrections
from claimscan_core.store.posts import corrections as stored

_TITLES = {"author": "Author", "date": "Date", "url": "Link", "reach": "Reach", "time": "Time"}
_DATE_ORDERS = {True: "day first", False: "month first"}


def update_posts(
    connection: Connection, again: Mapping[int, Row], same_file: Collection[int], revision: Revision, report: Report
) -> None:
    """A post's own file corrects it, and any other only adds to it. `same_file` holds this file's earlier imports."""
    for held in stored.load(connection, again):
        entry, post = again[held.id][:2]
        own = held.first_import in same_file
        chosen = revision.fields_of(post) if own else frozenset()
        changes = corrections(held, post, chosen) if own else additions(held, post, same_id=bool(post.id))
        if held.corrected:
            changes = {name: value for name, value in changes.items() if name not in CORRECTED_BY_HAND - chosen}
        if not changes:
            continue
        stored.change(connection, held.id, changes)
        if told := " ".join(filter(None, (_tell(name, getattr(held, name), new) for name, new in changes.items()))):
            report.remark("corrected", entry, told)
        else:
            report.filled += 1


def _tell(name: str, old: Any, new: Any) -> str:
    """Describe a change, unless it only fills a gap or concerns no field that the user sees."""
    if name == "day_first" and None not in (old, new):
        return f"The date is now read {_DATE_ORDERS[new]}."
    if name not in _TITLES or old is None:
        return ""
    return f"{_TITLES[name]}: {old!r} is now {'unknown' if new is None else repr(new)}."
