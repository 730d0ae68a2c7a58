"""Imports, and which posts each one holds."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, delete, exists, func, insert, select, update

from claimscan_core.domain.claims import ClaimStatus
from claimscan_core.store.claims import mentions, totals
from claimscan_core.store.engines import upsert
from claimscan_core.store.records import fetch, stream
from claimscan_core.store.reviews import standing
from claimscan_core.store.tables import claims, import_posts, imports, posts, reviews
from claimscan_core.store.tables import mentions as mention_rows

_holder = import_posts.alias()
FIRST_IMPORT = select(func.min(_holder.c.import_id)).where(_holder.c.post_id == posts.c.id).label("first_import")
"""The import that brought a post in, or the oldest that still holds it."""
_IN_PLACE = select(posts, import_posts.c.position, FIRST_IMPORT).join_from(posts, import_posts)
_TAKEN_UP = claims.c.status.in_([ClaimStatus.TO_CHECK, ClaimStatus.CHECKING, ClaimStatus.CHECKED])
_WORKED_ON = (
    exists().where(reviews.c.post_id == posts.c.id)
    | posts.c.skipped_at.is_not(None)
    | exists().where(mention_rows.c.post_id == posts.c.id, mention_rows.c.claim_id == claims.c.id, _TAKEN_UP)
)
_DOCUMENTS_COMPARED = 3


class Import(NamedTuple):
    """A file, a paste, or a program's posts."""

    id: int
    name: str
    digest: str
    created_at: datetime
    content: str | None
    choices: dict[str, Any] | None


class StoredTurn(NamedTuple):
    """A turn or a paragraph of a document."""

    source_id: str
    text: str
    author: str | None
    date: str | None
    url: str | None
    first_import: int


class StoredDocument(NamedTuple):
    """The posts of one import that share a title. `name` is the import's."""

    import_id: int
    name: str
    turns: list[StoredTurn]


class Holdings(NamedTuple):
    """The posts that only one import holds, and what has been done with them."""

    posts: int
    reviews: int
    worked_on: int
    """How many are reviewed or skipped, or make a claim that is taken up."""
    claims: list[str]
    """The claims that they make and that are taken up or checked."""


@dataclass(frozen=True, slots=True)
class Member:
    """A post with its position in an import."""

    id: int
    text: str
    author: str | None
    time: str | None
    position: int
    """Its number in its import. Where two neighbours' numbers are not adjacent, something stood between them."""


def find_or_create(connection: Connection, digest: str, name: str) -> int:
    """Return the id of the import that has this digest, making it if there is none."""
    if found := connection.scalar(select(imports.c.id).where(imports.c.digest == digest)):
        return int(found)
    created = insert(imports).values(name=name, digest=digest, report={}).returning(imports.c.id)
    return int(connection.execute(created).scalar_one())


def change(connection: Connection, import_id: int, **values: Any) -> None:
    """Set some of an import's columns."""
    connection.execute(update(imports).where(imports.c.id == import_id).values(values))


def newest_first(connection: Connection) -> list[Import]:
    """Return every import, the newest first."""
    return fetch(connection, Import, select(imports).order_by(imports.c.id.desc()))


def report(connection: Connection, import_id: int) -> dict[str, Any] | None:
    """Return the report of an import's latest run, or None if there is no such import."""
    return connection.execute(select(imports.c.report).where(imports.c.id == import_id)).scalar_one_or_none()


def size(connection: Connection, import_id: int) -> int:
    """Count the posts that an import holds."""
    return connection.execute(select(func.count()).where(import_posts.c.import_id == import_id)).scalar_one()


def next_position(connection: Connection, import_id: int) -> int:
    """Return where more posts would go in an import."""
    last = select(func.max(import_posts.c.position)).where(import_posts.c.import_id == import_id)
    return int(connection.scalar(select(func.coalesce(last.scalar_subquery() + 1, 0))) or 0)


def add_members(connection: Connection, import_id: int, positions: Mapping[int, int], move_before: int) -> None:
    """Put posts in an import, at their positions. One that is there already moves only from before `move_before`."""
    rows = [{"import_id": import_id, "post_id": post, "position": position} for post, position in positions.items()]
    adding, movable = upsert(connection, import_posts), import_posts.c.position < move_before
    key, moved = list(import_posts.primary_key), {"position": adding.excluded.position}
    connection.execute(adding.on_conflict_do_update(index_elements=key, set_=moved, where=movable), rows)


