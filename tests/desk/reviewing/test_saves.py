import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import select

from claimscan_core import Scan, Span
from claimscan_core.desk.posts import browse, imports
from claimscan_core.desk.posts.browse import PostFilter, PostOrder, PostStatus
from claimscan_core.desk.posts.ingest import import_paste
from claimscan_core.desk.reviewing import cards, saves
from claimscan_core.desk.worker import loop
from claimscan_core.store import tables
from claimscan_core.text.types import Post
from tests.helpers import add, add_texts, claims, lines, save, score_all, stand_in_scan


@pytest.fixture
def post(workspace):
    return add_texts(workspace, "Wow. TAXES ROSE again")[0]


def test_a_save_sent_twice_is_stored_once(workspace, post):
    first = save(workspace, post, [[5, 15]])
    assert save(workspace, post, [[5, 15]], id=first["id"])["outcome"] == "saved"
    assert len(cards.history(workspace, post)) == 1


def test_a_late_retry_cannot_overwrite_a_newer_review(workspace, post):
    first = save(workspace, post, [[5, 15]])
    save(workspace, post, [[5, 21]], supersedes=first["id"])
    save(workspace, post, [[5, 15]], id=first["id"])
    assert list(claims(workspace).values()) == [["TAXES ROSE again"]]


def test_a_review_that_did_not_see_the_current_one_is_kept_but_does_not_count(workspace, post):
    first, second = save(workspace, post, [[5, 15]]), save(workspace, post, [])
    assert (second["outcome"], second["current"].id) == ("outdated", first["id"])
    assert save(workspace, post, [], id=second["id"])["outcome"] == "outdated"
    assert [one.outdated for one in cards.history(workspace, post)] == [True, False]
    assert list(claims(workspace).values()) == [["TAXES ROSE"]]


@pytest.mark.parametrize(
    "fault",
    [
        {"spans": [[5, 99]]},
        {"spans": [[0, 3, None, "x"]]},
        {"spans": [{"start": 0, "end": 3, "stance": "doubts"}]},
        {"post": 99},
        {"id": "1"},
        {"note": "a" * 10_001},
        {"post": 2**70},
    ],
)
def test_a_bad_save_changes_nothing_and_blocks_no_other(workspace, post, fault):
    good = {"id": str(uuid.uuid4()), "post": post, "spans": []}
    answers = saves.save_all(workspace, [good | {"id": str(uuid.uuid4())} | fault, "junk", good])
    assert [answer.outcome for answer in answers] == ["rejected", "rejected", "saved"]
    assert [one.id for one in cards.history(workspace, post)] == [good["id"]]


def test_a_review_names_its_reviewer_and_the_suggestion_on_screen(workspace, post):
    score_all(workspace)
    shown = cards.load_cards(workspace, [post])[0].suggestion.id
    save(workspace, post, [[16, 21], [4, 11]], suggestion=shown)
    with workspace.database.read() as connection:
        row = connection.execute(select(*tables.reviews.c["reviewer", "suggestion_id", "spans"])).one()
    assert tuple(row) == ("desk", shown, (Span(5, 10), Span(16, 21)))


def test_skipping_is_not_a_label(workspace, post):
    save(workspace, post, None)
    assert (claims(workspace), browse.progress(workspace).skipped) == ({}, 1)
    save(workspace, post, [])
    assert (len(claims(workspace)), browse.progress(workspace).skipped) == (1, 0)


def test_saves_go_through_during_a_large_import(workspace, post):
    answers = [{"id": None}]

    def save_from_another_thread(report):
        answers.append(pool.submit(save, workspace, post, [], supersedes=answers[-1]["id"]).result(timeout=20))
        assert browse.progress(workspace).total == 1 + report.added

    with ThreadPoolExecutor() as pool:
        report = add(
            workspace, lines(*({"text": f"Post {at}"} for at in range(2300))), on_progress=save_from_another_thread
        )
    assert (report.added, {answer["outcome"] for answer in answers[1:]}) == (2300, {"saved"})
    assert len(cards.history(workspace, post)) == len(answers) - 1 > 1, "the import took one transaction"


def test_only_web_links_reach_the_editor(workspace):
    add(workspace, "text,url\nOne,javascript:alert(1)\nTwo,https://example.org/a\n")
    assert [card.url for card in cards.load_cards(workspace, [1, 2])] == [None, "https://example.org/a"]


