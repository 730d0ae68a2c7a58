import random

import pytest

from claimscan_core.training.judging.promotion import Outcome, Trial, judge, judge_worth


def marks(rng, length=20):
    start = rng.randrange(length - 4)
    stop = rng.randint(start + 3, length)
    return [start <= index < stop for index in range(length)]


def blurred(truth, rng, share):
    return [mark != (rng.random() < share) for mark in truth]


def trials(count, seed, active, candidate, accepted=False):
    rng = random.Random(seed)
    golds = [marks(rng) for _ in range(count)]
    return [Trial(gold, active(gold, rng), candidate(gold, rng), accepted) for gold in golds]


def wrong(share):
    return lambda gold, rng: blurred(gold, rng, share)


def test_a_clear_gain_is_better_and_a_clear_loss_is_worse():
    verdict = judge(trials(40, 0, wrong(0.3), wrong(0.1)))
    assert (verdict.outcome, 0 < verdict.low < verdict.gain < verdict.high) == (Outcome.BETTER, True)
    assert judge(trials(40, 0, wrong(0.1), wrong(0.3))).outcome == Outcome.WORSE


def test_an_equal_candidate_seldom_wins():
    outcomes = [judge(trials(30, seed, wrong(0.2), wrong(0.2))).outcome for seed in range(20)]
    assert outcomes.count(Outcome.UNSURE) >= 16
    assert outcomes.count(Outcome.BETTER) <= 2


def test_with_shuffled_labels_a_candidate_that_only_learned_how_much_to_mark_does_not_win():
    outcomes = [
        judge(trials(40, seed, lambda *_: [False] * 20, lambda _, rng: marks(rng))).outcome for seed in range(10)
    ]
    assert outcomes.count(Outcome.GUESSING) >= 8


@pytest.mark.parametrize(("on_edited", "outcome"), [(0.02, Outcome.BETTER), (0.45, Outcome.WORSE)])
def test_a_desk_that_accepts_most_suggestions(on_edited, outcome):
    """The active model is perfect on what was accepted, so a plain mean could not show the first candidate's gain."""
    accepted = trials(80, 1, wrong(0), wrong(0.07), accepted=True)
    edited = trials(20, 2, wrong(0.45), wrong(on_edited))
    verdict = judge(accepted + edited)
    assert verdict.outcome == outcome
    assert (verdict.groups["accepted"].active, verdict.groups["edited"].posts) == (1.0, 20)
    assert judge([trial._replace(accepted=False) for trial in accepted + edited]).low < min(verdict.low, 0.01)


@pytest.mark.parametrize(("claims", "outcome"), [((0.2, 0.9), Outcome.BETTER), ((0.9, 0.2), Outcome.WORSE)])
def test_with_the_same_words_whole_claims_decide(claims, outcome):
    verdict = judge([trial._replace(claims=claims) for trial in trials(40, 0, wrong(0), wrong(0))])
    assert (verdict.outcome, verdict.measure) == (outcome, "whole claims")


def test_a_gain_on_words_does_not_make_up_for_fusing_the_claims():
    fused = [trial._replace(claims=(0.9, 0.2)) for trial in trials(40, 0, wrong(0.3), wrong(0.1))]
    assert judge(fused).outcome == Outcome.WORSE


@pytest.mark.parametrize(("noise", "outcome"), [(0.3, Outcome.BETTER), (1.5, Outcome.UNSURE), (-1, Outcome.WORSE)])
def test_a_ranking_is_judged_by_its_pairs(noise, outcome):
    rng, chosen = random.Random(1), [number % 3 == 0 for number in range(150)]
    active, candidate = ([(label + rng.gauss(0, abs(spread))) * spread for label in chosen] for spread in (1.5, noise))
    assert judge_worth(chosen, active, candidate).outcome == outcome
