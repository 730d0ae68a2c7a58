import pytest

from claimscan_core import Span
from claimscan_core.domain.grouping import (
    Candidate,
    PairState,
    Placement,
    choose,
    for_the_judge,
    settled,
    within_limits,
)
from claimscan_core.domain.highlights import completed, locate, without_echoes, words_of
from claimscan_core.domain.mentions import Quote
from claimscan_core.domain.pairs import Relation

SAME, PERHAPS, OPPOSITE, APART = Relation
NEW = Quote(text="new")


class Table:
    """Each wording's name is how it stands to the new one, and one that starts with a figure clashes with it."""

    def __init__(self):
        self.asked = []

    def relate(self, _, other):
        self.asked.append(other.text)
        return Relation(other.text.split()[-1])

    def clash(self, one, other):
        return one == NEW and other.text[0].isdigit()


def near(number, fullest, *others, cosine=0.9, merged=False):
    return Candidate(number, cosine, Quote(text=fullest), lambda: [Quote(text=text) for text in others], merged)


@pytest.mark.parametrize(
    ("candidates", "expected"),
    [
        ([], Placement()),
        ([near(1, "apart"), near(2, "same")], Placement(joins=2)),
        ([near(1, "perhaps"), near(2, "opposite"), near(3, "apart")], Placement(related={1: PERHAPS, 2: OPPOSITE})),
        ([near(1, "same", "perhaps")], Placement(joins=1)),
        ([near(1, "same", "opposite")], Placement(related={1: PERHAPS})),
        ([near(1, "same", "apart")], Placement(related={1: PERHAPS})),
        ([near(1, "same", "apart", merged=True)], Placement(joins=1)),
        ([near(1, "same", "a same", "b same", "300 same")], Placement(related={1: PERHAPS})),
        ([near(1, "perhaps", "same")], Placement(related={1: PERHAPS})),
    ],
)
def test_only_the_same_joins_and_only_without_conflict(candidates, expected):
    assert choose(NEW, candidates, Table()) == expected


@pytest.mark.parametrize(
    ("candidates", "calls"),
    [
        ([near(1, "same"), near(2, "same")], 1),
        ([near(1, "apart", cosine=0.6), near(2, "same", cosine=0.6)], 1),
        ([near(number, "apart") for number in range(9)], 3),
        ([near(1, "same", *(f"{letter} same" for letter in "abcdef"))], 3),
    ],
)
def test_the_judge_is_asked_little(candidates, calls):
    choose(NEW, candidates, table := Table())
    assert len(table.asked) == calls


def quote(text, words, alone):
    span = locate(words, text)
    return words_of(text, Span(span.start, span.end, alone=alone), "en")


@pytest.mark.parametrize(
    ("text", "words", "alone", "context", "vague"),
    [
        ("Hello. Rents fell in Leeds. Bye.", "Rents fell in Leeds", True, None, False),
        ("Hello. Rents fell in Leeds. Bye.", "Rents fell", None, None, False),
        (
            "Hi. The mill shut in May and lost a billion. Bye.",
            "lost a billion",
            False,
            "The mill shut in May and lost a billion.",
            False,
        ),
        (
            "Hi. Lee found a deficit.\nHe cut it by half. Bye.",
            "He cut it by half",
            False,
            "Lee found a deficit.\nHe cut it by half.",
            True,
        ),
        (
            "Lee came. Then he shut the mill and lost a billion.",
            "lost a billion",
            False,
            "Lee came. Then he shut the mill and lost a billion.",
            True,
        ),
        ("He cut it by half", "He cut it by half", False, "He cut it by half", True),
        ("Lee came. He cut it by half.", "He cut it by half", None, "Lee came. He cut it by half.", True),
        ("The plan failed", "The plan failed", False, "The plan failed", True),
        (
            "Lee came. The firm now runs 1,200 stores in Ohio.",
            "The firm now runs 1,200 stores in Ohio",
            False,
            "Lee came. The firm now runs 1,200 stores in Ohio.",
            False,
        ),
        ("@lee took a bribe", "took a bribe", True, "@lee took a bribe", True),
    ],
)
def test_words_that_do_not_stand_alone_get_their_sentence_and_the_one_that_it_leans_on(
    text, words, alone, context, vague
):
    found = quote(text, words, alone)
    assert (found.text, found.context, found.vague) == (words, context, vague)


