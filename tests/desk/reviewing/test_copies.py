from claimscan_core import Span
from claimscan_core.desk.posts import browse, raw_reviews
from claimscan_core.desk.retrain import dataset
from claimscan_core.desk.reviewing import cards, queues
from claimscan_core.domain.cards import OfferedReview
from tests.helpers import add_texts, claims, save, score_all

TEXTS = ["Wow TAXES ROSE 4%", "RT @a: wow taxes rose 4% 🚨", "Wow. Taxes rose 4% http://a.b/c", "Wow TAXES ROSE 40%"]


def queue(workspace, status=browse.PostStatus.OPEN):
    return queues.next_posts(workspace, browse.PostFilter(status=status), browse.PostOrder.IMPORTED, 2).ids


def test_the_queue_shows_one_copy_and_its_review_is_carried_to_the_others(workspace):
    ids = add_texts(workspace, *TEXTS)
    score_all(workspace)
    assert queue(workspace) == [ids[0], ids[3]]
    assert [card.copies for card in cards.load_cards(workspace, queue(workspace))] == [2, 0]
    first = save(workspace, ids[0], [[4, 17]], carry=True)
    assert list(claims(workspace).values()) == [["TAXES ROSE 4%"], ["taxes rose 4%"], ["Taxes rose 4%"]]
    assert [one["carried_from"] for one in raw_reviews.page(workspace, 0, 2, False)] == [None, first["id"]]
    assert queue(workspace) == [ids[3]]
    assert [label.post_id for side in dataset.split(workspace) for label in side] == [ids[0]]
    assert browse.count(workspace, browse.PostFilter(differs=True)) == 1


def test_a_correction_follows_to_carried_reviews_but_not_to_a_copys_own(workspace):
    ids = add_texts(workspace, *TEXTS[:3])
    save(workspace, ids[2], [[0, 3]])
    first = save(workspace, ids[0], [[4, 17]], carry=True)
    save(workspace, ids[0], [], carry=True, supersedes=first["id"])
    assert list(claims(workspace).values()) == [[], [], ["Wow"]]


def test_unasked_a_review_is_only_offered(workspace):
    ids = add_texts(workspace, *TEXTS)
    first = save(workspace, ids[0], [[4, 17]])
    assert (len(claims(workspace)), queue(workspace)) == (1, [ids[1], ids[3]])
    offers = [card.offer for card in cards.load_cards(workspace, [ids[1], ids[3]])]
    assert offers == [OfferedReview(first["id"], (Span(11, 24),)), None]
    save(workspace, ids[1], [[11, 24]], offer=first["id"])
    save(workspace, ids[2], [[5, 10]], offer=first["id"])
    assert [bool(card.review.carried_from) for card in cards.load_cards(workspace, ids[:3])] == [False, True, False]


def test_a_skip_takes_the_copies_along_and_many_copies_hide_no_other_post(workspace):
    ids = add_texts(workspace, *(f"@user{number} Taxes rose" for number in range(50)), "Rents fell")
    assert queue(workspace) == [ids[0], ids[-1]]
    save(workspace, ids[0], None)
    assert (queue(workspace), queue(workspace, browse.PostStatus.SKIPPED)) == ([ids[-1]], [ids[0]])
