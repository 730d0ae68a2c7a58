"""The rule for which review counts, through the saves that people make."""

import uuid

import pytest

from claimscan_core.desk.claims import listing
from claimscan_core.desk.posts import browse, imports, raw_reviews
from claimscan_core.desk.posts.browse import PostFilter, PostStatus
from claimscan_core.desk.retrain import dataset
from claimscan_core.desk.reviewing import cards, saves, team
from claimscan_core.desk.workspace import NotAllowedError, Role, User
from claimscan_core.domain.shortlist import ClaimFilters
from tests.helpers import add_texts, claims, exported, save, score_all, sort_all

TEXT = "Wow TAXES ROSE rents fell."
BOTH = [[4, 14, None, "number"], [15, 25, None, "event"]]


@pytest.fixture
def pair(workspace):
    ids = add_texts(workspace, TEXT, f"RT @a: {TEXT}")
    score_all(workspace)
    return ids


@pytest.fixture
def people(workspace):
    team.set_policy(workspace, team.Policy(100, hide_model=False))
    roles = {"one": Role.REVIEWER, "two": Role.REVIEWER, "lead": Role.LEAD}
    return [workspace.acting_as(User(name, role)) for name, role in roles.items()]


def marked(workspace):
    return list(claims(workspace).values())


def states(workspace):
    return team.consistency(workspace).states


def test_touching_claims_and_their_kinds_are_carried_to_a_copy(workspace, pair):
    save(workspace, pair[0], BOTH, carry=True)
    found = [[(span["text"], span["kind"]) for span in line["spans"]] for line in exported(workspace)]
    assert found == [[("TAXES ROSE", "number"), ("rents fell", "event")]] * 2


def test_a_correction_beats_a_carried_review_that_it_never_saw(workspace, pair):
    save(workspace, pair[0], [[4, 14]], carry=True)
    assert save(workspace, pair[1], [[11, 16]], carry=True)["outcome"] == "saved"
    assert marked(workspace) == [["TAXES ROSE"], ["TAXES"]]


def test_an_unchanged_review_can_be_saved_for_the_copies_later(workspace, pair):
    first = save(workspace, pair[0], [[4, 14]])
    save(workspace, pair[0], [[4, 14]], supersedes=first["id"], carry=True)
    assert (marked(workspace), len(cards.history(workspace, pair[0]))) == ([["TAXES ROSE"]] * 2, 1)


def test_one_claim_and_the_same_words_as_two_are_a_dispute(workspace, pair, people):
    save(people[0], pair[0], BOTH)
    save(people[1], pair[0], [[4, 25]])
    assert states(workspace) == {"disputed": 1, "waiting": 1}
    assert [card.followers for card in cards.load_cards(people[2], pair)] == [1, 0]


@pytest.mark.parametrize("reviews", [1, 2])
def test_a_leads_correction_is_the_last_word_and_no_dispute(workspace, pair, people, reviews):
    last = [save(person, pair[0], [[4, 14]], carry=True) for person in people[:reviews]][-1]
    save(people[2], pair[0], [[4, 9]], supersedes=last["id"])
    assert (states(workspace), marked(workspace)) == ({"settled": 1}, [["TAXES"]] * 2)


def test_a_settlement_keeps_the_notes_and_can_be_taken_back(workspace, pair, people):
    save(people[0], pair[0], [[4, 14]], note="Only taxes")
    save(people[1], pair[0], BOTH, note="Both")
    settled = save(people[2], pair[0], BOTH, settle=True)
    assert exported(workspace)[0]["note"] == "one: Only taxes\ntwo: Both"
    saves.withdraw(people[2], str(uuid.uuid4()), pair[0], settled["id"])
    assert (marked(workspace), dataset.split(workspace), len(team.disputes(people[2], 9))) == ([], ([], []), 1)


def test_the_first_opinion_shows_in_no_copy_filter_search_or_claim(workspace, pair, people):
    one, two, lead = people
    save(one, pair[0], [[15, 25]], carry=True, note="landlords")
    telling = [PostFilter(status=PostStatus.CLAIM), PostFilter(differs=True), PostFilter(text="landlords")]

    def seen_by(person):
        sort_all(workspace)
        wordings = [claim.text for claim in listing.page(person, ClaimFilters(view="all", order="posts"), 9)]
        shown = [bool(card.review or cards.history(person, card.id)) for card in cards.load_cards(person, pair)]
        return shown, [bool(browse.count(person, selection)) for selection in telling], wordings

    assert seen_by(two) == seen_by(lead) == ([False] * 2, [False] * 3, ["TAXES ROSE"])
    assert seen_by(one)[:2] == ([True] * 2, [True] * 3)
    assert len(cards.history(lead, pair[0], reveal=True)) == 1
    with pytest.raises(NotAllowedError):
        cards.history(two, pair[0], reveal=True)
    save(two, pair[0], [[15, 25]], note="landlords")
    assert seen_by(two) == ([True] * 2, [True] * 3, ["rents fell"])


def test_a_deleted_reviews_number_is_not_given_again(workspace, pair):
    save(workspace, add_texts(workspace, "Gone soon", name="other")[0], [])
    after = raw_reviews.page(workspace, 0, 9, True)[-1]["number"]
    imports.delete(workspace, 2)
    save(workspace, pair[0], [])
    assert [review["text"] for review in raw_reviews.page(workspace, after, 9, True)] == [TEXT]


def test_a_skip_keeps_its_note_until_the_review(workspace, pair):
    save(workspace, pair[0], None, note="Ask the treasury")
    assert cards.load_cards(workspace, pair)[0].skip_note == "Ask the treasury"
    assert browse.count(workspace, PostFilter(text="treasury")) == 1
    save(workspace, pair[0], [])
    assert cards.load_cards(workspace, pair)[0].skip_note is None
