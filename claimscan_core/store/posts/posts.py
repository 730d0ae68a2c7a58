"""Adds posts, and reads them with their current suggestion and review."""

import hashlib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import Connection, insert, select

from claimscan_core.store.engines import upsert
from claimscan_core.store.records import fetch
from claimscan_core.store.tables import pictures, posts, reviews, suggestions
from claimscan_core.text.cleaning import normalise, storable
from claimscan_core.text.copies import copy_key
from claimscan_core.text.provenance import Provenance
from claimscan_core.text.spans import Spans
from claimscan_core.text.types import Post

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


@dataclass(frozen=True, slots=True, kw_only=True)
class StoredPost(Provenance):
    """A post with its current suggestion and the review that counts: a row of LABELLED."""

    id: int
    source_id: str
    text: str
    copy_key: int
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


def identify(post: Post, suffix: str = "") -> Identity:
    """A post without an id gets one from its text, so that its export comes back as the same post."""
    digest = hashlib.sha256(normalise(post.text).encode()).digest()
    source_id = storable(post.id) if post.id else f"cs-{digest[:8].hex()}{suffix}"
    return Identity(source_id, hashlib.sha256(digest + source_id.encode()).digest()[:16], copy_key(post.text))


def find(connection: Connection, keys: Collection[bytes]) -> dict[bytes, int]:
    """Return the ids of the posts that are stored under these keys."""
    return {row.key: row.id for row in connection.execute(select(posts.c.key, posts.c.id).where(posts.c.key.in_(keys)))}


def add(connection: Connection, new: Mapping[Identity, Post]) -> dict[bytes, int]:
    """Store posts that are not there yet, and return their ids."""
    if new:
        connection.execute(insert(posts), [one._asdict() | _content(post) for one, post in new.items()])
    return find(connection, [identity.key for identity in new])


def _content(post: Post) -> dict[str, Any]:
    return storable_fields({"text": post.text, **post.provenance()})


def storable_fields(values: Mapping[str, Any]) -> dict[str, Any]:
    """Replace the characters that databases refuse, in texts and in the names and cells of other columns."""
    return {
        name: storable(value)
        if isinstance(value, str)
        else _storable_cells(value)
        if isinstance(value, dict)
        else value
        for name, value in values.items()
    }


def _storable_cells(cells: Mapping[str, str]) -> dict[str, str]:
    return {storable(name): storable(cell) for name, cell in cells.items()}


def add_pictures(connection: Connection, contents: Mapping[int, bytes]) -> None:
    """Keep the screenshots of posts that have none."""
    if rows := [{"post_id": post_id, "content": content} for post_id, content in contents.items()]:
        connection.execute(upsert(connection, pictures).on_conflict_do_nothing(), rows)


def with_pictures(connection: Connection, ids: Collection[int]) -> set[int]:
    """Return those of the posts that were read from a screenshot."""
    return set(connection.scalars(select(pictures.c.post_id).where(pictures.c.post_id.in_(ids))))


def picture(connection: Connection, post_id: int) -> bytes | None:
    """Return a post's screenshot."""
    return connection.execute(select(pictures.c.content).where(pictures.c.post_id == post_id)).scalar_one_or_none()


def load(connection: Connection, ids: Sequence[int]) -> list[StoredPost]:
    """Return those of these posts that exist, in the given order."""
    found = {post.id: post for post in fetch(connection, StoredPost, LABELLED.where(posts.c.id.in_(ids)))}
    return [found[post_id] for post_id in ids if post_id in found]
