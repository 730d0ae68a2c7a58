"""Adds posts, and reads them with their current suggestion and review."""

import hashlib
from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, insert, select, update

from claimscan_core.store.records import fetch
from claimscan_core.store.tables import Agreement, now, posts, reviews, suggestions
from claimscan_core.text.cleaning import normalise, storable
from claimscan_core.text.copies import copy_key
from claimscan_core.text.spans import Spans
from claimscan_core.text.types import DETAILS, Post

LABELLED = select(
    posts,
    suggestions.c.was_read,
    suggestions.c.spans.label("suggested"),
    suggestions.c.sentences,
    reviews.c.spans.label("reviewed"),
    reviews.c.note,
    reviews.c.reviewer,
    reviews.c.carried_from,
).select_from(
    posts.outerjoin(suggestions, suggestions.c.id == posts.c.suggestion_id).outerjoin(
        reviews, reviews.c.id == posts.c.review_id
    )
)


class StoredPost(NamedTuple):
    """A row of LABELLED. `tables` explains the columns."""

    id: int
    source_id: str
    text: str
    copy_key: int
    author: str | None
    date: str | None
    url: str | None
    reach: int | None
    quoted: str | None
    skipped_at: datetime | None
    skip_note: str | None
    wanted_at: datetime | None
    group_due: datetime | None
    agreement: str | None
    scored_by: str
    suggestion_id: int | None
    claim_score: float | None
    lang: str | None
    was_read: bool | None
    suggested: Spans | None
    sentences: Spans | None
    review_id: str | None
    reviewed: Spans | None
    note: str | None
    reviewer: str | None
    carried_from: str | None


class Identity(NamedTuple):
    """What makes a post the same post."""

    source_id: str
    key: bytes
    copy_key: int


def identify(post: Post) -> Identity:
    """A post without an id gets one from its text, so that its export comes back as the same post."""
    digest = hashlib.sha256(normalise(post.text).encode()).digest()
    source_id = storable(post.id) if post.id else f"cs-{digest[:8].hex()}"
    return Identity(source_id, hashlib.sha256(digest + source_id.encode()).digest()[:16], copy_key(post.text))


def find(connection: Connection, keys: Collection[bytes]) -> dict[bytes, int]:
    """The ids of the posts that are stored under these keys."""
    return {row.key: row.id for row in connection.execute(select(posts.c.key, posts.c.id).where(posts.c.key.in_(keys)))}


def add(connection: Connection, new: Mapping[Identity, Post]) -> dict[bytes, int]:
    """Store posts that are not there yet, and return their ids."""
    if new:
        connection.execute(insert(posts), [one._asdict() | _content(post) for one, post in new.items()])
    return find(connection, [identity.key for identity in new])


def _content(post: Post) -> dict[str, object]:
    values = ((name, getattr(post, name)) for name in DETAILS)
    return {"text": post.text} | {name: storable(value) if isinstance(value, str) else value for name, value in values}


def load(connection: Connection, ids: Sequence[int]) -> list[StoredPost]:
    """These posts, in this order, as far as they exist."""
    found = {post.id: post for post in fetch(connection, StoredPost, LABELLED.where(posts.c.id.in_(ids)))}
    return [found[post_id] for post_id in ids if post_id in found]


def skip(connection: Connection, post: StoredPost, note: str | None) -> None:
    """Set a post aside, with those of its copies that await a review."""
    awaiting = posts.c.review_id.is_(None) | (posts.c.agreement == Agreement.SECOND)
    connection.execute(update(posts).where(posts.c.copy_key == post.copy_key, awaiting).values(skipped_at=now()))
    if note != post.skip_note:
        connection.execute(update(posts).where(posts.c.id == post.id).values(skip_note=note))
