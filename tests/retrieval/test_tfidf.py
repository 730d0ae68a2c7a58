import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimscan_core.retrieval.tfidf import TfIdf


def index_of(*texts):
    index = TfIdf()
    for key, text in enumerate(texts):
        index.add(key, text)
    return index


def test_rare_words_and_word_order_count():
    index = index_of("the dog bit the man", "the man bit the dog", "the tax of the day", "https://t.co/x")
    assert [key for key, _ in index.find("A man bit a dog https://t.co/x", 9)] == [1, 0]
    assert index.find("the the tax", 1)[0][0] == 2
    assert index.find("🚨", 1) == []


@given(st.lists(st.lists(st.sampled_from("abcde"), min_size=1, max_size=6).map(" ".join), min_size=1, max_size=9))
def test_a_text_is_nearest_to_itself(texts):
    cosines = [cosine for _, cosine in index_of(*texts).find(texts[0], 9)]
    assert cosines[0] == pytest.approx(1)
    assert cosines == sorted(cosines, reverse=True)
