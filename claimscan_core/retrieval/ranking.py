"""Ranks earlier fact-checks for a post: BM25 and sentence embeddings together, and how close their dates are."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from datetime import datetime
from typing import NamedTuple

import bm25s
import numpy as np
import Stemmer

from claimscan_core.retrieval.terms import terms
from claimscan_core.retrieval.wording import spell_out, unsign
from claimscan_core.text.language import identify
from claimscan_core.text.sentences import segment

Embed = Callable[[Sequence[str]], np.ndarray]


class Scale(NamedTuple):
    """How one embedder's figures are read. `python -m benchmarks.matching --tune` fits them on the training queries."""

    weights: tuple[float, ...]
    """Of the features. The last is the nearness in time, which has no say in the thresholds: old claims come back."""
    likely_from: float
    """The lowest at which under 10% of the queries are shown a match once the right one has been removed."""
    sure_from: float
    """Likewise under 2%."""
    spread: float
    same_claim: float
    """The least cosine with a claim's first span. `python -m benchmarks.grouping accuracy --tune` shows the choice."""


ENGLISH = Scale((4.5, 21.0, 6.3), 18.0, 21.0, 4.0, 0.7)
"""Its features are BM25, the cosine and the date."""
WORLD = Scale((4.0, 4.0, 5.0, 10.0, 2.0), 12.0, 18.5, 2.0, 0.8)
"""Its features are BM25 of stems and of letters, the cosine, a close cosine across languages, and the date."""

_NEAR_DAYS = 14
_TRANSLATED_FROM, _LIKELY_TRANSLATED = 0.6, 0.75


class Ranked(NamedTuple):
    """A fact-check's place in the archive, its score from 0 to 1, and whether it is close enough to show."""

    position: int
    score: float
    likely: bool
    sure: bool


def _index(documents: Sequence[list[str]], **options: float) -> bm25s.BM25:
    (index := bm25s.BM25(**options)).index([own or ["-"] for own in documents], show_progress=False)
    return index


class _English:
    def __init__(self, texts: list[str]) -> None:
        self._stemmer = Stemmer.Stemmer("english")
        self._index = _index(self._terms(texts))

    def _terms(self, texts: list[str]) -> list[list[str]]:
        options = {"stopwords": "en_plus", "stemmer": self._stemmer, "return_ids": False, "show_progress": False}
        return list(bm25s.tokenize(texts, **options))

    def features(self, query: str, cosines: np.ndarray) -> list[np.ndarray]:
        """Divided by the rarest word's weight, BM25 means about the same in a small archive as in a large one."""
        return [self._index.get_scores([*set(self._terms([query])[0]), " "]) / math.log(len(cosines) + 1), cosines]


class _World:
    """A claim is mostly stated at a post's start, or more than once, so such terms count more."""

    _OPENINGS = (12, 60)

    def __init__(self, texts: list[str]) -> None:
        codes = [identify(segment(text)).code for text in texts]
        self._languages = np.array([code or "" for code in codes])
        self._indexes = [_index(kind, b=1.0, k1=2.0) for kind in zip(*map(terms, texts, codes), strict=True)]

    def features(self, query: str, cosines: np.ndarray) -> list[np.ndarray]:
        lang, scores = identify(segment(query)).code, []
        for index, own, opening in zip(self._indexes, terms(query, lang), self._OPENINGS, strict=True):
            counts, places = Counter(own), {term: place for place, term in reversed(list(enumerate(own)))}
            weights = {
                term: (2 + 2 / (1 + places[term] / opening)) * (1 + 0.3 * math.log(counts[term])) for term in counts
            }
            repeated = [term for term, weight in weights.items() for _ in range(round(weight))]
            scores.append(index.get_scores([*repeated, " "]) / math.log(len(cosines) + 1) / (len(repeated) + 50) ** 0.4)
        foreign = (self._languages != lang) & (self._languages != "") & (lang is not None)
        return [*scores, cosines, np.maximum(0, cosines - _TRANSLATED_FROM) * foreign]


class Ranker:
    """An index of fact-checks, each with its text, its unit vector and perhaps a date."""

    def __init__(
        self, texts: Sequence[str], vectors: np.ndarray, dates: Sequence[datetime | None], embed: Embed, scale: Scale
    ) -> None:
        self._vectors, self._embed, self._scale = vectors.astype(np.float32), embed, scale
        self._days = np.array([date.toordinal() if date else np.inf for date in dates])
        self._words = (_World if scale is WORLD else _English)(list(map(spell_out, texts)))

    def features(self, text: str, date: datetime | None) -> np.ndarray:
        """What the scale's weights apply to, for every fact-check."""
        text, signed = unsign(text)
        query, date = spell_out(text), date or signed
        # Not `@`: numpy's matrix threads would then spin against torch's.
        cosines = np.einsum("cd,d->c", self._vectors, self._embed([query])[0])
        near = 1 / (1 + np.abs(self._days - date.toordinal()) / _NEAR_DAYS) if date else np.zeros_like(cosines)
        return np.stack([*self._words.features(query, cosines), near], axis=1)

    def rank(self, text: str, date: datetime | None, count: int) -> list[Ranked]:
        """The best fact-checks for a post, the best first."""
        scale, features = self._scale, self.features(text, date)
        totals, merits = (features * scale.weights).sum(axis=1), merit(features, scale)
        scores = 1 / (1 + np.exp((scale.likely_from - totals) / scale.spread))
        return [
            Ranked(
                int(at), float(scores[at]), bool(merits[at] >= scale.likely_from), bool(merits[at] >= scale.sure_from)
            )
            for at in np.argsort(-totals, kind="stable")[:count]
        ]


def merit(features: np.ndarray, scale: Scale) -> np.ndarray:
    """What the thresholds apply to. A translation shares no words, so its cosine alone can make it likely."""
    total: np.ndarray = (features[..., :-1] * scale.weights[:-1]).sum(axis=-1)
    translated = scale is WORLD and features[..., -2] >= _LIKELY_TRANSLATED - _TRANSLATED_FROM
    return np.where(translated, np.maximum(total, scale.likely_from), total)
