"""Offers, denials and repeats, with a stand-in for the judge's model."""

from datetime import timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from claimscan_core import ClaimScanError
from claimscan_core.desk.claims import listing, merging
from claimscan_core.desk.claims.embedding import Embedding
from claimscan_core.desk.posts import imports
from claimscan_core.domain.pairs import Relation
from claimscan_core.domain.shortlist import ClaimFilters
from claimscan_core.domain.totals import add_up
from claimscan_core.store.claims import appearances, claims, matches, mentions
from claimscan_core.store.tables import now
from tests.desk.claims.steps import (
    BRIDGE,
    CHECK,
    MEASLES,
    RENTS,
    REWORDED,
    another_model_marks,
    decide,
    edit,
    found_on,
    import_checks,
    listed,
    named,
    sizes,
)
from tests.helpers import add, add_texts, lines, save, score_all, sort_all, stand_in_embed, stand_in_jobs, stand_in_rate

LIKE_BRIDGE = "THE COUNCIL SPENT FOUR MILLION ON ONE NEW ROAD"
NO_BRIDGE = "THE COUNCIL HAS NOT SPENT FOUR MILLION ON ONE BRIDGE"


def post(text, days_ago, **details):
    return {"text": text, "date": f"{now() - timedelta(days=days_ago):%Y-%m-%d %H:%M}", **details}


def repeated(workspace):
    return [claim.text for claim in listed(workspace, view="repeated")]


def test_a_verdict_on_one_account_does_not_pass_to_another(workspace):
    words = "took $2 million from a developer last year"
    for name, start in [("@the_mayor", 0), ("@the_senator", 0), ("@the_judge", 11), ("@the_clerk", 11)]:
        [post_id] = add_texts(workspace, text := f"{name} {words}")
        another_model_marks(workspace, {post_id: [(start, len(text))]})
        newest = max(listed(workspace), key=lambda claim: claim.id)
        assert (newest.posts, newest.verdict, name in (newest.context or newest.text)) == (1, "", True)
        assert Relation.SAME not in [one.relation for one in newest.checked_before]
        edit(workspace, newest, status="checked", verdict="False")


def test_a_wording_without_a_figure_does_not_bridge_two_figures(workspace):
    fullest = "THE OLD MILL IN LEEDS HAS LOST VERY MANY GOOD JOBS THIS YEAR"
    add_texts(
        workspace, fullest, *(f"THE OLD MILL IN LEEDS HAS LOST {count} GOOD JOBS THIS YEAR" for count in ("TEN", "SIX"))
    )
    assert [(claim.posts, claim.questions) for claim in listed(workspace)] == [(2, 1), (1, 1)]


def test_an_answer_to_an_offer_is_final_until_a_person_changes_it(workspace):
    add_texts(workspace, BRIDGE, LIKE_BRIDGE)
    bridge, road = named(workspace, "bridge"), named(workspace, "road")
    assert (bridge.questions, [(one.id, one.relation) for one in found_on(workspace, road).lookalikes]) == (
        1,
        [(bridge.id, "perhaps")],
    )
    decide(workspace, merging.answer_offer, road.id, bridge.id, Relation.APART)
    add_texts(workspace, f"Look: {LIKE_BRIDGE}", REWORDED, RENTS)
    decide(workspace, merging.merge, [road.id, named(workspace, "rents").id])
    assert [(claim.posts, claim.questions) for claim in listed(workspace)] == [(3, 0), (2, 0)]
    assert [one.answered for one in found_on(workspace, bridge).lookalikes] == [True]

    decide(workspace, merging.answer_offer, bridge.id, road.id, None)
    assert named(workspace, "bridge").questions == 1
    decide(workspace, merging.merge, [bridge.id, road.id])
    assert [(claim.posts, claim.questions) for claim in listed(workspace)] == [(5, 0)]
    decide(workspace, merging.unmerge, road.id)
    assert named(workspace, "bridge").questions == 1


