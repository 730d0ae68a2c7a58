"""Chooses, orders and counts claims, in SQL."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from enum import StrEnum

from sqlalchemy import ColumnElement, Connection, func, or_, select, true

from claimscan_core.domain.claims import ClaimStatus
from claimscan_core.domain.totals import day_number
from claimscan_core.store.claims import totals
from claimscan_core.store.claims.matches import CHECKED_BEFORE, OF_OTHERS, REPEATED
from claimscan_core.store.posts.search import contains, terms
from claimscan_core.store.tables import claims, import_posts, matches, mentions, now, posts, tags


class View(StrEnum):
    """The parts of the list."""

    SHORTLIST = "shortlist"
    """What is still open, and has not been checked before."""
    TAKEN_UP = "taken-up"
    REPEATED = "repeated"
    ALL = "all"


class Order(StrEnum):
    """Which claims come first."""

    WORTH = "worth"
    POSTS = "posts"
    REACH = "reach"
    LATEST = "latest"
    DUE = "due"


@dataclass(frozen=True)
class Selection:
    """Conditions that must all hold. A claim's counts are always those of the whole workspace."""

    view: View = View.ALL
    text: str = ""
    kind: str | None = None
    days: int | None = None
    import_id: int | None = None
    author: str = ""
    lang: str | None = None
    status: ClaimStatus | None = None
    owner: str | None = None
    """Empty for the claims that have none."""
    tag: str | None = None
    matched: bool = False
    after: int = 0
    """Only claims with a higher id."""


_TAKEN_UP = claims.c.status.in_([ClaimStatus.TO_CHECK, ClaimStatus.CHECKING])
_NEW = claims.c.status == ClaimStatus.NEW
_VIEWS = {
    View.SHORTLIST: _TAKEN_UP | (_NEW & ~CHECKED_BEFORE),
    View.TAKEN_UP: _TAKEN_UP,
    View.REPEATED: REPEATED,
    View.ALL: true(),
}
# A claim that the desk has worked on stays when its posts are deleted.
_LISTED = claims.c.merged_into.is_(None) & or_(
    totals.MENTIONED, ~_NEW, *(column != "" for column in claims.c["title", "owner", "note"])
)


def _conditions(connection: Connection, selection: Selection) -> Iterator[ColumnElement[bool]]:
    yield _LISTED & (claims.c.id > selection.after)
    for name in ("kind", "status", "owner"):
        if (value := getattr(selection, name)) is not None:
            yield claims.c[name] == value
    if selection.days:
        yield claims.c.last_day > day_number(now() - timedelta(days=selection.days))
    if selection.tag:
        yield claims.c.id.in_(select(tags.c.claim_id).where(tags.c.name == selection.tag))
    if selection.matched:
        yield claims.c.id.in_(OF_OTHERS.where(matches.c.confirmed.is_not(False)))
    if of_a_post := list(_of_a_post(connection, selection)):
        yield claims.c.id.in_(select(mentions.c.claim_id).where(*of_a_post))
    for term in terms(selection.text):
        own = (contains(connection, column, term) for column in claims.c["text", "title", "note"])
        yield or_(*own, claims.c.id.in_(select(mentions.c.claim_id).where(contains(connection, mentions.c.text, term))))


def _of_a_post(connection: Connection, selection: Selection) -> Iterator[ColumnElement[bool]]:
    if selection.import_id is not None:
        yield mentions.c.post_id.in_(
            select(import_posts.c.post_id).where(import_posts.c.import_id == selection.import_id)
        )
    if selection.lang:
        yield mentions.c.post_id.in_(select(posts.c.id).where(posts.c.lang == selection.lang))
    for term in terms(selection.author):
        yield mentions.c.post_id.in_(select(posts.c.id).where(contains(connection, posts.c.author, term.lstrip("@"))))


def page(connection: Connection, selection: Selection, order: Order, limit: int | None, offset: int = 0) -> list[int]:
    """The ids of the selected claims, in order."""
    first = {
        Order.WORTH: (),
        Order.POSTS: (claims.c.posts.desc(), claims.c.reach.desc().nulls_last()),
        Order.REACH: (claims.c.reach.desc().nulls_last(), claims.c.posts.desc()),
        Order.LATEST: (claims.c.last_seen.desc().nulls_last(),),
        Order.DUE: (claims.c.due.asc().nulls_last(),),
    }
    query = select(claims.c.id).where(_VIEWS[selection.view], *_conditions(connection, selection))
    ordered = query.order_by(*first[order], totals.priority().desc(), claims.c.id)
    return list(connection.scalars(ordered.limit(limit).offset(offset)))


def counts(connection: Connection, selection: Selection) -> dict[View, int]:
    """How many claims are selected in each view."""
    query = select(*(func.count().filter(view) for view in _VIEWS.values())).select_from(claims)
    return dict(zip(_VIEWS, connection.execute(query.where(*_conditions(connection, selection))).one(), strict=True))
