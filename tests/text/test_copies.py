import unicodedata
from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimscan_core import Span
from claimscan_core.retrieval.wording import spell_out, unsign
from claimscan_core.text.cleaning import unicode_form
from claimscan_core.text.copies import align_spans, copy_key
from claimscan_core.text.dates import parse_date
from tests.helpers import texts

POST = "Wow. The jab isn't safe: #deaths rose 4.5% in Leeds"
DIFFERENT = [
    ("Prices rose 4%", "Prices rose 40%"),
    ("Prices rose 4.0%", "Prices rose 40%"),
    ("It cost 3 million", "It cost 3 billion"),
    ("The jab is safe", "The jab is not safe"),
    ("The jab is safe", "The jab isn’t safe"),
    ("Prices rose 4%", "Prices fell 4%"),
    ("Biden took a bribe in May", "Trump took a bribe in May"),
    ("Chad invaded Niger", "Niger invaded Chad"),
    *(
        (text.format("@the_mayor"), text.format("@the_senator"))
        for text in [
            "{} took $2 million from a developer last year",
            "RT @a: {} TOOK $2 MILLION",
            "@a {} took $2 million",
            "A developer paid {} $2 million.",
            "The $2 million went to {}",
            "The money was moved via {} last year",
            "Who took $2 million? {}",
            "{} You took $2 million",
            "He took $2 million. {}",
        ]
    ),
]


@pytest.mark.parametrize(
    "copy",
    [f"RT @desk: RT @a: {POST}", f"🚨 {POST.upper()} https://t.co/a", f"@a @b {POST}!! via @c".replace("'", "’")],
)
def test_a_copy_shares_its_key_and_gets_its_own_offsets(copy):
    assert copy_key(copy) == copy_key(POST)
    [span] = align_spans([Span(25, 42)], POST, copy)
    assert copy[span.start : span.end].lower() == POST[25:42] == "#deaths rose 4.5%"


@pytest.mark.parametrize(("one", "other"), DIFFERENT)
def test_a_changed_number_name_or_negation_is_another_post(one, other):
    assert copy_key(one) != copy_key(other)


@pytest.mark.parametrize(
    ("one", "other"), [("It fell to -4", "It fell to 4"), ("$5", "£5"), ("काम", "कीम"), ("😀", "😡")]
)
def test_signs_and_vowel_marks_count(one, other):
    assert copy_key(one) != copy_key(other)


def test_a_span_that_names_another_account_is_not_carried():
    assert align_spans([Span(0, 16)], "@ann took bribes", "@bob took bribes") is None
    assert align_spans([Span(0, 16)], "@ann took bribes", "RT @x: @Ann took bribes") == (Span(7, 23),)


@given(texts, st.data())
def test_an_aligned_span_holds_the_same_text(text, data):
    source = f"so {text} end"
    start = data.draw(st.integers(0, len(source) - 1))
    target = f"RT @a: {source} 🚨"
    assert copy_key(source) == copy_key(target)
    for span in (Span(0, start + 1), Span(start, len(source))):  # Each holds a word, so it has a counterpart.
        assert align_spans([span], source, target) == (Span(span.start + 7, span.end + 7),)


@given(st.text("a\u0301\u0316\u0344\u0f73\u093f\uff9e", max_size=12), st.sampled_from(["NFC", "NFKC", "NFKD"]))
def test_long_runs_of_accents_get_the_form_that_unicode_gives(unit, form):
    assert unicode_form(form, unit * 200) == unicodedata.normalize(form, unit * 200)


def test_tags_are_spelled_out_and_a_signature_gives_the_date():
    text, date = unsign("#AustralianFires by @JoeBiden http://a.b/c — Jo (@jo) May 4, 2021")
    assert (spell_out(text), date) == ("Australian Fires by Joe Biden — Jo", datetime(2021, 5, 4))
    written = [
        "4 May 2021",
        "2021-05-04 00:00 UTC",
        "2021-05-04T02:00+02:00",
        "04-May-2021",
        "2021/05/04",
        "04/05/2021",
        "40 May 2021",
    ]
    assert [parse_date(one) for one in written] == [date] * 5 + [None] * 2
