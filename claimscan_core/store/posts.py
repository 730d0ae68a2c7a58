"""Adds posts, and reads them with their current suggestion and review."""

import hashlib
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import Connection, insert, select

from claimscan_core.store.tables import AnyRow, posts, reviews, suggestions
from claimscan_core.text.cleaning import normalise, storable
from claimscan_core.text.copies import copy_key
from claimscan_core.text.types import Post

LABELLED = select(
    posts,
    suggestions.c.english,
    suggestions.c.spans.label("suggested"),
    suggestions.c.span_scores,
    reviews.c.spans.label("reviewed"),
    reviews.c.note,
    reviews.c.reviewer,
    reviews.c.carried_from,
).select_from(
    posts.outerjoin(suggestions, suggestions.c.id == posts.c.suggestion_id).outerjoin(
        reviews, reviews.c.id == posts.c.review_id
    )
)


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
    rows = [
        {"key": key, "source_id": source_id, "text": post.text, "reach": post.reach, "copy_key": group}
        | {name: (value := getattr(post, name)) and storable(value) for name in ("author", "date", "url", "quoted")}
        for (source_id, key, group), post in new.items()
    ]
    if rows:
        connection.execute(insert(posts), rows)
    return find(connection, [identity.key for identity in new])


def load(connection: Connection, ids: Sequence[int]) -> list[AnyRow]:
    """These posts, in this order, as far as they exist."""
    found = {
        row.id: row
        for row in connection.execute(LABELLED.add_columns(suggestions.c.sentences).where(posts.c.id.in_(ids)))
    }
    return [found[post_id] for post_id in ids if post_id in found]
