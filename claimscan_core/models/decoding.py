"""Turns word and sentence scores into highlights."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from claimscan_core.models.bundle.manifest import Decoding
from claimscan_core.models.runtime.base import Scores
from claimscan_core.models.traits import read_traits, sigmoid
from claimscan_core.text.types import ASSERTS, KINDS, STANCES, TOPICS, Document, Scan, Span
from claimscan_core.text.words import has_content

UNLIKELY, SURE = 0.06, 0.88
"""With a model that marks starts, a sentence that scores under the first has no highlight, and over the second has."""
_INITIAL = re.compile(r"[A-Z]\.")
_PAIRS = {'"': '"', "“": "”", "‘": "’", "(": ")", "[": "]"}
_PAIRED = frozenset({*_PAIRS, *_PAIRS.values()})


def decode(document: Document, scores: Scores, settings: Decoding, kinds: Sequence[str] = KINDS) -> Scan:
    """Give a document's scores their offsets."""
    sentences = tuple(map(document.span, document.sentences, scores.sentences))
    runs = (find_claims if scores.starts else find_runs)(document, scores, settings)
    spans = tuple(_highlight(document, scores, run, settings, kinds) for run in runs)
    return Scan(document.text, scores.claim, spans, sentences)


def _highlight(document: Document, scores: Scores, run: range, settings: Decoding, kinds: Sequence[str]) -> Span:
    """Make a highlight from a run of words.

    Its score is the mean of theirs, and its worth is lowered as far as it may be no claim at all.
    """
    score, traits = math.fsum(scores.words[run.start : run.stop]) / len(run), read_traits(scores, run, len(kinds))
    return Span(
        document.words[run[0]].start,
        document.words[run[-1]].end,
        score,
        kind=_most_likely(kinds, traits.kinds),
        worth=None if traits.worth is None else score * traits.worth,
        stance=choose_stance(traits.stances, settings.least_doubt),
        alone=None if traits.alone is None else traits.alone > 0.5,
        topic=_most_likely(TOPICS, traits.topics),
    )


def choose_stance(chances: Sequence[float], least_doubt: float) -> str | None:
    """A claim is asserted unless the other stances together are more likely than `least_doubt`."""
    if chances and 1 - chances[0] <= least_doubt:
        return ASSERTS
    return _most_likely(STANCES[1:], chances[1:])


def _most_likely(names: Sequence[str], chances: Sequence[float]) -> str | None:
    return names[chances.index(max(chances))] if chances else None


def find_claims(document: Document, scores: Scores, settings: Decoding) -> list[range]:
    """Choose each claim's words, for a model that marks starts.

    Doubt about a sentence lowers its words' log-odds, by `sentence_weight` times the log of its score. Nothing depends
    on the rest of the post, so its length makes no difference. A claim has two words or more, whose mean chance is over
    `least_score`.
    """
    logits: list[float] = []
    for sentence, score in zip(document.sentences, scores.sentences, strict=True):
        shift = settings.bias + settings.sentence_weight * math.log(score) if score > UNLIKELY else -math.inf
        logits += [_logit(chance) + shift for chance in scores.words[sentence.start : sentence.stop]]
    claims = [
        words
        for run in best_claims(logits, scores.starts, settings.switch_cost)
        if len(words := _tidy(document, run)) > 1
        and sum(map(sigmoid, logits[words.start : words.stop])) > settings.least_score * len(words)
    ]
    lit = {index for words in claims for index in words}
    for sentence, score in zip(document.sentences, scores.sentences, strict=True):
        if score > SURE and lit.isdisjoint(sentence):
            claims.append(_likeliest(document, scores, sentence))
    ordered = sorted(filter(None, claims), key=lambda words: words.start)
    return [_with_initials(document, words, before.stop) for before, words in pairwise([range(0), *ordered])]


def _with_initials(document: Document, run: range, earliest: int) -> range:
    """A name such as B.1.1.7 or U.S is several words, and a claim that starts in it takes it whole."""
    start, words = run.start, document.words
    while start - 2 >= earliest and _INITIAL.fullmatch(document.text, words[start - 2].start, words[start].start):
        start -= 2
    return range(start, run.stop)


