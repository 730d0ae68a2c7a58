import pytest

from claimscan_core import ClaimScanError
from claimscan_core.desk.claims import board, watchlists
from tests.desk.claims.steps import (
    BRIDGE,
    CHECK,
    MEASLES,
    RENTS,
    REWORDED,
    act,
    edit,
    found_on,
    import_checks,
    listed,
    named,
)
from tests.helpers import add, add_texts, hire, lines, sort_all

NINE = BRIDGE.replace("FOUR", "NINE")


def everything(workspace):
    claims = listed(workspace)
    return claims, [board.details(workspace, claim.id, 9) for claim in claims], watchlists.own(workspace)


def test_each_action_counts_once_and_is_undone_exactly(workspace):
    later = {"text": MEASLES, "date": "2090-01-01", "author": "Ann", "url": "https://example.org/ann"}
    add(workspace, lines(*({"text": text} for text in (BRIDGE, REWORDED, NINE, RENTS)), later))
    import_checks(workspace, lines(CHECK))
    act(workspace, "watch", name="Old", filters={"view": "all"})
    bridge, nine, measles, rents = (named(workspace, words).id for words in ("four", "nine", "measles", "rents"))
    act(workspace, "edit", claims=[measles], changes={"status": "checked", "verdict": "True", "link": CHECK["url"]})
    act(workspace, "edit", claims=[rents], changes={"add_tags": ["kept", "old"], "due": "2030-01-02"})
    fields = {"title": "T", "owner": "Sam", "due": None, "note": "N", "speaker": "", "kind": "rule", "topic": "crime"}
    actions = [
        (
            "edit",
            {"claims": [rents, measles], "changes": fields | {"add_tags": ["kept", "new"], "remove_tags": ["old"]}},
        ),
        ("edit", {"claims": [measles], "changes": {"status": "checking"}}),
        ("dismiss", {"claim": measles}),
        ("confirm", {"claim": measles, "wording": "W", "speaker": "Ann", "urls": [later["url"]]}),
        ("merge", {"claims": [rents, nine, bridge]}),
        ("take-out", {"claim": bridge, "post": 2}),
        ("answer", {"claim": bridge, "other": nine, "relation": "apart"}),
        (
            "judge",
            {"claim": bridge, "check": found_on(workspace, named(workspace, "four")).matches[0].id, "confirmed": False},
        ),
        ("watch", {"name": "New", "filters": {"text": "rents"}}),
        ("unwatch", {"name": "Old"}),
    ]
    before = everything(workspace)
    for do, given in actions:
        done = act(workspace, do, **given)
        after = everything(workspace)
        act(workspace, do, done, **given)
        assert before != everything(workspace) == after, do
        undone = act(workspace, "undo", of=done)
        for again in ((do, done, given), ("undo", undone, {"of": done}), ("undo", None, {"of": done})):
            act(workspace, *again[:2], **again[2])
        assert everything(workspace) == before, do


def test_undo_leaves_a_colleagues_later_change_and_is_only_ones_own(workspace):
    add_texts(workspace, BRIDGE)
    lead, reviewer = hire(workspace, "lead", "lead"), hire(workspace, "reviewer")
    [claim] = listed(workspace)
    mine = act(lead, "edit", claims=[claim.id], changes={"note": "Mine"})
    act(reviewer, "undo", of=mine)
    edit(reviewer, claim, note="Theirs", seen={"note": "Mine"})
    with pytest.raises(ClaimScanError, match="changed the note since"):
        act(lead, "undo", of=mine)
    assert listed(workspace)[0].note == "Theirs"


def test_a_note_for_a_claim_that_has_been_merged_meanwhile_is_kept(workspace):
    add_texts(workspace, BRIDGE, MEASLES)
    first, second = sorted(claim.id for claim in listed(workspace))
    act(workspace, "merge", claims=[first, second])
    act(workspace, "edit", claims=[second], changes={"note": "Late"}, seen={second: {"note": ""}})
    assert [(claim.id, claim.note) for claim in listed(workspace)] == [(first, "Late")]


def test_a_change_to_many_claims_leaves_the_checked_ones_checked(workspace):
    add_texts(workspace, BRIDGE, MEASLES)
    edit(workspace, named(workspace, "bridge"), status="checked", verdict="False")
    ids = [claim.id for claim in listed(workspace)]
    act(workspace, "edit", claims=ids, changes={"status": "to check", "owner": "Sam"}, spare_checked=True)
    assert {(claim.status, claim.owner) for claim in listed(workspace)} == {("checked", "Sam"), ("to check", "Sam")}


def test_a_watchlist_counts_old_claims_that_come_into_it_and_names_its_conditions(workspace):
    first = add(workspace, lines({"text": MEASLES}, {"text": BRIDGE}, {"text": RENTS}), "night.jsonl").import_id
    lead, reviewer = hire(workspace, "lead", "lead"), hire(workspace, "reviewer")
    edit(workspace, named(workspace, "rents"), status="checked", verdict="True")
    saved = {
        "Mayor": {"author": "mayor"},
        "Quotes": {"kind": "quote", "import_id": first},
        "Repeats": {"view": "repeated"},
    }
    for name, filters in saved.items():
        act(lead, "watch", name=name, filters=filters)
    assert [one.new for one in watchlists.own(lead)] == [0, 0, 0]

    add(workspace, lines({"text": MEASLES, "author": "The mayor"}, {"text": RENTS, "date": "2090-01-01"}))
    edit(workspace, named(workspace, "bridge"), kind="quote")
    sort_all(workspace)
    assert ([one.new for one in watchlists.own(lead)], watchlists.own(reviewer)) == ([1, 1, 1], [])
    assert watchlists.own(lead)[1].conditions == ["Shortlist", "Kind: Quote", "Import: night.jsonl"]
    assert watchlists.look(lead, "Mayor", 9).new_claims == [named(workspace, "measles").id]
    act(lead, "undo", of=act(lead, "unwatch", name="Quotes"))
    assert [one.new for one in watchlists.own(lead)] == [0, 1, 1]
    with pytest.raises(ClaimScanError, match="already"):
        act(lead, "watch", name="Mayor", filters={})
