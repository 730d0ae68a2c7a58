"""Lists, renames and deletes imports."""

from collections import Counter
from collections.abc import Collection
from datetime import UTC

from claimscan_core.desk.posts.report import Report
from claimscan_core.desk.workspace import Workspace
from claimscan_core.errors import ClaimScanError
from claimscan_core.store.posts import imports
from claimscan_core.text.cleaning import clean

_POSTS_PER_TRANSACTION = 2000


def names(workspace: Workspace) -> dict[int, str]:
    """Each import's name by its id, the newest first. Names that repeat get their time and number."""
    with workspace.database.read() as connection:
        rows = imports.newest_first(connection)
    given = Counter(row.name for row in rows)
    return {
        row.id: row.name
        if given[row.name] == 1
        else f"{row.name} ({row.created_at.replace(tzinfo=UTC).astimezone():%d %b}, no. {row.id})"
        for row in rows
    }


def report(workspace: Workspace, import_id: int) -> Report | None:
    """What the import's latest run did, or has done so far. None if it has been deleted."""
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


def holdings(workspace: Workspace, import_id: int) -> tuple[int, int]:
    """The numbers of posts and of reviews that deleting an import would remove."""
    with workspace.database.read() as connection:
        return imports.holdings(connection, import_id)


def delete(workspace: Workspace, import_id: int, keep_reviewed: bool = False, keep: Collection[int] = ()) -> None:
    """Delete an import with the posts that no other holds. It shrinks instead to any that are to be kept."""
    workspace.require_lead("change imports")
    removed = _POSTS_PER_TRANSACTION
    while removed == _POSTS_PER_TRANSACTION:
        with workspace.database.write() as connection:
            removed = imports.remove_members(connection, import_id, _POSTS_PER_TRANSACTION, keep_reviewed, keep)
