"""The list of claims, as the Claims page, the command and the API give it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date, datetime

from pydantic import BaseModel, Field
from sqlalchemy import Connection

from claimscan_core.desk.claims.reasons import reasons
from claimscan_core.desk.workspace import Workspace
from claimscan_core.store.claims import claims, matches, mentions, shortlist
from claimscan_core.store.claims.claims import Status
from claimscan_core.store.claims.shortlist import Order, Selection, View
from claimscan_core.store.tables import now
from claimscan_core.text.words import web_address

__all__ = ["Claim", "Filters", "Order", "Selection", "Status", "View", "counts", "each", "find", "load", "page"]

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
    status: Status | None = None
    owner: str | None = _Name
    tag: str | None = _Name
    matched: bool = Field(default=False, description="Only those that may have been checked before.")

    def selection(self) -> Selection:
        """For the store."""
        return Selection(**{name: getattr(self, name) for name in Filters.model_fields if name != "order"})


class Earlier(BaseModel):
    """A fact-check that a claim may repeat."""

    claim: str
    title: str
    verdict: str
    url: str | None
    publisher: str
    confirmed: bool


class Claim(BaseModel):
    """A group of spans that say the same thing."""

    id: int
    text: str = Field(description="A post's own words.")
    title: str = Field(description="The desk's, or else the text.")
    kind: str | None
    worth: float | None
    reasons: list[str]
    speaker: str | None
    posts: int
    reach: int | None
    first_seen: datetime | None = Field(description="In UTC. Null if none of its posts has a known date.")
    last_seen: datetime | None
    status: Status
    owner: str
    due: date | None
    note: str
    tags: list[str]
    verdict: str
    link: str
    checked_before: list[Earlier]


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
    """Likewise one."""
    return next(iter(load(workspace, [claim_id])), None)


def counts(workspace: Workspace, selection: Selection) -> dict[View, int]:
    """How many claims each view has under these conditions."""
    with workspace.database.read() as connection:
        return shortlist.counts(connection, selection)


def _complete(connection: Connection, ids: Sequence[int]) -> list[Claim]:
    stored, tags, speakers = (
        claims.load(connection, ids),
        claims.tags_of(connection, ids),
        mentions.speakers(connection, ids),
    )
    best = mentions.best_wordings(connection, [claim.id for claim in stored.values() if not claim.curated])
    found, moment = defaultdict(list), now()
    for match in matches.of_claims(connection, ids):
        found[match.claim_id].append(match)
    return [
        Claim(
            **{name: value for name, value in claim._asdict().items() if name not in ("title", "worth")},
            text=(text := best.get(claim.id, claim.wording)),
            title=claim.title or text,
            worth=claim.worth and round(claim.worth, 4),
            reasons=reasons(claim, found[claim.id], moment),
            speaker=speakers.get(claim.id),
            tags=tags[claim.id],
            checked_before=[_earlier(match) for match in found[claim.id] if match.confirmed is not False],
        )
        for claim in map(stored.__getitem__, ids)
    ]


def _earlier(match: matches.Match) -> Earlier:
    check, confirmed = match.check, bool(match.confirmed)
    details = {"title": check.title, "verdict": check.verdict, "publisher": check.publisher}
    return Earlier(claim=check.claim, url=web_address(check.url), confirmed=confirmed, **details)
