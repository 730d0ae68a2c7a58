import csv
import gzip
import io
import json

import openpyxl
import pytest

from claimscan_core import ClaimScanError, Scan, Span
from claimscan_core.desk.claims import curation, fact_checks, findings, listing
from claimscan_core.desk.claims.listing import Order, Selection, Status
from claimscan_core.desk.posts import imports
from claimscan_core.desk.worker.claim_jobs import ClaimJobs
from claimscan_core.store import suggestions
from tests.helpers import add, add_texts, as_bytes, lines, save, score_all, sort_all

BRIDGE = "THE COUNCIL SPENT FOUR MILLION ON ONE BRIDGE"
REWORDED = "ON ONE BRIDGE THE COUNCIL HAS SPENT FOUR MILLION"
MEASLES = "MEASLES CASES DOUBLED LAST YEAR"
CHECK = {"claim": "The council spent four million on one bridge", "verdict": "False", "url": "https://example.org/1"}


def listed(workspace, order=Order.POSTS, **selection):
    sort_all(workspace)
    return listing.page(workspace, Selection(**selection), order, 100)


def sizes(workspace):
    return [claim.posts for claim in listed(workspace)]


def import_checks(workspace, content, name=""):
    return fact_checks.import_checks(workspace, io.BytesIO(as_bytes(content)), name)


def another_model_marks(workspace, spans):
    score_all(workspace)
    with workspace.database.write() as connection:
        scans = {post: Scan("", 0.9, tuple(Span(*pair, 0.9) for pair in pairs), ()) for post, pairs in spans.items()}
        suggestions.record(connection, "other", scans)
        connection.exec_driver_sql(f"UPDATE posts SET scored_by = '{workspace.model}'")


def test_spans_that_say_the_same_form_a_claim(workspace):
    rows = [(BRIDGE, 5, "2024-01-01"), (f"Look: {BRIDGE}", 7, "2024-01-17"), (REWORDED, "", "2024-01-17")]
    rows += [(MEASLES, 100, "2023-05-05"), ("Nice day", 900, "")]
    add(workspace, "text,shares,date\n" + "".join(f"{text},{shares},{date}\n" for text, shares, date in rows), "a.csv")
    bridge, measles = listed(workspace)
    assert (bridge.wording, bridge.posts, bridge.reach, bridge.first_seen.day, bridge.last_seen.day) == (
        BRIDGE,
        3,
        12,
        1,
        17,
    )
    assert bridge.timeline == [1, *[0] * 14, 2]
    assert listed(workspace, Order.REACH) == [measles, bridge]
    assert listed(workspace, text="has Spent") == [bridge]
    later = add(workspace, lines({"text": f"So {REWORDED}"}))
    assert (sizes(workspace), listed(workspace, import_id=later.import_id)[0].posts) == ([4, 1], 1)


def test_a_changed_number_is_another_claim_and_the_difference_is_shown(workspace):
    add_texts(workspace, BRIDGE)
    sort_all(workspace)
    ids = add_texts(workspace, BRIDGE.replace("FOUR", "NINE"))
    assert sizes(workspace) == [1, 1]
    [[found]] = findings.for_posts(workspace, ids)
    sides = (found["lookalike"][side] for side in ("here", "there"))
    assert [text[start:end] for text, spans in sides for start, end in spans] == ["NINE", "FOUR"]


def test_a_review_decides_whether_a_post_makes_a_claim(workspace):
    ids = add_texts(workspace, BRIDGE, MEASLES.lower())
    assert [claim.wording for claim in listed(workspace)] == [BRIDGE]
    save(workspace, ids[0], [])
    save(workspace, ids[1], [[0, 21]])
    assert [claim.wording for claim in listed(workspace)] == ["measles cases doubled"]


def test_a_merge_survives_new_imports_and_another_model(workspace):
    ids = add_texts(workspace, BRIDGE, MEASLES)
    first, second = listed(workspace)
    curation.assess(workspace, second.id, Status.CHECKING)
    assert curation.merge(workspace, [first.id, second.id]) == listing.find(workspace, first.id).id == second.id
    add_texts(workspace, REWORDED, f"Oh no. {MEASLES} ALONE")
    another_model_marks(workspace, {ids[0]: [], ids[1]: [(0, 7)]})
    assert [(claim.posts, claim.status) for claim in listed(workspace)] == [(4, Status.CHECKING)]


def test_a_post_that_was_taken_out_stays_out_and_so_do_its_later_copies(workspace):
    ids = add_texts(workspace, BRIDGE, f"So {BRIDGE}", f"Look at this, {REWORDED}")
    curation.take_out(workspace, listed(workspace)[0].id, ids[2])
    add_texts(workspace, f"RT @a: Look at this, {REWORDED}", f"Hmm {BRIDGE}")
    another_model_marks(workspace, {ids[2]: [(17, 60)]})
    assert sizes(workspace) == [3, 2]
    save(workspace, ids[2], [[14, 62]])
    assert sizes(workspace) == [3, 2]


def test_deleting_an_import_keeps_only_the_claims_that_the_desk_took_up(workspace):
    report = add(workspace, lines({"text": BRIDGE}, {"text": MEASLES}))
    curation.assess(workspace, listed(workspace, text="bridge")[0].id, Status.TO_CHECK)
    imports.delete(workspace, report.import_id)
    assert [(claim.wording, claim.posts) for claim in listed(workspace)] == [(BRIDGE, 0)]


