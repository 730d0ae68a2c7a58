"""Offers a review to the other copies of its post."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Connection

from claimscan_core.store.posts.posts import StoredPost
from claimscan_core.store.reviews import counting
from claimscan_core.text.spans import Spans


class Offer(NamedTuple):
    """A copy's review, in this post's offsets."""

    id: str
    spans: Spans


class Others(NamedTuple):
    """A post's other copies, and how many of them would take over its review."""

    copies: int
    followers: int
    offer: Offer | None


def describe(connection: Connection, posts: Sequence[StoredPost]) -> dict[int, Others]:
    """By post."""
    groups = counting.copies(connection, {post.copy_key for post in posts})
    leading, described = counting.on_offer(connection, groups.values()), {}
    for post in posts:
        group, offer = groups[post.copy_key], _offer(leading.get(post.copy_key), post)
        described[post.id] = Others(group.posts - 1, group.followers - counting.follows(post), offer)
    return described


def _offer(leader: StoredPost | None, post: StoredPost) -> Offer | None:
    if post.review_id or not (leader and leader.review_id):
        return None
    spans = counting.for_copy(leader.reviewed or (), leader.text, post.text)
    return None if spans is None else Offer(leader.review_id, spans)


def accepted_offer(connection: Connection, post: StoredPost, spans: Spans, offered: str | None) -> str | None:
    """The id of the copy's review that was on offer, if it was taken unchanged."""
    return offered if offered and describe(connection, [post])[post.id].offer == (offered, spans) else None
