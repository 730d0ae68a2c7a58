import pytest

from claimscan_core import ClaimScanError
from claimscan_core.desk.claims import board, listing, merging
from claimscan_core.domain.claims import ClaimStatus
from tests.desk.claims.steps import (
    BRIDGE,
    CHECK,
    MEASLES,
    RENTS,
    REWORDED,
    another_model_marks,
    decide,
    edit,
    import_checks,
    listed,
    named,
    sizes,
)
from tests.helpers import add_texts, lines, save


def test_a_merge_survives_new_imports_and_another_model(workspace):
    ids = add_texts(workspace, BRIDGE, MEASLES)
    first, second = named(workspace, "bridge"), named(workspace, "measles")
    edit(workspace, second, status="checking")
    assert decide(workspace, merging.merge, [first.id, second.id]) == listing.find(workspace, first.id).id == second.id
    add_texts(workspace, REWORDED, f"Oh no. {MEASLES} ALONE")
    another_model_marks(workspace, {ids[0]: [], ids[1]: [(0, 7)]})
    assert [(claim.posts, claim.status) for claim in listed(workspace)] == [(4, ClaimStatus.CHECKING)]


def test_undoing_a_merge_gives_both_claims_back_as_they_were(workspace):
    add_texts(workspace, BRIDGE, MEASLES, f"{BRIDGE}. And {MEASLES}", RENTS)
    import_checks(workspace, lines(CHECK))
    bridge, measles, rents = (named(workspace, word) for word in ("bridge", "measles", "rents"))
    decide(workspace, merging.merge, [rents.id, bridge.id])
    bridge = named(workspace, "bridge")
    edit(workspace, bridge, owner="sam", due="2030-01-02", note="Call them", add_tags=["money"])
    edit(workspace, measles, status="checking", title="Measles doubled", add_tags=["health"])
    before = listed(workspace)

    decide(workspace, merging.merge, [bridge.id, measles.id])
    [both] = listed(workspace)
    assert (both.posts, both.owner, both.tags, both.title) == (4, "sam", ["health", "money"], "Measles doubled")
    assert [part.id for part in board.details(workspace, both.id, 9).parts] == [bridge.id]
    decide(workspace, merging.unmerge, bridge.id)
    assert listed(workspace) == before
    with pytest.raises(ClaimScanError, match="cannot be undone"):
        decide(workspace, merging.unmerge, bridge.id)


def test_a_claim_merged_into_the_checked_one_that_it_matched_is_not_its_own_earlier_check(workspace):
    ids = add_texts(workspace, BRIDGE, REWORDED)
    decide(workspace, merging.take_out, listed(workspace)[0].id, ids[1])
    checked, repeat = named(workspace, '"council spent"'), named(workspace, '"has spent"')
    edit(workspace, checked, status="checked", verdict="False")
    assert [one.verdict for one in named(workspace, '"has spent"').checked_before] == ["False"]
    decide(workspace, merging.merge, [checked.id, repeat.id])
    assert (listed(workspace)[0].checked_before, listed(workspace, matched=True)) == ([], [])


def test_a_post_that_was_taken_out_stays_out_and_so_do_its_later_copies(workspace):
    ids = add_texts(workspace, BRIDGE, f"So {BRIDGE}", f"Look at this, {REWORDED}")
    decide(workspace, merging.take_out, listed(workspace)[0].id, ids[2])
    add_texts(workspace, f"RT @a: Look at this, {REWORDED}", f"Hmm {BRIDGE}")
    another_model_marks(workspace, {ids[2]: [(17, 60)]})
    assert sizes(workspace) == [3, 2]
    save(workspace, ids[2], [[14, 62]])
    assert sizes(workspace) == [3, 2]


def test_a_verdict_is_not_lost_in_a_merge(workspace):
    add_texts(workspace, BRIDGE, MEASLES)
    for claim, verdict in zip(both := listed(workspace), ("False", "True"), strict=True):
        edit(workspace, claim, status="checked", verdict=verdict)
    with pytest.raises(ClaimScanError, match="different verdicts"):
        decide(workspace, merging.merge, [claim.id for claim in both])
    assert sizes(workspace) == [1, 1]
