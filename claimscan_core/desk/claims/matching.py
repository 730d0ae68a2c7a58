"""Compares posts and claims with the archive of fact-checks. Runs in the worker, or in a command."""

from collections import defaultdict
from collections.abc import Callable
from datetime import datetime

import numpy as np
from sqlalchemy import Connection

from claimscan_core.desk.claims.comparing import Comparer
from claimscan_core.desk.claims.embedding import Embedding
from claimscan_core.desk.workspace import Workspace
from claimscan_core.domain.claims import StoredClaim, StoredMatch
from claimscan_core.domain.mentions import Quote
from claimscan_core.domain.pairs import Relation
from claimscan_core.retrieval.ranking import Ranked, Ranker
from claimscan_core.store.claims import appearances, checks, claims, matches, mentions
from claimscan_core.text.dates import parse_date
from claimscan_core.text.language import identify
from claimscan_core.text.sentences import segment
from claimscan_core.text.types import FactCheck

SHOWN = 3
_EMBEDDED_AT_ONCE, _CLAIMS_AT_ONCE, _NEAR_CLAIMS = 64, 8, 50
_SHORT_POST = 400

Nearest = Callable[[np.ndarray, int], dict[int, float]]


class Matcher:
    """Keeps an index of the archive, and builds it again when the archive has changed."""

    def __init__(self, workspace: Workspace, embedding: Embedding, comparer: Comparer | None = None) -> None:
        self._workspace, self._embedding = workspace, embedding
        self._comparer = comparer or Comparer(embedding.embed, None)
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
            checks.set_vectors(connection, zip(rows, map(bytes, vectors), strict=True))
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
        """Return the closest fact-checks as of the last refresh, the best first."""
        return [(self.checks[one.position], one) for one in self.ranker.rank(text, date, count)] if self.ranker else []

    def step(self) -> int:
        """Find the likely matches of a few claims, and return how many claims."""
        with self._workspace.database.read() as connection:
            due = matches.due(connection, _CLAIMS_AT_ONCE)
        if not due:
            return 0
        self.refresh()
        with self._workspace.database.read() as connection:
            queries = [(claim, *_query(connection, claim)) for claim in due if self.checks]
        likely = []
        for claim, text, date in queries:
            others = [(row, ranked) for row, ranked in self.match(text, date, SHOWN + 1) if row.claim_id != claim.id]
            likely += [(claim, row, ranked) for row, ranked in others[:SHOWN] if ranked.likely]
        relations = self._comparer.compare([(claim.quote(), _quote(row.check)) for claim, row, _ in likely])
        found: dict[int, dict[int, StoredMatch]] = defaultdict(dict)
        for (claim, row, ranked), relation in zip(likely, relations, strict=True):
            judged = relation if self._comparer.has_model or relation == Relation.SAME else None
            match = StoredMatch(score=ranked.score, relation=judged, checked_on=parse_date(row.check.date))
            found[claim.id][row.id] = match
        with self._workspace.database.write() as connection:
            for claim in due:
                matches.record(connection, claim, found[claim.id])
        return len(due)


def _quote(check: FactCheck) -> Quote:
    language = identify(segment(check.claim))
    return Quote(text=check.claim, sentence=check.claim, lang="en" if language.english else language.code)


def _query(connection: Connection, claim: StoredClaim) -> tuple[str, datetime | None]:
    """A short post with one claim finds more than its span alone does."""
    for post in appearances.of_claim(connection, claim.id, 1):
        alone = len(post.text) <= _SHORT_POST and len(mentions.of_posts(connection, [post.id])) == 1
        return post.text if alone else claim.context or claim.text, parse_date(post.date, post.day_first)
    return claim.context or claim.text, None