def test_a_post_that_someone_waits_for_is_scored_before_the_backlog(workspace):
    ids = add_texts(workspace, *(f"Post {number}" for number in range(100)))
    cards.score_first(workspace, ids[-1:])
    assert loop.score_next(workspace, workspace.model, stand_in_scan) == 1
    assert cards.load_cards(workspace, ids[-1:])[0].suggestion
    assert browse.backlog(workspace) == 99


def test_a_paste_goes_first_before_any_page_has_shown_it(workspace):
    add_texts(workspace, "An older post")
    import_paste(workspace, [Post("TAXES ROSE")])
    assert loop.score_next(workspace, workspace.model, stand_in_scan, only_wanted=True) == 1
    assert [bool(card.suggestion) for card in cards.load_cards(workspace, [1, 2])] == [False, True]


def test_another_model_scores_again_and_leaves_reviews_alone(workspace, post):
    score_all(workspace)
    save(workspace, post, [])
    for model in ("other", workspace.model):
        assert [loop.score_next(workspace, model, stand_in_scan) for _ in range(2)] == [1, 0]
    assert list(claims(workspace).values()) == [[]]


def test_a_post_deleted_while_it_is_scored_is_passed_over(workspace, post):
    def scan_slowly(texts):
        imports.delete(workspace, 1)
        return stand_in_scan(texts)

    loop.score_next(workspace, workspace.model, scan_slowly)
    assert browse.progress(workspace).total == 0


@pytest.fixture
def desk(workspace):
    add(workspace, "text,author,likes\nÉlection 100% fair,a,5\nTAXES ROSE,b,\nRENTS FELL,c,90\nHello_there,d,1\n")
    score_all(workspace)
    add_texts(workspace, "Unscored")
    save(workspace, 2, [[0, 10]])
    save(workspace, 3, [])
    save(workspace, 4, None)
    return workspace


@pytest.mark.parametrize(
    ("selection", "expected"),
    [
        (PostFilter(import_id=2), [5]),
        (PostFilter(status=PostStatus.OPEN), [1, 5]),
        (PostFilter(status=PostStatus.SKIPPED), [4]),
        (PostFilter(status=PostStatus.CLAIM), [2]),
        (PostFilter(status=PostStatus.NO_CLAIM), [3]),
        (PostFilter(text="élection FAIR"), [1]),
        (PostFilter(text="%"), [1]),
        (PostFilter(text="_"), [4]),
        (PostFilter(text="' OR 1=1 --"), []),
        (PostFilter(scores=(0.5, 1)), [2, 3]),
        (PostFilter(reviewer="desk"), [2, 3]),
        (PostFilter(differs=True), [3]),
    ],
)
def test_filters(desk, selection, expected):
    assert browse.page(desk, selection, PostOrder.IMPORTED, 10) == expected
    assert browse.count(desk, selection) == len(expected)


def test_orders_and_pages(desk):
    assert browse.page(desk, PostFilter(), PostOrder.LIKELY, 10) == [2, 3, 1, 4, 5]
    assert browse.page(desk, PostFilter(), PostOrder.REACH, 10) == [3, 1, 4, 2, 5]
    assert browse.page(desk, PostFilter(), PostOrder.REACH, 2, offset=2) == [4, 2]


def test_the_least_sure_posts_teach_the_model_most(workspace):
    add_texts(workspace, "0.99", "0.55", "0.2")
    loop.score_next(workspace, workspace.model, lambda texts: [Scan(text, float(text), (), ()) for text in texts])
    assert browse.page(workspace, PostFilter(), PostOrder.DOUBT, 10) == [2, 3, 1]


@pytest.mark.parametrize(
    ("search", "expected"),
    [
        ("isn't", [1, 2]),
        ("ISN’T", [1, 2]),
        ('"tax isn\'t fair"', [1]),
        ("“fair tax”", [2]),
        ("treasury", [2]),
        ('"', [1, 2]),
    ],
)
def test_search_knows_apostrophes_phrases_and_notes(workspace, search, expected):
    ids = add_texts(workspace, "The tax isn’t\nfair", "A fair tax isn't here")
    save(workspace, ids[1], [], note="Ask the Treasury")
    assert browse.page(workspace, PostFilter(text=search), PostOrder.IMPORTED, 10) == expected
