"""Span and post metrics, measured on what the user would see."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from statistics import fmean

from claimscan_core.text.types import ASSERTS, Scan, Span
from claimscan_core.text.words import content_marks, mark_words
from claimscan_core.training.data.corpora import Example

_CALIBRATION_BINS = 10


def _f1(gold: Sequence[bool], predicted: Sequence[bool], label: bool) -> float | None:
    total = gold.count(label) + predicted.count(label)
    hits = sum(truth == guess == label for truth, guess in zip(gold, predicted, strict=True))
    return 2 * hits / total if total else None


def token_f1(gold: Sequence[bool], predicted: Sequence[bool]) -> float:
    """Return the macro F1 over the classes (inside, outside) that occur in the gold or the prediction."""
    scores = [score for label in (True, False) if (score := _f1(gold, predicted, label)) is not None]
    return fmean(scores) if scores else 1.0


def claim_f1(gold: Sequence[bool], predicted: Sequence[bool]) -> float:
    """Return the F1 of the words inside claims alone. It is 1 if neither labelling has any."""
    score = _f1(gold, predicted, True)
    return 1.0 if score is None else score


def matched_claims(text: str, gold: Sequence[Span], found: Sequence[Span]) -> list[tuple[Span, Span]]:
    """Return the pairs that share more than half of the words that either holds. Words are split at white space."""
    words = [word.span() for word in re.finditer(r"\S+", text) if any(map(str.isalnum, word[0]))]

    def held(span: Span) -> set[int]:
        return {start for start, end in words if start < span.end and end > span.start}

    return [
        (claim, highlight)
        for claim in gold
        for highlight in found
        if claim.start < highlight.end
        and highlight.start < claim.end
        and 2 * len(held(claim) & held(highlight)) > len(held(claim) | held(highlight))
    ]


def claims_right(text: str, gold: Sequence[Span], found: Sequence[Span]) -> float:
    """Return one post's whole-claim F1, in which a match with another kind or stance counts half.

    It is 1 if the post has neither claims nor highlights.
    """
    matches = matched_claims(text, gold, found)
    credit = sum(
        1 + (claim.kind in (None, highlight.kind) and claim.stance in (None, highlight.stance or ASSERTS))
        for claim, highlight in matches
    )
    return credit / (len(gold) + len(found)) if gold or found else 1.0


def krippendorff_alpha(units: Sequence[Sequence[bool]]) -> float | None:
    """Return the agreement beyond chance on each unit's yes-or-no labels, or None if they are all the same."""
    paired = [labels for labels in units if len(labels) > 1]
    total, yes = sum(map(len, paired)), sum(map(sum, paired))
    if yes in (0, total):
        return None
    observed = sum(sum(labels) * (len(labels) - sum(labels)) / (len(labels) - 1) for labels in paired)
    return 1 - observed * (total - 1) / (yes * (total - yes))


def calibration_error(labels: Sequence[bool], scores: Sequence[float]) -> float:
    """Return the mean gap between score and share of claims, over ten equal bins weighted by their size."""
    gaps: dict[int, float] = defaultdict(float)
    for label, score in zip(labels, scores, strict=True):
        gaps[min(int(score * _CALIBRATION_BINS), _CALIBRATION_BINS - 1)] += score - label
    return sum(map(abs, gaps.values())) / len(labels)


def measure(examples: Sequence[Example], scans: Sequence[Scan]) -> dict[str, float]:
    """Return every metric that the examples' labels allow. Those of words are computed per post and then averaged."""
    pairs = list(zip(examples, scans, strict=True))
    report = {"posts": len(pairs), "highlighted": fmean(bool(scan.spans) for scan in scans)}
    if marks := [word_marks(example, scan) for example, scan in pairs if example.spans is not None]:
        report["token_f1"] = fmean(token_f1(*pair) for pair in marks)
        report["claim_f1"] = fmean(claim_f1(*pair) for pair in marks)
        report |= _whole_claims([(example, scan) for example, scan in pairs if example.spans is not None])
    if labelled := [(example.has_claim, scan) for example, scan in pairs if example.has_claim is not None]:
        report["highlight_accuracy"] = fmean(label == bool(scan.spans) for label, scan in labelled)
        report["score_accuracy"] = fmean(label == (scan.claim_score >= 0.5) for label, scan in labelled)
        labels, scores = [label for label, _ in labelled], [scan.claim_score for _, scan in labelled]
        report["calibration_error"] = calibration_error(labels, scores)
    return {name: round(value, 4) for name, value in report.items()}


def _whole_claims(pairs: Sequence[tuple[Example, Scan]]) -> dict[str, float]:
    """Measure over all the claims of all the posts together."""
    matches = [pair for example, scan in pairs for pair in matched_claims(scan.text, example.spans or (), scan.spans)]
    claims, found = sum(len(example.spans or ()) for example, _ in pairs), sum(len(scan.spans) for _, scan in pairs)
    report = {
        "whole_claim_precision": len(matches) / found if found else 1.0,
        "whole_claim_recall": len(matches) / claims if claims else 1.0,
        "whole_claim_f1": 2 * len(matches) / (claims + found) if claims + found else 1.0,
    }
    for trait in ("kind", "stance", "alone", "topic"):
        labels = [(getattr(claim, trait), getattr(highlight, trait)) for claim, highlight in matches]
        if agreements := [label == found for label, found in labels if None not in (label, found)]:
            report[f"{trait}_accuracy"] = fmean(agreements)
    return report


def word_marks(example: Example, scan: Scan) -> tuple[list[bool], list[bool]]:
    """Return which of a post's tokens, or else its words, the example marks, and which the scan does."""
    mark = partial(mark_words, example.text, example.tokens) if example.tokens else partial(content_marks, example.text)
    return mark(example.spans or ()), mark(scan.spans)
