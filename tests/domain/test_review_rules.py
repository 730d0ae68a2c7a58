"""The rule for which review counts, without a database."""

import uuid
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from claimscan_core import Span
from claimscan_core.domain import review_rules
from claimscan_core.domain.reviews import IN_DOUBLE_REVIEW, Agreement, Copies, PostState, Save, Sender
from claimscan_core.errors import ClaimScanError

NOW = datetime(2024, 5, 1)
TEXTS = {1: "Taxes rose, rents fell", 2: "RT @a: Taxes rose, rents fell", 3: "taxes rose rents fell 🚨"}
ONE, TWO = Sender("one", double=True), Sender("two", double=True)
LEAD, OTHER_LEAD = Sender("lead", lead=True, double=True), Sender("other", lead=True, double=True)
ALONE = Sender("desk", lead=True)


class Desk:
    """Applies changes to one group of copies, and remembers each so that it can be sent again."""

    def __init__(self):
        self.copies = Copies({key: PostState(key, text) for key, text in TEXTS.items()}, {})
        self.sent = []

    def _apply(self, change):
        self.copies = change(self.copies)
        self.sent.append(change)

    def _new_id(self):
        return str(uuid.UUID(int=len(self.sent)))

    def save(self, sender, post, words, kind=None, stance=None, **fields):
        start = TEXTS[post].lower().find(words or "")
        spans = words and (Span(start, start + len(words), kind=kind, stance=stance),)
        save = Save(id=self._new_id(), post=post, spans=None if words is None else spans or (), **fields)
        self._apply(lambda copies: review_rules.apply_save(copies, save, sender, NOW))
        return save.id

    def withdraw(self, sender, review_id):
        edit_id = self._new_id()
        self._apply(lambda copies: review_rules.withdraw(copies, edit_id, review_id, sender, NOW))

    def delete(self, post):
        posts = {key: one for key, one in self.copies.posts.items() if key != post}
        reviews = {key: one for key, one in self.copies.reviews.items() if one.post_id != post}
        self.copies = review_rules.after_deletion(replace(self.copies, posts=posts, reviews=reviews))

    def review(self, post):
        return self.copies.current(self.copies.posts[post])

    @property
    def marked(self):
        reviews = {post: self.review(post) for post in self.copies.posts}
        return [
            one and " ".join(TEXTS[key][s.start : s.end].lower() for s in one.spans) for key, one in reviews.items()
        ]

    @property
    def notes(self):
        return [self.review(post).note for post in self.copies.posts]

    @property
    def states(self):
        return [post.agreement for post in self.copies.posts.values()]


@pytest.fixture
def desk():
    return Desk()


@pytest.fixture
def settled(desk):
    desk.save(ONE, 1, "taxes rose", carry=True)
    desk.save(TWO, 1, "rents fell")
    return desk.save(LEAD, 1, "taxes", settle=True)


def test_a_skips_note_outlives_the_review_of_a_copy_and_its_correction(desk):
    desk.save(ALONE, 2, None, note="Ask the treasury")
    first = desk.save(ALONE, 1, "taxes", note="Tpyo", carry=True)
    assert desk.notes == ["Tpyo", "Tpyo\nAsk the treasury", "Tpyo"]
    desk.save(ALONE, 1, "taxes", note="Typo", carry=True, supersedes=first)
    assert desk.notes == ["Typo", "Typo\nAsk the treasury", "Typo"]


def test_a_skips_note_is_replaced_only_by_someone_who_saw_it(desk):
    desk.save(ONE, 1, None, note="First")
    desk.save(TWO, 1, None, note="From a stale tab")
    note = desk.copies.posts[1].skip_note
    assert note == "From a stale tab\nFirst"
    desk.save(ONE, 1, None, note="Newer", skip_note=note)
    desk.save(ALONE, 1, "", note="Mine")
    assert (desk.review(1).note, desk.copies.posts[1].skip_note) == ("Mine\nNewer", None)


def test_an_accepted_offer_keeps_the_note_on_every_copy(desk):
    first = desk.save(ALONE, 1, "taxes", note="Mine")
    desk.save(ALONE, 2, "taxes", offer=first, carry=True)
    assert (desk.notes, desk.review(3).carried_from) == (["Mine"] * 3, first)


@pytest.mark.parametrize(
    ("second", "state"),
    [
        ({"kind": "number"}, Agreement.AGREED),
        ({"kind": "number", "stance": "asserts"}, Agreement.AGREED),
        ({}, Agreement.AGREED),
        ({"kind": "event"}, Agreement.DISPUTED),
        ({"kind": "number", "stance": "denies"}, Agreement.DISPUTED),
    ],
)
def test_blind_reviews_agree_only_if_their_kinds_and_stances_do(desk, second, state):
    desk.save(ONE, 1, "taxes rose", kind="number")
    desk.save(TWO, 1, "taxes rose", **second)
    assert desk.states[0] == state
    assert state == Agreement.DISPUTED or desk.review(1).spans[0].kind == "number"


@pytest.mark.parametrize("words", ["rents fell", "", "rt @a"])
def test_a_reviewer_cannot_change_a_settlement_through_a_retweet(desk, settled, words):
    with pytest.raises(ClaimScanError, match="Only a lead"):
        desk.save(ONE, 2, words, supersedes=desk.review(2).id, carry=True)
    with pytest.raises(ClaimScanError, match="Only a lead"):
        desk.withdraw(ONE, desk.review(2).id)
    desk.save(LEAD, 2, "rents fell", supersedes=desk.review(2).id)
    assert (desk.marked, desk.states) == (["rents fell"] * 3, [Agreement.SETTLED, None, None])


