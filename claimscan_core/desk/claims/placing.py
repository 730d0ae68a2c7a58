"""Finds the claim for each of a post's highlights. `domain.grouping` has the rule for one that is new."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from functools import partial
from typing import NamedTuple

from sqlalchemy import Connection

from claimscan_core.desk.claims.comparing import Comparer
from claimscan_core.desk.claims.neighbours import Neighbours
from claimscan_core.domain import grouping
from claimscan_core.domain.claims import StoredClaim
from claimscan_core.domain.highlights import completed, locate, shared, without_echoes, words_of
from claimscan_core.domain.mentions import Mention, MentionStanding, Words
from claimscan_core.domain.pairs import Relation
from claimscan_core.retrieval.differences import overlap
from claimscan_core.retrieval.judge import LEAST_COSINE
from claimscan_core.retrieval.wording import unsign
from claimscan_core.store.claims import claims, mentions, pairs
from claimscan_core.store.posts.posts import StoredPost
from claimscan_core.store.tables import now
from claimscan_core.text.copies import words_key
from claimscan_core.text.dates import parse_date
from claimscan_core.text.types import DENIES

_REDRAWN = 0.5
"""The share of words by which a highlight that was drawn again is still known."""
_NEIGHBOURS = 8


class _Place(NamedTuple):
    claim_id: int
    joined: int
    standing: str


class Placer:
    """Places the highlights of one batch of posts. Its methods may raise `NotReadyError`, and can be called again."""

    def __init__(self, comparer: Comparer, neighbours: Neighbours, multilingual: bool) -> None:
        self._comparer, self._neighbours, self._multilingual = comparer, neighbours, multilingual
        self._standing = MentionStanding.JUDGED if comparer.has_model else MentionStanding.UNJUDGED
        self.started: set[int] = set()
        """The claims that it has made."""

    def mentions_of(self, connection: Connection, post: StoredPost) -> list[Mention]:
        """Return a mention for each claim that a post makes. A highlight that joins no claim starts one."""
        earlier = mentions.of_post_or_copy(connection, post)
        homes = claims.load(connection, [one.claim_id for one in earlier])
        barred = {claim.split_from for claim in homes.values() if claim.split_from}
        date = parse_date(post.date, post.day_first) or unsign(post.text)[1]
        arrived = next((one.seen_at for one in earlier if one.post_id == post.id), now())
        made: dict[int, Mention] = {}
        for words, before in self._highlights(post, earlier, homes):
            home = homes[before.claim_id] if before else None
            place = self._stay(connection, post, words, before, home) if before and home else None
            place = place or self._find(connection, words, home, barred)
            if place.claim_id not in made or words.stance == DENIES:  # One who quotes a claim to deny it denies it.
                made[place.claim_id] = Mention(
                    **words.words(),
                    **place._asdict(),
                    **{name: getattr(post, name) for name in ("copy_key", "author", "reach", "repost")},
                    post_id=post.id,
                    reviewed=post.review_id is not None,
                    seen_at=date or arrived,
                    dated=date is not None,
                )
        return list(made.values())

    def _highlights(
        self, post: StoredPost, earlier: Sequence[Mention], homes: Mapping[int, StoredClaim]
    ) -> Iterator[tuple[Words, Mention | None]]:
        """Yield the words of each highlight, with the mention that much the same words were before."""
        lang = "en" if post.was_read and not self._multilingual else post.lang
        suggested = post.suggested or ()
        spans = without_echoes(post.text, suggested)
        if post.review_id:
            spans = [completed(span, suggested) for span in post.reviewed or ()]
        else:  # No model undoes what a person has worked on.
            for kept in (one for one in earlier if homes[one.claim_id].curated):
                if span := locate(kept.text, post.text):
                    spans = [one for one in spans if not shared(one, span)]
                    span = completed(span, suggested)
                    labels = {name: getattr(kept, name) for name in ("kind", "topic", "worth", "stance")}
                    labels |= {"alone": kept.context is None}
                    span = replace(span, **{name: old for name, old in labels.items() if getattr(span, name) is None})
                    yield words_of(post.text, span, lang), kept
        for words in (words_of(post.text, span, lang) for span in spans):
            best = max(earlier, key=lambda one: (one.key == words.key, overlap(words.text, one.text)), default=None)
            yield words, best if best and overlap(words.text, best.text) >= _REDRAWN else None

    def _stay(
        self, connection: Connection, post: StoredPost, words: Words, before: Mention, home: StoredClaim
    ) -> _Place | None:
        """Return the place that the words had, if they keep it."""
        unjudged = before.standing == MentionStanding.UNJUDGED and self._comparer.has_model
        place = _Place(home.id, before.joined, before.standing)
        redrawn = words_key(words.text) != words_key(before.text)
        if not home.curated:
            # A copy follows its original. A post's own words are placed again if a new model finds them vague.
            company = before.post_id == post.id and home.posts + home.denials + home.suppositions > 1
            return None if unjudged or redrawn or (company and words.key != before.key) else place
        if redrawn and (
            self._comparer.clash(words, before) or self._comparer.relate(words, before) == Relation.OPPOSITE
        ):
            return None
        if not unjudged:
            return place
        return place._replace(
            standing=MentionStanding.JUDGED if self._belongs(connection, words, home) else MentionStanding.DOUBTED
        )

    def _belongs(self, connection: Connection, words: Words, home: StoredClaim) -> bool:
        """Say whether words say the same as a claim that the desk has worked on, or as one that it merged into it."""
        if not home.sentence and home.text == words.text:  # An earlier release kept no sentence, so this gives it one.
            claims.change(connection, home.id, **asdict(words.quote()))
            return True
        return any(
            self._comparer.relate(words, claim.quote()) == Relation.SAME
            or (claim.merged_into and claim.text == words.text)
            for claim in (home, *claims.merged_into(connection, home.id))
        )

    def _find(self, connection: Connection, words: Words, home: StoredClaim | None, barred: Collection[int]) -> _Place:
        """Return a place in the claim that says the same, or in a new one."""
        sure = {MentionStanding.JUDGED, MentionStanding.CONFIRMED, self._standing}
        if copy := mentions.in_the_same_words(connection, words, sure, barred):
            return _Place(
                copy.claim_id,
                copy.joined,
                MentionStanding.JUDGED if copy.standing != MentionStanding.UNJUDGED else copy.standing,
            )
        vector = self._comparer.vector(words.text)
        cosines = self._neighbours.nearest(vector, _NEIGHBOURS)
        near = claims.load(connection, close := [key for key, cosine in cosines.items() if cosine >= LEAST_COSINE])
        for gone in set(close) - near.keys():
            self._neighbours.drop(gone)
        candidates = (
            grouping.Candidate(
                claim.id,
                cosines[claim.id],
                claim.quote(),
                partial(mentions.wordings, connection, claim.merged_into or claim.id),
                merged=claim.curated and bool(claim.merged_into or claims.merged_into(connection, claim.id)),
            )
            for claim in (near[key] for key in close if key in near)
            if (claim.merged_into or claim.id) not in barred and not self._awaits_regrouping(claim)
        )
        choice = grouping.choose(words, candidates, self._comparer)
        if choice.joins:
            return _Place(near[choice.joins].merged_into or choice.joins, choice.joins, self._standing)
        values = asdict(words.quote()) | {"judged": self._comparer.has_model}
        if home and (home := near.get(home.id)) and self._awaits_regrouping(home) and home.text == words.text:
            claims.change(connection, claim_id := home.id, **values)  # So most claims keep their ids.
            pairs.forget_unanswered(connection, claim_id)
        else:
            self._neighbours.add(connection, claim_id := claims.create(connection, **values), vector)
            self.started.add(claim_id)
        pairs.add(connection, claim_id, choice.related)
        return _Place(claim_id, claim_id, self._standing)

    def _awaits_regrouping(self, claim: StoredClaim) -> bool:
        """A claim that was made without the judge's model draws no posts until one of its own has been judged."""
        return self._comparer.has_model and not claim.judged and not claim.curated
