"""What the model said, and which posts it has yet to see."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from statistics import fmean

from sqlalchemy import ColumnElement, Connection, bindparam, func, select, update

from claimscan_core.store.engines import upsert
from claimscan_core.store.tables import now, posts, suggestions
from claimscan_core.text.spans import outline
from claimscan_core.text.types import Scan

# A review stays beside the suggestion that it was made against, whatever the active model.
_KEEPS_SUGGESTION = posts.c.review_id.is_not(None) & posts.c.suggestion_id.is_not(None)
_MOST_WANTED = (posts.c.wanted_at.desc(), posts.c.id)


def _unscored(model: str) -> ColumnElement[bool]:
    return (posts.c.scored_by < model) | (posts.c.scored_by > model)  # Unlike "!=", this can use the index.


def backlog(connection: Connection, model: str) -> int:
    """Return how many posts have no suggestion from this model."""
    return connection.execute(select(func.count()).where(_unscored(model))).scalar_one()


def hurry(connection: Connection, ids: Sequence[int], model: str) -> None:
    """Put posts that someone is waiting for ahead of the backlog."""
    connection.execute(update(posts).where(posts.c.id.in_(ids), posts.c.scored_by != model).values(wanted_at=now()))


def next_to_score(connection: Connection, model: str, limit: int, only_wanted: bool) -> dict[int, str]:
    """Return the ids and texts of the posts wanted most recently, or if there are none, of some of the backlog."""
    query = select(posts.c.id, posts.c.text).limit(limit)
    rows = connection.execute(query.where(posts.c.wanted_at.is_not(None)).order_by(*_MOST_WANTED)).all()
    if not (rows or only_wanted):
        rows = connection.execute(query.where(_unscored(model))).all()
    return {row.id: row.text for row in rows}


def known(connection: Connection, model: str, ids: Collection[int]) -> dict[int, Scan | None]:
    """Return the posts that need no scan.

    Each comes with what this model has said before, or with None if it keeps its suggestion.
    """
    said = select(suggestions).where(suggestions.c.post_id.in_(ids), suggestions.c.model == model)
    kept = connection.scalars(select(posts.c.id).where(posts.c.id.in_(ids), _KEEPS_SUGGESTION))
    rows = connection.execute(said)
    scans = {row.post_id: Scan("", row.claim_score, row.spans, row.sentences, read=row.was_read) for row in rows}
    return scans | dict.fromkeys(kept)


def record(connection: Connection, model: str, scans: Mapping[int, Scan | None]) -> None:
    """Store suggestions and make them their posts' current ones. A post deleted meanwhile is passed over."""
    connection.execute(update(posts).where(posts.c.id.in_(scans)).values(scored_by=model, wanted_at=None))
    changing = connection.scalars(select(posts.c.id).where(posts.c.id.in_(scans), ~_KEEPS_SUGGESTION))
    if new := {post_id: scan for post_id in changing if (scan := scans[post_id])}:
        rows = [{"post_id": post_id, "model": model, **_columns(scan)} for post_id, scan in new.items()]
        connection.execute(upsert(connection, suggestions).on_conflict_do_nothing(), rows)
        stored = select(suggestions.c.id).where(suggestions.c.post_id == posts.c.id, suggestions.c.model == model)
        point = update(posts).values(suggestion_id=stored.scalar_subquery(), group_due=now())
        states = [
            {"post": post_id, "claim_score": round(scan.claim_score, 4), "doubt": doubt(scan)}
            if scan.read
            else {"post": post_id, "claim_score": None, "doubt": None}
            for post_id, scan in new.items()
        ]
        connection.execute(point.where(posts.c.id == bindparam("post")), states)


def set_languages(connection: Connection, codes: Mapping[int, str | None]) -> None:
    """Store posts' languages."""
    if rows := [{"post": post_id, "lang": code} for post_id, code in codes.items() if code]:
        connection.execute(update(posts).where(posts.c.id == bindparam("post")), rows)


def _columns(scan: Scan) -> dict[str, object]:
    score = round(scan.claim_score, 4)
    return {"was_read": scan.read, "claim_score": score, "spans": scan.spans, "sentences": scan.sentences}


def doubt(scan: Scan) -> float:
    """Return how near to a coin toss the model was, about the post and about each highlight: from 0 to 1."""
    return fmean(1 - abs(2 * score - 1) for score in (scan.claim_score, *(span.score or 0 for span in scan.spans)))


def every_outline(connection: Connection, ids: Collection[int]) -> dict[int, list[list[list[int]]]]:
    """Return, for each of these posts that a model has seen, the offsets of every suggestion that it has had."""
    found = defaultdict(list)
    for row in connection.execute(select(suggestions).where(suggestions.c.post_id.in_(ids))):
        found[row.post_id].append(outline(row.spans))
    return dict(found)


def belongs_to(connection: Connection, suggestion_id: int | None, post_id: int) -> bool:
    """Say whether a suggestion exists and is about this post."""
    about: int | None = connection.scalar(select(suggestions.c.post_id).where(suggestions.c.id == suggestion_id))
    return about == post_id