def test_posts_that_deny_or_suppose_a_claim_never_count_for_it(workspace):
    texts = [f"It is a lie that {BRIDGE}", f"What if {BRIDGE}", NO_BRIDGE, BRIDGE]
    rows = [post(text, 9 - at, author=f"author {at}", shares=10**at) for at, text in enumerate(texts)]
    add(workspace, lines(*rows[:2]))
    stances = {1: "denies", 2: "supposes"}
    another_model_marks(
        workspace, {at: [(len(texts[at - 1]) - len(BRIDGE), len(texts[at - 1]), None, 1, stances[at])] for at in (1, 2)}
    )
    [claim] = listed(workspace, view="shortlist")
    assert (claim.posts, claim.denials, claim.suppositions, claim.speaker, claim.reach) == (0, 1, 1, None, None)

    add(workspace, lines(*rows[2:]))
    sort_all(workspace)
    claim = listing.find(workspace, claim.id)
    assert (claim.posts, claim.denials, claim.speaker, claim.said_first, claim.reach) == (1, 2, "author 3", True, 1000)
    assert [one.author for one in decide(workspace, appearances.of_claim, claim.id)] == ["author 3"]
    denied_by = decide(workspace, appearances.of_claim, claim.id, None, ["denies"])
    assert [(one.author, one.stance) for one in denied_by] == [("author 2", "denies"), ("author 0", "denies")]

    add(
        workspace,
        lines(rows[0] | {"spans": [{"start": 17, "end": len(texts[0]), "stance": "asserts"}]}),
        as_reviews=True,
    )
    sort_all(workspace)
    assert listing.find(workspace, claim.id).speaker == "author 0"


def test_until_the_judge_is_there_only_copies_join(workspace):
    add_texts(workspace, BRIDGE, f"Look: {BRIDGE}", REWORDED)
    import_checks(workspace, lines(CHECK | {"claim": "The council spent four million on one single bridge"}))
    sort_all(workspace, rate=None)
    early = listing.page(workspace, ClaimFilters(order="posts"), 9)
    assert [(claim.posts, claim.questions) for claim in early] == [(2, 1), (1, 1)]
    assert [(claim.posts, claim.questions) for claim in listed(workspace, view="repeated")] == [(3, 0)]


def test_the_verdict_on_the_opposite_claim_is_not_shown_as_if_it_applied(workspace):
    add_texts(workspace, NO_BRIDGE)
    import_checks(workspace, lines(CHECK))
    [claim] = listed(workspace, view="shortlist")
    assert [(one.relation, one.verdict) for one in claim.checked_before] == [("opposite", "")]
    assert "False" not in "".join(claim.reasons)


def test_repeats_are_posts_dated_after_the_check_and_can_be_dismissed(workspace):
    add(workspace, lines(post(BRIDGE, 9), post(RENTS, 5)))
    edit(workspace, bridge := named(workspace, "bridge"), status="checked", verdict="False")
    add(workspace, lines(post(f"Old: {BRIDGE}", 3), {"text": f"Undated: {BRIDGE}"}, post(NO_BRIDGE, -1)))
    decide(workspace, merging.merge, [bridge.id, named(workspace, "rents").id])
    assert repeated(workspace) == []
    add(workspace, lines(post(f"New: {BRIDGE}", -1)))
    [again] = listed(workspace, view="repeated")
    decide(workspace, lambda connection: claims.change(connection, again.id, dismissed_until=again.last_seen))
    assert repeated(workspace) == []
    add(workspace, lines(post(f"Newer: {BRIDGE}", -2)))
    assert repeated(workspace) == [BRIDGE]


def test_a_claim_from_before_an_earlier_fact_check_is_checked_but_no_repeat(workspace):
    add(workspace, lines(post(BRIDGE, 9)))
    import_checks(workspace, lines(CHECK | {"date": post("", 5)["date"]}))
    assert (repeated(workspace), listed(workspace, view="shortlist")) == ([], [])
    add(workspace, lines(post(f"Again: {BRIDGE}", 1)))
    assert repeated(workspace) == [BRIDGE]


def test_undoing_a_merge_gives_back_a_confirmed_match(workspace):
    add_texts(workspace, BRIDGE, LIKE_BRIDGE)
    import_checks(workspace, lines(CHECK))
    bridge, road = named(workspace, "bridge"), named(workspace, "road")
    for confirming, other in [(bridge, road), (road, bridge)]:
        [match] = found_on(workspace, confirming).matches
        decide(workspace, matches.decide, confirming.id, match.id, True)
        decide(workspace, matches.decide, other.id, match.id, None)
        before = listed(workspace)
        decide(workspace, merging.merge, [bridge.id, road.id])
        assert [one.confirmed for one in listed(workspace)[0].checked_before] == [True]
        decide(workspace, merging.unmerge, road.id)
        assert listed(workspace) == before


def test_a_post_that_was_taken_out_can_be_put_back(workspace):
    ids = add_texts(workspace, BRIDGE, REWORDED)
    before = listed(workspace)
    taken = decide(workspace, merging.take_out, before[0].id, ids[1])
    assert [claim.text for claim in listed(workspace)] == [BRIDGE, REWORDED]
    decide(workspace, merging.put_back, taken)
    assert listed(workspace) == before


