"""Turns word and sentence scores into highlights."""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby
from statistics import fmean

from claimscan_core.models.manifest import Decoding
from claimscan_core.models.runtime import Scores
from claimscan_core.text.types import Document, Scan, Span
from claimscan_core.text.words import has_content

_PAIRS = {'"': '"', "“": "”", "‘": "’", "(": ")", "[": "]"}


def decode(document: Document, scores: Scores, settings: Decoding) -> Scan:
    """Give a document's scores their offsets."""
    sentences = tuple(map(document.span, document.sentences, scores.sentences))
    return Scan(document.text, scores.claim, find_spans(document, scores, settings), sentences)


def find_spans(document: Document, scores: Scores, settings: Decoding) -> tuple[Span, ...]:
    """Choose the runs of words to highlight, each with the mean of its words' scores.

    Neither head can veto the other. Doubt about the post lowers every word's log-odds, by
    `post_weight` times the log of its claim score, which words that are sure enough outweigh. And
    where no word stands out in a post that is surely a claim, its likeliest sentence is highlighted.
    """
    shift = settings.bias + settings.post_weight * math.log(max(scores.claim, 1e-6))
    inside = smooth([_logit(score) + shift for score in scores.words], settings.switch_cost)
    runs = [words for run in _runs(inside) if (words := _tidy(document, run))]
    if not runs and max(scores.sentences, default=0.0) > settings.rescue_above:
        likeliest = document.sentences[scores.sentences.index(max(scores.sentences))]
        runs = [words for words in [_tidy(document, likeliest)] if words]
    return tuple(document.span(run, fmean(scores.words[run.start : run.stop])) for run in runs)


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
    content = [index for index in run if has_content(document.word(index))]
    if not content:
        return range(0)
    start, stop = content[0], content[-1] + 1
    words = [document.word(index) for index in range(start, stop)]
    for opening, closing in _PAIRS.items():
        unpaired = words.count(opening) % 2 if opening == closing else words.count(opening) != words.count(closing)
        if unpaired and opening in words and stop < len(document.words) and document.word(stop) == closing:
            stop += 1
        elif unpaired and closing in words and start > 0 and document.word(start - 1) == opening:
            start -= 1
    return range(start, stop)
