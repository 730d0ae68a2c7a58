"""The list of claims, as the Claims page, the command and the API give it."""

from collections.abc import Iterator, Sequence
from typing import Any

from sqlalchemy import Connection

from claimscan_core.desk.workspace import Workspace
from claimscan_core.domain.claims import Claim, StoredClaim
from claimscan_core.domain.pairs import Relation
from claimscan_core.domain.reasons import reasons
from claimscan_core.domain.shortlist import ClaimFilters, ClaimView
from claimscan_core.store.claims import appearances, claims, matches, pairs, shortlist, transcripts, turns
from claimscan_core.store.tables import now
from claimscan_core.text.types import STANCES

_AT_ONCE = 500
_WORDS_THAT_NAME_A_SUBJECT, _END_OF_A_TURN = 4, 200
_OF_A_POST = ("text", "author", "date", "url", "stance", "confirmed")
_OF_A_RECORDING = ("title", "time", "transcription")


def page(workspace: Workspace, filters: ClaimFilters, limit: int, offset: int = 0) -> list[Claim]:
    """Return one page of the selected claims."""
    with workspace.database.read() as connection:
        return _complete(connection, shortlist.page(connection, filters, limit, offset))


def each(workspace: Workspace, filters: ClaimFilters, limit: int | None = None) -> Iterator[Claim]:
    """Yield any number of the selected claims, holding only a few in memory."""
    with workspace.database.read() as connection:
        ids = shortlist.page(connection, filters, limit)
        for start in range(0, len(ids), _AT_ONCE):
            yield from _complete(connection, ids[start : start + _AT_ONCE])


def load(workspace: Workspace, ids: Sequence[int]) -> list[Claim]:
    """Return these claims in this order, as far as they exist. A merged one gives the claim that it is part of."""
    with workspace.database.read() as connection:
        stored = claims.load(connection, ids)
        live = dict.fromkeys(stored[claim_id].merged_into or claim_id for claim_id in ids if claim_id in stored)
        return _complete(connection, list(live))


def find(workspace: Workspace, claim_id: int) -> Claim | None:
    """Return one claim, or the one that it has been merged into."""
    return next(iter(load(workspace, [claim_id])), None)


def counts(workspace: Workspace, filters: ClaimFilters) -> dict[ClaimView, int]:
    """Count the claims that each view has under these filters."""
    with workspace.database.read() as connection:
        return shortlist.counts(connection, filters)


def posts_of(workspace: Workspace, claim_id: int) -> list[dict[str, Any]]:
    """Return every post that asserts, denies or supposes a claim, under the id with which it was imported."""
    with workspace.database.read() as connection:
        found = appearances.of_claim(connection, claim_id, stances=STANCES, each_copy=True)
    return [
        {"id": post.source_id}
        | {name: getattr(post, name) for name in (*_OF_A_POST, *(_OF_A_RECORDING if post.transcription else ()))}
        for post in found
    ]


def _complete(connection: Connection, ids: Sequence[int]) -> list[Claim]:
    stored, tags = claims.load(connection, ids), claims.tags_of(connection, ids)
    found, related, moment = matches.of_claims(connection, ids), pairs.related(connection, ids), now()

    def paired(claim_id: int, relation: Relation) -> list[int]:
        return [other for other, state in related[claim_id].items() if state.relation == relation]

    opposites = claims.load(connection, {other for claim_id in ids for other in paired(claim_id, Relation.OPPOSITE)})
    completed, transcribed = [], transcripts.of_claims(connection, ids)
    earlier = turns.before_claims(connection, [row.id for row in stored.values() if _lacks_a_lead_in(row)])
    for row in map(stored.__getitem__, ids):
        standing = [one for one in found[row.id] if one.confirmed is not False]
        added = {
            "title": row.title or row.text,
            "denials": row.denials + sum(opposites[other].posts for other in paired(row.id, Relation.OPPOSITE)),
            "questions": row.doubts + len(paired(row.id, Relation.PERHAPS)),
            "transcription": transcribed.get(row.id),
            "follows": _quote_end(earlier[row.id]) if row.id in earlier else None,
            "reasons": [],
            "tags": tags[row.id],
            "checked_before": [dict(one) | {"confirmed": bool(one.confirmed)} for one in standing],
        }
        claim = Claim.model_validate(dict(row) | added)
        completed.append(claim.model_copy(update={"reasons": reasons(claim, row.recent, moment)}))
    return completed


def _lacks_a_lead_in(claim: StoredClaim) -> bool:
    """An interjection such as "He won't pay taxes" does not stand alone, and its own post has nothing ahead of it."""
    return (
        claim.context is not None and len(claim.context.partition(claim.text)[0].split()) < _WORDS_THAT_NAME_A_SUBJECT
    )


def _quote_end(turn: turns.EarlierTurn) -> str:
    text = " ".join(turn.text.split())
    if len(text) > _END_OF_A_TURN:
        text = "…" + text[-_END_OF_A_TURN:].split(" ", 1)[-1]
    return f"{turn.author}: “{text}”" if turn.author else f"“{text}”"
