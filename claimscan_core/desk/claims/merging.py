"""Corrects the grouping by hand: merges claims, undoes that, and takes posts out."""

from collections.abc import Collection
from datetime import date
from typing import Any

from sqlalchemy import Connection

from claimscan_core.desk.claims.curation import curate, publish
from claimscan_core.desk.workspace import Workspace
from claimscan_core.errors import ClaimScanError
from claimscan_core.store.claims import claims, matches, mentions
from claimscan_core.store.claims.claims import Status, StoredClaim

_FURTHEST_FIRST = [Status.CHECKED, Status.CHECKING, Status.TO_CHECK, Status.NOT_WORTH, Status.NEW]
_LENT = ("verdict", "link", "title", "owner", "due", "note")


def merge(workspace: Workspace, claim_ids: Collection[int]) -> int:
    """Join claims into the one that the desk has taken furthest, and return its id. It takes what it lacks."""
    if len(set(claim_ids)) < 2:
        raise ClaimScanError("Tick at least two claims to merge.")
    with workspace.database.write() as connection:
        chosen = [curate(connection, claim_id) for claim_id in sorted(set(claim_ids))]
        if len({(claim.verdict, claim.link) for claim in chosen if claim.verdict or claim.link}) > 1:
            raise ClaimScanError("These claims have different verdicts or links. Clear those that are not to stay.")
        target, *others = sorted(chosen, key=lambda claim: _FURTHEST_FIRST.index(Status(claim.status)))
        for claim in others:
            claims.change(connection, claim.id, merge=_absorb(connection, claim, curate(connection, target.id)))
        publish(connection, target.id)
    return target.id


def _absorb(connection: Connection, claim: StoredClaim, target: StoredClaim) -> dict[str, Any]:
    """Returns what `unmerge` needs. The merged claim keeps its own fields."""
    lent = {name: getattr(claim, name) for name in _LENT if getattr(claim, name) and not getattr(target, name)}
    own, theirs = mentions.wordings(connection, claim.id), mentions.wordings(connection, target.id)
    tags = claims.tags_of(connection, [claim.id, target.id])
    record = {
        "into": target.id,
        "lent": list(lent),
        "moved": [key for key in own if key not in theirs],
        "shared": [[key, text] for key, text in own.items() if key in theirs],
        "tags": sorted(set(tags[claim.id]) - set(tags[target.id])),
        "parts": (parts := [part.id for part in claims.merged_into(connection, claim.id)]),
        "matches": matches.hand_on(connection, claim.id, target.id),
    }
    claims.change(connection, target.id, **lent)
    claims.retag(connection, target.id, tags[claim.id])
    mentions.move(connection, claim.id, target.id)
    claims.redirect(connection, [claim.id, *parts], target.id)
    return record


def unmerge(workspace: Workspace, claim_id: int) -> None:
    """Make a merged claim one of its own again, with its posts and their later copies."""
    with workspace.database.write() as connection:
        claim = claims.load(connection, [claim_id]).get(claim_id)
        if claim is None or not claim.merged_into or not claim.merge or claim.merge["into"] != claim.merged_into:
            raise ClaimScanError("That merge cannot be undone now. Undo any later merge first, or take its posts out.")
        record, target = claim.merge, curate(connection, claim.merged_into)
        needed = ("verdict", "link") if target.status == Status.CHECKED else ()
        returned = [name for name in record["lent"] if getattr(target, name) == getattr(claim, name)]
        blank: dict[str, str | date | None] = {
            name: None if name == "due" else "" for name in returned if name not in needed
        }
        claims.change(connection, target.id, **blank)
        claims.retag(connection, target.id, (), record["tags"])
        matches.forget(connection, target.id, record["matches"])
        claims.change(connection, claim_id, merged_into=None, merge=None)
        still = {part.id for part in claims.merged_into(connection, target.id)}
        claims.redirect(connection, still.intersection(record["parts"]), claim_id)
        mentions.share(connection, target.id, claim_id, dict(record["shared"]))
        mentions.move(connection, target.id, claim_id, record["moved"])
        matches.make_due(connection, [claim_id, target.id])
        _reword(connection, target.id)
        publish(connection, claim_id)


def take_out(workspace: Workspace, claim_id: int, post_id: int) -> None:
    """Make a post, with its copies, a claim of its own."""
    with workspace.database.write() as connection:
        claim = curate(connection, claim_id)
        for mention in mentions.of_posts(connection, [post_id]):
            if mention.claim_id == claim_id:
                apart = claims.create(connection, mention.text, curated=True, split_from=claim_id, lang=claim.lang)
                mentions.move(connection, claim_id, apart, [mention.copy_key])
                _reword(connection, claim_id)


def _reword(connection: Connection, claim_id: int) -> None:
    """A claim must not be published in the words of a post that has left it."""
    left = mentions.wordings(connection, claim_id)
    if left and curate(connection, claim_id).wording not in left.values():
        claims.change(connection, claim_id, wording=mentions.best_wordings(connection, [claim_id])[claim_id])
    publish(connection, claim_id)
