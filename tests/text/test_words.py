from itertools import pairwise

import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

from claimscan_core import ClaimScanError, Span
from claimscan_core.text.cleaning import clean
from claimscan_core.text.language import identify, name_languages
from claimscan_core.text.sentences import segment
from claimscan_core.text.spans import move_spans, tidy_spans
from claimscan_core.text.words import mark_words, split_words, word_offsets
from tests.helpers import texts


def cut(text, spans):
    return [text[span.start : span.end] for span in spans]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Wow. Taxes rose 40%", ["Wow", ".", "Taxes", "rose", "40%"]),
        ("COVID-19 isn’t $1,400.50...", ["COVID-19", "isn’t", "$1,400.50", "..."]),
        ("@who: #flu (https://t.co/a_b).", ["@who", ":", "#flu", "(", "https://t.co/a_b", ")", "."]),
        ("👩‍👩‍👧🇫🇷❤️up", ["👩‍👩‍👧", "🇫🇷", "❤️", "up"]),
        ("税收up了40%", ["税", "收", "up", "了", "40%"]),
        ("\u0600 a\x1cb", ["\u0600", "a", "b"]),
        ("حالات COVID-19 भारत", ["حالات", "COVID-19", "भारत"]),
    ],
)
def test_words(text, expected):
    assert cut(text, split_words(text)) == expected


@given(texts)
def test_words_cover_all_but_white_space_in_order(text):
    words = split_words(text)
    assert "".join("".join(cut(text, words)).split()) == "".join(text.split())
    assert all(before.end <= after.start for before, after in pairwise(words))
    assert all(word == word.strip() != "" for word in cut(text, words))


def test_no_emoji_is_split():
    text = "1️⃣a👍🏽👩‍👩‍👧🇫🇷🇩🇪#️⃣"
    edges = {match.start() for match in regex.finditer(r"\X", text)} | {len(text)}
    assert {edge for word in split_words(text) for edge in (word.start, word.end)} <= edges


def test_a_word_is_cut_where_another_tool_ended_a_span():
    assert word_offsets("unsafe food", [Span(2, 11)]) == [(0, 2), (2, 6), (7, 11)]


def test_a_token_is_marked_by_half_of_its_letters():
    assert mark_words(", abcd efgh", [Span(0, 6), Span(6, 11)], [Span(4, 8)]) == [True, False]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Wow. Taxes rose 40%", ["Wow.", "Taxes rose 40%"]),
        ("Dr. Lee said so. #news https://t.co/x", ["Dr. Lee said so. #news https://t.co/x"]),
        ("The U.S. said so.They lied! #Taxes rose", ["The U.S. said so.", "They lied!", "#Taxes rose"]),
        ("See example.com... or (not). Why?! No.", ["See example.com... or (not).", "Why?!", "No."]),
        ("BREAKING\nTaxes rose by\nforty percent", ["BREAKING", "Taxes rose by\nforty percent"]),
        ('He lied. "Taxes fell," he said.', ["He lied.", '"Taxes fell," he said.']),
        ("税收增加了。真的", ["税收增加了。", "真的"]),
        pytest.param("Wow. Look " + "🚨" * 50_000, ["Wow.", "Look " + "🚨" * 50_000], id="a long run"),
        (" \n", []),
    ],
)
def test_sentences(text, expected):
    document = segment(text)
    assert cut(text, map(document.span, document.sentences)) == expected


@given(texts)
def test_every_word_is_in_one_sentence(text):
    document = segment(text)
    assert [word for sentence in document.sentences for word in sentence] == list(range(len(document.words)))
    assert all(document.sentences)


@pytest.mark.parametrize(
    ("text", "english", "code"),
    [
        ("Taxes rose 40% last year", True, "en"),
        ("lol we scrub up ok sometimes #東京 😂", True, "en"),
        ("Emmanuel Macron visited São Paulo on Tuesday", True, "en"),
        ("🚨", True, None),
        ("Les impôts ont augmenté de 40% cette année", False, "fr"),
        ("ارتفعت حالات COVID-19 بنسبة 40 في المائة", False, "ar"),
        ("去年税收增加了40%", False, "zh"),
    ],
)
def test_only_a_clear_case_is_another_language(text, english, code):
    assert (language := identify(segment(text))) == (code, english)
    assert (language.is_among(["en"]), language.is_among(["en", "fr"])) == (english, code in (None, "en", "fr"))


def test_languages_are_named():
    assert name_languages({"th": 2, "fr": 40, None: 1}) == "40 in French, 2 in Thai and 1 in other languages"


def test_spans_are_trimmed_ordered_and_joined():
    assert tidy_spans("ab cd \n ef gh", [Span(11, 13), Span(5, 8), Span(2, 5), Span(0, 4)]) == (
        Span(0, 5),
        Span(11, 13),
    )
    with pytest.raises(ClaimScanError, match="1-9 does not lie"):
        tidy_spans("ab", [Span(1, 9)])


def test_spans_follow_their_words_across_white_space():
    assert move_spans([Span(7, 11)], " Wow \r\nrent up", "Wow rent up") == (Span(4, 8),)


@given(texts)
def test_cleaning_twice_changes_nothing(text):
    assert clean(clean(text)) == clean(text)


@given(st.lists(st.sampled_from([*"aZ9_ \n.,:/'’-%$£€@#é×…🚨", "&amp;", "http://a.b", "WWW.c", "..."])).map("".join))
def test_plain_text_is_cut_as_it_would_be_beside_any_other_script(text):
    assert word_offsets(text) == word_offsets(f"{text}\n税")[:-1]
