import pytest

from claimscan_core.desk.retrain import reasons
from claimscan_core.desk.retrain.testing import most_changed
from claimscan_core.training.judging.promotion import Counts, Group, Outcome, Verdict

pytestmark = pytest.mark.sqlite_only


def verdict(outcome, gain, low, right=5):
    group = Group(12, 0.8, 0.8 + gain, counts=Counts(right, 4, closer=1, further=3))
    return Verdict(outcome, gain, low, 2 * gain - low, {"all": group})


def test_a_model_that_was_worse_is_explained_in_posts_and_with_a_next_step():
    worse = verdict(Outcome.WORSE, -0.056, -0.1)
    assert reasons.tell_result("Version 1", worse, "your") == (
        "Version 1 did worse than the model before it. It was tested on 12 of your reviewed posts that it never "
        "learned from. It got 4 right, and the model before it 5. Its highlights came closer on 1, and moved further "
        "away on 3."
    )
    assert reasons.advise(worse, 39).endswith("no pattern yet. Try again after about 50 more reviews.")
    assert "little to learn" in reasons.advise(verdict(Outcome.UNSURE, 0, 0, right=11), 39)
    assert reasons.advise(verdict(Outcome.BETTER, 0.1, 0.05), 39) == ""


@pytest.mark.parametrize(("low", "more"), [(-0.0001, 20), (-0.02, 100), (-0.04, 300), (-0.5, 300)])
def test_a_less_certain_gain_needs_more_reviews_to_settle(low, more):
    assert reasons.advise(verdict(Outcome.UNSURE, 0.04, low), 88) == f"About {more} more reviews should settle it."


def test_three_posts_are_shown_and_a_loss_is_never_hidden():
    assert most_changed([0.5, 0, 0.9, -0.1, 0.7]) == [2, 4, 3]
    assert most_changed([0, -0.2]) == [1]
