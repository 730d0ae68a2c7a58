from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimscan_core import Span
from claimscan_core.retrieval.differences import changes, conflict
from claimscan_core.retrieval.wording import parse_date, spell_out, unsign
from claimscan_core.text.copies import align_spans, copy_key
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
def test_a_changed_number_name_or_negation_is_another_post_and_another_claim(one, other):
    assert copy_key(one) != copy_key(other)
    assert conflict(one, other) and conflict(other, one)


@pytest.mark.parametrize(
    ("one", "other"), [("It fell to -4", "It fell to 4"), ("$5", "£5"), ("काम", "कीम"), ("😀", "😡")]
)
def test_signs_and_vowel_marks_count(one, other):
    assert copy_key(one) != copy_key(other)


@pytest.mark.parametrize(
    "other", ["1,400 people died in Leeds", "In Leeds the dead number 1400", "BREAKING: many people have died in Leeds"]
)
def test_other_words_are_no_conflict(other):
    assert not conflict("1400 people died in Leeds", other)


def test_a_span_that_names_another_account_is_not_carried():
    assert align_spans([Span(0, 16)], "@ann took bribes", "@bob took bribes") is None
    assert align_spans([Span(0, 16)], "@ann took bribes", "RT @x: @Ann took bribes") == (Span(7, 23),)


def test_changes_point_at_the_words():
    assert changes("Prices rose 4% today", "Prices never rose 40% today") == (
        [Span(12, 13)],
        [Span(7, 12), Span(18, 20)],
    )


@given(texts, st.data())
def test_an_aligned_span_holds_the_same_text(text, data):
    source = f"so {text} end"
    start = data.draw(st.integers(0, len(source) - 1))
    span = Span(start, data.draw(st.integers(start + 1, len(source))))
    target = f"RT @a: {source} 🚨"
    assert copy_key(source) == copy_key(target)
    assert align_spans([span], source, target) in (None, (Span(span.start + 7, span.end + 7),))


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
