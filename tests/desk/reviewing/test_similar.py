from claimscan_core import Span
from claimscan_core.desk.posts import imports
from claimscan_core.desk.reviewing import team
from claimscan_core.desk.reviewing.similar import SimilarPost, SimilarPosts
from tests.helpers import add_texts, hire, save

TEXTS = (
    "Bus fares rose again in Leeds",
    "Bus fares rose again in York",
    "bus fares rose again in york!",
    "I love my dog",
)


def test_reviewed_posts_are_found_as_they_are_saved_but_not_copies_or_deleted_ones(workspace):
    leeds, york, copy, dog = add_texts(workspace, *TEXTS)
    similar = SimilarPosts()
    assert similar.to(workspace, [leeds]) == [[]]
    save(workspace, york, [[0, 14]], carry=True)
    assert similar.to(workspace, [leeds, copy, dog, 999]) == [[SimilarPost(TEXTS[1], (Span(0, 14),))], [], [], []]
    [hull] = add_texts(workspace, "Bus fares rose again in Hull")
    imports.delete(workspace, 1, keep_reviewed=False)
    assert similar.to(workspace, [hull]) == [[]]


def test_a_review_is_found_that_took_the_place_of_a_deleted_one(workspace):
    [dog], similar = add_texts(workspace, TEXTS[3]), SimilarPosts()
    save(workspace, dog, [])
    similar.to(workspace, [dog])
    imports.delete(workspace, 1, keep_reviewed=False)
    leeds, york = add_texts(workspace, *TEXTS[:2])
    save(workspace, york, [])
    assert similar.to(workspace, [leeds]) == [[SimilarPost(TEXTS[1], ())]]


def test_a_blind_review_is_neither_helped_nor_given_away(workspace):
    leeds, york, *_ = add_texts(workspace, *TEXTS)
    one, two, similar = hire(workspace, "one", "lead"), hire(workspace, "two"), SimilarPosts()
    team.set_policy(one, team.Policy(100, hide_model=False))
    save(one, york, [[0, 14]])
    assert similar.to(one, [leeds]) == [[]]
    team.set_policy(one, team.Policy(0, hide_model=False))
    assert [len(similar.to(person, [leeds])[0]) for person in (one, two)] == [1, 0]
