"""Claims and mentions for the tests of the rules, which need no database."""

from datetime import datetime, timedelta

from hypothesis import strategies as st

from claimscan_core.domain.claims import ClaimStatus, StoredClaim, StoredMatch
from claimscan_core.domain.mentions import Mention
from claimscan_core.domain.merging import ClaimHoldings
from claimscan_core.text.types import STANCES

NOON = datetime(2024, 5, 1, 12)


def mention(post, days_ago=None, **fields):
    """Without `days_ago`, the post has no date."""
    when = {"seen_at": NOON - timedelta(days=days_ago or 0), "dated": days_ago is not None}
    defaults = {"text": "rents fell", "claim_id": 1, "joined": fields.get("claim_id", 1), "copy_key": post}
    return Mention(post_id=post, **defaults | when | fields)


def claim(**fields):
    return StoredClaim(**{"id": 1, "text": "rents fell"} | fields)


@st.composite
def mention_lists(draw, claim_id=1):
    """What belongs to a post follows from its id, so two claims agree on it."""
    return [
        mention(
            post,
            post % 5 or None,
            claim_id=claim_id,
            copy_key=post % 4,
            author=[None, "ann", "bob"][post % 3],
            reach=post * 10 if post % 2 else None,
            text=draw(st.sampled_from(["rents fell", "rents fell in Leeds", "they fell"])),
            stance=draw(st.sampled_from(STANCES)),
            worth=draw(st.sampled_from([None, 0.2, 0.9])),
        )
        for post in draw(st.sets(st.integers(1, 9), max_size=6))
    ]


def _times():
    return st.sampled_from([None, NOON, NOON + timedelta(days=1)])


@st.composite
def holdings(draw, claim_id):
    texts = {name: draw(st.sampled_from(["", "a", "b"])) for name in ("title", "owner", "note")}
    status = draw(st.sampled_from(ClaimStatus))
    verdict = "False" if status == ClaimStatus.CHECKED else draw(st.sampled_from(["", "False"]))
    chosen = draw(st.dictionaries(st.sampled_from(["speaker", "topic"]), st.sampled_from(["", "x", "y"])))
    times = {name: draw(_times()) for name in ("checked_on", "dismissed_until")}
    matches = st.builds(StoredMatch, score=st.just(claim_id), confirmed=st.sampled_from([None, True, False]))
    return ClaimHoldings(
        claim(id=claim_id, status=status, verdict=verdict, chosen=chosen, **texts, **times),
        {one.post_id: one for one in draw(mention_lists(claim_id))},
        draw(st.frozensets(st.sampled_from("abc"))),
        draw(st.dictionaries(st.integers(1, 3), matches)),
        frozenset(),
    )
