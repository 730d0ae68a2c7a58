"""Puts each claim span in the group that says the same thing. Runs in the worker.

A span is compared with the first span of the nearest few groups, which a graph index finds, so the cost of a post
hardly grows with the workspace.
"""

import ctypes
from collections.abc import Mapping, Sequence, Set
from contextlib import suppress
from dataclasses import replace

import numpy as np
from sqlalchemy import Connection

from claimscan_core.desk.claims.embedding import Embedding
from claimscan_core.desk.workspace import Workspace
from claimscan_core.retrieval.differences import conflict, overlap
from claimscan_core.retrieval.wording import unsign
from claimscan_core.store.claims import claims, mentions, totals
from claimscan_core.store.claims.mentions import Words
from claimscan_core.store.posts.posts import StoredPost
from claimscan_core.store.reviews import counting
from claimscan_core.store.tables import now
from claimscan_core.text.dates import parse_date
from claimscan_core.text.spans import Spans

# usearch carries parts of libstdc++. Unless Linux has the whole of it first, importing ONNX Runtime later crashes.
with suppress(OSError):
    ctypes.CDLL("libstdc++.so.6", ctypes.RTLD_GLOBAL)
from usearch.index import Index

_SAME_SPAN = 0.5
"""The share of words by which a span that was drawn again is still known."""
_POSTS_AT_ONCE, _EMBEDDED_AT_ONCE, _LOADED_AT_ONCE, _NEIGHBOURS = 32, 64, 2000, 5