def test_a_verdict_is_a_persons_and_is_not_lost_in_a_merge(workspace):
    add_texts(workspace, BRIDGE, MEASLES)
    ids = [claim.id for claim in listed(workspace)]
    for verdict, link, message in [("", "", "needs your verdict"), ("False", "javascript:x", "must start with")]:
        with pytest.raises(ClaimScanError, match=message):
            curation.assess(workspace, ids[0], Status.CHECKED, verdict, link)
    assert listing.find(workspace, ids[0]).status == Status.NEW
    for claim_id, verdict in zip(ids, ("False", "True"), strict=True):
        curation.assess(workspace, claim_id, Status.CHECKED, verdict)
    with pytest.raises(ClaimScanError, match="different verdicts"):
        curation.merge(workspace, ids)
    assert sizes(workspace) == [1, 1]


def test_a_match_is_shown_only_when_close_and_a_rejection_holds(workspace):
    add_texts(workspace, BRIDGE, MEASLES)
    sort_all(workspace)
    import_checks(workspace, lines(CHECK, {"claim": "The moon is made of cheese"}))
    [bridge] = listed(workspace, matched=True)
    assert [(check.verdict, check.url) for check in bridge.likely] == [("False", CHECK["url"])]
    [match] = findings.for_claims(workspace, [bridge.id])[bridge.id]["matches"]
    curation.judge_match(workspace, bridge.id, match["id"], False)
    import_checks(workspace, "claim\nCats can fly\n")
    assert listed(workspace, matched=True) == []
    curation.judge_match(workspace, bridge.id, match["id"], True)
    assert listed(workspace, matched=True)[0].confirmed == bridge.likely


def test_the_desks_own_checks_join_the_archive_and_go_out_as_claim_review(workspace):
    ids = add_texts(workspace, BRIDGE, f"So {BRIDGE}", REWORDED)
    checked = listed(workspace)[0].id
    curation.take_out(workspace, checked, ids[2])
    sort_all(workspace)
    curation.assess(workspace, checked, Status.CHECKED, "=Misleading</script>", "https://example.org/2")
    assert [[check.verdict for check in claim.likely] for claim in listed(workspace)] == [[], ["=Misleading</script>"]]

    published = fact_checks.export_claim_reviews(workspace, "The Desk")
    [review] = json.loads(published)
    assert (review["@type"], review["claimReviewed"], review["author"]["name"]) == ("ClaimReview", BRIDGE, "The Desk")
    assert b"</script>" not in published
    table = list(
        csv.DictReader(listing.export(workspace, Selection(), Order.POSTS, False).decode("utf-8-sig").splitlines())
    )
    assert (table[0]["claim"], table[0]["posts"], table[0]["verdict"][:2]) == (BRIDGE, "2", "'=")
    cell = openpyxl.load_workbook(io.BytesIO(listing.export(workspace, Selection(), Order.POSTS, True))).active["G2"]
    assert (cell.value, cell.data_type) == ("=Misleading</script>", "s")
    curation.assess(workspace, checked, Status.CHECKING)
    assert fact_checks.size(workspace) == (0, 0)


REVIEW = {
    "@type": "ClaimReview",
    "claimReviewed": CHECK["claim"],
    "text": "The article's body.",
    "url": CHECK["url"],
    "author": [{"@type": "Organization", "name": "Desk"}],
    "reviewRating": {"ratingValue": 1, "alternateName": "False"},
}


@pytest.mark.parametrize(
    "content",
    [
        REVIEW,
        [REVIEW],
        lines(REVIEW, REVIEW),
        {"@context": "https://schema.org", "@graph": [{"@type": "WebPage", "name": "Home"}, REVIEW]},
        {
            "@type": "DataFeed",
            "dataFeedElement": [{"@type": "DataFeedItem", "item": [REVIEW]}, {"@type": "x", "item": None}],
        },
        {"claims": [{"text": CHECK["claim"], "claimReview": [{"url": CHECK["url"], "textualRating": "False"}]}]},
        gzip.compress(lines(CHECK | {"title": "A longer title than the claim is, by some way indeed"}).encode()),
        f"Our checks\n\nText;CLAIM;Rating;Link\nBody;{CHECK['claim']};False;{CHECK['url']}\nBody;;;\n".encode("utf-16"),
    ],
)
def test_archives_of_every_kind_give_the_same_fact_check(workspace, content):
    assert (import_checks(workspace, content).added, import_checks(workspace, content).added) == (1, 0)
    add_texts(workspace, BRIDGE)
    [check] = listed(workspace)[0].likely
    assert {name: getattr(check, name) for name in CHECK} == CHECK


@pytest.mark.parametrize("content", ["", "who,when\nAnn,May\n", "claim,verdict\n", "just a line of words"])
def test_a_file_without_fact_checks_is_refused(workspace, content):
    with pytest.raises(ClaimScanError):
        import_checks(workspace, content, "checks.csv")
    assert fact_checks.size(workspace) == (0, 0)


def test_without_its_model_the_grouping_says_why_and_loses_nothing(workspace, monkeypatch):
    add_texts(workspace, BRIDGE)
    score_all(workspace)
    monkeypatch.setattr(workspace.settings, "embedder", str(workspace.home / "nowhere"))
    claim_jobs = ClaimJobs(workspace)
    assert (claim_jobs.step(), "does not exist" in claim_jobs.fault, sizes(workspace)) == (0, True, [1])
