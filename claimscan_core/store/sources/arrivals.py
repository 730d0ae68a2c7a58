"""Asks what has arrived since a time. This goes by when a post came into the workspace, and not by its own date."""

from collections import defaultdict
from collections.abc import Collection
from datetime import datetime

from sqlalchemy import Connection, Select, func, select

from claimscan_core.domain.shortlist import ClaimFilters
from claimscan_core.store.claims import shortlist
from claimscan_core.store.tables import claims, import_posts, imports, mentions, posts
from claimscan_core.text.types import ASSERTS

_MENTIONED = select(mentions.c.claim_id).join_from(mentions, posts)


def _mentioned_since(since: datetime) -> Select[int]:
    return _MENTIONED.where(posts.c.added_at >= since).correlate(None)


def new_claims(connection: Connection, filters: ClaimFilters, since: datetime) -> list[int]:
    """Return the ids of the selected claims all of whose posts are new, in order."""
    older = _MENTIONED.where(mentions.c.claim_id == claims.c.id, posts.c.added_at < since).correlate(claims)
    query = shortlist.ids(connection, filters).where(claims.c.id.in_(_mentioned_since(since)), ~older.exists())
    return list(connection.scalars(query))


def claims_with_new_posts(connection: Connection, filters: ClaimFilters, since: datetime, asserted: bool) -> list[int]:
    """Return the ids of the selected claims that a new post mentions, or if they must be `asserted`, asserts."""
    new = _mentioned_since(since).where(*[mentions.c.stance == ASSERTS] * asserted)
    return list(connection.scalars(shortlist.ids(connection, filters).where(claims.c.id.in_(new))))


def imports_behind(connection: Connection, claim_ids: Collection[int], since: datetime) -> dict[int, list[str]]:
    """Return, for each of these claims, the names of the imports that have brought its new posts."""
    query = _mentioned_since(since).join_from(posts, import_posts).join_from(import_posts, imports)
    query = query.add_columns(imports.c.name).where(mentions.c.claim_id.in_(claim_ids))
    found = defaultdict(list)
    for row in connection.execute(query.distinct().order_by(imports.c.name)):
        found[row.claim_id].append(row.name)
    return found


def count(connection: Connection, since: datetime) -> int:
    """Count the new posts."""
    return connection.execute(select(func.count()).where(posts.c.added_at >= since)).scalar_one()


def unread(connection: Connection, since: datetime) -> tuple[int, datetime | None]:
    """Count the new posts whose claims the worker has not found yet, and say when the first of them arrived."""
    waiting = (posts.c.scored_by == "") | posts.c.group_due.is_not(None)
    query = select(func.count(), func.min(posts.c.added_at)).where(posts.c.added_at >= since, waiting)
    number, first = connection.execute(query).one()
    return number, first
