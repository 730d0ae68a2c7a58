"""Ranks earlier fact-checks for a post: BM25 and sentence embeddings together, and how close their dates are."""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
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

    weights: Mapping[str, float]
    """The weight of each feature, in the order of `Ranker.features`. The last is the nearness in time."""
    likely_from: float
    """A match is shown from this merit. Once the right fact-check is removed, under 10% of queries get another."""
    spread: float
    """The step in merit that multiplies a score's odds by e."""

    @property
    def vector(self) -> np.ndarray:
        """The weights as an array."""
        return np.array(list(self.weights.values()))


ENGLISH = Scale(weights={"BM25": 4.5, "cosine": 21.0, "date": 6.3}, likely_from=18.0, spread=4.0)
WORLD = Scale(
    weights={"BM25 of stems": 4.0, "BM25 of letters": 4.0, "cosine": 5.0, "translation": 10.0, "date": 2.0},
    likely_from=12.0,
    spread=2.0,
)

_NEAR_DAYS = 14
_TRANSLATED_FROM, _LIKELY_TRANSLATED = 0.6, 0.75


class Ranked(NamedTuple):
    """A fact-check's place in the archive, its score from 0 to 1, and whether it is close enough to show."""

    position: int
    score: float
    likely: bool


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
        """Return a row for every fact-check, with the figures that the scale's weights apply to."""
        text, signed = unsign(text)
        query, date = spell_out(text), date or signed
        # Not `@`: numpy's matrix threads would then spin against torch's.
        cosines = np.einsum("cd,d->c", self._vectors, self._embed([query])[0])
        near = 1 / (1 + np.abs(self._days - date.toordinal()) / _NEAR_DAYS) if date else np.zeros_like(cosines)
        return np.stack([*self._words.features(query, cosines), near], axis=1)

    def rank(self, text: str, date: datetime | None, count: int) -> list[Ranked]:
        """Return the best fact-checks for a post, the best first."""
        scale, features = self._scale, self.features(text, date)
        totals, merits = (features * scale.vector).sum(axis=1), merit(features, scale)
        scores = 1 / (1 + np.exp((scale.likely_from - totals) / scale.spread))
        return [
            Ranked(int(at), float(scores[at]), bool(merits[at] >= scale.likely_from))
            for at in np.argsort(-totals, kind="stable")[:count]
        ]


def merit(features: np.ndarray, scale: Scale) -> np.ndarray:
    """Return the figure that decides whether a match is shown. The date has no say, since old claims come back.

    A translation shares no words, so its cosine alone can make it likely.
    """
    total: np.ndarray = (features[..., :-1] * scale.vector[:-1]).sum(axis=-1)
    translated = scale is WORLD and features[..., -2] >= _LIKELY_TRANSLATED - _TRANSLATED_FROM
    return np.where(translated, np.maximum(total, scale.likely_from), total)
