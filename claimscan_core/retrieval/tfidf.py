"""Finds the nearest text by TF-IDF over words and pairs of words, as the IMHO paper explains its decisions."""

import heapq
import math
import sys
from collections import Counter, defaultdict
from itertools import pairwise
from typing import Generic, TypeVar

from claimscan_core.text.words import content_words

Key = TypeVar("Key")

_CANDIDATES, _COMMON, _LONGEST = 100, 1000, 2000


class TfIdf(Generic[Key]):
    """An index that takes texts one at a time. The cosine is exact for the hundred that share the most."""

    def __init__(self) -> None:
        self._terms: dict[Key, tuple[str, ...]] = {}
        self._holders: dict[str, list[Key]] = defaultdict(list)

    def add(self, key: Key, text: str) -> None:
        """Index a text's first 2,000 characters, unless its key is known."""
        if key not in self._terms:
            self._terms[key] = terms = _terms(text)
            for term in set(terms):
                self._holders[term].append(key)

    def find(self, text: str, count: int) -> list[tuple[Key, float]]:
        """Return the keys of the nearest texts with their cosines, the best first."""
        query = self._vector(_terms(text))
        shared: dict[Key, float] = defaultdict(float)
        for term, weight in query.items():
            if len(holders := self._holders.get(term, ())) <= _COMMON:
                weight *= self._rarity(term)
                for key in holders:
                    shared[key] += weight
        candidates = heapq.nlargest(_CANDIDATES, shared, lambda key: shared[key] / math.sqrt(len(self._terms[key])))
        cosines = {
            key: sum(weight * query.get(term, 0) for term, weight in self._vector(self._terms[key]).items())
            for key in candidates
        }
        return heapq.nlargest(count, cosines.items(), lambda pair: pair[1])

    def _rarity(self, term: str) -> float:
        return 1 + math.log((1 + len(self._terms)) / (1 + len(self._holders.get(term, ()))))

    def _vector(self, terms: tuple[str, ...]) -> dict[str, float]:
        weights = {term: count * self._rarity(term) for term, count in Counter(terms).items()}
        length = math.hypot(*weights.values())
        return {term: weight / length for term, weight in weights.items()}


def _terms(text: str) -> tuple[str, ...]:
    words = [text[word.start : word.end].lower().lstrip("#") for word in content_words(text[:_LONGEST])]
    return tuple(map(sys.intern, (*words, *map(" ".join, pairwise(words)))))
