"""The list of claims, as the Claims page, the command and the API give it."""

from collections.abc import Iterator, Sequence

from pydantic import BaseModel, Field
from sqlalchemy import Connection

from claimscan_core.desk.claims.reasons import reasons
from claimscan_core.desk.workspace import Workspace
from claimscan_core.domain.claims import Claim, ClaimStatus
from claimscan_core.domain.pairs import Relation
from claimscan_core.store.claims import claims, matches, pairs, shortlist
from claimscan_core.store.claims.shortlist import Order, Selection, View
from claimscan_core.store.tables import now

__all__ = ["Claim", "ClaimStatus", "Filters", "Order", "Selection", "View", "counts", "each", "find", "load", "page"]

_AT_ONCE = 500
_Name = Field(default=None, max_length=200, pattern="^[^\\x00]*$")


class Filters(BaseModel):
    """A selection and its order, as they come from outside."""

    view: View = View.SHORTLIST
    order: Order = Order.WORTH
    text: str = Field(default="", max_length=500, description="Words of the claim, its title or its note.")
    kind: str | None = _Name
    days: int | None = Field(default=None, ge=1, le=36_500, description="Made within so many days.")
    import_id: int | None = Field(default=None, ge=1, lt=2**31)
    author: str = Field(default="", max_length=200)
    lang: str | None = _Name
    status: ClaimStatus | None = None
    owner: str | None = _Name
    tag: str | None = _Name
    matched: bool = Field(default=False, description="Only those that may have been checked before.")

    def selection(self) -> Selection:
        """For the store."""
        return Selection(**{name: getattr(self, name) for name in Filters.model_fields if name != "order"})


def page(workspace: Workspace, selection: Selection, order: Order, limit: int, offset: int = 0) -> list[Claim]:
    """One page of claims."""
    with workspace.database.read() as connection:
        return _complete(connection, shortlist.page(connection, selection, order, limit, offset))


def each(workspace: Workspace, selection: Selection, order: Order, limit: int | None = None) -> Iterator[Claim]:
    """Any number of them, a few at a time in memory."""
    with workspace.database.read() as connection:
        ids = shortlist.page(connection, selection, order, limit)
        for start in range(0, len(ids), _AT_ONCE):
            yield from _complete(connection, ids[start : start + _AT_ONCE])


def load(workspace: Workspace, ids: Sequence[int]) -> list[Claim]:
    """These claims, in this order, as far as they exist. A merged one gives the claim that it is part of."""
    with workspace.database.read() as connection:
        stored = claims.load(connection, ids)
        live = dict.fromkeys(stored[claim_id].merged_into or claim_id for claim_id in ids if claim_id in stored)
        return _complete(connection, list(live))


def find(workspace: Workspace, claim_id: int) -> Claim | None:
    """Return one claim, or the one that it has been merged into."""
    return next(iter(load(workspace, [claim_id])), None)


def counts(workspace: Workspace, selection: Selection) -> dict[View, int]:
    """How many claims each view has under these conditions."""
    with workspace.database.read() as connection:
        return shortlist.counts(connection, selection)


def _complete(connection: Connection, ids: Sequence[int]) -> list[Claim]:
    stored, tags, found = (
        claims.load(connection, ids),
        claims.tags_of(connection, ids),
        matches.of_claims(connection, ids),
    )
    related, moment = pairs.related(connection, ids), now()

    def paired(claim_id: int, relation: Relation) -> list[int]:
        return [other for other, state in related[claim_id].items() if state.relation == relation]

    opposites = claims.load(connection, {other for claim_id in ids for other in paired(claim_id, Relation.OPPOSITE)})
    return [
        Claim.model_validate(
            dict(claim)
            | {
                "title": claim.title or claim.text,
                "denials": claim.denials + sum(opposites[other].posts for other in paired(claim.id, Relation.OPPOSITE)),
                "questions": claim.doubts + len(paired(claim.id, Relation.PERHAPS)),
                "reasons": reasons(claim, found[claim.id], moment),
                "tags": tags[claim.id],
                "checked_before": [
                    dict(one) | {"confirmed": bool(one.confirmed)}
                    for one in found[claim.id]
                    if one.confirmed is not False
                ],
            }
        )
        for claim in map(stored.__getitem__, ids)
    ]
