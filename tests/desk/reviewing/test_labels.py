"""What becomes of a review once it is stored: what Retrain learns, what counts as a change, and what Claims shows."""

import itertools
import uuid

import pytest
from sqlalchemy import select, update

from claimscan_core import Scan, Span
from claimscan_core.desk.posts import browse, imports, raw_reviews
from claimscan_core.desk.reviewing import cards, queues, saves, team
from claimscan_core.desk.worker import loop
from claimscan_core.desk.workspace import Role, User
from claimscan_core.store import tables
from claimscan_core.store.reviews import conditions, runs, standing
from claimscan_core.text.spans import says_the_same, to_stored
from tests.helpers import add_texts, claims, exported, save, score_all, sort_all

TEXT = "Wow TAXES ROSE rents fell."


def taught(workspace):
    with workspace.database.read() as connection:
        return sorted(
            (one.id, " ".join(one.text[s.start : s.end] for s in one.spans)) for one in runs.reviewed(connection)
        )


def withdraw(workspace, saved):
    saves.withdraw(workspace, str(uuid.uuid4()), saved["post"], saved["id"])


@pytest.fixture
def people(workspace):
    roles = {"one": Role.REVIEWER, "two": Role.REVIEWER, "lead": Role.LEAD}
    return [workspace.acting_as(User(name, role)) for name, role in roles.items()]


def test_retrain_learns_only_the_review_that_counts_and_none_that_is_withdrawn(workspace):
    post, _ = add_texts(workspace, TEXT, f"RT @a: {TEXT}")
    first = save(workspace, post, [[4, 9]], carry=True)
    second = save(workspace, post, [[4, 14]], carry=True, supersedes=first["id"])
    save(workspace, post, [])
    assert taught(workspace) == [(post, "TAXES ROSE")]
    withdraw(workspace, second)
    assert (taught(workspace), claims(workspace), browse.progress(workspace).reviewed) == ([], {}, 0)
    assert [review.withdrawn_by for review in cards.history(workspace, post)] == [None, "desk", None]
    assert {review["source"] for review in raw_reviews.page(workspace, 0, 9, False)} == {"none"}


def test_a_text_that_was_disputed_teaches_only_what_a_lead_has_settled(workspace, people):
    one, two, lead = people
    post, retweet = add_texts(workspace, TEXT, f"RT @a: {TEXT}")
    save(one, retweet, [[7, 10]])
    team.set_policy(workspace, team.Policy(100))
    save(one, post, [[4, 14]]), save(two, post, [])
    assert (taught(workspace), browse.progress(workspace).disputed) == ([], 1)
    assert browse.page(lead, browse.PostFilter(status=browse.PostStatus.DISPUTED), browse.PostOrder.IMPORTED, 9) == [
        post
    ]
    save(lead, post, [[4, 9]], settle=True)
    assert taught(workspace) == [(post, "TAXES")]


def test_a_copy_teaches_once_the_import_of_the_reviewed_post_is_deleted(workspace):
    [post] = add_texts(workspace, TEXT, name="first")
    [heir], [last] = (add_texts(workspace, f"RT @{name}: {TEXT}", name=name) for name in "ab")
    save(workspace, post, [[4, 14]], carry=True)
    for import_id, teacher in ((1, heir), (2, last)):
        imports.delete(workspace, import_id)
        assert taught(workspace) == [(teacher, "TAXES ROSE")]


def test_a_skip_that_is_sent_again_leaves_a_newer_note(workspace):
    [post] = add_texts(workspace, TEXT)
    first = save(workspace, post, None, note="Old")
    save(workspace, post, None, note="New", skip_note="Old")
    save(workspace, post, None, note="Old", id=first["id"])
    assert cards.load_cards(workspace, [post])[0].skip_note == "New"


def test_a_changed_kind_or_stance_differs_from_the_model(workspace):
    labels = [
        {"kind": kind, "stance": stance} for kind in (None, "event", "rule") for stance in (None, "asserts", "denies")
    ]
    cases = list(itertools.product(([Span(0, 4, kind="other"), Span(5, 6, **one)] for one in labels), repeat=2))
    ids = add_texts(workspace, *(f"Post {number}" for number in range(len(cases))))

    def scan(texts):
        return [Scan(text, 0.9, tuple(cases[int(text[5:])][0]), ()) for text in texts]

    while loop.score_next(workspace, workspace.model, scan):
        pass
    shown = {card.id: card.suggestion.id for card in cards.load_cards(workspace, ids)}
    for post, (_, spans) in zip(ids, cases, strict=True):
        save(workspace, post, to_stored(spans), suggestion=shown[post])
    changed = [post for post, (old, new) in zip(ids, cases, strict=True) if not says_the_same(new, old)]
    assert browse.page(workspace, browse.PostFilter(differs=True), browse.PostOrder.IMPORTED, 99) == changed
    assert team.members(workspace)[0].accepted == pytest.approx(1 - len(changed) / len(cases))


def test_a_stance_and_its_traits_are_saved_and_carried_without_the_models_figures(workspace):
    post, _ = add_texts(workspace, TEXT, f"RT @a: {TEXT}")
    traits = {"kind": "event", "stance": "denies", "alone": False, "topic": "economy"}
    save(workspace, post, [{"start": 4, "end": 14, "score": 0.9, "worth": 0.5, **traits}], carry=True)
    assert [line["spans"] for line in exported(workspace)] == [
        [{"start": start, "end": start + 10, "text": "TAXES ROSE", **traits}] for start in (4, 11)
    ]


def test_claims_shows_no_highlight_that_is_hidden_from_a_blind_reviewer(workspace, people):
    one, two, _ = people

    def listed():
        sort_all(workspace)
        with workspace.database.read() as connection:
            return sorted(connection.scalars(select(tables.mentions.c.text)))

    post, _ = add_texts(workspace, TEXT, f"RT @a: {TEXT}")
    assert listed() == ["TAXES ROSE"] * 2
    team.set_policy(workspace, team.Policy(100, hide_model=True))
    assert (listed(), team.kept_off_claims(workspace)) == ([], 2)
    save(one, post, [[15, 25]], carry=True)
    assert listed() == []
    save(two, post, [[15, 25]], carry=True)
    assert (listed(), team.kept_off_claims(workspace)) == (["rents fell"] * 2, 0)
    add_texts(workspace, "So CRIME DOUBLED")
    assert listed() == ["rents fell"] * 2
    team.set_policy(workspace, team.Policy(100, hide_model=False))
    assert listed() == ["CRIME DOUBLED", "rents fell", "rents fell"]


def test_the_posts_that_claims_waits_for_do_not_come_last_in_the_queue(workspace, people):
    ids, policy = add_texts(workspace, "So TAXES ROSE", "So CRIME DOUBLED"), team.Policy(50, hide_model=True)
    with workspace.database.write() as connection:
        for post, key in zip(ids, (-1, -99), strict=True):
            connection.execute(update(tables.posts).where(tables.posts.c.id == post).values(copy_key=key))
    team.set_policy(workspace, policy)
    score_all(workspace), sort_all(workspace)
    with workspace.database.read() as connection:
        assert standing.which(connection, ids, conditions.model_hidden()) == {ids[1]}
    assert [policy.picks(-1), policy.picks(-99)] == [False, True]
    selection = browse.PostFilter(status=browse.PostStatus.OPEN)
    assert queues.next_posts(people[0], selection, browse.PostOrder.WORTH, 9).ids == ids[::-1]
