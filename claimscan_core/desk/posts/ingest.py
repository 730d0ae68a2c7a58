"""Brings files and pastes into the workspace."""

import hashlib
import time
import uuid
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from typing import Any, BinaryIO

from sqlalchemy import Connection

from claimscan_core.desk import rules
from claimscan_core.desk.background import give_way, people_are_saving, ring
from claimscan_core.desk.posts import browse
from claimscan_core.desk.posts.identity import Identifier, Origin, Row, hash_file, origin_of
from claimscan_core.desk.posts.report import Report
from claimscan_core.desk.reviewing.cards import SCORED_FIRST
from claimscan_core.desk.workspace import Workspace
from claimscan_core.domain.reviews import Review
from claimscan_core.errors import ClaimScanError
from claimscan_core.formats.checking import check_entry
from claimscan_core.formats.reader import find_date_order, open_posts
from claimscan_core.formats.reading import Choices, Entry
from claimscan_core.store.posts import imports, posts, suggestions
from claimscan_core.store.reviews import reviews, standing
from claimscan_core.text.cleaning import storable, unescape
from claimscan_core.text.paste import is_bare_link
from claimscan_core.text.spans import move_spans, says_the_same
from claimscan_core.text.types import MAX_POST_LENGTH, Post

_SHORT_CHUNK_ROWS, _CHUNK_ROWS, _LONG_CHUNK_ROWS, _CHUNK_CHARACTERS = 125, 2000, 16_000, 4_000_000
_EARLIER_REPORTS = 5


def import_file(
    workspace: Workspace,
    stream: BinaryIO,
    name: str,
    choices: Choices = Choices(),
    as_reviews: bool = False,
    on_progress: Callable[[Report], None] | None = None,
) -> Report:
    """Add a seekable file's posts, a short transaction at a time. Running it again adds only what is missing."""
    workspace.require_lead("import")
    content = hash_file(stream)
    order = find_date_order(stream, name, choices) if choices.day_first is None else choices.day_first
    with open_posts(stream, name, choices) as reading:
        with workspace.database.read() as connection:
            origin = origin_of(connection, content, reading, choices)
        report, entries = Report(read_as=reading.description, alternatives=reading.alternatives), reading.entries
        if isinstance(order, str):
            report.unclear_date = order
        elif order is not None:
            entries = (one._replace(post=one.post and replace(one.post, day_first=order)) for one in entries)
        return _ingest(workspace, entries, report, name, origin, as_reviews, on_progress)


def import_picture(workspace: Workspace, post: Post, name: str) -> Report:
    """Add a screenshot, with its text as the user has corrected it."""
    workspace.require_lead("import")
    entry = check_entry(Entry(1, post), tidy=True, escaped=False)
    origin = Origin(hashlib.sha256(post.picture or b"").hexdigest())
    return _ingest(workspace, [entry], Report(read_as="Picture"), name, origin)


def import_paste(workspace: Workspace, pasted: Sequence[Post], name: str | None = None) -> Report:
    """Add posts with cleaned texts. One that is only a link is skipped, since ClaimScan fetches nothing."""
    workspace.require_lead("import")

    def entry(number: int, post: Post) -> Entry:
        if is_bare_link(post.text):
            return Entry(number, None, "That is only a link, and ClaimScan does not open links. Paste the post's text.")
        if len(post.text) > MAX_POST_LENGTH:
            return Entry(number, None, f"That is longer than {MAX_POST_LENGTH:,} characters. Paste it in parts.")
        return Entry(number, replace(post, text=unescape(post.text)))

    entries = (entry(number, post) for number, post in enumerate(pasted, start=1))
    origin = Origin(hashlib.sha256("\0".join(["paste", *(post.text for post in pasted)]).encode()).hexdigest())
    report = _ingest(workspace, entries, Report(), name or f"Pasted {datetime.now():%d %b %H:%M}", origin)
    # The worker can then begin while the page is still being drawn.
    first = browse.page(workspace, browse.PostFilter(report.import_id), browse.PostOrder.IMPORTED, SCORED_FIRST)
    with workspace.database.write() as connection:
        suggestions.hurry(connection, first, workspace.model)
    ring(workspace)
    return report


def import_posts(workspace: Workspace, new: Sequence[Post], name: str) -> Report:
    """Add posts from a program, to the one import that it keeps under this name."""
    workspace.require_lead("import")
    entries = (check_entry(Entry(number, post), tidy=True, escaped=True) for number, post in enumerate(new, start=1))
    origin = Origin(hashlib.sha256(f"program\0{storable(name)}".encode()).hexdigest())
    return _ingest(workspace, entries, Report(), name, origin)


