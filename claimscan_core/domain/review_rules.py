"""Decides which review counts. Each function takes a post's copies as they stand, and returns how they stand after.

1. A post's latest review counts, if its sender had seen the one before. If not, it is kept as outdated.
2. A review that was carried over from a copy gives way to any review of the post itself, seen or not.
3. Blind reviews are opinions. One of them counts while they agree. When they differ, the post is in dispute, and
   nothing counts for it or for the copies that follow it.
4. A lead's word settles a post, and only a lead can change it.
5. A review of a copy that follows a post under rule 3 or 4 is a review of that post.
6. A review can be withdrawn. It stays in the history, and what was carried from it goes with it.
7. A note is replaced only by someone who has seen it.
"""

from dataclasses import replace
from datetime import datetime
from itertools import combinations
from uuid import NAMESPACE_OID, uuid5

from claimscan_core.domain.reviews import (
    IN_DOUBLE_REVIEW,
    Agreement,
    Copies,
    PostState,
    Review,
    Save,
    Sender,
    join_notes,
)
from claimscan_core.errors import ClaimScanError
from claimscan_core.text.copies import align_spans
from claimscan_core.text.spans import Spans, says_the_same, tidy_spans
from claimscan_core.text.types import ASSERTS
from claimscan_core.text.words import claim_starts, content_marks

# The copies follow the post that has the most authority. A post outside double review has none.
_AUTHORITY: dict[str | None, int] = {
    Agreement.SECOND: 1,
    Agreement.AGREED: 1,
    Agreement.DISPUTED: 2,
    Agreement.SETTLED: 3,
}
_ONLY_A_LEAD = "Only a lead can settle a dispute, or change what a lead has settled. Ask one."
_OVERTAKEN = "Another review has taken its place. Open the post again to see it."


def apply_save(copies: Copies, save: Save, sender: Sender, now: datetime) -> Copies:
    """Apply a review or a skip. A save that has been applied before changes nothing."""
    if save.id in copies.reviews or save.id in copies.receipts:
        return copies
    post = copies.posts[save.post]
    note = join_notes(save.note, None if post.skip_note == save.skip_note else post.skip_note)
    if save.spans is None:
        return _with_receipt(_skip(copies, replace(post, skip_note=note), now), save.id)
    current = copies.current(post)
    unchanged = current and (current.id, current.spans, current.note) == (save.supersedes, save.spans, note)
    if current and unchanged and save.carry and not save.settle:
        return _with_receipt(_carry(copies, current), save.id)
    review = Review(save.id, post.id, sender.name, save.spans, note, save.supersedes, save.suggestion)
    after = _add(copies.having([replace(post, skip_note=None)]), review, save, sender)
    return copies.having(reviews=[after.reviews[save.id]]) if after.reviews[save.id].outdated else _hold_back(after)


def withdraw(copies: Copies, edit_id: str, review_id: str, sender: Sender, now: datetime) -> Copies:
    """Take back the review that the sender has on screen. A settled post returns to how its reviewers left it."""
    if edit_id in copies.receipts:
        return copies
    gone = _to_withdraw(copies, review_id, sender)
    post = copies.posts[gone[0].post_id]
    own = {review.id for review in copies.reviews.values() if review.post_id == post.id}
    carried = [one for one in map(copies.current, copies.posts.values()) if one and one.carried_from in own]
    cleared = [replace(copies.posts[one.post_id], review_id=None, agreement=None) for one in (*gone, *carried)]
    marked = [replace(one, withdrawn_by=sender.name, withdrawn_at=now) for one in (*gone, *carried)]
    after = _weigh(copies.having(cleared, marked), post.id, carry=bool(carried) or post.agreement == Agreement.DISPUTED)
    return _with_receipt(_hold_back(after), edit_id)


def after_deletion(copies: Copies) -> Copies:
    """Give each deleted post's review to the first remaining copy that took it over, which then owns it."""
    heirs: dict[str | None, str] = {}
    for review in copies.reviews.values():
        orphaned = review.carried_from is not None and review.carried_from not in copies.reviews
        if orphaned and copies.posts[review.post_id].review_id == review.id:
            heirs.setdefault(review.carried_from, review.id)
    handed_over = [
        replace(review, carried_from=None if heir == review.id else heir)
        for review in copies.reviews.values()
        if (heir := heirs.get(review.carried_from))
    ]
    return _hold_back(copies.having(reviews=handed_over))


def agree(text: str, one: Spans, other: Spans) -> bool:
    """Say whether two reviews mark the same claims, with the same stances, and the same kinds where both give one."""
    words = [(content_marks(text, spans), claim_starts(text, spans)) for spans in (one, other)]
    claims = ([span for span in spans if claim_starts(text, [span])] for spans in (one, other))
    return words[0] == words[1] and all(
        (None in (a.kind, b.kind) or a.kind == b.kind) and (a.stance or ASSERTS) == (b.stance or ASSERTS)
        for a, b in zip(*claims, strict=False)
    )


