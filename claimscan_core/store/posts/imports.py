"""Imports, and which posts each one holds."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import Connection, delete, exists, func, insert, select, update

from claimscan_core.store.claims import mentions, totals
from claimscan_core.store.engines import upsert
from claimscan_core.store.records import fetch, stream
from claimscan_core.store.reviews import standing
from claimscan_core.store.tables import import_posts, imports, posts, reviews


class Import(NamedTuple):
    """A file, a paste, or a program's posts."""

    id: int
    name: str
    digest: str
    created_at: datetime


@dataclass(frozen=True, slots=True)
class Member:
    """A post in its place."""

    id: int
    text: str
    author: str | None
    time: str | None


def find_or_create(connection: Connection, digest: str, name: str) -> int:
    """The same content is the same import, however often it comes."""
    if found := connection.scalar(select(imports.c.id).where(imports.c.digest == digest)):
        return int(found)
    created = insert(imports).values(name=name, digest=digest, report={}).returning(imports.c.id)
    return int(connection.execute(created).scalar_one())


def change(connection: Connection, import_id: int, **values: Any) -> None:
    """Set an import's name or report."""
    connection.execute(update(imports).where(imports.c.id == import_id).values(values))


def newest_first(connection: Connection) -> list[Import]:
    """Every import."""
    return fetch(connection, Import, select(imports).order_by(imports.c.id.desc()))


def report(connection: Connection, import_id: int) -> dict[str, Any] | None:
    """The report of an import's latest run, or None if there is no such import."""
    return connection.execute(select(imports.c.report).where(imports.c.id == import_id)).scalar_one_or_none()


def next_position(connection: Connection, digest: str) -> int:
    """Where more posts would go in the import of this content."""
    last = select(func.max(import_posts.c.position)).join(imports).where(imports.c.digest == digest)
    return int(connection.scalar(select(func.coalesce(last.scalar_subquery() + 1, 0))) or 0)


def add_members(connection: Connection, import_id: int, positions: Mapping[int, int]) -> None:
    """Put posts, given with their positions, in an import. One that is there already keeps its place."""
    rows = [{"import_id": import_id, "post_id": post, "position": position} for post, position in positions.items()]
    connection.execute(upsert(connection, import_posts).on_conflict_do_nothing(), rows)


def members(connection: Connection, import_ids: Collection[int]) -> Iterator[Member]:
    """These imports' posts, in their order."""
    query = select(posts).join(import_posts).where(import_posts.c.import_id.in_(import_ids))
    return stream(connection, Member, query.order_by(import_posts.c.position).execution_options(yield_per=1000))


def around(connection: Connection, post_id: int, each_side: int) -> list[Member]:
    """A post of a document, among the posts that stand before and after it there."""
    own = select(import_posts, posts.c.title).join(posts).where(posts.c.id == post_id, posts.c.title.is_not(None))
    if not (place := connection.execute(own.order_by(import_posts.c.import_id).limit(1)).first()):
        return []
    near = import_posts.c.position.between(place.position - each_side, place.position + each_side)
    query = select(posts).join(import_posts).where(import_posts.c.import_id == place.import_id, near)
    return fetch(connection, Member, query.where(posts.c.title == place.title).order_by(import_posts.c.position))


def holdings(connection: Connection, import_id: int) -> tuple[int, int]:
    """The posts that no other import holds, and the reviews of those posts: what deleting it would remove."""
    other = import_posts.alias()
    shared = exists().where(other.c.post_id == import_posts.c.post_id, other.c.import_id != import_id)
    own = select(import_posts.c.post_id).where(import_posts.c.import_id == import_id, ~shared)
    counts = (select(func.count()).select_from(own.subquery()), select(func.count()).where(reviews.c.post_id.in_(own)))
    post_count, review_count = (connection.execute(query).scalar_one() for query in counts)
    return post_count, review_count


def remove_members(
    connection: Connection, import_id: int, limit: int, keep_reviewed: bool, keep: Collection[int]
) -> int:
    """Take some posts out, delete those that no other import holds, and the import once it is empty."""
    members = import_posts.c.import_id == import_id
    query = select(import_posts.c.post_id).where(members, import_posts.c.post_id.not_in(keep)).limit(limit)
    if keep_reviewed:
        query = query.join(posts).where(~exists().where(reviews.c.post_id == posts.c.id), posts.c.skipped_at.is_(None))
    ids = connection.scalars(query).all()
    connection.execute(delete(import_posts).where(members, import_posts.c.post_id.in_(ids)))
    made = mentions.claims_of(connection, ids)
    connection.execute(delete(posts).where(posts.c.id.in_(ids), ~exists().where(import_posts.c.post_id == posts.c.id)))
    totals.refresh(connection, made)
    standing.repair_after_deletion(connection)
    connection.execute(delete(imports).where(imports.c.id == import_id, ~exists().where(members)))
    return len(ids)
