"""Saved searches, each of which tells its owner what has come into it since they last looked."""

from collections.abc import Collection

from pydantic import BaseModel
from sqlalchemy import Connection

from claimscan_core.desk.claims import links, narrowing
from claimscan_core.desk.workspace import Workspace
from claimscan_core.domain.shortlist import ClaimFilters, ClaimView
from claimscan_core.errors import ClaimScanError
from claimscan_core.store.claims import shortlist, watchlists
from claimscan_core.store.claims.watchlists import Watchlist
from claimscan_core.text.cleaning import clean

MAX_WATCHLISTS, MAX_NAME = 50, 60
_VIEWS = {
    ClaimView.SHORTLIST: "Shortlist",
    ClaimView.TAKEN_UP: "Taken up",
    ClaimView.REPEATED: "Being repeated again",
    ClaimView.ALL: "All claims",
}


class WatchlistSummary(BaseModel):
    """A watchlist, with its conditions in words and the number of claims that are new in it."""

    name: str
    conditions: list[str]
    new: int
    link: str


class WatchlistNews(BaseModel):
    """A watchlist's filters, and the claims that are new in it, in its order."""

    filters: ClaimFilters
    new_claims: list[int]


def own(workspace: Workspace) -> list[WatchlistSummary]:
    """Return this person's watchlists."""
    with workspace.database.read() as connection:
        found = {one.name: _news(connection, one) for one in watchlists.of(connection, workspace.reviewer)}
    return [
        WatchlistSummary(
            name=name,
            conditions=[_VIEWS[news.filters.view], *(one.words for one in narrowing.describe(workspace, news.filters))],
            new=len(news.new_claims),
            link=links.to_watchlist(name, workspace.reviewer),
        )
        for name, news in found.items()
    ]


def look(workspace: Workspace, name: str, limit: int, owner: str | None = None) -> WatchlistNews:
    """Return up to `limit` claims that are new in a watchlist. If it is this person's own, they then count as seen."""
    with workspace.database.write() as connection:
        news = _news(connection, watchlist := _named(connection, owner or workspace.reviewer, name))
        if watchlist.owner == workspace.reviewer:
            listed = shortlist.ids(connection, news.filters)
            watchlists.mark_seen(connection, watchlist, listed, but=news.new_claims[limit:])
    return WatchlistNews(filters=news.filters, new_claims=news.new_claims[:limit])


def add(connection: Connection, owner: str, name: str, filters: ClaimFilters, unseen: Collection[int] = ()) -> None:
    """Save a search. The claims that it finds now count as seen, except for `unseen`."""
    if not 0 < len(name := clean(name)) <= MAX_NAME:
        raise ClaimScanError(f"A watchlist needs a name of up to {MAX_NAME} characters. Type one.")
    if name in (names := [one.name for one in watchlists.of(connection, owner)]):
        raise ClaimScanError(f"You have a watchlist called “{name}” already. Choose another name.")
    if len(names) >= MAX_WATCHLISTS:
        raise ClaimScanError(f"One person can have {MAX_WATCHLISTS} watchlists. Delete one first.")
    watchlist = Watchlist(owner, name, filters.model_dump(mode="json", exclude_defaults=True))
    watchlists.add(connection, watchlist)
    watchlists.mark_seen(connection, watchlist, shortlist.ids(connection, filters), unseen)


def remove(connection: Connection, owner: str, name: str) -> WatchlistNews:
    """Delete a watchlist, and return what is needed to bring it back."""
    news = _news(connection, watchlist := _named(connection, owner, name))
    watchlists.remove(connection, watchlist)
    return news


def _named(connection: Connection, owner: str, name: str) -> Watchlist:
    for watchlist in watchlists.of(connection, owner):
        if watchlist.name == clean(name):
            return watchlist
    raise ClaimScanError(f"The watchlist “{name}” has been deleted.")


def _news(connection: Connection, watchlist: Watchlist) -> WatchlistNews:
    filters = ClaimFilters(**watchlist.filters)
    new = watchlists.unseen(connection, watchlist, shortlist.ids(connection, filters))
    return WatchlistNews(filters=filters, new_claims=new)
