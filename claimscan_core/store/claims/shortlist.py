"""Chooses, orders and counts claims, in SQL."""

from collections.abc import Iterator
from datetime import timedelta

from sqlalchemy import ColumnElement, Connection, Select, and_, func, or_, select, true

from claimscan_core.domain.claims import ClaimStatus
from claimscan_core.domain.shortlist import ClaimFilters, ClaimOrder, ClaimView
from claimscan_core.domain.totals import day_number
from claimscan_core.store.claims import totals
from claimscan_core.store.claims.matches import CHECKED_BEFORE, OF_OTHERS, REPEATED
from claimscan_core.store.tables import claims, import_posts, matches, mentions, now, posts, tags
from claimscan_core.store.words import contains, terms
from claimscan_core.text.types import ASSERTS

_TAKEN_UP = claims.c.status.in_([ClaimStatus.TO_CHECK, ClaimStatus.CHECKING])
_NEW = claims.c.status == ClaimStatus.NEW
_VIEWS = {
    ClaimView.SHORTLIST: _TAKEN_UP | (_NEW & ~CHECKED_BEFORE),
    ClaimView.TAKEN_UP: _TAKEN_UP,
    ClaimView.REPEATED: REPEATED,
    ClaimView.ALL: true(),
}
_FIRST = {
    ClaimOrder.WORTH: (),
    ClaimOrder.POSTS: (claims.c.posts.desc(), claims.c.reach.desc().nulls_last()),
    ClaimOrder.REACH: (claims.c.reach.desc().nulls_last(), claims.c.posts.desc()),
    ClaimOrder.LATEST: (claims.c.last_seen.desc().nulls_last(),),
    ClaimOrder.DUE: (claims.c.due.asc().nulls_last(),),
}
# A claim that the desk has worked on stays when its posts are deleted.
_LISTED = claims.c.merged_into.is_(None) & or_(
    totals.MENTIONED, ~_NEW, *(column != "" for column in claims.c["title", "owner", "note"])
)


def ids(connection: Connection, filters: ClaimFilters) -> Select[int]:
    """Return the query for the ids of the selected claims, in order."""
    query = select(claims.c.id).where(_VIEWS[filters.view], *_conditions(connection, filters))
    return query.order_by(*_FIRST[filters.order], totals.priority().desc(), claims.c.id)


def page(connection: Connection, filters: ClaimFilters, limit: int | None, offset: int = 0) -> list[int]:
    """Return the ids of one page of the selected claims."""
    return list(connection.scalars(ids(connection, filters).limit(limit).offset(offset)))


def counts(connection: Connection, filters: ClaimFilters) -> dict[ClaimView, int]:
    """Count the selected claims in each view."""
    query = select(*(func.count().filter(view) for view in _VIEWS.values())).select_from(claims)
    return dict(zip(_VIEWS, connection.execute(query.where(*_conditions(connection, filters))).one(), strict=True))


def is_repeated(connection: Connection, claim_id: int) -> bool:
    """Say whether a claim is among those that are being repeated again."""
    return connection.scalar(select(claims.c.id).where(claims.c.id == claim_id, REPEATED)) is not None


def _mentioned(*conditions: ColumnElement[bool]) -> ColumnElement[bool]:
    return claims.c.id.in_(select(mentions.c.claim_id).where(*conditions))


def _conditions(connection: Connection, filters: ClaimFilters) -> Iterator[ColumnElement[bool]]:
    yield _LISTED
    for name in ("topic", "status", "owner"):
        if (value := getattr(filters, name)) is not None:
            yield claims.c[name] == value
    if filters.kind is not None:
        # A claim shows the kind that most of its posts have, but is also found by one that a reviewer gave any of them.
        reviewed = _mentioned(mentions.c.reviewed, mentions.c.kind == filters.kind)
        yield (claims.c.kind == filters.kind) | (claims.c.chosen["kind"].as_string().is_(None) & reviewed)
    if filters.days:
        yield claims.c.last_day > day_number(now() - timedelta(days=filters.days))
    if filters.tag:
        yield claims.c.id.in_(select(tags.c.claim_id).where(tags.c.name == filters.tag))
    if filters.matched:
        yield claims.c.id.in_(OF_OTHERS.where(matches.c.confirmed.is_not(False)))
    of_a_post = list(_of_a_post(filters))
    if of_a_post:
        yield _mentioned(*of_a_post)
    if names := terms(filters.author):
        wrote = _mentioned(
            *of_a_post, mentions.c.stance == ASSERTS, *(contains(connection, mentions.c.author, name) for name in names)
        )
        yield wrote | and_(*(contains(connection, claims.c.speaker, name) for name in names))
    for term in terms(filters.text):
        own = (contains(connection, column, term) for column in claims.c["text", "context", "speaker", "title", "note"])
        yield or_(
            *own, _mentioned(or_(*(contains(connection, column, term) for column in mentions.c["text", "author"])))
        )


def _of_a_post(filters: ClaimFilters) -> Iterator[ColumnElement[bool]]:
    if filters.import_id is not None:
        yield mentions.c.post_id.in_(
            select(import_posts.c.post_id).where(import_posts.c.import_id == filters.import_id)
        )
    if filters.lang:
        yield mentions.c.post_id.in_(select(posts.c.id).where(posts.c.lang == filters.lang))
