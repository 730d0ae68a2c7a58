"""Which claims may be the same or are opposites, and what people have answered."""

from collections import defaultdict
from collections.abc import Collection, Mapping

from sqlalchemy import Connection, delete, func, select, update

from claimscan_core.domain.grouping import PairState, settled
from claimscan_core.domain.pairs import Relation
from claimscan_core.store.engines import upsert
from claimscan_core.store.tables import claim_pairs, claims

_ENDS = claim_pairs.c.claim_id, claim_pairs.c.other_id


def add(connection: Connection, claim_id: int, related: Mapping[int, Relation]) -> None:
    """Store what the judge found between a claim and others."""
    for other, relation in related.items():
        _set(connection, claim_id, other, relation=relation)


def forget_unanswered(connection: Connection, claim_id: int) -> None:
    """Delete what the judge found about a claim, before it looks again."""
    involved = (claim_pairs.c.claim_id == claim_id) | (claim_pairs.c.other_id == claim_id)
    connection.execute(delete(claim_pairs).where(involved, claim_pairs.c.answer.is_(None)))


def answer(connection: Connection, claim_id: int, other_id: int, said: Relation | None) -> None:
    """Store a person's answer in place of any earlier one about these claims or their parts. None takes it back."""
    families = [
        select(claims.c.id).where((claims.c.id == one) | (claims.c.merged_into == one)) for one in (claim_id, other_id)
    ]
    for here, there in (_ENDS, _ENDS[::-1]):
        connection.execute(update(claim_pairs).where(here.in_(families[0]), there.in_(families[1])).values(answer=None))
    if said:
        _set(connection, claim_id, other_id, answer=said)


def related(connection: Connection, claim_ids: Collection[int]) -> dict[int, dict[int, PairState]]:
    """Return, for each claim, the others that it is paired with: how they stand now, and any answer."""
    states: dict[tuple[int, int], list[PairState]] = defaultdict(list)
    one, other = claims.alias(), claims.alias()
    whole = [func.coalesce(part.c.merged_into, part.c.id) for part in (one, other)]
    for here, there in (_ENDS, _ENDS[::-1]):
        query = (
            select(*whole, claim_pairs.c.relation, claim_pairs.c.answer)
            .select_from(one.join(claim_pairs, here == one.c.id).join(other, there == other.c.id))
            .where(one.c.id.in_(claim_ids) | one.c.merged_into.in_(claim_ids), whole[0] != whole[1])
        )
        for claim_id, other_id, *state in connection.execute(query):
            states[claim_id, other_id].append(PairState(*(value and Relation(value) for value in state)))
    found: dict[int, dict[int, PairState]] = defaultdict(dict)
    for (claim_id, other_id), between in sorted(states.items()):
        relation = settled(between)
        found[claim_id][other_id] = PairState(relation, relation if any(one.answer for one in between) else None)
    return found


def _set(connection: Connection, claim_id: int, other_id: int, **values: Relation) -> None:
    row = upsert(connection, claim_pairs).values(
        claim_id=min(claim_id, other_id), other_id=max(claim_id, other_id), **values
    )
    connection.execute(row.on_conflict_do_update(index_elements=_ENDS, set_=values))
