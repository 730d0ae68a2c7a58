import gzip

import pytest

from claimscan_core import ClaimScanError
from claimscan_core.desk.claims import fact_checks, merging
from claimscan_core.formats.reading import Choices
from tests.desk.claims.steps import (
    BRIDGE,
    CHECK,
    MEASLES,
    REWORDED,
    act,
    decide,
    edit,
    found_on,
    import_checks,
    listed,
    named,
)
from tests.helpers import add_texts, lines, sort_all


def test_a_match_is_shown_only_when_close_and_a_rejection_holds(workspace):
    add_texts(workspace, BRIDGE, MEASLES)
    sort_all(workspace)
    import_checks(workspace, lines(CHECK, {"claim": "The moon is made of cheese"}))
    [bridge] = listed(workspace, matched=True)
    assert [(one.verdict, one.url, one.confirmed) for one in bridge.checked_before] == [("False", CHECK["url"], False)]
    [match] = found_on(workspace, bridge).matches
    act(workspace, "judge", claim=bridge.id, check=match.id, confirmed=False)
    import_checks(workspace, "claim\nCats can fly\n")
    assert listed(workspace, matched=True) == []
    act(workspace, "judge", claim=bridge.id, check=match.id, confirmed=True)
    assert listed(workspace, matched=True)[0].reasons[0] == "checked before: False"


def test_reopening_a_checked_claim_withdraws_its_verdict_and_keeps_the_confirmed_matches(workspace):
    ids = add_texts(workspace, BRIDGE, REWORDED)
    decide(workspace, merging.take_out, listed(workspace)[0].id, ids[1])
    checked, repeat = named(workspace, '"council spent"'), named(workspace, '"has spent"')
    edit(workspace, checked, status="checked", verdict="False")
    sort_all(workspace)
    [match] = found_on(workspace, repeat).matches
    act(workspace, "judge", claim=repeat.id, check=match.id, confirmed=True)
    for changes, verdict, size in [
        ({"status": "checking"}, "", 0),
        ({"status": "checked", "verdict": "True"}, "True", 1),
    ]:
        edit(workspace, checked, **changes)
        assert [(one.confirmed, one.verdict) for one in named(workspace, '"has spent"').checked_before] == [
            (True, verdict)
        ]
        assert fact_checks.size(workspace) == (size, 0)


def test_the_archive_is_searched_and_thinned_out(workspace):
    import_checks(workspace, lines(CHECK, {"claim": "Cats can’t fly", "verdict": "True"}))
    count, [cats] = fact_checks.search(workspace, "can't", 9)
    fact_checks.remove_imported(workspace, [cats.id])
    assert (count, [row.check.claim for row in fact_checks.search(workspace, "", 9)[1]]) == (1, [CHECK["claim"]])


def test_a_second_import_with_better_columns_fills_in_and_doubles_nothing(workspace):
    content = f"claim,ours,where\n{CHECK['claim']},False,{CHECK['url']}\n"
    import_checks(workspace, content, "a.csv")
    for _ in range(2):
        assert (
            import_checks(workspace, content, "a.csv", choices=Choices({"verdict": ("ours",), "url": ("where",)})).added
            == 0
        )
    [row] = fact_checks.search(workspace, "", 9)[1]
    assert (row.check.verdict, row.check.url) == ("False", CHECK["url"])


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
    [check] = listed(workspace)[0].checked_before
    assert {name: getattr(check, name) for name in CHECK} == CHECK


@pytest.mark.parametrize("content", ["", "who,when\nAnn,May\n", "claim,verdict\n", "just a line of words"])
def test_a_file_without_fact_checks_is_refused(workspace, content):
    with pytest.raises(ClaimScanError):
        import_checks(workspace, content, "checks.csv")
    assert fact_checks.size(workspace) == (0, 0)
