from dataclasses import replace

import pytest
from hypothesis import given

from claimscan_core import ClaimScanError
from claimscan_core.domain.claims import StoredMatch
from claimscan_core.domain.merging import ClaimHoldings, in_merging_order, merge, unmerge
from tests.domain.claim_records import claim, holdings, mention


def held(number, *posts, matches=None, **fields):
    mentions = {post: mention(post, claim_id=number, text=f"claim {number}") for post in posts}
    return ClaimHoldings(claim(id=number, **fields), mentions, frozenset(), matches or {}, frozenset())


def ordered(*claims):
    by_id = {one.claim.id: one for one in claims}
    return [by_id[one.id] for one in in_merging_order(one.claim for one in claims)]


@given(holdings(1), holdings(2), holdings(3))
def test_undoing_merges_restores_everything(one, two, three):
    target, first, second = ordered(one, two, three)
    inner, second_gone = merge(first, second)
    outer, first_gone = merge(target, inner)
    assert outer.mentions.keys() == {*one.mentions, *two.mentions, *three.mentions}
    assert {one.claim_id for one in outer.mentions.values()} <= {target.claim.id}
    assert unmerge(outer, first_gone) == (target, inner)
    assert unmerge(inner, second_gone) == (first, second)


@given(holdings(1), holdings(2))
def test_a_merge_overwrites_nothing_that_the_desk_decided_for_the_claim_that_stays(one, two):
    target, source = ordered(one, two)
    merged, _ = merge(target, source)
    for name in ("title", "owner", "note", "verdict", "status"):
        assert getattr(merged.claim, name) == (getattr(target.claim, name) or getattr(source.claim, name))
    assert target.claim.chosen.items() <= merged.claim.chosen.items()
    assert all(merged.matches[check] == one for check, one in target.matches.items() if one.confirmed is not None)


def test_undoing_returns_later_posts_to_the_claim_that_they_joined_and_later_copies_to_both():
    merged, gone = merge(held(1, 1, 3), held(2, 2, 3))
    later = [mention(4, joined=2), mention(5, joined=1), mention(6, joined=1, copy_key=3)]
    grown = replace(merged, mentions=merged.mentions | {one.post_id: one for one in later})
    target, source = unmerge(grown, gone)
    assert (sorted(target.mentions), sorted(source.mentions)) == ([1, 3, 5, 6], [2, 3, 4, 6])
    assert source.mentions[6].text == "claim 2"


def test_undoing_keeps_what_people_changed_after_the_merge():
    confirmed, rejected = (StoredMatch(score=1, confirmed=answer) for answer in (True, False))
    merged, gone = merge(held(1), held(2, matches={7: confirmed}, note="Call them", owner="sam"))
    changed = replace(
        merged, claim=merged.claim.model_copy(update={"note": "Called"}), matches={7: rejected, 8: confirmed}
    )
    target, source = unmerge(changed, gone)
    assert (target.claim.note, target.claim.owner, target.matches) == ("Called", "", {7: rejected, 8: confirmed})
    assert source.matches == {7: confirmed}


def test_merges_are_undone_from_the_latest():
    inner, innermost = merge(held(2), held(3))
    outer, _ = merge(held(1), inner)
    with pytest.raises(ClaimScanError, match="later merge first"):
        unmerge(outer, innermost)
