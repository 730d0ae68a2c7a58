from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import krippendorff
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimscan_core.desk.posts import browse, raw_reviews
from claimscan_core.desk.retrain import dataset
from claimscan_core.desk.reviewing import cards, queues, team
from claimscan_core.desk.workspace import Role, User
from claimscan_core.store.reviews import holds
from claimscan_core.store.tables import now
from claimscan_core.text.spans import outline
from claimscan_core.training.judging.metrics import krippendorff_alpha
from tests.helpers import add_texts, claims, save, score_all

TEXT = "Wow TAXES ROSE today."


def person(workspace, name, role=Role.REVIEWER):
    return workspace.acting_as(User(name, role))


def portion(someone, limit=400, on_screen=None):
    selection = browse.PostFilter(status=browse.PostStatus.OPEN)
    return queues.next_posts(someone, selection, browse.PostOrder.IMPORTED, limit, on_screen)


def queue(someone):
    return portion(someone).ids


def let_the_holds_run_out(monkeypatch):
    monkeypatch.setattr(holds, "now", lambda: now() + queues.HOLD_LASTS + timedelta(seconds=1))
    monkeypatch.setattr(queues, "now", holds.now)


def learned(workspace):
    return [label.spans[0].end for side in dataset.split(workspace) for label in side]


@pytest.fixture
def double(workspace):
    """A post with a copy, in double review; two reviewers; and their lead."""
    ids = add_texts(workspace, TEXT, f"RT @a: {TEXT}")
    score_all(workspace)
    team.set_policy(workspace, team.Policy(100, hide_model=False))
    return ids[0], person(workspace, "one"), person(workspace, "two"), person(workspace, "lead", Role.LEAD)


def test_ten_people_at_once_get_different_posts_and_those_of_one_who_left_come_back(workspace, monkeypatch):
    ids = add_texts(workspace, *(f"Post {number}" for number in range(190)), "@a post 0")
    people = [person(workspace, f"person {number}") for number in range(10)]
    with ThreadPoolExecutor(10) as pool:
        shares = list(pool.map(queue, people))
    held = [post for share in shares for post in share]
    assert (len(set(held)), min(map(len, shares)) > 5) == (len(held), True)
    assert not set(held) & set(queue(latecomer := person(workspace, "late")))
    let_the_holds_run_out(monkeypatch)
    assert queue(latecomer) == ids[:20]


def test_a_small_import_is_shared_and_an_idle_tab_gives_its_posts_back(workspace, monkeypatch):
    ids = add_texts(workspace, *(f"Post {number}" for number in range(8)))
    one, two, three, four = (person(workspace, name) for name in "abcd")
    assert [queue(one), queue(two), queue(three)] == [ids[:3], ids[3:6], ids[6:]]
    assert portion(four) == queues.Portion([], last=True, with_colleagues=8)
    assert not portion(one, 0, on_screen=ids[0]).lost
    assert queue(four) == ids[1:3]
    let_the_holds_run_out(monkeypatch)
    assert not portion(one, 0, on_screen=ids[0]).lost
    assert queue(two) == ids[:3]
    assert portion(one, on_screen=ids[0]) == queues.Portion(ids[3:6], last=False, lost=True)


def test_the_share_decides_how_many_posts_need_a_second_review(workspace):
    ids = add_texts(workspace, *(f"Post {number}" for number in range(200)))
    team.set_policy(workspace, team.Policy(25, hide_model=False))
    assert 35 < sum(card.blind for card in cards.load_cards(person(workspace, "one"), ids)) < 65


def test_the_second_reviewer_sees_nothing_of_the_first(workspace, double):
    post, one, two, _ = double
    team.set_policy(workspace, team.Policy(100, hide_model=True))
    save(one, post, [[4, 14]], carry=True, note="mine")
    assert (queue(one), queue(two)) == ([], [post])
    [card] = cards.load_cards(two, [post])
    assert (card.review, card.offer, card.suggestion.spans, cards.history(two, post)) == (None, None, (), [])
    assert cards.load_cards(one, [post])[0].review.note == "mine"
    assert learned(workspace) == [14]


def test_two_who_mark_the_same_words_agree(workspace, double):
    post, one, two, lead = double
    save(one, post, [[4, 20]], suggestion=cards.load_cards(one, [post])[0].suggestion.id, carry=True)
    assert save(two, post, [[4, 21]])["outcome"] == "saved"
    found = team.consistency(lead)
    assert (found.states, found.alpha, found.pairs) == ({"agreed": 1}, 1, {("one", "two"): (1, 1)})
    assert [(member.name, member.posts, member.accepted) for member in team.members(lead)] == [
        ("one", 1, 0),
        ("two", 1, None),
    ]
    assert (queue(person(workspace, "three")), len(claims(workspace))) == ([], 2)


def test_a_dispute_counts_nowhere_until_a_lead_settles_it(workspace, double):
    post, one, two, lead = double
    first = save(one, post, [[4, 14]], carry=True)
    save(two, post, [[4, 20]])
    assert (claims(workspace), learned(workspace), queue(lead)) == ({}, [], [])
    [dispute] = team.disputes(lead, 10)
    assert [(each.reviewer, outline(each.spans)) for each in dispute.opinions] == [
        ("one", [[4, 14]]),
        ("two", [[4, 20]]),
    ]
    assert save(one, post, [[0, 3]], settle=True)["outcome"] == "rejected"

    save(lead, post, [[4, 9]], settle=True)
    assert (list(claims(workspace).values()), learned(workspace)) == ([["TAXES"], ["TAXES"]], [9])
    assert save(one, post, [], supersedes=first["id"])["outcome"] == "rejected"
    assert (team.disputes(lead, 10), team.consistency(lead).pairs) == ([], {("one", "two"): (1, 0.8)})
    raw = [(one["reviewer"], one["source"]) for one in raw_reviews.page(lead, 0, 10, False) if not one["carried_from"]]
    assert raw == [("one", "none"), ("two", "none"), ("lead", "review")]


def test_a_reviewer_can_correct_their_own_opinion_but_a_stale_tab_cannot(workspace, double):
    post, one, two, _ = double
    save(one, post, [[4, 14]])
    slip = save(two, post, [])
    assert save(two, post, [[0, 3]])["current"].id == slip["id"]
    save(two, post, [[4, 14]], supersedes=slip["id"])
    assert list(claims(workspace).values()) == [["TAXES ROSE"]] * 2


@given(st.lists(st.lists(st.booleans(), min_size=1, max_size=3), min_size=1, max_size=30))
def test_alpha_equals_the_librarys(units):
    table = np.array([[*labels, *[np.nan] * (3 - len(labels))] for labels in units], float).T
    if len({label for labels in units if len(labels) > 1 for label in labels}) < 2:
        assert krippendorff_alpha(units) is None
    else:
        assert krippendorff_alpha(units) == pytest.approx(krippendorff.alpha(table, level_of_measurement="nominal"))