class Grouper:
    """Holds the index, which is rebuilt from the database. After an error, make a new one."""

    def __init__(self, workspace: Workspace, embedding: Embedding) -> None:
        self._workspace, self._embedding = workspace, embedding
        self._index: Index | None = None
        self._embedded_up_to: int | None = 0
        self._loaded_up_to = 0
        self._vectors: dict[str, np.ndarray] = {}
        self.loading = True
        """Whether the index still lacks stored claims."""

    def step(self) -> int:
        """Do a short piece of work, and return its size."""
        if self.loading and (done := self._embed_stored() or self._load_stored()):
            return done
        self.loading = False
        with self._workspace.database.read() as connection:
            due = mentions.due(connection, _POSTS_AT_ONCE)
            veiled = counting.veiled(connection, [post.id for post in due], None)
            due = [replace(post, review_id=None, reviewed=None) if post.id in veiled else post for post in due]
            kin = {post.id: mentions.kin(connection, post.id, post.copy_key) for post in due}
        # Embedding is the slow part, so it is done before the write lock is taken.
        new = {one.text for post in due for one in _said(post) if not _known(one.text, self._lang(post), kin[post.id])}
        self._vectors = dict(zip(texts := list(new), self._embedding(texts), strict=True)) if new else {}
        if due:
            with self._workspace.database.write() as connection:
                self._embedding.check(connection)
                self._add(claims.vectors(connection, self._loaded_up_to))  # A command may be grouping too.
                taken = (one for one in due if one.group_due and mentions.take_up(connection, one.id, one.group_due))
                totals.refresh(connection, {claim for post in taken for claim in self._place(connection, post)})
        return len(due)

    def _embed_stored(self) -> int:
        """After a change of embedder, every claim needs a new vector. All else about it stays."""
        if self._embedded_up_to is None:
            return 0
        with self._workspace.database.read() as connection:
            wordings = claims.lacking_vectors(connection, self._embedded_up_to, _EMBEDDED_AT_ONCE)
        if wordings:
            vectors = dict(zip(wordings, map(bytes, self._embedding(list(wordings.values()))), strict=True))
            with self._workspace.database.write() as connection:
                self._embedding.check(connection)
                claims.set_vectors(connection, vectors)
        self._embedded_up_to = max(wordings, default=None)
        return len(wordings)

    def _load_stored(self) -> int:
        with self._workspace.database.read() as connection:
            self._add(stored := claims.vectors(connection, self._loaded_up_to, _LOADED_AT_ONCE))
        return len(stored)

    def nearest(self, vector: np.ndarray, count: int) -> dict[int, float]:
        """The ids of the closest claims, and their cosines."""
        if self._index is None:
            return {}
        found = self._index.search(vector.astype(np.float32), count)
        return {int(key): 1 - float(distance) for key, distance in zip(found.keys, found.distances, strict=True)}

    def _add(self, stored: Mapping[int, bytes]) -> None:
        if stored:
            vectors = np.array([np.frombuffer(vector, np.float16) for vector in stored.values()], np.float32)
            if self._index is None:
                self._index = Index(ndim=vectors.shape[1], metric="cos", dtype="f16")
            self._index.add(np.array(list(stored)), vectors, threads=1)
            self._loaded_up_to = max(stored)

    def _lang(self, post: StoredPost) -> str | None:
        """What an English model has read counts as English."""
        return "en" if post.was_read and not self._embedding.multilingual else post.lang

    def _place(self, connection: Connection, post: StoredPost) -> set[int]:
        kin, lang = mentions.kin(connection, post.id, post.copy_key), self._lang(post)
        said: dict[int, Words] = {}
        if post.review_id is None and any(one.curated for one in kin):  # No model undoes what a person arranged.
            said = {one.claim_id: _rated(Words(one.text, one.kind, one.worth), _said(post)) for one in kin}
        else:
            barred = {mention.split_from for mention in kin}
            for one in _said(post):
                said.setdefault(_known(one.text, lang, kin) or self._join(connection, one.text, lang, barred), one)
        date = parse_date(post.date, post.day_first) or unsign(post.text)[1]
        earlier = next((mention.seen_at for mention in kin if mention.post_id == post.id), None)
        details = {"copy_key": post.copy_key, "reach": post.reach, "repost": post.repost}
        when = {"seen_at": date or earlier or now(), "dated": date is not None}
        return mentions.replace(connection, post.id, said, reviewed=post.review_id is not None, **details, **when)

    def _join(self, connection: Connection, text: str, lang: str | None, barred: Set[int | None]) -> int:
        """The nearest claim that says the same, or a new one."""
        vector = self._vectors[text] if text in self._vectors else self._embedding([text])[0]
        near = self.nearest(vector, _NEIGHBOURS)
        close = [key for key, cosine in near.items() if cosine >= self._embedding.scale.same_claim]
        found, lookalike = claims.load(connection, close) if close else {}, None
        for claim in (found[key] for key in close if key in found):
            if conflict(text, claim.wording, (lang, claim.lang)):
                lookalike = lookalike or claim.id
            elif barred.isdisjoint([claim.id, claim.merged_into or claim.id]):
                return claim.merged_into or claim.id
        claim_id = claims.create(connection, text, lookalike_id=lookalike, lang=lang)
        claims.set_vectors(connection, new := {claim_id: bytes(vector)})
        self._add(new)
        return claim_id


def _said(post: StoredPost) -> list[Words]:
    def words(spans: Spans | None) -> list[Words]:
        return [Words(post.text[span.start : span.end], span.kind, span.worth) for span in spans or ()]

    suggested = words(post.suggested)
    return [_rated(one, suggested) for one in words(post.reviewed)] if post.review_id else suggested


def _rated(words: Words, suggested: Sequence[Words]) -> Words:
    """Words that a person has settled take their worth, and a kind if they lack one, from the model's closest span."""
    best = max(suggested, key=lambda one: overlap(words.text, one.text), default=None)
    if best is None or overlap(words.text, best.text) < _SAME_SPAN / 2:
        return words
    return Words(words.text, words.kind or best.kind, words.worth if best.worth is None else best.worth)


def _known(text: str, lang: str | None, kin: Sequence[mentions.Mention]) -> int | None:
    """The claim that much the same span of this post, or of a copy, is in already."""
    best = max(kin, key=lambda mention: (mention.text == text, overlap(text, mention.text)), default=None)
    if best is None or overlap(text, best.text) < _SAME_SPAN:
        return None
    return best.claim_id if text == best.text or not conflict(text, best.text, (lang, lang)) else None