def spans_in_copy(spans: Spans, source: str, copy: str) -> Spans | None:
    """Find a review's spans in the text of a copy. The result is None if one of them is not there."""
    aligned = align_spans(spans, source, copy)
    return None if aligned is None else tidy_spans(copy, aligned)


def _with_receipt(copies: Copies, change_id: str) -> Copies:
    return replace(copies, receipts=copies.receipts | {change_id})


def _skip(copies: Copies, post: PostState, now: datetime) -> Copies:
    copies = copies.having([post])
    awaiting = (one for one in copies.posts.values() if not one.review_id or one.agreement == Agreement.SECOND)
    return copies.having(replace(one, skipped_at=now) for one in awaiting)


def _add(copies: Copies, review: Review, save: Save, sender: Sender) -> Copies:
    post, carry = copies.posts[review.post_id], save.carry
    if offer := _accepted_offer(copies, review, save.offer):
        review = replace(review, carried_from=offer.id, note=offer.note, supersedes=None)
        return _carry(_count(copies, review), review) if carry else _count(copies, review)
    if redirected := _redirect(copies, review, save, sender):
        review, post, carry = redirected, copies.posts[redirected.post_id], True
    if (seen := copies.reviews.get(review.supersedes or "")) is None or seen.post_id != post.id:
        review = replace(review, supersedes=None)
    current = copies.current(post)
    if _is_last_word(post, current if current == seen else None, save, sender):
        return _settle(copies, review, sender)
    fresh = current is None and post.agreement is None and save.offer is None
    if post.agreement in IN_DOUBLE_REVIEW or (fresh and sender.double):
        return _add_opinion(copies, review, carry or post.agreement == Agreement.DISPUTED)
    if current and current != seen and not current.carried_from:
        return copies.having(reviews=[replace(review, outdated=True)])
    review = replace(review, supersedes=post.review_id)
    return _carry(_count(copies, review), review) if carry else _count(copies, review)


def _accepted_offer(copies: Copies, review: Review, offer_id: str | None) -> Review | None:
    """Return the copy's review that was on offer, if it still counts and the new review adds nothing to it."""
    post, offer = copies.posts[review.post_id], copies.reviews.get(offer_id or "")
    if not offer or post.review_id or review.note or copies.posts[offer.post_id].review_id != offer.id:
        return None
    offered = spans_in_copy(offer.spans, copies.posts[offer.post_id].text, post.text)
    return offer if offered is not None and says_the_same(review.spans, offered) else None


def _redirect(copies: Copies, review: Review, save: Save, sender: Sender) -> Review | None:
    """Apply rule 5: return the review as one of the post that its own post follows."""
    post, leader = copies.posts[review.post_id], max(copies.posts.values(), key=_authority)
    if not (_authority(leader) and copies.follows(post)):
        return None
    if (spans := spans_in_copy(review.spans, post.text, leader.text)) is None:
        if post.review_id and leader.agreement == Agreement.SETTLED and not sender.lead:
            raise ClaimScanError(_ONLY_A_LEAD)
        return None
    supersedes = review.supersedes
    if supersedes == post.review_id:
        own = None if leader.agreement == Agreement.SETTLED else copies.opinions(leader.id).get(sender.name)
        supersedes = own.id if own else leader.review_id if post.review_id or save.offer else None
    return replace(review, post_id=leader.id, spans=spans, supersedes=supersedes, suggestion_id=None)


def _authority(post: PostState) -> int:
    return _AUTHORITY.get(post.agreement, 0)


def _is_last_word(post: PostState, seen: Review | None, save: Save, sender: Sender) -> bool:
    """A lead who changes what another person said gives no opinion, but the last word."""
    anothers = post.agreement == Agreement.SECOND and seen is not None and seen.reviewer != sender.name
    corrects = sender.lead and (anothers or post.agreement == Agreement.AGREED)
    return post.agreement == Agreement.SETTLED or corrects or (save.settle and post.agreement in IN_DOUBLE_REVIEW)


def _settle(copies: Copies, review: Review, sender: Sender) -> Copies:
    """The review that settles a post is the one that is exported, so it takes in the reviewers' notes."""
    if not sender.lead:
        raise ClaimScanError(_ONLY_A_LEAD)
    post = copies.posts[review.post_id]
    if post.agreement == Agreement.SETTLED and review.supersedes != post.review_id:
        return copies.having(reviews=[replace(review, outdated=True)])
    opinions = {} if post.agreement == Agreement.SETTLED else copies.opinions(post.id)
    theirs = (f"{name}: {one.note}" for name, one in opinions.items() if one.note and one.note != review.note)
    review = replace(review, note=join_notes(review.note, *theirs), supersedes=post.review_id)
    return _carry(_count(copies, review, Agreement.SETTLED), review)


