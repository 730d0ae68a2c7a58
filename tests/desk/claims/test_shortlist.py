import csv
import io
from datetime import timedelta

import openpyxl
import pytest

from claimscan_core import ClaimScanError
from claimscan_core.desk.claims import curation, listing, meeting, watchlists
from claimscan_core.desk.claims.listing import Filters, Order, Selection, View
from claimscan_core.desk.posts import browse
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
from tests.helpers import add, add_texts, hire, lines, save, sort_all


def ago(**length):
    return f"{now() - timedelta(**length):%Y-%m-%d %H:%M}"


def first_words(workspace, view=View.SHORTLIST, **selection):
    return [claim.text.split()[0] for claim in listed(workspace, Order.WORTH, view=view, **selection)]


def test_worth_comes_first_and_spread_and_recency_decide_among_equals(workspace):
    texts = [BRIDGE, MEASLES, RENTS, "OWLS EAT MICE"]
    dates = [ago(days=90), ago(days=90), ago(hours=1), ago(hours=1)]
    add(workspace, lines(*({"text": text, "date": day} for text, day in zip(texts, dates, strict=True))))
    worths = {post: [(0, len(texts[post - 1]), "number", worth)] for post, worth in enumerate([0.6, 0.5, 0.6, 0.1], 1)}
    another_model_marks(workspace, worths)
    assert first_words(workspace) == ["RENTS", "THE", "MEASLES", "OWLS"]
    assert browse.page(workspace, browse.PostFilter(), browse.PostOrder.WORTH, 9) == [3, 1, 2, 4]
    assert first_words(workspace, days=7) == ["RENTS", "OWLS"]

    add(workspace, lines(*({"id": at, "text": MEASLES, "date": ago(minutes=at), "likes": 100} for at in range(13))))
    best = listed(workspace, Order.WORTH)[0]
    assert (best.text, best.reasons[2:]) == (MEASLES, ["reach 1,300", "growing", "not checked before"])
    assert best.reasons[1].startswith("14 posts since ")


def test_a_reviewed_claim_keeps_the_models_worth_and_takes_the_reviewers_kind(workspace):
    [post] = add_texts(workspace, BRIDGE)
    save(workspace, post, [[4, len(BRIDGE), None, "number"]])
    [claim] = listed(workspace)
    assert (claim.kind, claim.worth, claim.reasons[0]) == ("number", 0.5, "a figure")


def test_repeats_stand_apart_with_the_earlier_verdict(workspace):
    add_texts(workspace, BRIDGE, BRIDGE.replace("FOUR", "NINE"), MEASLES, RENTS)
    import_checks(workspace, lines(CHECK))
    edit(workspace, named(workspace, "measles"), status="checked", verdict="True")
    edit(workspace, named(workspace, "rents"), status="not worth checking")
    assert [claim.reasons[0] for claim in listed(workspace, view=View.SHORTLIST)] == ["possibly checked before"]
    assert [claim.reasons[0] for claim in listed(workspace, view=View.REPEATED)] == ["probably checked before: False"]
    add(workspace, lines({"text": f"Again: {MEASLES}", "date": ago(hours=-1)}))
    assert listed(workspace, view=View.REPEATED)[0].reasons[0] == "checked by your desk: True"
    assert listing.counts(workspace, Selection()) == {"shortlist": 1, "taken-up": 0, "repeated": 2, "all": 4}


def test_every_filter(workspace):
    add(workspace, lines({"text": BRIDGE, "author": "The Mayor"}, {"text": MEASLES}, {"text": f"¿{RENTS}?"}))
    save(workspace, 3, [[1, 20, None, "number"]])
    edit(
        workspace,
        named(workspace, "measles"),
        owner="Sam",
        status="checking",
        add_tags=["#Health "],
        note="Ask the NHS",
    )
    for selection, word in [
        ({"author": "mayor"}, "THE"),
        ({"lang": "es"}, "RENTS"),
        ({"kind": "number"}, "RENTS"),
        *((one, "MEASLES") for one in ({"owner": "Sam"}, {"tag": "health"}, {"status": "checking"}, {"text": "nhs"})),
    ]:
        assert first_words(workspace, **selection) == [word], selection
    assert (first_words(workspace, View.TAKEN_UP), len(first_words(workspace, owner=""))) == (["MEASLES"], 2)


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


def test_a_watchlist_counts_what_is_new_for_its_owner(workspace):
    add_texts(workspace, MEASLES)
    lead, reviewer = hire(workspace, "lead", "lead"), hire(workspace, "reviewer")
    sort_all(workspace)
    watchlists.add(lead, "Health", Filters(text="measles"))
    add_texts(workspace, "MEASLES SHUT THREE SCHOOLS", BRIDGE)
    sort_all(workspace)
    assert ([(one["name"], one["new"]) for one in watchlists.own(lead)], watchlists.own(reviewer)) == (
        [("Health", 1)],
        [],
    )
    watchlists.mark_seen(lead, "Health")
    assert watchlists.own(lead)[0]["new"] == 0
    with pytest.raises(ClaimScanError, match="already"):
        watchlists.add(lead, "Health", Filters())


def test_the_meeting_sheet_and_the_list_keep_users_text_as_text(workspace):
    add_texts(workspace, BRIDGE, MEASLES)
    edit(workspace, named(workspace, "bridge"), status="to check", owner="Sam", due="2030-01-02", title="=1+<b>1</b>")
    files = {kind: io.BytesIO() for kind in ("html", "xlsx", "csv")}
    for kind in ("html", "xlsx"):
        meeting.write_sheet(workspace, files[kind], Selection(), kind)
    meeting.write_list(workspace, files["csv"], Selection(), Order.DUE, excel=False)
    assert "=1+&lt;b&gt;1&lt;/b&gt;" in files["html"].getvalue().decode()
    _, taken, proposed = openpyxl.load_workbook(files["xlsx"]).active.rows
    assert [cell.value for cell in (*taken[:2], *taken[5:7])] == ["Taken up", "=1+<b>1</b>", "Sam", "2030-01-02"]
    assert (taken[1].data_type, proposed[0].value, proposed[1].value) == ("s", "Most worth checking", MEASLES)
    first = next(csv.DictReader(files["csv"].getvalue().decode("utf-8-sig").splitlines()))
    assert (first["claim"], first["title"], list(first)[6]) == (BRIDGE, "'=1+<b>1</b>", "verdict")
