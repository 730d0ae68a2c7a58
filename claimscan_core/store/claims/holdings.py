"""Reads and writes a claim together with everything that belongs to it, for merging."""

from sqlalchemy import Connection

from claimscan_core.domain.claims import StoredClaim
from claimscan_core.domain.merging import ClaimHoldings
from claimscan_core.store.claims import claims, matches, mentions, totals


def load(connection: Connection, claim: StoredClaim) -> ClaimHoldings:
    """Return a claim with its mentions, tags, matches and parts."""
    return ClaimHoldings(
        claim,
        {one.post_id: one for one in mentions.of_claim(connection, claim.id)},
        frozenset(claims.tags_of(connection, [claim.id])[claim.id]),
        matches.load(connection, claim.id),
        frozenset(part.id for part in claims.merged_into(connection, claim.id)),
    )


def save(connection: Connection, before: ClaimHoldings, after: ClaimHoldings) -> None:
    """Store what has changed, and add the claim up again."""
    claim_id = after.claim.id
    changed = {name: value for name, value in after.claim if value != getattr(before.claim, name)}
    claims.change(connection, claim_id, **changed)
    claims.retag(connection, claim_id, after.tags - before.tags, before.tags - after.tags)
    claims.redirect(connection, after.parts, claim_id)
    matches.replace(connection, claim_id, after.matches)
    mentions.replace(connection, claim_id, after.mentions.values())
    totals.refresh(connection, [claim_id])