def _ingest(
    workspace: Workspace,
    entries: Iterable[Entry],
    report: Report,
    name: str,
    origin: Origin,
    as_reviews: bool = False,
    on_progress: Callable[[Report], None] | None = None,
) -> Report:
    with workspace.database.read() as connection:
        position, identifier = imports.next_position(connection, origin.digest), Identifier(origin)
    try:
        for chunk in _chunks(workspace, entries, report):
            rows = [identifier.identify(entry, post) for entry, post in chunk]  # Others can write meanwhile.
            with workspace.database.write() as connection:
                began = time.monotonic()
                _open_import(connection, report, origin, name)
                ids = _add_posts(connection, rows, identifier, report)
                places = {post_id: place for place, post_id in reversed(list(enumerate(ids, position)))}
                imports.add_members(connection, report.import_id, places)
                position += len(ids)
                labelled = [(post_id, row.post) for post_id, row in zip(ids, rows, strict=True) if row.post.is_labelled]
                report.labelled += len(labelled)
                report.reviews += _add_reviews(connection, labelled, workspace.reviewer) if as_reviews else 0
                imports.change(connection, report.import_id, report=vars(report) | {"remarks": {}})
            give_way(workspace, time.monotonic() - began)
            if on_progress:
                on_progress(report)
    except ClaimScanError as error:
        report.error = str(error)
        with suppress(ClaimScanError):
            _store(workspace, report)
        raise
    if not report.import_id:
        remarks = report.remarks.get("skipped") or report.remarks.get("warned")
        reason = remarks[0][1] if remarks else "There is no text in it. Check the file."
        raise ClaimScanError(f"No posts were found. {reason}")
    report.finished = True
    _store(workspace, report)
    return report


def _open_import(connection: Connection, report: Report, origin: Origin, name: str) -> None:
    first_chunk, report.import_id = (
        not report.import_id,
        imports.find_or_create(connection, origin.digest, storable(name)),
    )
    if first_chunk and (last := imports.report(connection, report.import_id)):
        runs: list[dict[str, Any]] = last.pop("earlier", [])
        first, *later = *runs, last
        report.earlier = [first, *(run | {"remarks": {}} for run in later[1 - _EARLIER_REPORTS :])]


def _store(workspace: Workspace, report: Report) -> None:
    with workspace.database.write() as connection:
        imports.change(connection, report.import_id, report=vars(report))


def _chunks(workspace: Workspace, entries: Iterable[Entry], report: Report) -> Iterator[list[tuple[Entry, Post]]]:
    chunk: list[tuple[Entry, Post]] = []
    characters = 0
    for entry in entries:
        if entry.remark:
            report.remark(entry.outcome, entry, entry.remark)
        if entry.post:
            chunk.append((entry, entry.post))
            characters += len(entry.post.text)
        short = len(chunk) == _SHORT_CHUNK_ROWS and people_are_saving(workspace)
        # A transaction rewrites most pages of the hash indexes, so as they grow it has to hold more rows.
        full = len(chunk) >= min(max(_CHUNK_ROWS, report.added // 50), _LONG_CHUNK_ROWS)
        if short or full or characters > _CHUNK_CHARACTERS:
            yield chunk
            chunk, characters = [], 0
    if chunk:
        yield chunk


def _add_posts(connection: Connection, rows: Sequence[Row], identifier: Identifier, report: Report) -> list[int]:
    stored = identifier.recognise(connection, rows)
    new: dict[posts.Identity, Post] = {}
    for entry, post, identity, _ in rows:
        if identity.key in stored or identity in new:
            report.remark("repeated", entry, "The workspace already holds this post.")
        else:
            new[identity] = post
    again = {stored[row.identity.key]: row.post for row in reversed(rows) if row.identity.key in stored}
    report.filled += posts.fill_in(connection, again)
    stored |= posts.add(connection, new)
    posts.add_pictures(connection, {stored[row.identity.key]: row.post.picture for row in rows if row.post.picture})
    report.added += len(new)
    return [stored[row.identity.key] for row in rows]


def _add_reviews(connection: Connection, labelled: Sequence[tuple[int, Post]], reviewer: str) -> int:
    """Spans that a post has had before add nothing, so an old export cannot undo a later correction."""
    rows = posts.load(connection, [post_id for post_id, _ in labelled])
    texts, current = {row.id: row.text for row in rows}, {row.id: row.review_id for row in rows}
    seen = defaultdict(list)
    for earlier in reviews.history(connection, texts):
        seen[earlier.post_id].append(earlier.spans)
    new, kinds = [], rules.kinds_in(connection)
    for post_id, post in labelled:
        moved = move_spans(post.spans or (), post.text, texts[post_id])
        spans = tuple(replace(span, score=None, kind=span.kind if span.kind in kinds else None) for span in moved)
        if not any(says_the_same(spans, old) for old in seen[post_id]):
            note = post.note and storable(post.note)
            name = storable(post.reviewer or reviewer)
            new.append(Review(str(uuid.uuid4()), post_id, name, spans, note, supersedes=current[post_id]))
            current[post_id] = new[-1].id
            seen[post_id].append(spans)
    standing.add_imported(connection, new)
    return len(new)
