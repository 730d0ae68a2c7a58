"""Compares quotes. Grouping, matching and `claims compare` all go through here, so they cannot disagree."""

from collections.abc import Collection, Iterable

import numpy as np

from claimscan_core.desk.claims.embedding import stored_vectors
from claimscan_core.domain.grouping import for_the_judge, within_limits
from claimscan_core.domain.mentions import Quote
from claimscan_core.domain.pairs import Pair, Relation
from claimscan_core.retrieval.differences import quantities_differ
from claimscan_core.retrieval.judge import Judge
from claimscan_core.retrieval.ranking import Embed

_VECTORS_KEPT = 5000


class NotReadyError(Exception):
    """An answer needs a model. The question has been noted for `Comparer.catch_up`."""


class Comparer:
    """Answers from what it has worked out before, so that no model runs while the database is locked."""

    def __init__(self, embed: Embed, judge: Judge | None = None) -> None:
        self._embedder, self.judge = embed, judge
        self._vectors: dict[str, np.ndarray] = {}
        self._relations: dict[tuple[int, int], Relation] = {}
        self._wanted_texts: set[str] = set()
        self._wanted_pairs: dict[tuple[int, int], tuple[Quote, Quote]] = {}

    @property
    def has_model(self) -> bool:
        """Whether the judge's model is there. Until it is, only copies are the same."""
        return self.judge is not None

    def vector(self, text: str) -> np.ndarray:
        """Return a text's embedding as it is stored, or raise `NotReadyError`."""
        if text not in self._vectors:
            self._wanted_texts.add(text)
            raise NotReadyError
        return self._vectors[text]

    def relate(self, one: Quote, other: Quote) -> Relation:
        """Return how two quotes are related, or raise `NotReadyError`."""
        keys = one.key, other.key
        if keys[0] == keys[1]:
            return Relation.SAME
        if keys not in self._relations:
            self._wanted_pairs.setdefault(keys, (one, other))
            raise NotReadyError
        return self._relations[keys]

    def clash(self, one: Quote, other: Quote) -> bool:
        """Say whether two quotes give different quantities."""
        return quantities_differ(one.text, other.text, (one.lang, other.lang))

    def catch_up(self) -> None:
        """Run the models, once each, on every question that has been noted."""
        wanted, self._wanted_pairs = self._wanted_pairs, {}
        self._relations |= zip(wanted, self.compare(wanted.values()), strict=True)

    def compare(self, pairs: Collection[tuple[Quote, Quote]]) -> list[Relation]:
        """Run the models now, and return how the quotes of each pair are related."""
        self.embed(self._wanted_texts.union(quote.text for pair in pairs for quote in pair))
        self._wanted_texts = set()
        judged = (self.judge or Judge())([Pair(*for_the_judge(*pair), self._cosine(*pair)) for pair in pairs])
        return [within_limits(*pair, relation) for pair, relation in zip(pairs, judged, strict=True)]

    def forget(self) -> None:
        """Free the memory that earlier answers take."""
        self._relations.clear()
        if len(self._vectors) > _VECTORS_KEPT:
            self._vectors.clear()

    def embed(self, texts: Iterable[str]) -> None:
        """Run the embedder now on those of the texts that it has not seen."""
        if new := sorted(text for text in texts if text not in self._vectors):
            self._vectors |= zip(new, stored_vectors(self._embedder, new), strict=True)

    def _cosine(self, one: Quote, other: Quote) -> float:
        return float((self._vectors[one.text].astype(np.float32) * self._vectors[other.text]).sum())
