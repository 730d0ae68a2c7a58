"""Finds the reviewed posts that are worded most like a post, so that a desk can mark them alike."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import Connection

from claimscan_core.desk.reviewing import blinding
from claimscan_core.desk.workspace import Workspace
from claimscan_core.retrieval.tfidf import TfIdf
from claimscan_core.store.posts import posts
from claimscan_core.store.reviews import reviews
from claimscan_core.text.spans import Spans

SHOWN, LATEST = 2, 5000
_LEAST_COSINE, _LOOKED_AT = 0.2, 12


@dataclass(frozen=True, slots=True)
class SimilarPost:
    """A post that is worded like another, with the spans of its review."""

    text: str
    spans: Spans


class SimilarPosts:
    """An index of reviewed posts. It starts from the latest reviews, and takes in each new one."""

    def __init__(self) -> None:
        self._index: TfIdf[int] = TfIdf()
        self._newest = 0
        self._lock = threading.Lock()

    def to(self, workspace: Workspace, ids: Sequence[int]) -> list[list[SimilarPost]]:
        """Return a few reviewed posts for each of these. A post under blind review gets none, and is not among them."""
        with self._lock, workspace.database.read() as connection:
            for review in reversed(reviews.latest_texts(connection, self._newest, LATEST)):
                self._index.add(review.post_id, review.text)
                self._newest = review.number
            found = {post.id: self._others(connection, workspace, post) for post in posts.load(connection, ids)}
        return [found.get(post_id, []) for post_id in ids]

    def _others(self, connection: Connection, workspace: Workspace, post: posts.StoredPost) -> list[SimilarPost]:
        keys = [key for key, cosine in self._index.find(post.text, _LOOKED_AT) if cosine >= _LEAST_COSINE]
        rows = posts.load(connection, keys)
        blind = blinding.blind_posts(connection, workspace, [post, *rows])
        barred = {post.copy_key, *(row.copy_key for row in rows if row.id in blind)}
        others: dict[int, SimilarPost] = {}
        for row in () if post.id in blind else rows:
            if row.reviewed is not None and row.copy_key not in barred:
                others.setdefault(row.copy_key, SimilarPost(row.text, row.reviewed))
        return list(others.values())[:SHOWN]
