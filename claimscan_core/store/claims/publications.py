"""The wording, speaker and appearances that people have confirmed for ClaimReviews."""

from collections.abc import Sequence

from sqlalchemy import Connection, delete, func, insert, select

from claimscan_core.domain.publishing import Publication
from claimscan_core.store.tables import claims, publications


def by_claim(connection: Connection, claim_id: int | None = None) -> dict[int, list[Publication]]:
    """Return the publications of one claim or of all, each under the claim that its own has been merged into."""
    owner = func.coalesce(claims.c.merged_into, claims.c.id)
    query = select(publications, owner.label("owner")).join(claims).order_by(claims.c.id != owner, claims.c.id)
    found: dict[int, list[Publication]] = {}
    for row in connection.execute(query if claim_id is None else query.where(owner == claim_id)).mappings():
        found.setdefault(row["owner"], []).append(Publication.model_validate(dict(row)))
    return found


def replace(connection: Connection, claim_id: int, new: Sequence[Publication]) -> None:
    """Put these in place of the publications of a claim and of the claims that were merged into it."""
    family = select(claims.c.id).where(func.coalesce(claims.c.merged_into, claims.c.id) == claim_id)
    connection.execute(delete(publications).where(publications.c.claim_id.in_(family)))
    for one in new:
        connection.execute(insert(publications).values(one.model_dump(mode="json") | {"day": one.day}))
