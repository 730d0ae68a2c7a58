from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimscan_core.domain.totals import add_up, priority, weight
from tests.domain.claim_records import NOON, claim, mention, mention_lists


@pytest.mark.parametrize(
    ("worth", "voices", "reach", "growing", "expected"),
    [
        (0.8, 1, None, False, 0.8),
        (None, 1, None, False, 0.5),
        (1, 4, None, False, 1.3),
        (1, 1, 999, False, 1.09),
        (1, 1, None, True, 1.25),
        (0.8, 0, None, False, 0.2),
    ],
)
def test_the_weight_rises_by_the_documented_shares(worth, voices, reach, growing, expected):
    assert weight(worth, voices, reach, growing) == pytest.approx(expected)


def test_a_claim_of_today_gains_a_half_and_one_of_three_days_ago_a_quarter():
    assert [priority(1, age) for age in (0, 3)] == [1.5, 1.25]


@pytest.mark.parametrize(("third", "recent", "growth"), [(1.99, 3, 1.25), (2, 2, 1)])
def test_a_claim_grows_when_most_of_its_posts_came_in_its_last_two_days(third, recent, growth):
    totals = add_up(claim(), [mention(post, age + 10, worth=1) for post, age in enumerate([0, 1, third, 30], 1)])
    assert (totals.recent, totals.weight) == (recent, pytest.approx(1.3 * growth))


def test_a_slogan_that_one_speaker_repeats_has_not_spread():
    once, repeated = (add_up(claim(), [mention(post, author="ann") for post in range(count)]) for count in (1, 8))
    assert (repeated.posts, repeated.weight) == (8, once.weight)


def test_a_point_that_goes_to_and_fro_in_one_debate_has_not_spread():
    said = [mention(post, 0, author=f"candidate {post}", worth=1) for post in range(4)]
    assert add_up(claim(), said, dict.fromkeys(range(4), "Debate")).weight == 1
    assert add_up(claim(), said, {0: "Debate", 1: "Debate", 2: "Rally", 3: "Rally"}).weight == 1.15 * 1.25


def test_a_repost_carries_the_originals_reach():
    reposts = [mention(post, copy_key=1, reach=40, repost=True) for post in (2, 3)]
    assert add_up(claim(), [mention(1, reach=42), *reposts, mention(4, reach=3)]).reach == 45


@pytest.mark.parametrize(
    ("mentions", "speaker", "first"),
    [
        ([mention(1, 1, author="late"), mention(2, 5, author="early")], "early", True),
        ([mention(1, 9, author="debunker", stance="denies"), mention(2, 1, author="ann")], "ann", True),
        ([mention(1, 9, author="fan", repost=True), mention(2, 1, author="ann")], "ann", True),
        ([mention(1, author="undated"), mention(2, 1, author="ann")], "ann", False),
        ([mention(1, 9), mention(2, 1, author="ann")], "ann", False),
        ([mention(1, 1, author="ann"), mention(2, 1, author="bob")], "ann", False),
        ([mention(1, 1, author="asker", stance="supposes")], None, False),
        ([mention(1, 9, author="debunker", standing="doubted"), mention(2, 1, author="ann")], "ann", False),
    ],
)
def test_the_speaker_asserted_it_first_and_is_called_first_only_if_the_dates_show_it(mentions, speaker, first):
    totals = add_up(claim(), mentions)
    assert (totals.speaker, totals.said_first) == (speaker, first)


def test_labels_follow_the_posts_and_reviewers_unless_a_person_has_chosen():
    said = [mention(1, 1, topic="health", kind="event", author="ann"), mention(2, 0, topic="health", kind="event")]
    said.append(mention(3, 0, topic="crime"))
    assert add_up(claim(), said).topic == "health"
    assert add_up(claim(), [*said, mention(4, kind="number", reviewed=True)]).kind == "number"
    chosen = add_up(claim(chosen={"topic": "economy", "speaker": ""}), said)
    assert (chosen.topic, chosen.speaker, chosen.said_first, chosen.kind) == ("economy", None, False, "event")


def test_the_wording_is_the_fullest_that_stands_alone_until_the_desk_has_worked_on_it():
    leaning = mention(
        2, text="and they fell by a third in Leeds", context="Rents rose, and they fell by a third in Leeds"
    )
    said = [mention(1), leaning, mention(3, text="rents fell in Leeds")]
    assert (add_up(claim(), said).text, add_up(claim(), said).context) == ("rents fell in Leeds", None)
    assert add_up(claim(), [leaning]).context == leaning.context
    assert add_up(claim(curated=True), said).text == "rents fell"


@given(mention_lists(), st.randoms())
def test_the_totals_count_every_post_once_in_whatever_order(mentions, random):
    totals = add_up(claim(), mentions)
    assert totals.posts + totals.denials + totals.suppositions == len(mentions)
    assert add_up(claim(), random.sample(mentions, len(mentions))) == totals


@given(mention_lists(), st.sampled_from(["denies", "supposes"]))
def test_a_post_that_does_not_assert_a_claim_adds_nothing_to_its_spread(mentions, stance):
    mentions = [*mentions, mention(50, 3)]
    loud = replace(mention(99, 0, author="debunker", reach=10**6, worth=1, stance=stance), seen_at=NOON.replace(2030))
    before, after = (add_up(claim(), one).model_dump() for one in (mentions, [*mentions, loud]))
    assert {name for name in before if before[name] != after[name]} <= {"denials", "suppositions"}


def test_a_claim_is_worth_no_less_for_being_said_again_in_passing():
    assert add_up(claim(), [mention(1, 0, worth=0.9), mention(2, 0, worth=0.2)]).worth == 0.9


def test_a_figure_raises_a_claim_by_a_quarter():
    weights = [add_up(claim(), [mention(1, 0, worth=0.4, kind=kind)]).weight for kind in ("event", "number")]
    assert weights == pytest.approx([0.4, 0.5])