def members(connection: Connection, import_ids: Collection[int]) -> Iterator[Member]:
    """Yield these imports' posts, in their order."""
    query = _IN_PLACE.where(import_posts.c.import_id.in_(import_ids))
    return stream(connection, Member, query.order_by(import_posts.c.position).execution_options(yield_per=1000))


def documents_with(connection: Connection, copy_keys: Collection[int]) -> list[StoredDocument]:
    """Return the few documents that have most of these texts."""
    document = (imports.c.id, imports.c.name, posts.c.title)
    query = select(*document).select_from(posts.join(import_posts).join(imports))
    query = query.where(posts.c.copy_key.in_(copy_keys), posts.c.title.is_not(None)).group_by(*document)
    query = query.order_by(func.count(posts.c.copy_key.distinct()).desc(), imports.c.id).limit(_DOCUMENTS_COMPARED)
    turns = _IN_PLACE.order_by(import_posts.c.position)
    return [
        StoredDocument(one, name, fetch(connection, StoredTurn, turns.where(*_of_document(one, title))))
        for one, name, title in connection.execute(query).all()
    ]


def _of_document(import_id: int, title: str) -> tuple[ColumnElement[bool], ...]:
    return import_posts.c.import_id == import_id, posts.c.title == title


def around(connection: Connection, post_id: int, each_side: int) -> list[Member]:
    """Return a post of a document, among the posts that stand before and after it there."""
    own = _IN_PLACE.add_columns(import_posts.c.import_id).where(posts.c.id == post_id, posts.c.title.is_not(None))
    if not (place := connection.execute(own.order_by(import_posts.c.import_id).limit(1)).first()):
        return []
    document, position = _IN_PLACE.where(*_of_document(place.import_id, place.title)), import_posts.c.position
    before = document.where(position < place.position).order_by(position.desc()).limit(each_side)
    onwards = document.where(position >= place.position).order_by(position).limit(each_side + 1)
    return [*fetch(connection, Member, before)[::-1], *fetch(connection, Member, onwards)]


def holdings(connection: Connection, import_id: int) -> Holdings:
    """Return what deleting an import would remove."""
    shared = exists().where(_holder.c.post_id == import_posts.c.post_id, _holder.c.import_id != import_id)
    own = select(import_posts.c.post_id).where(import_posts.c.import_id == import_id, ~shared)
    counts = (
        select(func.count()).select_from(own.subquery()),
        select(func.count()).where(reviews.c.post_id.in_(own)),
        select(func.count()).where(posts.c.id.in_(own), _WORKED_ON),
    )
    post_count, review_count, worked_on = (connection.execute(query).scalar_one() for query in counts)
    made = claims.c.id.in_(select(mention_rows.c.claim_id).where(mention_rows.c.post_id.in_(own)))
    taken_up = connection.execute(select(claims.c.title, claims.c.text).where(_TAKEN_UP, made).order_by(claims.c.id))
    return Holdings(post_count, review_count, worked_on, [title or text for title, text in taken_up])


def remove_members(
    connection: Connection, import_id: int, limit: int, keep_worked_on: bool, keep: Collection[int], before: int | None
) -> int:
    """Take some posts out, delete those that no other import holds, and the import once it is empty."""
    members = import_posts.c.import_id == import_id
    query = select(posts.c.id).join(import_posts).where(members, posts.c.id.not_in(keep)).limit(limit)
    query = query.where(~_WORKED_ON) if keep_worked_on else query
    ids = connection.scalars(query if before is None else query.where(import_posts.c.position < before)).all()
    take_out(connection, import_id, ids)
    return len(ids)


def take_out(connection: Connection, import_id: int, ids: Collection[int]) -> None:
    """Take these posts out of an import, and delete those that no other import holds."""
    connection.execute(delete(import_posts).filter_by(import_id=import_id).where(import_posts.c.post_id.in_(ids)))
    unheld = select(posts.c.id).where(posts.c.id.in_(ids), ~exists().where(import_posts.c.post_id == posts.c.id))
    delete_posts(connection, connection.scalars(unheld).all())


def delete_posts(connection: Connection, ids: Collection[int]) -> None:
    """Delete posts, bring their claims and copies up to date, and delete any import that is left empty."""
    made = mentions.claims_of(connection, ids)
    connection.execute(delete(posts).where(posts.c.id.in_(ids)))
    totals.refresh(connection, made)
    standing.repair_after_deletion(connection)
    connection.execute(delete(imports).where(~exists().where(import_posts.c.import_id == imports.c.id)))
