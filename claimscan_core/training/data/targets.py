"""What an example's labels say about each of its words, sentences and claims."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from claimscan_core.models.traits import Traits
from claimscan_core.text.types import KINDS, STANCES, TOPICS, Document, Span
from claimscan_core.text.words import has_content, mark_words
from claimscan_core.training.data.corpora import Example

UNKNOWN = -1


class ClaimTarget(NamedTuple):
    """A claim's words and its traits. Without words, the traits are those of wherever the network sees claims."""

    words: range
    traits: Traits


@dataclass(frozen=True)
class Target:
    """For a post and for each of its words and sentences: 1, 0, a teacher's probability, or UNKNOWN."""

    has_claim: float
    words: Sequence[float]
    sentences: Sequence[float]
    starts: Sequence[float]
    """Whether a word opens a claim counts only as far as the word is in one."""
    claims: Sequence[ClaimTarget] = ()
    span_weight: float = 1.0
    sentence_weight: float = 0.25


def make_target(document: Document, example: Example, trim: bool = True) -> Target:
    """Spread the labels over words and sentences. With `trim`, punctuation and links at a span's edge are outside.

    "Claim" without spans says only that some words are in one. An example without any label counts as "no claim".
    """
    starts = [UNKNOWN] * len(document.words)
    if example.worth is not None:
        whole = ClaimTarget(range(0), Traits(example.worth))
        return Target(UNKNOWN, starts, [UNKNOWN] * len(document.sentences), starts, [whole])
    if not example.spans:
        label = UNKNOWN if example.has_claim else 0
        return Target(bool(example.has_claim), [label] * len(starts), [label] * len(document.sentences), starts)

    content = [has_content(document.word(index)) for index in range(len(starts))]
    words, claims = [0] * len(starts), []
    for span in example.spans:
        marks = mark_words(document.text, document.words, [span])
        if inside := [index for index, marked in enumerate(marks) if marked and (content[index] or not trim)]:
            own = range(inside[0], inside[-1] + 1)
            words[own.start : own.stop], starts[own.start : own.stop] = [1] * len(own), [1] + [0] * (len(own) - 1)
            if span.kind is None:  # A review from before there were kinds may run on over several claims.
                for sentence in document.sentences:
                    starts[sentence.start] = UNKNOWN if sentence.start in own[1:] else starts[sentence.start]
            claims.append(ClaimTarget(own, _traits(span)))
    sentences = [any(words[index] and content[index] for index in sentence) for sentence in document.sentences]
    return Target(any(words), words, sentences, starts, claims)


def _traits(span: Span) -> Traits:
    def certain(label: str | None, names: Sequence[str]) -> list[float]:
        return [float(name == label) for name in names] if label in names else []

    kinds, stances, topics = certain(span.kind, KINDS), certain(span.stance, STANCES), certain(span.topic, TOPICS)
    return Traits(span.worth, kinds, span.alone, stances, topics)
