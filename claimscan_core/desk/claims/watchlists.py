"""Saved searches, each of which tells its owner how many claims are new since they last looked."""

from dataclasses import replace
from typing import Any

from claimscan_core.desk.claims.listing import Filters
from claimscan_core.desk.workspace import Workspace
from claimscan_core.errors import ClaimScanError
from claimscan_core.store.claims import shortlist, watchlists
from claimscan_core.text.cleaning import clean

MAX_WATCHLISTS, MAX_NAME = 50, 60


def own(workspace: Workspace) -> list[dict[str, Any]]:
    """This person's, each with the number of its `new` claims."""
    found = []
    with workspace.database.read() as connection:
        for one in watchlists.of(connection, workspace.reviewer):
            unseen = replace(Filters(**one.filters).selection(), after=one.seen_up_to)
            found.append(one._asdict() | {"new": shortlist.counts(connection, unseen)[unseen.view]})
    return found


def add(workspace: Workspace, name: str, filters: Filters) -> None:
    """Save a search."""
    if not 0 < len(name := clean(name)) <= MAX_NAME:
        raise ClaimScanError(f"A watchlist needs a name of up to {MAX_NAME} characters. Type one.")
    with workspace.database.write() as connection:
        if name in (names := [one.name for one in watchlists.of(connection, workspace.reviewer)]):
            raise ClaimScanError(f"You have a watchlist called “{name}” already. Choose another name.")
        if len(names) >= MAX_WATCHLISTS:
            raise ClaimScanError(f"One person can have {MAX_WATCHLISTS} watchlists. Delete one first.")
        watchlists.add(connection, workspace.reviewer, name, filters.model_dump(mode="json", exclude_defaults=True))


def mark_seen(workspace: Workspace, name: str) -> None:
    """Note that this person has looked."""
    with workspace.database.write() as connection:
        watchlists.mark_seen(connection, workspace.reviewer, clean(name))


def remove(workspace: Workspace, name: str) -> None:
    """Its claims stay."""
    with workspace.database.write() as connection:
        watchlists.remove(connection, workspace.reviewer, clean(name))
