"""Brings files and pastes into the workspace."""

import hashlib
import time
import uuid
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from datetime import datetime
from typing import BinaryIO

from sqlalchemy import Connection

from claimscan_core.desk import rules
from claimscan_core.desk.background import give_way, people_are_saving
from claimscan_core.desk.posts import browse
from claimscan_core.desk.reviewing.cards import HURRIED
from claimscan_core.desk.workspace import Workspace
from claimscan_core.errors import ClaimScanError
from claimscan_core.formats.reader import check_entry, open_posts
from claimscan_core.formats.reading import Columns, Entry
from claimscan_core.store import counting, imports, posts, reviews, suggestions
from claimscan_core.text.cleaning import storable, unescape
from claimscan_core.text.paste import is_bare_link
from claimscan_core.text.spans import move_spans, says_the_same
from claimscan_core.text.types import MAX_POST_LENGTH, Post, Span

MAX_REMARKS = 1000
"""Rows that a report lists for each outcome. Its counts are always complete."""
_SHORT_CHUNK_ROWS, _CHUNK_ROWS, _LONG_CHUNK_ROWS, _CHUNK_CHARACTERS = 125, 2000, 16_000, 4_000_000


@dataclass
class Report:
    """What one run of an import did."""

    import_id: int = 0
    read_as: str = ""
    added: int = 0
    repeated: int = 0
    skipped: int = 0
    warned: int = 0
    reviews: int = 0
    finished: bool = False
    error: str = ""
    remarks: dict[str, list[list[str]]] = field(default_factory=dict)
    """For "skipped", "warned" and "repeated": the places and the reasons."""

    def remark(self, outcome: str, entry: Entry, reason: str) -> None:
        """Count a row under an outcome, and list it."""
        setattr(self, outcome, getattr(self, outcome) + 1)
        if len(listed := self.remarks.setdefault(outcome, [])) < MAX_REMARKS:
            listed.append([entry.place, reason])

    def summary(self) -> str:
        """The counts in a sentence."""
        saved = f" Reviews saved: {self.reviews:,}." if self.reviews else ""
        return f"{self.added:,} added, {self.repeated:,} repeated, {self.skipped:,} skipped.{saved}"


def import_file(
    workspace: Workspace,
    stream: BinaryIO,
    name: str,
    columns: Columns | None = None,
    as_reviews: bool = False,
    on_progress: Callable[[Report], None] | None = None,
) -> Report:
    """Add a seekable file's posts, a short transaction at a time. Running it again adds only what is missing."""
    workspace.require_lead("import")
    content = hashlib.sha256()
    while chunk := stream.read(2**20):
        content.update(chunk)
    with open_posts(stream, name, columns) as reading:
        content.update(repr([reading.columns.get(role) for role in ("text", "id")]).encode())
        report = Report(read_as=reading.description)
        return _ingest(workspace, reading.entries, report, name, content.hexdigest(), as_reviews, on_progress)


def import_paste(workspace: Workspace, texts: Sequence[str], name: str | None = None) -> Report:
    """Add cleaned texts. One that is only a link is skipped, since ClaimScan fetches nothing."""
    workspace.require_lead("import")

    def entry(number: int, text: str) -> Entry:
        if is_bare_link(text):
            return Entry(number, None, "That is only a link, and ClaimScan does not open links. Paste the post's text.")
        if len(text) > MAX_POST_LENGTH:
            return Entry(number, None, f"That is longer than {MAX_POST_LENGTH:,} characters. Paste it in parts.")
        return Entry(number, Post(unescape(text)))

    entries = (entry(number, text) for number, text in enumerate(texts, start=1))
    digest = hashlib.sha256("\0".join(["paste", *texts]).encode()).hexdigest()
    report = _ingest(workspace, entries, Report(), name or f"Pasted {datetime.now():%d %b %H:%M}", digest, False, None)
    if report.import_id:  # The worker can then begin while the page is still being drawn.
        first = browse.page(workspace, browse.Selection(report.import_id), browse.Order.IMPORTED, HURRIED)
        with workspace.database.write() as connection:
            suggestions.hurry(connection, first, workspace.model)
    return report


