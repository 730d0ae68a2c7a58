from itertools import pairwise, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimscan_core.models.decoding import find_spans, smooth
from claimscan_core.models.manifest import Decoding
from claimscan_core.models.runtime import Scores
from claimscan_core.text.sentences import segment


def highlights(text, words, sentences, **settings):
    spans = find_spans(segment(text), Scores(words, sentences), Decoding(**settings))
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