def test_the_other_claims_of_a_post_follow_the_model_when_one_has_been_worked_on(workspace):
    [post_id] = add_texts(workspace, text := f"{BRIDGE}. And {RENTS}")
    edit(workspace, named(workspace, "bridge"), status="to check")
    another_model_marks(workspace, {post_id: [(0, 11), (text.index("RENTS"), text.index(" IN LEEDS"))]})
    assert {claim.text for claim in listed(workspace)} == {BRIDGE, "RENTS FELL"}


def test_a_fact_check_that_is_imported_again_with_a_new_title_is_matched_by_it(workspace):
    add_texts(workspace, MEASLES)
    import_checks(workspace, lines(check := {"id": "1", "claim": "They doubled", "title": "On rents in Leeds"}))
    jobs = stand_in_jobs(workspace)
    for title, found in [(check["title"], 0), ("Measles cases last year", 1)]:
        import_checks(workspace, lines(check | {"title": title}))
        score_all(workspace)
        while jobs.step():
            pass
        assert len(listing.find(workspace, 1).checked_before) == found


def test_a_review_that_is_saved_while_its_post_is_being_grouped_is_not_lost(workspace):
    [post_id] = add_texts(workspace, BRIDGE)
    score_all(workspace)
    reviews = [[[0, 17]]]

    def slow_embed(texts):
        if reviews:
            save(workspace, post_id, reviews.pop())
        return stand_in_embed(texts)

    sort_all(workspace, embed=slow_embed)
    assert [claim.text for claim in listed(workspace)] == ["THE COUNCIL SPENT"]


def test_a_claim_that_becomes_due_while_it_is_being_matched_is_matched_again(workspace):
    add_texts(workspace, BRIDGE)
    sort_all(workspace)
    with workspace.database.write() as connection:
        matches.make_due(connection)
        [read] = matches.due(connection, 9)
        matches.make_due(connection, [read.id])
        matches.record(connection, read, {})
        assert [claim.id for claim in matches.due(connection, 9)] == [read.id]


def test_the_vectors_of_two_embedders_never_mix(workspace, monkeypatch):
    add_texts(workspace, BRIDGE)
    score_all(workspace)

    def overtaken_embed(texts):
        with monkeypatch.context() as patch:
            patch.setattr(type(workspace.models), "multilingual", True)
            Embedding(workspace, lambda _: stand_in_embed)
        return stand_in_embed(texts)

    jobs = stand_in_jobs(workspace, overtaken_embed)
    assert (jobs.step(), decide(workspace, claims.vectors, 0)) == (0, {})
    assert "Another model has been chosen" in jobs.fault


def test_no_model_runs_while_the_database_is_locked_and_copies_need_none(workspace):
    add_texts(workspace, BRIDGE, REWORDED, *(f"Copy {number}: {REWORDED}" for number in range(9)))
    asked = []

    def rate(pairs):
        with workspace.database.write():
            asked.extend(pairs)
        return stand_in_rate(pairs)

    sort_all(workspace, rate=rate)
    assert (len(asked), sizes(workspace)) == (1, [11])


TEXTS = [BRIDGE, REWORDED, LIKE_BRIDGE, NO_BRIDGE, RENTS, f"{BRIDGE}. And {RENTS}"]


@pytest.mark.sqlite_only
@settings(max_examples=12)
@given(st.lists(st.tuples(st.sampled_from("iimutd"), st.integers(0, 99), st.integers(0, 99)), min_size=4, max_size=8))
def test_the_stored_totals_equal_a_recount_whatever_the_desk_does(workspace, steps):
    for action, one, other in steps:
        ids = [claim.id for claim in listed(workspace) if claim.posts]
        chosen = [ids[number % len(ids)] for number in (one, other)] if ids else []
        parts = decide(workspace, claims.merged_into, chosen[0]) if chosen else []
        try:
            if action == "i" or not ids:
                add(workspace, lines(*(post(TEXTS[at % 6], at % 5, id=at, shares=at) for at in (one, other))))
            elif action == "m":
                decide(workspace, merging.merge, chosen)
            elif action == "u" and parts:
                decide(workspace, merging.unmerge, parts[0].id)
            elif action == "t":
                decide(
                    workspace, merging.take_out, chosen[0], decide(workspace, mentions.of_claim, chosen[0])[0].post_id
                )
            elif action == "d":
                imports.delete(workspace, min(imports.names(workspace)))
        except ClaimScanError:
            continue
        for stored in decide(workspace, claims.load, range(500)).values():
            assert dict(add_up(stored, decide(workspace, mentions.of_claim, stored.id))).items() <= dict(stored).items()
