"""Puts each claim span in the group that says the same thing. Runs in the worker.

A span is compared with the first span of the nearest few groups, which a graph index finds, so the cost of a post
hardly grows with the workspace.
"""

import ctypes
from collections.abc import Collection, Sequence
from contextlib import suppress

import numpy as np
from sqlalchemy import Connection

from claimscan_core.desk.workspace import Workspace
from claimscan_core.retrieval.differences import conflict, overlap
from claimscan_core.retrieval.ranking import Embed
from claimscan_core.retrieval.wording import parse_date, spell_out, unsign
from claimscan_core.store import claims, counting, mentions
from claimscan_core.store.posts import StoredPost
from claimscan_core.store.tables import now

# usearch carries parts of libstdc++. Unless Linux has the whole of it first, importing ONNX Runtime later crashes.
with suppress(OSError):
    ctypes.CDLL("libstdc++.so.6", ctypes.RTLD_GLOBAL)
from usearch.index import Index

SAME_CLAIM = 0.7
"""The least cosine with a group's first span. `python -m benchmarks.grouping accuracy --tune` shows the choice."""
_SAME_SPAN = 0.5
"""The share of words by which a span that was drawn again is still known."""
_POSTS_AT_ONCE, _LOADED_AT_ONCE, _NEIGHBOURS = 32, 2000, 5


class Grouper:
    """Holds the index, which is rebuilt from the database. After an error, make a new one."""

    def __init__(self, workspace: Workspace, embed: Embed, threshold: float = SAME_CLAIM) -> None:
        self._workspace, self._embed, self._threshold = workspace, embed, threshold
        self._index: Index | None = None
        self._loaded_up_to: int | None = 0
        self._vectors: dict[str, np.ndarray] = {}

    @property
    def loading(self) -> bool:
        """Whether the index still lacks stored claims."""
        return self._loaded_up_to is not None

    def step(self) -> int:
        """Do a short piece of work, and return its size."""
        with self._workspace.database.read() as connection:
            if self._loaded_up_to is not None:
                stored = claims.vectors(connection, self._loaded_up_to, _LOADED_AT_ONCE)
                self._loaded_up_to = max(stored, default=None)
                if stored:
                    self._add(list(stored), [np.frombuffer(vector, np.float16) for vector in stored.values()])
                    return len(stored)
            due = mentions.due(connection, _POSTS_AT_ONCE)
            veiled = counting.veiled(connection, [post.id for post in due], None)
            due = [post._replace(review_id=None, reviewed=None) if post.id in veiled else post for post in due]
            kin = {post.id: mentions.kin(connection, post.id, post.copy_key) for post in due}
        # Embedding is the slow part, so it is done before the write lock is taken.
        texts = list({text for post in due for text in _spans(post) if not _known(text, kin[post.id])})
        self._vectors = dict(zip(texts, self._embed(list(map(spell_out, texts))), strict=True)) if texts else {}
        if due:
            with self._workspace.database.write() as connection:
                for post in due:
                    if post.group_due and mentions.take_up(connection, post.id, post.group_due):
                        self._place(connection, post)
        return len(due)

    def nearest(self, vector: np.ndarray, count: int) -> dict[int, float]:
        """The ids of the closest claims, and their cosines."""
        if self._index is None:
            return {}
        found = self._index.search(vector.astype(np.float32), count)
        return {int(key): 1 - float(distance) for key, distance in zip(found.keys, found.distances, strict=True)}

    def _add(self, ids: list[int], vectors: list[np.ndarray]) -> None:
        if self._index is None:
            self._index = Index(ndim=len(vectors[0]), metric="cos", dtype="f16")
        self._index.add(np.array(ids), np.array(vectors, np.float32), threads=1)

    def _place(self, connection: Connection, post: StoredPost) -> None:
        kin = mentions.kin(connection, post.id, post.copy_key)
        texts: dict[int, str] = {}
        if post.review_id is None and any(mention.curated for mention in kin):
            texts = {mention.claim_id: mention.text for mention in kin}  # No model undoes what a person arranged.
        else:
            barred = {mention.split_from for mention in kin}
            for text in _spans(post):
                texts.setdefault(_known(text, kin) or self._join(connection, text, barred), text)
        earlier = next((mention.seen_at for mention in kin if mention.post_id == post.id), None)
        seen_at = parse_date(post.date) or unsign(post.text)[1] or earlier or now()
        details = {"copy_key": post.copy_key, "reach": post.reach, "reviewed": post.review_id is not None}
        mentions.replace(connection, post.id, texts, seen_at=seen_at, **details)

    def _join(self, connection: Connection, text: str, barred: Collection[int | None]) -> int:
        """The nearest claim that says the same, or a new one."""
        vector = self._vectors[text] if text in self._vectors else self._embed([spell_out(text)])[0]
        close = [key for key, cosine in self.nearest(vector, _NEIGHBOURS).items() if cosine >= self._threshold]
        found, lookalike = claims.load(connection, close) if close else {}, None
        for claim in (found[key] for key in close if key in found):
            if conflict(text, claim.wording):
                lookalike = lookalike or claim.id
            elif (claim_id := claim.merged_into or claim.id) not in barred:
                return claim_id
        claim_id = claims.create(connection, text, lookalike_id=lookalike, vector=vector.astype(np.float16).tobytes())
        self._add([claim_id], [vector])
        return claim_id


def _spans(post: StoredPost) -> list[str]:
    return [post.text[span.start : span.end] for span in (post.reviewed if post.review_id else post.suggested) or ()]


def _known(text: str, kin: Sequence[mentions.Mention]) -> int | None:
    """The claim that much the same span of this post, or of a copy, is in already."""
    best = max(kin, key=lambda mention: overlap(text, mention.text), default=None)
    return best.claim_id if best and overlap(text, best.text) >= _SAME_SPAN and not conflict(text, best.text) else None
