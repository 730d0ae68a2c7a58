"""Lists the posts under a claim: those that assert it, deny it or only suppose it."""

from collections.abc import Collection

from sqlalchemy import BigInteger, Connection, case, cast, func, select

from claimscan_core.domain.mentions import Appearance, MentionStanding
from claimscan_core.domain.pairs import Relation
from claimscan_core.store.claims import pairs
from claimscan_core.store.records import fetch
from claimscan_core.store.tables import mentions, posts
from claimscan_core.text.types import ASSERTS, DENIES


def of_claim(
    connection: Connection,
    claim_id: int,
    limit: int | None = None,
    stances: Collection[str] = (ASSERTS,),
    each_copy: bool = False,
) -> list[Appearance]:
    """Return a claim's posts that take these stances: those in doubt first, and then the widest spread.

    A post that asserts an opposite claim denies this one. Unless `each_copy` is set, a group of copies is given
    once, by its first post that is no repost.
    """
    paired = pairs.related(connection, [claim_id])[claim_id] if DENIES in stances else {}
    opposites = [other for other, state in paired.items() if state.relation == Relation.OPPOSITE]
    here = mentions.alias()
    listed = (mentions.c.claim_id == claim_id) & mentions.c.stance.in_(stances)
    if opposites:
        elsewhere = mentions.c.post_id.not_in(select(here.c.post_id).where(here.c.claim_id == claim_id))
        listed |= mentions.c.claim_id.in_(opposites) & (mentions.c.stance == ASSERTS) & elsewhere
    own = func.coalesce(func.sum(mentions.c.reach).filter(~mentions.c.repost), 0)
    reposted = func.coalesce(func.max(mentions.c.reach).filter(mentions.c.repost), 0)
    first = func.coalesce(func.min(mentions.c.post_id).filter(~mentions.c.repost), func.min(mentions.c.post_id))
    spread = cast(case((own > reposted, own), else_=reposted), BigInteger)
    groups = (
        select(mentions.c.claim_id, first.label("post_id"), func.count().label("copies"), spread.label("spread"))
        .where(listed)
        .group_by(mentions.c.claim_id, mentions.c.stance, mentions.c.post_id if each_copy else mentions.c.copy_key)
        .subquery()
    )
    is_own = here.c.claim_id == claim_id
    doubted = (is_own & (here.c.standing == MentionStanding.DOUBTED)).label("doubted")
    confirmed = is_own & ((here.c.standing == MentionStanding.CONFIRMED) | (here.c.reviewed & ~doubted))
    stance = case((is_own, here.c.stance), else_=DENIES)
    query = (
        select(posts, groups, here.c.text.label("words"), doubted, confirmed.label("confirmed"), stance.label("stance"))
        .join_from(groups, posts, groups.c.post_id == posts.c.id)
        .join(here, (here.c.post_id == groups.c.post_id) & (here.c.claim_id == groups.c.claim_id))
    )
    ordered = query.order_by(doubted.desc(), groups.c.spread.desc(), groups.c.copies.desc(), posts.c.id)
    return fetch(connection, Appearance, ordered.limit(limit))
