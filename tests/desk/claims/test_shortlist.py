from datetime import timedelta

import pytest

from claimscan_core import ClaimScanError
from claimscan_core.desk import rules
from claimscan_core.desk.claims import curation, listing
from claimscan_core.desk.posts import browse
from claimscan_core.domain.shortlist import ClaimFilters, ClaimOrder, ClaimView
from claimscan_core.store.tables import now
from tests.desk.claims.steps import (
    BRIDGE,
    CHECK,
    MEASLES,
    RENTS,
    another_model_marks,
    edit,
    import_checks,
    listed,
    named,
)
from tests.helpers import add, add_texts, hire, lines, save


def ago(**length):
    return f"{now() - timedelta(**length):%Y-%m-%d %H:%M}"


def first_words(workspace, view=ClaimView.SHORTLIST, **selection):
    return [claim.text.split()[0] for claim in listed(workspace, ClaimOrder.WORTH, view=view, **selection)]


def test_worth_comes_first_and_spread_and_recency_decide_among_equals(workspace):
    texts = [BRIDGE, MEASLES, RENTS, "OWLS EAT MICE"]
    dates = [ago(days=90), ago(days=90), ago(hours=1), ago(hours=1)]
    add(workspace, lines(*({"text": text, "date": day} for text, day in zip(texts, dates, strict=True))))
    worths = {post: [(0, len(texts[post - 1]), "number", worth)] for post, worth in enumerate([0.6, 0.5, 0.6, 0.1], 1)}
    another_model_marks(workspace, worths)
    assert first_words(workspace) == ["RENTS", "THE", "MEASLES", "OWLS"]
    assert browse.page(workspace, browse.PostFilter(), browse.PostOrder.WORTH, 9) == [3, 1, 2, 4]
    assert first_words(workspace, days=7) == ["RENTS", "OWLS"]

    add(workspace, lines(*({"id": at, "text": MEASLES, "date": ago(minutes=at), "likes": 1000} for at in range(13))))
    best = listed(workspace, ClaimOrder.WORTH)[0]
    assert (best.text, best.posts, best.reasons) == (MEASLES, 14, ["growing", "reach 13k"])
    assert named(workspace, "owls").reasons == []


def test_a_reviewed_claim_keeps_the_models_worth_and_takes_the_reviewers_kind(workspace):
    [post] = add_texts(workspace, BRIDGE)
    save(workspace, post, [[4, len(BRIDGE), None, "number"]])
    [claim] = listed(workspace)
    assert (claim.kind, claim.worth) == ("number", 0.5)


def test_repeats_stand_apart_with_the_earlier_verdict(workspace):
    add_texts(workspace, BRIDGE, BRIDGE.replace("FOUR", "NINE"), MEASLES, RENTS)
    import_checks(workspace, lines(CHECK))
    edit(workspace, named(workspace, "measles"), status="checked", verdict="True")
    edit(workspace, named(workspace, "rents"), status="not worth checking")
    assert [claim.reasons[0] for claim in listed(workspace, view=ClaimView.SHORTLIST)] == ["possibly checked before"]
    assert [claim.reasons[0] for claim in listed(workspace, view=ClaimView.REPEATED)] == [
        "probably checked before: False"
    ]
    add(workspace, lines({"text": f"Again: {MEASLES}", "date": ago(hours=-1)}))
    assert listed(workspace, view=ClaimView.REPEATED)[0].reasons[0] == "checked by your desk: True"
    assert listing.counts(workspace, ClaimFilters()) == {"shortlist": 1, "taken-up": 0, "repeated": 2, "all": 4}


def test_every_filter(workspace):
    add(workspace, lines({"text": BRIDGE, "author": "The Mayor"}, {"text": MEASLES}, {"text": f"¿{RENTS}?"}))
    save(workspace, 3, [[1, 20, None, "number"]])
    edit(
        workspace,
        named(workspace, "measles"),
        owner="Sam",
        status="checking",
        topic="health",
        speaker="Dr Müller",
        add_tags=["#Health "],
        note="Ask the NHS",
    )
    for selection, word in [
        ({"author": "mayor"}, "THE"),
        ({"text": "@mayor"}, "THE"),
        ({"author": "muller"}, "MEASLES"),
        ({"topic": "health"}, "MEASLES"),
        ({"lang": "es"}, "RENTS"),
        ({"kind": "number"}, "RENTS"),
        *((one, "MEASLES") for one in ({"owner": "Sam"}, {"tag": "health"}, {"status": "checking"}, {"text": "nhs"})),
    ]:
        assert first_words(workspace, **selection) == [word], selection
    assert (first_words(workspace, ClaimView.TAKEN_UP), len(first_words(workspace, owner=""))) == (["MEASLES"], 2)


def test_a_claim_is_found_by_a_kind_that_one_reviewer_gave_it_until_a_person_sets_its_kind(workspace):
    rules.add_kind(workspace, "prediction")
    with pytest.raises(ClaimScanError, match=r"sign “,”\. Add one kind at a time"):
        rules.add_kind(workspace, "rumour, joke")
    posts = add_texts(workspace, *(f"{opening}: {BRIDGE}" for opening in ("Look", "Listen", "Well")))
    for post, start, kind in zip(posts, (6, 8, 6), ("event", "event", "prediction"), strict=True):
        save(workspace, post, [[start, start + len(BRIDGE), None, kind]])
    [claim] = listed(workspace, kind="prediction")
    edit(workspace, claim, kind="number")
    add_texts(workspace, f"Again: {BRIDGE}")
    assert ([one.kind for one in listed(workspace, kind="number")], listed(workspace, kind="prediction")) == (
        ["number"],
        [],
    )


def test_two_people_who_edit_one_claim_do_not_overwrite_each_other(workspace):
    add_texts(workspace, BRIDGE)
    lead, reviewer = hire(workspace, "lead", "lead"), hire(workspace, "Reviewer")
    [claim] = listed(workspace)
    edit(lead, claim, note="Call the council", add_tags=["a"], seen={"note": ""})
    edit(reviewer, claim, owner="reviewer", add_tags=["b"], seen={"owner": ""})
    with pytest.raises(curation.OvertakenError, match="note to “Call the council”"):
        edit(reviewer, claim, note="Mine", due="2030-01-01", seen={"note": "", "due": None})
    [after] = listed(workspace)
    assert (after.note, after.owner, after.tags, after.due) == ("Call the council", "Reviewer", ["a", "b"], None)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"status": "checked"}, "needs your verdict"),
        ({"link": "javascript:x"}, "must start with"),
        ({"owner": "nobody"}, "no account"),
        ({"due": "0027-01-02"}, "year 27"),
        ({"kind": "rumour"}, "no kind 'rumour'"),
        ({"topic": "weather"}, "no topic"),
        ({"title": "a" * 501}, "500 characters"),
    ],
)
def test_a_refused_change_leaves_every_claim_as_it_was(workspace, changes, message):
    add_texts(workspace, BRIDGE, MEASLES)
    hire(workspace, "lead", "lead")
    edit(workspace, listed(workspace)[0], verdict="False")
    before = listed(workspace)
    with pytest.raises(ClaimScanError, match=message):
        edit(workspace, *before, **changes)
    assert listed(workspace) == before