def import_posts(workspace: Workspace, new: Sequence[Post], name: str) -> Report:
    """Add posts from a program, to the one import that it keeps under this name."""
    workspace.require_lead("import")
    entries = (check_entry(Entry(number, post), tidy=True, escaped=True) for number, post in enumerate(new, start=1))
    digest = hashlib.sha256(f"program\0{storable(name)}".encode()).hexdigest()
    return _ingest(workspace, entries, Report(), name, digest, False, None)


def _ingest(
    workspace: Workspace,
    entries: Iterable[Entry],
    report: Report,
    name: str,
    digest: str,
    as_reviews: bool,
    on_progress: Callable[[Report], None] | None,
) -> Report:
    with workspace.database.read() as connection:
        position = imports.next_position(connection, digest)
    try:
        for chunk in _chunks(workspace, entries, report):
            identities = [posts.identify(post) for _, post in chunk]  # Others can write meanwhile.
            with workspace.database.write() as connection:
                began = time.monotonic()
                report.import_id = imports.find_or_create(connection, digest, storable(name))
                ids = _add_posts(connection, chunk, identities, report)
                places = {post_id: place for place, post_id in reversed(list(enumerate(ids, position)))}
                imports.add_members(connection, report.import_id, places)
                position += len(ids)
                if as_reviews:
                    labelled = [
                        (post_id, post) for post_id, (_, post) in zip(ids, chunk, strict=True) if post.is_labelled
                    ]
                    report.reviews += _add_reviews(connection, labelled, workspace.reviewer)
                imports.change(connection, report.import_id, report=asdict(report) | {"remarks": {}})
            give_way(workspace, time.monotonic() - began)
            if on_progress:
                on_progress(report)
    except ClaimScanError as error:
        report.error = str(error)
        with suppress(ClaimScanError):
            _store(workspace, report)
        raise
    if not report.import_id:
        reason = report.remarks["skipped"][0][1] if report.skipped else "There is no text in it. Check the file."
        raise ClaimScanError(f"No posts were found. {reason}")
    report.finished = True
    _store(workspace, report)
    return report


def _store(workspace: Workspace, report: Report) -> None:
    with workspace.database.write() as connection:
        imports.change(connection, report.import_id, report=asdict(report))


def _chunks(workspace: Workspace, entries: Iterable[Entry], report: Report) -> Iterator[list[tuple[Entry, Post]]]:
    chunk: list[tuple[Entry, Post]] = []
    characters = 0
    for entry in entries:
        if entry.remark:
            report.remark("warned" if entry.post else "skipped", entry, entry.remark)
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


def _add_posts(
    connection: Connection, chunk: Sequence[tuple[Entry, Post]], identities: Sequence[posts.Identity], report: Report
) -> list[int]:
    stored = posts.find(connection, [identity.key for identity in identities])
    new: dict[posts.Identity, Post] = {}
    for identity, (entry, post) in zip(identities, chunk, strict=True):
        if identity.key in stored or identity in new:
            report.remark("repeated", entry, "The workspace already holds this post.")
        else:
            new[identity] = post
    stored |= posts.add(connection, new)
    report.added += len(new)
    return [stored[identity.key] for identity in identities]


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
        spans = tuple(Span(span.start, span.end, kind=span.kind if span.kind in kinds else None) for span in moved)
        if not any(says_the_same(spans, old) for old in seen[post_id]):
            note = post.note and storable(post.note)
            name = storable(post.reviewer or reviewer)
            new.append(reviews.Review(str(uuid.uuid4()), post_id, name, spans, note, supersedes=current[post_id]))
            current[post_id] = new[-1].id
            seen[post_id].append(spans)
    counting.make_count(connection, new)
    return len(new)
