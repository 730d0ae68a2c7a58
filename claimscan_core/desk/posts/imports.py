"""Lists, renames and deletes imports."""

from collections import Counter
from collections.abc import Collection
from datetime import UTC

from claimscan_core.desk.posts import recordings
from claimscan_core.desk.posts.report import Report
from claimscan_core.desk.workspace import Workspace
from claimscan_core.errors import ClaimScanError
from claimscan_core.store.posts import imports
from claimscan_core.text.cleaning import clean

_POSTS_PER_TRANSACTION = 2000


def names(workspace: Workspace) -> dict[int, str]:
    """Return each import's name by its id, the newest first. Names that repeat get their time and number."""
    with workspace.database.read() as connection:
        rows = imports.newest_first(connection)
    given = Counter(row.name for row in rows)
    return {
        row.id: row.name
        if given[row.name] == 1
        else f"{row.name} ({row.created_at.replace(tzinfo=UTC).astimezone():%d %b}, no. {row.id})"
        for row in rows
    }


def every(workspace: Workspace) -> list[imports.Import]:
    """Return every import, the newest first."""
    with workspace.database.read() as connection:
        return imports.newest_first(connection)


def latest_of(workspace: Workspace, content: str) -> imports.Import | None:
    """Return the newest import of the file that has this hash."""
    return next((one for one in every(workspace) if one.content == content), None)


def report(workspace: Workspace, import_id: int) -> Report | None:
    """Return what the import's latest run did, or has done so far. None if it has been deleted."""
    with workspace.database.read() as connection:
        stored = imports.report(connection, import_id)
    return None if stored is None else Report(**stored)


def rename(workspace: Workspace, import_id: int, name: str) -> None:
    """Give an import another name."""
    workspace.require_lead("change imports")
    if not (name := clean(name)):
        raise ClaimScanError("The name is empty. Type one.")
    with workspace.database.write() as connection:
        imports.change(connection, import_id, name=name)


def holdings(workspace: Workspace, import_id: int) -> imports.Holdings:
    """Return what deleting an import would remove."""
    with workspace.database.read() as connection:
        return imports.holdings(connection, import_id)


def delete(workspace: Workspace, import_id: int, keep_reviewed: bool = False, keep: Collection[int] = ()) -> None:
    """Delete an import with the posts that no other holds. It shrinks instead to any that are to be kept.

    `keep_reviewed` keeps the posts that are reviewed or skipped, or that make a claim which the desk has taken up.
    """
    workspace.require_lead("change imports")
    for digest in [one.digest for one in every(workspace) if one.id == import_id]:
        recordings.cancel_into(workspace, digest)
    remove(workspace, import_id, keep_reviewed, keep)
    recordings.tidy(workspace)


def remove(
    workspace: Workspace, import_id: int, keep_reviewed: bool, keep: Collection[int] = (), before: int | None = None
) -> int:
    """Take posts out of an import, or only those that stand `before` a position, and return how many."""
    total, removed = 0, _POSTS_PER_TRANSACTION
    while removed == _POSTS_PER_TRANSACTION:
        with workspace.database.write() as connection:
            removed = imports.remove_members(connection, import_id, _POSTS_PER_TRANSACTION, keep_reviewed, keep, before)
        total += removed
    return total
