"""Chooses, orders and counts posts, in SQL."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Select, Text, cast, exists, func, or_, select

from claimscan_core.store.posts import LABELLED
from claimscan_core.store.tables import Agreement, AnyRow, import_posts, posts, reviews, suggestions
from claimscan_core.text.cleaning import storable

_Query = Select[*tuple[Any, ...]]


class Order(StrEnum):
    """Which posts come first. Those without the measure come last."""

    LIKELY = "likely"
    REACH = "reach"
    DOUBT = "doubt"
    IMPORTED = "imported"
    SKIPPED = "skipped"


class Status(StrEnum):
    """Where a post stands. Skipping is not a label."""

    OPEN = "open"
    SKIPPED = "skipped"
    REVIEWED = "reviewed"
    CLAIM = "claim"
    NO_CLAIM = "no-claim"


@dataclass(frozen=True)
class Selection:
    """Conditions that must all hold."""

    import_id: int | None = None
    status: Status | None = None
    text: str = ""
    scores: tuple[float, float] | None = None
    reviewer: str | None = None
    differs: bool = False


class Progress(NamedTuple):
    """Counts of posts."""

    total: int
    scored: int
    reviewed: int
    skipped: int


def _has_review(*conditions: ColumnElement[bool]) -> ColumnElement[bool]:
    return exists().where(reviews.c.id == posts.c.review_id, *conditions).correlate(posts)


_REVIEWED_SPANS = cast(reviews.c.spans, Text)
_STATUSES = {
    Status.OPEN: posts.c.review_id.is_(None) & posts.c.skipped_at.is_(None),
    Status.SKIPPED: posts.c.skipped_at.is_not(None),
    Status.REVIEWED: posts.c.review_id.is_not(None),
    Status.CLAIM: _has_review(_REVIEWED_SPANS != "[]"),
    Status.NO_CLAIM: _has_review(_REVIEWED_SPANS == "[]"),
}
_SORTS = {
    Order.LIKELY: posts.c.claim_score.desc(),
    Order.REACH: posts.c.reach.desc(),
    Order.DOUBT: posts.c.doubt.desc(),
    Order.SKIPPED: posts.c.skipped_at.asc(),
}


def _conditions(connection: Connection, selection: Selection) -> Iterator[ColumnElement[bool]]:
    if selection.status:
        yield _STATUSES[selection.status]
    if selection.scores:
        yield posts.c.claim_score.between(*selection.scores)
    if selection.reviewer is not None:
        yield _has_review(reviews.c.reviewer == selection.reviewer)
    if selection.differs:
        changed = cast(suggestions.c.spans, Text) != _REVIEWED_SPANS
        yield _has_review(suggestions.c.id == posts.c.suggestion_id, changed, reviews.c.carried_from.is_(None))
    for word in storable(selection.text).split():
        yield or_(
            posts.c.source_id == word, *(contains(connection, one, word) for one in (posts.c.text, posts.c.author))
        )


def contains(connection: Connection, column: ColumnElement[str], word: str) -> ColumnElement[bool]:
    """Whether a column holds a word, in any letter case."""
    # SQLite's LIKE ignores the case of ASCII by itself, and much faster than lower() does.
    folds = word.isascii() and connection.dialect.name == "sqlite"
    return (column if folds else func.lower(column)).contains(word.lower(), autoescape=True)


def _narrow(connection: Connection, query: _Query, selection: Selection) -> _Query:
    if selection.import_id is not None:
        member = (import_posts.c.post_id == posts.c.id) & (import_posts.c.import_id == selection.import_id)
        query = query.join(import_posts, member)
    return query.where(*_conditions(connection, selection))


def _ordered(connection: Connection, query: _Query, selection: Selection, order: Order) -> _Query:
    first = [_SORTS[order].nulls_last()] if order in _SORTS else []
    position = posts.c.id if selection.import_id is None else import_posts.c.position
    return _narrow(connection, query, selection).order_by(*first, position)


def page(connection: Connection, selection: Selection, order: Order, limit: int, offset: int = 0) -> list[int]:
    """The ids on one page."""
    return list(
        connection.scalars(_ordered(connection, select(posts.c.id), selection, order).limit(limit).offset(offset))
    )


def awaits(reviewer: str, skipped: bool) -> ColumnElement[bool]:
    """Whether a post needs a first review, or a second one that this person may give."""
    first = posts.c.review_id.is_(None) & posts.c.agreement.is_(None)
    second = (posts.c.agreement == Agreement.SECOND) & _has_review(reviews.c.reviewer != reviewer)
    return (first | second) & (posts.c.skipped_at.is_not(None) if skipped else posts.c.skipped_at.is_(None))


def queue(
    connection: Connection, selection: Selection, order: Order, limit: int, *conditions: ColumnElement[bool]
) -> list[int]:
    """The first ids, with only the first of each group of copies."""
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


def count(connection: Connection, selection: Selection) -> int:
    """How many posts are selected."""
    return int(connection.execute(_narrow(connection, select(func.count()).select_from(posts), selection)).scalar_one())


def has_reach(connection: Connection, selection: Selection) -> bool:
    """Whether any selected post has a reach."""
    return (
        connection.scalar(_narrow(connection, select(posts.c.id), selection).where(posts.c.reach > 0).limit(1))
        is not None
    )


def longest(connection: Connection, selection: Selection) -> int:
    """The length of the longest selected text."""
    return connection.scalar(_narrow(connection, select(func.max(func.length(posts.c.text))), selection)) or 0


def stream(connection: Connection, selection: Selection, columns: Sequence[str]) -> Iterator[AnyRow]:
    """These columns of `LABELLED` for every selected post, as imported, a few at a time in memory."""
    query = LABELLED.with_only_columns(*(LABELLED.selected_columns[name] for name in columns))
    yield from connection.execute(
        _ordered(connection, query, selection, Order.IMPORTED).execution_options(yield_per=1000)
    )


def progress(connection: Connection, import_id: int | None, model: str) -> Progress:
    """How far an import, or the whole workspace, has come."""
    parts = (posts.c.scored_by == model, _STATUSES[Status.REVIEWED], _STATUSES[Status.SKIPPED])
    query = select(func.count(), *(func.count().filter(part) for part in parts)).select_from(posts)
    return Progress(*connection.execute(_narrow(connection, query, Selection(import_id))).one())
