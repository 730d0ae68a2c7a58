"""Ranks earlier fact-checks for a post: BM25 and sentence embeddings together, and how close their dates are."""

import math
from collections.abc import Callable, Sequence
from datetime import datetime
from typing import NamedTuple

import bm25s
import numpy as np
import Stemmer

from claimscan_core.retrieval.wording import spell_out, unsign

Embed = Callable[[Sequence[str]], np.ndarray]

# `python -m benchmarks.matching --tune` fits these on the training queries. The threshold is the
# lowest at which under 10% of them are shown a match once the right one has been removed.
WEIGHTS = np.array([4.5, 21.0, 6.3])
"""Of BM25, the cosine, and the nearness in time."""
LIKELY_FROM = 18.0
"""The first two alone must reach this. The date has no say, since an old claim may well come round again."""
_NEAR_DAYS = 14
_SCORE_SPREAD = 4.0


class Ranked(NamedTuple):
    """A fact-check's place in the archive, its score from 0 to 1, and whether it is close enough to show."""

    position: int
    score: float
    likely: bool


class Ranker:
    """An index of fact-checks, each with its text, its unit vector and perhaps a date."""

    def __init__(
        self, texts: Sequence[str], vectors: np.ndarray, dates: Sequence[datetime | None], embed: Embed
    ) -> None:
        self._vectors, self._embed, self._stemmer = vectors.astype(np.float32), embed, Stemmer.Stemmer("english")
        self._days = np.array([date.toordinal() if date else np.inf for date in dates])
        self._bm25 = bm25s.BM25()
        self._bm25.index([terms or ["-"] for terms in self._terms(list(map(spell_out, texts)))], show_progress=False)

    def _terms(self, texts: list[str]) -> list[list[str]]:
        options = {"stopwords": "en_plus", "stemmer": self._stemmer, "return_ids": False, "show_progress": False}
        return list(bm25s.tokenize(texts, **options))

    def features(self, text: str, date: datetime | None) -> np.ndarray:
        """What WEIGHTS apply to, for every fact-check."""
        text, signed = unsign(text)
        query, date = spell_out(text), date or signed
        # Divided by the rarest word's weight, BM25 means about the same in a small archive as in a large one.
        words = self._bm25.get_scores([*set(self._terms([query])[0]), " "]) / math.log(len(self._days) + 1)
        near = 1 / (1 + np.abs(self._days - date.toordinal()) / _NEAR_DAYS) if date else np.zeros_like(words)
        # Not `@`: numpy's matrix threads would then spin against torch's.
        return np.stack([words, np.einsum("cd,d->c", self._vectors, self._embed([query])[0]), near], axis=1)

    def rank(self, text: str, date: datetime | None, count: int) -> list[Ranked]:
        """The best fact-checks for a post, the best first."""
        parts = self.features(text, date) * WEIGHTS
        totals = parts.sum(axis=1)
        scores = 1 / (1 + np.exp((LIKELY_FROM - totals) / _SCORE_SPREAD))
        best = np.argsort(-totals, kind="stable")[:count]
        return [Ranked(int(at), float(scores[at]), bool(parts[at, :2].sum() >= LIKELY_FROM)) for at in best]
