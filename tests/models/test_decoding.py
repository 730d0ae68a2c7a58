import math
from itertools import pairwise, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimscan_core.models.bundle.manifest import Decoding
from claimscan_core.models.decoding import best_claims, decode, smooth
from claimscan_core.models.runtime.base import Scores
from claimscan_core.text.sentences import segment


def highlights(text, words, sentences, starts=(), **settings):
    spans = decode(segment(text), Scores(words, sentences, starts), Decoding(**settings)).spans
    return [text[span.start : span.end] for span in spans]


@given(st.lists(st.floats(-5, 5), max_size=7), st.floats(0, 4))
def test_smoothing_finds_the_best_labelling(logits, cost):
    def worth(labels):
        inside = sum(logit for logit, label in zip(logits, labels, strict=True) if label)
        return inside - cost * sum(before != after for before, after in pairwise(labels))

    best = max(map(worth, product([False, True], repeat=len(logits))))
    assert worth(smooth(logits, cost)) == pytest.approx(best, abs=1e-9)


def test_edges_lose_punctuation_but_keep_a_closing_quote():
    assert highlights('🚨 He said "taxes rose". https://t.co/x', [0.9] * 9, [0.9]) == ['He said "taxes rose"']


def test_sure_words_outweigh_a_doubtful_sentence_head():
    assert highlights("Taxes rose", [0.99, 0.99], [0.05], post_weight=0.5) == ["Taxes rose"]
    assert highlights("Taxes rose", [0.6, 0.6], [0.05], post_weight=0.5) == []


def test_a_sure_sentence_is_highlighted_when_no_word_stands_out():
    assert highlights("Wow. Taxes rose.", [0.1] * 5, [0.1, 0.97]) == ["Taxes rose"]
    assert highlights("Wow. Taxes rose.", [0.1] * 5, [0.1, 0.4]) == []


@given(st.lists(st.tuples(st.floats(-5, 5), st.floats(0, 1)), max_size=6), st.floats(0, 3))
def test_the_best_claims_are_found(words, cost):
    def merit(labels):
        opening = {"B": lambda start: math.log(start + 1e-6) - cost, "I": lambda start: math.log(1 - start + 1e-6)}
        pairs = zip(labels, words, strict=True)
        return sum(logit + opening[label](start) for label, (logit, start) in pairs if label != "O")

    chosen = ["O"] * len(words)
    for claim in best_claims([logit for logit, _ in words], [start for _, start in words], cost):
        chosen[claim.start : claim.stop] = "B".ljust(len(claim), "I")
    allowed = [labels for labels in product("OBI", repeat=len(words)) if "OI" not in "".join(["O", *labels])]
    assert merit(chosen) == pytest.approx(max(map(merit, allowed)), abs=1e-9)


@pytest.mark.parametrize(
    ("text", "words", "starts", "expected"),
    [
        ("B.1.1.7 spreads fast", [0, 0, 1, 1, 1], [0, 0, 1, 0, 0], ["B.1.1.7 spreads fast"]),
        ("So U.S.A debt rose", [0, 0, 0, 0, 0, 1, 1, 1], [0, 0, 0, 0, 0, 1, 0, 0], ["U.S.A debt rose"]),
        ("Plan B. Rents fell", [0, 0, 0, 1, 1], [0, 0, 0, 1, 0], ["Rents fell"]),
        ("Take vitamin D.Rents fell", [1, 1, 1, 0, 1, 1], [1, 0, 0, 0, 1, 0], ["Take vitamin D", "Rents fell"]),
    ],
)
def test_a_claim_does_not_start_inside_a_name_with_initials(text, words, starts, expected):
    assert highlights(text, words, [0.8], starts) == expected


def test_a_start_cuts_a_run_in_two_and_one_word_is_no_claim():
    assert highlights("Taxes rose rents fell", [0.99] * 4, [0.9], [1, 0, 0.95, 0]) == ["Taxes rose", "rents fell"]
    assert highlights("Wow.", [0.99, 0.1], [0.5], [1, 0]) == []


@given(st.lists(st.floats(0, 1), min_size=12, max_size=12), st.sampled_from([0.05, 0.9]), st.floats(-1, 2))
def test_the_sentence_scores_and_the_highlights_agree(chances, first, bias):
    text = "Taxes rose. Rents fell."
    found = " ".join(highlights(text, chances[:6], [first, 0.95 - first], chances[6:], bias=bias))
    assert ("Taxes rose" in found, "Rents fell" in found) == (first > 0.5, first < 0.5)
