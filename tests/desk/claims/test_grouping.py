from datetime import date

import pytest

from claimscan_core.desk.claims import board, findings, listing, merging
from claimscan_core.desk.posts import imports
from claimscan_core.desk.worker.claim_jobs import ClaimJobs
from claimscan_core.domain.shortlist import ClaimFilters
from claimscan_core.formats.reading import Choices
from tests.desk.claims.steps import (
    BRIDGE,
    CHECK,
    MEASLES,
    RENTS,
    REWORDED,
    act,
    decide,
    edit,
    found_on,
    import_checks,
    listed,
    named,
    sizes,
)
from tests.helpers import add, add_texts, lines, save, score_all, sort_all, stand_in_embed, stand_in_jobs


def test_spans_that_say_the_same_form_a_claim(workspace):
    rows = [(BRIDGE, 5, "2024-01-01"), (f"Look: {BRIDGE}", 7, "2024-01-17"), (REWORDED, "", "2024-01-17")]
    rows += [(MEASLES, 100, "2023-05-05"), ("Nice day", 900, "")]
    add(workspace, "text,shares,date\n" + "".join(f"{text},{shares},{day}\n" for text, shares, day in rows), "a.csv")
    bridge, measles = listed(workspace)
    assert (bridge.text, bridge.posts, bridge.reach) == (REWORDED, 3, 12)
    assert (bridge.first_seen.day, bridge.last_seen.day) == (1, 17)
    assert board.details(workspace, bridge.id, 9).timeline == [1, *[0] * 22, 2]
    assert listed(workspace, "reach") == [measles, bridge]
    assert listed(workspace, text="has Spent") == [bridge]
    later = add(workspace, lines({"text": f"So {REWORDED}"}))
    assert [claim.posts for claim in listed(workspace, import_id=later.import_id)] == [4]
    imports.delete(workspace, later.import_id)
    assert sizes(workspace) == [3, 1]


def test_retweets_do_not_multiply_the_originals_reach(workspace):
    rows = [{"id": at, "text": f"RT @a: {BRIDGE}", "retweets": 42} for at in range(8)]
    add(workspace, lines(*rows, {"id": 9, "text": BRIDGE, "retweets": 42}, {"id": 10, "text": REWORDED, "retweets": 3}))
    [claim] = listed(workspace)
    assert (claim.posts, claim.reach) == (10, 45)
    shown = board.details(workspace, claim.id, 9).posts
    assert [(one.post.text, one.post.spread) for one in shown] == [(claim.text, 3), (BRIDGE, 42)]


@pytest.mark.parametrize(
    ("other", "day_first", "expected"),
    [
        ("25/03/2021", None, date(2021, 2, 1)),
        ("03/25/2021", None, date(2021, 1, 2)),
        ("03/04/2021", True, date(2021, 2, 1)),
    ],
)
def test_the_whole_column_decides_the_order_of_day_and_month(workspace, other, day_first, expected):
    add(
        workspace, f"text,date\n{BRIDGE},01/02/2021\n{MEASLES},{other}\n", "a.csv", choices=Choices(day_first=day_first)
    )
    assert named(workspace, "bridge").first_seen.date() == expected


def test_a_date_in_doubt_is_unknown_until_its_order_is_given(workspace):
    content = f"text,date\n{BRIDGE},01/02/2021\n"
    assert add(workspace, content, "a.csv").unclear_date == "01/02/2021"
    [claim] = listed(workspace)
    assert claim.first_seen is None
    assert add(workspace, content, "a.csv", choices=Choices(day_first=False)).filled == 1
    assert str(listed(workspace)[0].first_seen.date()) == "2021-01-02"


def test_a_changed_number_is_another_claim_and_the_difference_is_shown(workspace):
    add_texts(workspace, BRIDGE)
    sort_all(workspace)
    ids = add_texts(workspace, BRIDGE.replace("FOUR", "NINE"))
    assert sizes(workspace) == [1, 1]
    [[found]] = findings.for_posts(workspace, ids)
    [offer] = found.lookalikes
    sides = offer.here, offer.there
    assert [text[start:end] for text, spans in sides for start, end in spans] == ["NINE", "FOUR"]


def test_a_review_decides_whether_a_post_makes_a_claim(workspace):
    ids = add_texts(workspace, BRIDGE, MEASLES.lower())
    assert [claim.text for claim in listed(workspace)] == [BRIDGE]
    save(workspace, ids[0], [])
    save(workspace, ids[1], [[0, 21]])
    assert [claim.text for claim in listed(workspace)] == ["measles cases doubled"]


def test_deleting_an_import_keeps_only_the_claims_that_the_desk_took_up(workspace):
    report = add(workspace, lines({"text": BRIDGE}, {"text": MEASLES}))
    edit(workspace, named(workspace, "bridge"), status="to check")
    imports.delete(workspace, report.import_id)
    assert [(claim.text, claim.posts) for claim in listed(workspace)] == [(BRIDGE, 0)]


def test_another_embedder_rebuilds_the_vectors_and_keeps_what_people_did(workspace, monkeypatch):
    add_texts(workspace, BRIDGE, MEASLES, RENTS)
    import_checks(workspace, lines(CHECK))
    bridge, measles, rents = (named(workspace, word) for word in ("bridge", "measles", "rents"))
    [match] = found_on(workspace, bridge).matches
    act(workspace, "judge", claim=bridge.id, check=match.id, confirmed=True)
    edit(workspace, measles, status="checking")
    decide(workspace, merging.merge, [measles.id, rents.id])
    before = listed(workspace)

    monkeypatch.setattr(type(workspace.models), "multilingual", True)
    jobs = stand_in_jobs(workspace, lambda texts: stand_in_embed(texts).repeat(2, axis=1) / 2**0.5)
    while jobs.step():
        pass
    assert listing.page(workspace, ClaimFilters(view="all", order="posts"), 9) == before
    add_texts(workspace, f"So {RENTS}", f"Oh. {REWORDED}")
    score_all(workspace)
    while jobs.step():
        pass
    assert (
        jobs.fault,
        [claim.posts for claim in listing.page(workspace, ClaimFilters(view="all", order="posts"), 9)],
    ) == (
        None,
        [3, 2],
    )


def test_a_command_and_a_worker_that_group_in_turn_make_no_claim_twice(workspace):
    worker, command = (stand_in_jobs(workspace) for _ in range(2))
    for jobs, text in [(worker, MEASLES), (command, BRIDGE), (worker, REWORDED)]:
        add_texts(workspace, text)
        score_all(workspace)
        while jobs.step():
            pass
    assert sizes(workspace) == [2, 1]


def test_without_its_model_the_grouping_says_why_and_loses_nothing(workspace, monkeypatch):
    add_texts(workspace, BRIDGE)
    score_all(workspace)
    monkeypatch.setattr(workspace.settings, "embedder", str(workspace.home / "nowhere"))
    claim_jobs = ClaimJobs(workspace)
    assert (claim_jobs.step(), "does not exist" in claim_jobs.fault, sizes(workspace)) == (0, True, [1])