def best_claims(logits: Sequence[float], starts: Sequence[float], cost: float) -> list[range]:
    """Viterbi over outside, start and inside, where each claim has a cost and inside cannot follow outside."""
    outside, inside, opening = 0.0, -math.inf, 0
    openings: list[int | None] = []  # For each word, where the best path up to it opened the claim that holds it.
    for index, (logit, start) in enumerate(zip(logits, starts, strict=True)):
        outside = inside if inside > outside else outside
        opened, continued = outside + math.log(start + 1e-6) - cost, inside + math.log(1 - start + 1e-6)
        if opened > continued:
            opening, continued = index, opened
        inside = logit + continued
        openings.append(opening if inside > outside else None)
    claims, stop = [], len(openings)
    while stop:
        if (first := openings[stop - 1]) is None:
            stop -= 1
        else:
            claims.append(range(first, stop))
            stop = first
    return claims[::-1]


def _likeliest(document: Document, scores: Scores, sentence: range) -> range:
    """Return the run from the first to the last of a sentence's words that score at least half as much as its best."""
    content = [index for index in sentence if has_content(document.word(index))]
    least = max((scores.words[index] for index in content), default=0.0) / 2
    likely = [index for index in content if scores.words[index] >= least]
    chosen = likely if len(likely) > 1 else content
    return range(chosen[0], chosen[-1] + 1) if chosen else range(0)


def find_runs(document: Document, scores: Scores, settings: Decoding) -> list[range]:
    """Choose the runs of words to highlight, for a model that knows only inside and outside.

    Doubt about the post lowers every word's log-odds, by `post_weight` times the log of its claim score. Where no word
    stands out, the likeliest sentence is highlighted if it scores over `rescue_above`.
    """
    shift = settings.bias + settings.post_weight * math.log(max(scores.claim, 1e-6))
    inside = smooth([_logit(score) + shift for score in scores.words], settings.switch_cost)
    runs = [words for run in _runs(inside) if (words := _tidy(document, run) if settings.trim else run)]
    if not runs and max(scores.sentences, default=0.0) > settings.rescue_above:
        likeliest = document.sentences[scores.sentences.index(max(scores.sentences))]
        runs = [words for words in [_tidy(document, likeliest)] if words]
    return runs


def smooth(logits: Sequence[float], switch_cost: float) -> list[bool]:
    """Viterbi: the labelling with the greatest sum of inside logits, less a cost for each change of label."""
    # Only the lead of the best path that ends inside over the best that ends outside matters.
    leads, lead = [], 0.0
    for logit in logits:
        lead = logit + max(-switch_cost, min(switch_cost, lead))
        leads.append(lead)
    labels = [lead > 0]
    for lead in reversed(leads[:-1]):
        labels.append(lead > (-switch_cost if labels[-1] else switch_cost))
    return labels[::-1] if leads else []


def _logit(probability: float) -> float:
    return math.log((probability + 1e-6) / (1 - probability + 1e-6))


def _runs(labels: Sequence[bool]) -> Iterator[range]:
    for inside, group in groupby(range(len(labels)), key=labels.__getitem__):
        if inside:
            indices = list(group)
            yield range(indices[0], indices[-1] + 1)


def _tidy(document: Document, run: range) -> range:
    """Drop punctuation, emoji and links from a run's edges, but keep a quote or bracket whose partner is inside."""
    start = next((index for index in run if has_content(document.word(index))), None)
    if start is None:
        return range(0)
    stop = 1 + next(index for index in reversed(run) if has_content(document.word(index)))
    if _PAIRED.isdisjoint(document.text[document.words[start].start : document.words[stop - 1].end]):
        return range(start, stop)
    words = [document.word(index) for index in range(start, stop)]
    for opening, closing in _PAIRS.items():
        unpaired = words.count(opening) % 2 if opening == closing else words.count(opening) != words.count(closing)
        if unpaired and opening in words and stop < len(document.words) and document.word(stop) == closing:
            stop += 1
        elif unpaired and closing in words and start > 0 and document.word(start - 1) == opening:
            start -= 1
    return range(start, stop)
