"""Compares posts and claims with the archive of fact-checks. Runs in the worker, or in a command."""

from collections.abc import Callable
from datetime import datetime

import numpy as np
from sqlalchemy import Connection

from claimscan_core.desk.claims.embedding import Embedding
from claimscan_core.desk.workspace import Workspace
from claimscan_core.retrieval.differences import conflict
from claimscan_core.retrieval.ranking import Ranked, Ranker
from claimscan_core.store.claims import checks, claims, matches, mentions
from claimscan_core.text.dates import parse_date
from claimscan_core.text.language import identify
from claimscan_core.text.sentences import segment

SHOWN = 3
_EMBEDDED_AT_ONCE, _CLAIMS_AT_ONCE, _NEAR_CLAIMS = 64, 8, 50
_SHORT_POST = 400

Nearest = Callable[[np.ndarray, int], dict[int, float]]


class Matcher:
    """Keeps an index of the archive, and builds it again when the archive has changed."""

    def __init__(self, workspace: Workspace, embedding: Embedding) -> None:
        self._workspace, self._embedding = workspace, embedding
        self._stamp: object = None
        self.checks: list[checks.StoredCheck] = []
        self.ranker: Ranker | None = None

    def embed_some(self, limit: int = _EMBEDDED_AT_ONCE, nearest: Nearest | None = None) -> int:
        """Embed fact-checks that lack a vector, and return how many. After the last, the claims are due again.

        One that the desk has just checked makes only the `nearest` claims due.
        """
        with self._workspace.database.read() as connection:
            rows = checks.load(connection, embedded=False, limit=limit)
        if not rows:
            return 0
        vectors = self._embedding([f"{row.check.title} {row.check.claim}" for row in rows])
        with self._workspace.database.write() as connection:
            self._embedding.check(connection)
            checks.set_vectors(connection, {row.id: one.tobytes() for row, one in zip(rows, vectors, strict=True)})
            if nearest and all(row.claim_id for row in rows):
                near = claims.load(connection, {key for vector in vectors for key in nearest(vector, _NEAR_CLAIMS)})
                matches.make_due(connection, {claim.merged_into or claim.id for claim in near.values()})
            elif not checks.count(connection, embedded=False):
                matches.make_due(connection)
        self._stamp = None
        return len(rows)

    def refresh(self) -> None:
        """Take in what has been embedded or deleted."""
        with self._workspace.database.read() as connection:
            if (stamp := checks.stamp(connection)) == self._stamp:
                return
            rows = checks.load(connection, embedded=True)
        texts, dates = (
            [f"{row.check.title} {row.check.claim} {row.check.summary}" for row in rows],
            [parse_date(row.check.date) for row in rows],
        )
        vectors = np.array([np.frombuffer(row.vector or b"", np.float16) for row in rows])
        embed, scale = self._embedding.embed, self._embedding.scale
        self.checks, self.ranker = rows, Ranker(texts, vectors, dates, embed, scale) if rows else None
        self._stamp = stamp

    def match(self, text: str, date: datetime | None, count: int) -> list[tuple[checks.StoredCheck, Ranked]]:
        """The closest fact-checks as of the last refresh, the best first."""
        return [(self.checks[one.position], one) for one in self.ranker.rank(text, date, count)] if self.ranker else []

    def step(self) -> int:
        """Find the likely matches of a few claims, and return how many claims."""
        with self._workspace.database.read() as connection:
            due = [(claim, *_query(connection, claim)) for claim in matches.due(connection, _CLAIMS_AT_ONCE)]
        if not due:
            return 0
        self.refresh()
        found = []
        for claim, text, date in due:
            others = [(row, ranked) for row, ranked in self.match(text, date, SHOWN + 1) if row.claim_id != claim.id]
            found.append({row.id: _found(claim, row, ranked) for row, ranked in others[:SHOWN] if ranked.likely})
        with self._workspace.database.write() as connection:
            for (claim, *_), scores in zip(due, found, strict=True):
                matches.record(connection, claim.id, claim.match_due, scores)
        return len(due)


def _found(claim: matches.Due, row: checks.StoredCheck, ranked: Ranked) -> matches.Found:
    """With another figure, it is at most a lookalike of what was checked."""
    language = identify(segment(row.check.claim))
    languages = claim.lang, "en" if language.english else language.code
    return matches.Found(ranked.score, ranked.sure and not conflict(claim.wording, row.check.claim, languages))


def _query(connection: Connection, claim: matches.Due) -> tuple[str, datetime | None]:
    """A short post with one claim finds more than its span alone does."""
    for post in mentions.posts_of(connection, claim.id, 1):
        alone = len(post.text) <= _SHORT_POST and len(mentions.of_posts(connection, [post.id])) == 1
        return post.text if alone else post.words, parse_date(post.date, post.day_first)
    return claim.wording, None