def _add_opinion(copies: Copies, review: Review, carry: bool) -> Copies:
    own = copies.opinions(review.post_id).get(review.reviewer)
    if own and own.id != review.supersedes:
        return copies.having(reviews=[replace(review, opinion=True, outdated=True)])
    opinion = replace(review, opinion=True, supersedes=own.id if own else None)
    return _weigh(copies.having(reviews=[opinion]), review.post_id, carry)


def _weigh(copies: Copies, post_id: int, carry: bool) -> Copies:
    """Let a post's opinions decide where it stands. Of those that agree, the latest with the most kinds counts."""
    post, standing = copies.posts[post_id], {one.id for one in copies.opinions(post_id).values()}
    opinions = [review for review in reversed([*copies.reviews.values()]) if review.id in standing]
    if not opinions:
        return copies
    if not all(agree(post.text, one.spans, other.spans) for one, other in combinations(opinions, 2)):
        return copies.having([replace(post, review_id=None, agreement=Agreement.DISPUTED, skipped_at=None)])
    fullest = max(opinions, key=lambda opinion: sum(span.kind is not None for span in opinion.spans))
    copies = _count(copies, fullest, Agreement.AGREED if len(opinions) > 1 else Agreement.SECOND)
    return _carry(copies, fullest) if carry else copies


def _count(copies: Copies, review: Review, agreement: Agreement | None = None) -> Copies:
    post = replace(copies.posts[review.post_id], review_id=review.id, agreement=agreement, skipped_at=None)
    return copies.having([post], [review])


def _carry(copies: Copies, review: Review) -> Copies:
    """Save a review for the copies that follow, unless they follow a post with more authority."""
    source, origin = copies.posts[review.post_id], copies.reviews.get(review.carried_from or "", review)
    if _authority(copies.posts[origin.post_id]) < max(map(_authority, copies.posts.values())):
        return copies
    latest, carried = {one.post_id: one.id for one in copies.reviews.values()}, []
    for copy in copies.posts.values():
        if copy.id == source.id or not copies.follows(copy):
            continue
        spans, current = spans_in_copy(review.spans, source.text, copy.text), copies.current(copy)
        note = join_notes(origin.note, copy.skip_note)
        if spans is not None and not (current and (current.spans, current.note) == (spans, note)):
            new_id = str(uuid5(NAMESPACE_OID, f"{review.id} {copy.id} {latest.get(copy.id)}"))
            carried.append(
                Review(new_id, copy.id, review.reviewer, spans, note, copy.review_id, carried_from=origin.id)
            )
    counted = (replace(copies.posts[one.post_id], review_id=one.id, agreement=None, skipped_at=None) for one in carried)
    return copies.having(counted, carried)


def _hold_back(copies: Copies) -> Copies:
    """Keep the copies that follow a disputed post without a review and out of the queues, and release any others."""
    disputed = max(map(_authority, copies.posts.values())) == _AUTHORITY[Agreement.DISPUTED]
    followers = filter(copies.follows, copies.posts.values())
    if disputed:
        return copies.having(
            replace(one, review_id=None, agreement=Agreement.WAITING, skipped_at=None) for one in followers
        )
    return copies.having(replace(one, agreement=None) for one in followers)


def _to_withdraw(copies: Copies, review_id: str, sender: Sender) -> list[Review]:
    """In a double review, people withdraw their own opinion. A lead who gave none withdraws them all."""
    if (review := copies.reviews.get(review_id)) is None:
        raise ClaimScanError("That review was never stored.")
    post, origin = copies.posts[review.post_id], copies.reviews.get(review.carried_from or "")
    if review not in (copies.current(post), copies.opinions(post.id).get(sender.name)):
        raise ClaimScanError("It has been withdrawn already." if review.withdrawn_at else _OVERTAKEN)
    if origin and _authority(copies.posts[origin.post_id]):
        post = copies.posts[origin.post_id]
    elif post.agreement == Agreement.SETTLED and review.id != post.review_id:
        raise ClaimScanError(_OVERTAKEN)
    opinions = copies.opinions(post.id) if post.agreement in IN_DOUBLE_REVIEW else {}
    if sender.name in opinions:
        return [opinions[sender.name]]
    if post.agreement and not sender.lead:
        raise ClaimScanError("Only a lead can withdraw a colleague's blind review, or a settlement. Ask one.")
    return [*opinions.values()] or [copies.current(post) or review]