@pytest.mark.parametrize(("stance", "read"), [("denies", "rents fell"), ("asserts", "It is a lie that rents fell")])
def test_the_judge_reads_denied_words_without_the_denial(stance, read):
    assert words_of("It is a lie that rents fell", Span(17, 27, stance=stance), "en").sentence == read


@pytest.mark.parametrize(
    ("after", "words", "labels", "stays"),
    [
        ("By 25 percent!", "By 25 percent", {}, False),
        ("By 25 percent!", "By 25 percent", {"stance": "supposes"}, True),
        ("By 25 percent!", "By 25 percent", {"alone": None}, True),
        ("5 percent!", "5 percent", {}, True),
        ("And so did wages, BY 25 percent.", "BY 25 percent", {}, True),
    ],
)
def test_a_sentence_that_only_echoes_a_claim_is_no_claim_of_its_own(after, words, labels, stays):
    text = f"Rents rose by 25 percent. {after}"
    claim, start = Span(0, 24, alone=True), text.rindex(words)
    echo = Span(start, start + len(words), **{"alone": False} | labels)
    assert without_echoes(text, [claim, echo]) == [claim, echo][: 1 + stays]


def test_the_context_of_endless_speech_is_cut_between_words():
    text = "so it goes on " * 200 + "and rents fell " + "and on it goes " * 200
    context = quote(text, "rents fell", False).context
    assert (f" {context} " in text, "rents fell" in context, len(context) < 620) == (True, True, True)


def test_vague_words_join_only_their_copies():
    lee, again, kim = (
        quote(f"{name} found a deficit. He cut it by half.", "He cut it by half", False)
        for name in ("Lee", "LEE", "Kim")
    )
    assert [within_limits(lee, other, SAME) for other in (again, kim, NEW)] == [SAME, PERHAPS, PERHAPS]
    assert within_limits(lee, NEW, OPPOSITE) == APART
    assert [wording.text for wording in for_the_judge(lee, kim)] == [lee.context, kim.context]


def test_a_reposts_credit_is_no_part_of_what_vague_words_say():
    one, other = (quote(f"RT @{name}: He cut it by half.", "He cut it by half", False) for name in "ab")
    assert within_limits(one, other, APART) == SAME


def test_claims_about_different_accounts_are_never_joined_unasked():
    mayor, senator, nobody = (Quote(text=f"{who} took a bribe") for who in ("@mayor", "@senator", "The mayor"))
    assert [within_limits(mayor, other, SAME) for other in (senator, nobody)] == [PERHAPS, SAME]


@pytest.mark.parametrize(
    ("states", "expected"),
    [
        ([(PERHAPS, None)], PERHAPS),
        ([(PERHAPS, None), (OPPOSITE, None)], OPPOSITE),
        ([(PERHAPS, APART), (OPPOSITE, None)], APART),
        ([(None, None)], APART),
    ],
)
def test_a_persons_answer_beats_the_judge(states, expected):
    assert settled(PairState(*state) for state in states) == expected


def test_a_redrawn_span_takes_the_models_stance_only_for_much_the_same_words():
    suggested = [Span(20, 50, 0.9, "event", 0.7, "denies", True, "health")]
    assert completed(Span(20, 48, kind="number"), suggested) == Span(
        20, 48, None, "number", 0.7, "denies", True, "health"
    )
    assert completed(Span(0, 50), suggested) == Span(0, 50, None, "event", 0.7, None, None, "health")
    assert completed(Span(20, 50, stance="asserts"), suggested).stance == "asserts"
    assert completed(Span(0, 10), suggested) == Span(0, 10)
