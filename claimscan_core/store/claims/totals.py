"""Keeps each claim's row equal to what its mentions add up to. Whoever changes mentions calls `refresh`."""

from collections import defaultdict
from collections.abc import Collection

from sqlalchemy import ColumnElement, Connection, bindparam, case, delete, select, update

from claimscan_core.domain import totals
from claimscan_core.domain.mentions import Mention
from claimscan_core.store.claims import claims as stored
from claimscan_core.store.records import stream
from claimscan_core.store.tables import claims, mentions, now, posts

MENTIONED = claims.c.posts + claims.c.denials + claims.c.suppositions > 0
"""Whether any post asserts, denies or supposes a claim."""
_AT_ONCE = 500


def priority() -> ColumnElement[float]:
    """Return the shortlist's order as SQL."""
    age = totals.day_number(now()) - claims.c.last_day
    dated = totals.priority(claims.c.weight, case((age > 0, age), else_=0.0))
    return case((claims.c.last_seen.is_(None), claims.c.weight), else_=dated)


def refresh(connection: Connection, claim_ids: Collection[int]) -> None:
    """Add up these claims again. One that no post mentions any more is deleted, unless someone has worked on it."""
    ordered = sorted(claim_ids)
    for some in (ordered[start : start + _AT_ONCE] for start in range(0, len(ordered), _AT_ONCE)):
        found, rows = defaultdict(list), []
        for mention in stream(connection, Mention, select(mentions).where(mentions.c.claim_id.in_(some))):
            found[mention.claim_id].append(mention)
        titles = select(posts.c.id, posts.c.title).join_from(mentions, posts).where(posts.c.title.is_not(None))
        documents = {row.id: row.title for row in connection.execute(titles.where(mentions.c.claim_id.in_(some)))}
        for claim in stored.load(connection, some).values():
            new = totals.add_up(claim, found[claim.id], documents)
            due = claim.match_due if new.text == claim.text else now()
            rows.append(dict(new) | {"claim": claim.id, "match_due": due})
        if rows:
            connection.execute(update(claims).where(claims.c.id == bindparam("claim")), rows)
        connection.execute(delete(claims).where(claims.c.id.in_(some), ~MENTIONED, ~claims.c.curated))


def choose(connection: Connection, claim_id: int, **values: str | None) -> None:
    """Set a claim's speaker, kind or topic. An empty text means that it has none, and None leaves it to its posts."""
    chosen = stored.load(connection, [claim_id])[claim_id].chosen | values
    stored.change(connection, claim_id, chosen={name: value for name, value in chosen.items() if value is not None})
    refresh(connection, [claim_id])
