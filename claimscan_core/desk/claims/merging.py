"""Corrects the grouping by hand: merges claims, answers the judge's questions and takes posts out.

Each function works inside its caller's transaction, and each has an inverse.
"""

from collections.abc import Collection
from dataclasses import asdict, replace
from typing import NamedTuple

from sqlalchemy import Connection

from claimscan_core.desk.claims.curation import curate, publish
from claimscan_core.domain import merging
from claimscan_core.domain.mentions import Mention, MentionStanding
from claimscan_core.domain.pairs import Relation
from claimscan_core.domain.totals import fullest
from claimscan_core.errors import ClaimScanError
from claimscan_core.store.claims import claims, holdings, matches, mentions, pairs, totals


class TakenOut(NamedTuple):
    """The claim that a post has become, and what `put_back` needs."""

    claim_id: int
    joined: int
    standing: str
    text: str
    """The wording of the claim that it left."""


def merge(connection: Connection, claim_ids: Collection[int]) -> int:
    """Join claims into the one that the desk has taken furthest, and return its id. It takes what it lacks."""
    target, *others = merging.in_merging_order(curate(connection, claim_id) for claim_id in set(claim_ids))
    for other in others:
        before = [holdings.load(connection, curate(connection, claim.id)) for claim in (target, other)]
        for old, new in zip(before, merging.merge(*before), strict=True):
            holdings.save(connection, old, new)
    publish(connection, target.id)
    return target.id


def unmerge(connection: Connection, claim_id: int) -> None:
    """Make a merged claim one of its own again, with its posts and those that have joined them since."""
    claim = claims.load(connection, [claim_id]).get(claim_id)
    if claim is None or not claim.merged_into:
        raise ClaimScanError("That merge cannot be undone, because the claim is not part of another any more.")
    before = [holdings.load(connection, one) for one in (curate(connection, claim.merged_into), claim)]
    for old, new in zip(before, merging.unmerge(*before), strict=True):
        holdings.save(connection, old, new)
    matches.make_due(connection, [claim_id, claim.merged_into])
    _reword(connection, claim.merged_into, mentions.of_claim(connection, claim_id))
    publish(connection, claim_id)


def answer_offer(connection: Connection, claim_id: int, other_id: int, answer: Relation | None) -> None:
    """Say that two claims are apart or opposites, or with None take that back. To say "the same", merge them."""
    if claim_id == other_id or answer not in (Relation.APART, Relation.OPPOSITE, None):
        raise ClaimScanError("Say of two different claims that they are apart or opposite, or else merge them.")
    pairs.answer(connection, curate(connection, claim_id).id, curate(connection, other_id).id, answer)


def answer_doubt(connection: Connection, claim_id: int, post_id: int, confirmed: bool) -> None:
    """Say that a doubted post and its copies do make a claim, or take that back. To say "no", take it out."""
    standing = MentionStanding.CONFIRMED if confirmed else MentionStanding.DOUBTED
    mentions.set_standing(connection, claim_id, _mention(connection, claim_id, post_id).copy_key, standing)
    totals.refresh(connection, [claim_id])


def take_out(connection: Connection, claim_id: int, post_id: int) -> TakenOut:
    """Make a post, with its copies, a claim of its own."""
    mention, claim = _mention(connection, claim_id, post_id), curate(connection, claim_id)
    apart = claims.create(connection, **asdict(mention.quote()), curated=True, split_from=claim_id)
    everyone = mentions.of_claim(connection, claim_id)
    leaving = [one for one in everyone if one.copy_key == mention.copy_key]
    mentions.replace(connection, claim_id, (one for one in everyone if one.copy_key != mention.copy_key))
    mentions.add(
        connection, (replace(one, claim_id=apart, joined=apart, standing=MentionStanding.JUDGED) for one in leaving)
    )
    totals.refresh(connection, [claim_id, apart])
    _reword(connection, claim_id, leaving)
    return TakenOut(apart, mention.joined, mention.standing, claim.text)


def put_back(connection: Connection, taken: TakenOut) -> None:
    """Return posts to the claim that they were taken out of, and delete the claim that they had become."""
    apart = curate(connection, taken.claim_id)
    if apart.split_from is None or apart.has_decisions() or claims.merged_into(connection, apart.id):
        raise ClaimScanError("Someone has worked on that post's new claim meanwhile. Merge the two claims instead.")
    home = curate(connection, apart.split_from).id
    there = {one.post_id for one in mentions.of_claim(connection, home)}
    leaving = [one for one in mentions.of_claim(connection, apart.id) if one.post_id not in there]
    mentions.replace(connection, apart.id, ())
    mentions.add(
        connection, (replace(one, claim_id=home, joined=taken.joined, standing=taken.standing) for one in leaving)
    )
    claims.change(connection, apart.id, curated=False)
    claims.change(connection, home, text=taken.text)
    totals.refresh(connection, [apart.id, home])
    publish(connection, home)


def _mention(connection: Connection, claim_id: int, post_id: int) -> Mention:
    curate(connection, claim_id)
    for mention in mentions.of_posts(connection, [post_id]):
        if mention.claim_id == claim_id:
            return mention
    raise ClaimScanError("That post is no longer part of this claim. Open the claim again.")


def _reword(connection: Connection, claim_id: int, gone: Collection[Mention]) -> None:
    """A claim must not keep the words of a post that has left it."""
    left, text = mentions.of_claim(connection, claim_id), curate(connection, claim_id).text
    if left and any(one.text == text for one in gone) and all(one.text != text for one in left):
        claims.change(connection, claim_id, **asdict(fullest(left)))
        matches.make_due(connection, [claim_id])
    publish(connection, claim_id)