def test_a_blind_review_of_a_retweet_is_the_second_opinion(desk):
    desk.save(ONE, 1, "taxes rose", carry=True)
    mine = desk.save(TWO, 2, "rents fell", carry=True)
    assert (desk.marked, desk.states) == ([None] * 3, [Agreement.DISPUTED, Agreement.WAITING, Agreement.WAITING])
    desk.save(TWO, 2, "taxes rose", supersedes=mine)
    assert (desk.marked, desk.states) == (["taxes rose"] * 3, [Agreement.AGREED, None, None])


def test_the_second_lead_neither_settles_nor_undoes_the_first(desk, settled):
    late = desk.save(OTHER_LEAD, 1, "rents", settle=True)
    assert desk.copies.reviews[late].outdated
    with pytest.raises(ClaimScanError, match="taken its place"):
        desk.withdraw(OTHER_LEAD, late)
    assert desk.marked == ["taxes"] * 3
    desk.withdraw(LEAD, settled)
    assert (desk.marked, desk.states[0]) == ([None] * 3, Agreement.DISPUTED)


def test_a_withdrawn_review_takes_its_copies_along_and_stays_in_the_history(desk):
    desk.save(ALONE, 3, "rents")
    first = desk.save(ALONE, 1, "taxes", carry=True)
    second = desk.save(ALONE, 1, "taxes rose", supersedes=first)
    with pytest.raises(ClaimScanError, match="taken its place"):
        desk.withdraw(ALONE, first)
    desk.withdraw(ALONE, second)
    assert (desk.marked, desk.copies.reviews[second].withdrawn_by) == ([None, None, "rents"], "desk")


def test_withdrawing_an_opinion_leaves_the_other(desk):
    desk.save(ONE, 1, "taxes rose", carry=True)
    desk.withdraw(TWO, desk.save(TWO, 1, ""))
    assert (desk.marked, desk.states) == (["taxes rose"] * 3, [Agreement.SECOND, None, None])
    with pytest.raises(ClaimScanError, match="Only a lead"):
        desk.withdraw(TWO, desk.review(1).id)
    desk.withdraw(ONE, desk.review(1).id)
    assert (desk.marked, desk.states) == ([None] * 3, [None] * 3)


def test_the_copies_of_a_deleted_dispute_return_to_the_queue(desk):
    desk.save(ONE, 1, "taxes"), desk.save(TWO, 1, "rents")
    desk.delete(1)
    assert desk.states == [None, None]


steps = st.lists(
    st.fixed_dictionaries(
        {
            "sender": st.sampled_from([ONE, TWO, LEAD, ALONE]),
            "post": st.sampled_from(sorted(TEXTS)),
            "words": st.sampled_from(["taxes rose", "taxes rose", "rents fell", "", None, "withdraw"]),
            "note": st.sampled_from(["", "a", "b"]),
            "seen": st.booleans(),
            "carry": st.booleans(),
            "settle": st.booleans(),
        }
    ),
    max_size=10,
)


def play(desk, step):
    sender, post = step["sender"], step["post"]
    shown = desk.copies.opinions(post).get(sender.name) or desk.review(post)
    seen = shown.id if shown and step["seen"] else None
    with suppress(ClaimScanError):
        if step["words"] == "withdraw":
            desk.withdraw(sender, seen or "unknown")
        else:
            desk.save(
                sender, post, step["words"], supersedes=seen, **{key: step[key] for key in ("note", "carry", "settle")}
            )


def check_consistency(copies):
    states = {post.agreement for post in copies.posts.values()}
    assert Agreement.WAITING not in states or Agreement.DISPUTED in states
    for post in copies.posts.values():
        review, opinions = copies.current(post), copies.opinions(post.id)
        if review:
            assert (review.post_id, review.outdated, review.withdrawn_at) == (post.id, False, None)
            assert review.carried_from is None or copies.reviews[review.carried_from].carried_from is None
        assert (review is None) == (post.review_id is None)
        assert review is None or post.agreement not in (Agreement.DISPUTED, Agreement.WAITING)
        assert post.agreement == Agreement.SETTLED or bool(opinions) == (post.agreement in IN_DOUBLE_REVIEW)
    assert all(
        copies.reviews[one.supersedes].post_id == one.post_id for one in copies.reviews.values() if one.supersedes
    )


@settings(max_examples=300)
@given(steps)
def test_a_replayed_change_changes_nothing_and_no_review_is_lost(steps):
    desk = Desk()
    for step in steps:
        before = desk.copies
        play(desk, step)
        check_consistency(desk.copies)
        unmarked = {"withdrawn_by": None, "withdrawn_at": None}
        assert all(
            replace(desk.copies.reviews[key], **unmarked) == replace(old, **unmarked)
            for key, old in before.reviews.items()
        )
        assert all(change(desk.copies) == desk.copies for change in desk.sent)


@settings(max_examples=150)
@given(steps)
def test_nothing_that_reviewers_do_changes_a_settlement(steps):
    desk = Desk()
    desk.save(ONE, 1, "taxes rose"), desk.save(TWO, 1, ""), desk.save(LEAD, 1, "taxes", settle=True)
    for step in steps:
        play(desk, step | {"sender": replace(step["sender"], lead=False)})
    assert desk.marked == ["taxes"] * 3


@settings(max_examples=150)
@given(steps, st.sampled_from(sorted(TEXTS)))
def test_deleting_a_post_changes_no_copys_spans_and_leaves_an_owner(steps, post):
    desk = Desk()
    for step in steps:
        play(desk, step)
    expected = [words for key, words in zip(TEXTS, desk.marked, strict=True) if key != post]
    desk.delete(post)
    check_consistency(desk.copies)
    assert desk.marked == expected
