"""Changes stored posts. Each change has the worker group the post again, so that its claims follow."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Connection, Update, bindparam, delete, func, insert, select, update

from claimscan_core.domain.corrections import CORRECTION_BITS, refit_spans
from claimscan_core.store.posts.imports import FIRST_IMPORT
from claimscan_core.store.posts.posts import StoredPost, identify, storable_fields
from claimscan_core.store.records import fetch
from claimscan_core.store.tables import former_ids, import_posts, metadata, now, outline_of, posts, reviews, suggestions
from claimscan_core.text.provenance import Provenance
from claimscan_core.text.types import Post


@dataclass(frozen=True, slots=True, kw_only=True)
class HeldPost(Provenance):
    """What an import needs to know of a post that the workspace already holds."""

    id: int
    corrected: int
    first_import: int


def load(connection: Connection, ids: Collection[int]) -> list[HeldPost]:
    """Return these posts."""
    return fetch(connection, HeldPost, select(posts, FIRST_IMPORT).where(posts.c.id.in_(ids))) if ids else []


def change(connection: Connection, post_id: int, values: Mapping[str, Any]) -> None:
    """Set some of a post's columns."""
    changing = update(posts).where(posts.c.id == bindparam("post"))
    connection.execute(changing, {"post": post_id, "group_due": now(), **storable_fields(values)})


def _by_hand(values: Mapping[str, Any]) -> Update:
    bits = sum({CORRECTION_BITS[name] for name in values})
    return update(posts).values(**values, corrected=posts.c.corrected.bitwise_or(bits), group_due=now())


def correct(connection: Connection, post_id: int, values: Mapping[str, Any]) -> None:
    """Set some of a post's details as a person has corrected them."""
    connection.execute(_by_hand(values).where(posts.c.id == post_id))


def current_id(connection: Connection, post_id: int) -> int:
    """Return the id that a post has now, which is another if its text has been corrected."""
    return connection.scalar(select(former_ids.c.post_id).where(former_ids.c.id == post_id)) or post_id


def _members(import_id: int) -> ColumnElement[bool]:
    return posts.c.id.in_(select(import_posts.c.post_id).where(import_posts.c.import_id == import_id))


def speakers(connection: Connection, import_id: int, limit: int) -> dict[str | None, int]:
    """Count an import's posts by their authors, the commonest first."""
    query = select(posts.c.author, func.count().label("posts")).where(_members(import_id)).group_by(posts.c.author)
    rows = connection.execute(query.order_by(func.count().desc(), func.min(posts.c.id)).limit(limit))
    return {row.author: row.posts for row in rows}


def dated(connection: Connection, import_id: int) -> int:
    """Count the posts of an import that have a date."""
    return connection.execute(select(func.count(posts.c.date)).where(_members(import_id))).scalar_one()


def rename_speaker(connection: Connection, import_id: int, old: str | None, new: str | None) -> int:
    """Give all of one author's posts in an import to another, and return how many there were."""
    theirs = _members(import_id), posts.c.author.is_not_distinct_from(old)
    return connection.execute(_by_hand({"author": new}).where(*theirs)).rowcount


def set_date(connection: Connection, import_id: int, date: str, overwrite: bool) -> int:
    """Date an import's undated posts, or with `overwrite` all of them, and return how many there were."""
    dating = _by_hand({"date": date}).where(_members(import_id))
    return connection.execute(dating if overwrite else dating.where(posts.c.date.is_(None))).rowcount


def replace_text(connection: Connection, post: StoredPost, text: str) -> int:
    """Put a post with another text in a post's place, with its reviews, and return its id.

    The id is new, so that a save or a scan of the old text that is still on its way cannot land on the new one.
    """
    unscored = {"suggestion_id": None, "scored_by": "", "claim_score": None, "doubt": None, "wanted_at": now()}
    values: dict[str, Any] = (
        dict(connection.execute(select(posts).where(posts.c.id == post.id)).mappings().one()) | unscored
    )
    values |= identify(Post(text, post.source_id))._asdict() | {"text": text}
    values["corrected"] |= CORRECTION_BITS["text"]
    values |= {"group_due": now() if post.review_id else None}
    del values["id"]
    connection.execute(update(posts).where(posts.c.id == post.id).values(key=b""))  # White space alone may change.
    new_id: int = connection.execute(insert(posts).values(values).returning(posts.c.id)).scalar_one()
    for review in connection.execute(select(reviews).where(reviews.c.post_id == post.id)).all():
        spans = refit_spans(review.spans, post.text, text)
        moved = {"spans": spans, "outline": outline_of(spans), "suggestion_id": None, "carried_from": None}
        connection.execute(update(reviews).where(reviews.c.id == review.id).values(moved))
    for table in metadata.sorted_tables:
        for column in table.c:
            if column.references(posts.c.id) and table is not suggestions:
                connection.execute(update(table).where(column == post.id).values({column: new_id}))
    connection.execute(insert(former_ids).values(id=post.id, post_id=new_id))
    connection.execute(delete(posts).where(posts.c.id == post.id))
    return new_id
