"""Chooses, orders and counts posts, in SQL."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from sqlalchemy import ColumnElement, Connection, case, func, or_, select, true

from claimscan_core.store import records
from claimscan_core.store.claims import totals
from claimscan_core.store.posts.posts import LABELLED
from claimscan_core.store.records import Query, Record
from claimscan_core.store.reviews.conditions import (
    CHANGES_SUGGESTION,
    IN_DISPUTE,
    has_review,
    model_hidden,
    review_hidden_from,
)
from claimscan_core.store.tables import claims, import_posts, mentions, posts, reviews, suggestions
from claimscan_core.store.words import contains as contains
from claimscan_core.store.words import terms as terms


class PostOrder(StrEnum):
    """Which posts come first. Those without the measure come last."""

    LIKELY = "likely"
    WORTH = "worth"
    REACH = "reach"
    DOUBT = "doubt"
    IMPORTED = "imported"
    SKIPPED = "skipped"


class PostStatus(StrEnum):
    """Where a post stands. Skipping is not a label."""

    OPEN = "open"
    SKIPPED = "skipped"
    REVIEWED = "reviewed"
    CLAIM = "claim"
    NO_CLAIM = "no-claim"
    DISPUTED = "disputed"


@dataclass(frozen=True)
class PostFilter:
    """Conditions that must all hold."""

    import_id: int | None = None
    status: PostStatus | None = None
    text: str = ""
    scores: tuple[float, float] | None = None
    reviewer: str | None = None
    differs: bool = False
    lang: str | None = None
    viewer: str | None = None
    """Who is looking, if reviews can be hidden from them."""


@dataclass(frozen=True, slots=True)
class Progress:
    """How many posts there are, and how far they have come."""

    total: int
    scored: int
    reviewed: int
    skipped: int
    disputed: int


_STATUSES = {
    PostStatus.OPEN: posts.c.review_id.is_(None) & posts.c.skipped_at.is_(None) & ~IN_DISPUTE,
    PostStatus.SKIPPED: posts.c.skipped_at.is_not(None),
    PostStatus.REVIEWED: posts.c.review_id.is_not(None),
    PostStatus.CLAIM: has_review(reviews.c.outline != "[]"),
    PostStatus.NO_CLAIM: has_review(reviews.c.outline == "[]"),
    PostStatus.DISPUTED: IN_DISPUTE,
}
_SORTS = {
    PostOrder.LIKELY: posts.c.claim_score.desc(),
    PostOrder.REACH: posts.c.reach.desc(),
    PostOrder.DOUBT: posts.c.doubt.desc(),
    PostOrder.SKIPPED: posts.c.skipped_at.asc(),
}


def _conditions(connection: Connection, selection: PostFilter) -> Iterator[ColumnElement[bool]]:
    in_sight = true() if selection.viewer is None else ~review_hidden_from(selection.viewer)
    if selection.status:
        yield _STATUSES[selection.status]
    if selection.lang:
        yield posts.c.lang == selection.lang
    if selection.scores:
        yield posts.c.claim_score.between(*selection.scores)
    if selection.reviewer is not None:
        yield has_review(reviews.c.reviewer == selection.reviewer)
    if selection.differs:
        yield has_review(
            suggestions.c.id == posts.c.suggestion_id, CHANGES_SUGGESTION, reviews.c.carried_from.is_(None)
        )
    if selection.differs or selection.status in (PostStatus.CLAIM, PostStatus.NO_CLAIM):
        yield in_sight
    for term in terms(selection.text):
        own = (contains(connection, column, term) for column in posts.c["text", "author", "skip_note"])
        noted = select(reviews.c.id).where(contains(connection, reviews.c.note, term))
        yield or_(posts.c.source_id == term, *own, posts.c.review_id.in_(noted) & in_sight)


def _narrow(connection: Connection, query: Query, selection: PostFilter) -> Query:
    if selection.import_id is not None:
        member = (import_posts.c.post_id == posts.c.id) & (import_posts.c.import_id == selection.import_id)
        query = query.join(import_posts, member)
    return query.where(*_conditions(connection, selection))


def _ordered(connection: Connection, query: Query, selection: PostFilter, order: PostOrder) -> Query:
    first = [_SORTS[order].nulls_last()] if order in _SORTS else []
    if order == PostOrder.WORTH:
        best = select(func.max(totals.priority())).join_from(mentions, claims).where(mentions.c.post_id == posts.c.id)
        # A post that awaits a blind review may be in no claim yet, and would otherwise wait behind all the others.
        worth = func.coalesce(best.scalar_subquery(), case((model_hidden(), posts.c.claim_score)))
        first = [worth.desc().nulls_last(), _SORTS[PostOrder.LIKELY].nulls_last()]
    position = posts.c.id if selection.import_id is None else import_posts.c.position
    return _narrow(connection, query, selection).order_by(*first, position)


def page(connection: Connection, selection: PostFilter, order: PostOrder, limit: int, offset: int = 0) -> list[int]:
    """Return the ids of the posts on one page."""
    return list(
        connection.scalars(_ordered(connection, select(posts.c.id), selection, order).limit(limit).offset(offset))
    )


def queue(
    connection: Connection, selection: PostFilter, order: PostOrder, limit: int, *conditions: ColumnElement[bool]
) -> list[int]:
    """Return the ids of the first posts, with only one of each group of copies."""
    query, fetched = (
        _ordered(connection, select(posts.c.id, posts.c.copy_key).where(*conditions), selection, order),
        2 * limit,
    )
    while True:
        rows, firsts = connection.execute(query.limit(fetched)).all(), dict[int, int]()
        for post_id, key in rows:
            firsts.setdefault(key, post_id)
        if len(firsts) >= limit or len(rows) < fetched:
            return list(firsts.values())[:limit]
        fetched *= 8


def count(connection: Connection, selection: PostFilter, *conditions: ColumnElement[bool]) -> int:
    """Count the posts that are selected and meet these conditions."""
    query = select(func.count()).select_from(posts).where(*conditions)
    return int(connection.execute(_narrow(connection, query, selection)).scalar_one())


def has_reach(connection: Connection, selection: PostFilter) -> bool:
    """Say whether any selected post has a reach."""
    return (
        connection.scalar(_narrow(connection, select(posts.c.id), selection).where(posts.c.reach > 0).limit(1))
        is not None
    )


def languages(connection: Connection) -> list[str]:
    """Return the languages that any post is known to be in, the commonest first."""
    query = select(posts.c.lang).where(posts.c.lang.is_not(None)).group_by(posts.c.lang)
    return list(connection.scalars(query.order_by(func.count().desc())))


def unread(connection: Connection, import_id: int | None, model: str) -> dict[str | None, int]:
    """Count by language the import's unreviewed posts that this model could not read."""
    passed_over = (posts.c.scored_by == model, posts.c.claim_score.is_(None), posts.c.review_id.is_(None))
    query = select(posts.c.lang, func.count().label("posts")).where(*passed_over).group_by(posts.c.lang)
    return {row.lang: row.posts for row in connection.execute(_narrow(connection, query, PostFilter(import_id)))}


def longest(connection: Connection, selection: PostFilter) -> int:
    """Return the length of the longest selected text."""
    return connection.scalar(_narrow(connection, select(func.max(func.length(posts.c.text))), selection)) or 0


def stream(connection: Connection, selection: PostFilter, kind: type[Record]) -> Iterator[Record]:
    """Yield a record for every selected post, in the order of import. Only a few are in memory at a time."""
    query = _ordered(connection, LABELLED, selection, PostOrder.IMPORTED)
    return records.stream(connection, kind, query.execution_options(yield_per=1000))


def progress(connection: Connection, selection: PostFilter, model: str) -> Progress:
    """Count the selected posts that are scored, reviewed, skipped and in dispute."""
    parts = (posts.c.scored_by == model, _STATUSES[PostStatus.REVIEWED], _STATUSES[PostStatus.SKIPPED], IN_DISPUTE)
    query = select(func.count(), *(func.count().filter(part) for part in parts)).select_from(posts)
    return Progress(*connection.execute(_narrow(connection, query, selection)).one())
