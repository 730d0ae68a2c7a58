"""What puts one claim ahead of another on the shortlist."""

from datetime import timedelta

from claimscan_core.store.tables import now
from tests.desk.claims.steps import BRIDGE, MEASLES, another_model_marks, listed
from tests.helpers import add, lines


def rated(workspace, *worths):
    another_model_marks(workspace, {post: [(0, 20, None, worth)] for post, worth in enumerate(worths, start=1)})
    return [claim.text.split()[0] for claim in listed(workspace, "worth")]


def test_a_post_without_a_date_does_not_outrank_a_dated_one(workspace):
    add(workspace, lines({"text": BRIDGE}, {"text": MEASLES, "date": f"{now() - timedelta(days=30):%Y-%m-%d}"}))
    assert rated(workspace, 0.5, 0.5) == ["MEASLES", "THE"]


def test_what_is_repeated_within_one_debate_does_not_pass_a_claim_of_more_worth(workspace):
    turns = [("LEE", MEASLES), ("KIM", f"{BRIDGE} I say"), ("LEE", f"{BRIDGE} you say"), ("KIM", f"{BRIDGE} indeed")]
    add(workspace, "\n\n".join(f"{name}: {text}" for name, text in turns), "Debate.txt")
    assert rated(workspace, 0.9, 0.8, 0.8, 0.8) == ["MEASLES", "THE"]
