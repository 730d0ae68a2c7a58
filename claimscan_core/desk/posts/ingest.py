"""Brings files and pastes into the workspace."""

import hashlib
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from datetime import datetime
from typing import Any, BinaryIO

from sqlalchemy import Connection

from claimscan_core.desk.background import give_way, people_are_saving, ring
from claimscan_core.desk.posts import browse, imported_reviews
from claimscan_core.desk.posts.choices import as_chosen, overlay, restore
from claimscan_core.desk.posts.documents import ANOTHER_VERSION, with_turn_ids
from claimscan_core.desk.posts.identity import (
    Identifier,
    IncomingPost,
    Origin,
    edited_from,
    hash_file,
    origin_of,
    told_apart,
)
from claimscan_core.desk.posts.imports import latest_of, remove
from claimscan_core.desk.posts.report import Report
from claimscan_core.desk.posts.updating import Updater
from claimscan_core.desk.reviewing.cards import SCORED_FIRST
from claimscan_core.desk.workspace import Workspace
from claimscan_core.errors import ClaimScanError
from claimscan_core.formats.checking import check_entry, marked_if_retweet
from claimscan_core.formats.reader import OWN_KINDS, find_date_order, open_posts
from claimscan_core.formats.reading import Choices, Entry
from claimscan_core.store.posts import imports, posts, suggestions
from claimscan_core.text.cleaning import storable, unescape
from claimscan_core.text.paste import is_bare_link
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
    remember: bool = True,
    link: str | None = None,
) -> Report:
    """Add a seekable file's posts, a short transaction at a time.

    A file that has been imported before adds only what is missing, and corrects its posts. With `remember`, the
    choices that were made for it then still hold, as far as the new ones leave them open. A document that was
    fetched has its `link`, unless it names its own.
    """
    workspace.require_lead("import")
    content = hash_file(stream)
    if remember and (earlier := latest_of(workspace, content.hexdigest())):
        choices = overlay(restore(earlier.choices), choices)
    order = find_date_order(stream, name, choices) if choices.day_first is None else choices.day_first
    with open_posts(stream, name, choices) as reading:
        with workspace.database.read() as connection:
            origin = origin_of(connection, content, reading, choices)
        report = Report(name=name, read_as=reading.description, alternatives=reading.alternatives)
        if isinstance(order, str):
            report.unclear_date, order = order, None
        run = _Run(workspace, origin, report, as_reviews, reading.kind in OWN_KINDS)
        entries = with_turn_ids(workspace, _linked(reading.entries, link) if link else reading.entries, run.same_file)
        return run.ingest(as_chosen(entries, replace(choices, day_first=order)), on_progress)


def _linked(entries: Iterable[Entry], link: str) -> Iterator[Entry]:
    for entry in entries:
        post = entry.post
        yield entry._replace(post=replace(post, url=link)) if post and post.title and not post.url else entry


def find_picture(workspace: Workspace, content: bytes) -> int | None:
    """Return the id of the post that was read from this screenshot, if it has been added before."""
    digest = hashlib.sha256(content).hexdigest()
    with workspace.database.read() as connection:
        earlier = [one.id for one in imports.newest_first(connection) if digest in (one.content, one.digest)]
        return next(iter([post.id for post in imports.members(connection, earlier[:1])]), None)


def import_picture(workspace: Workspace, post: Post, name: str) -> Report:
    """Add a screenshot with its text as the user has corrected it."""
    workspace.require_lead("import")
    entry = check_entry(Entry(1, post), tidy=True, escaped=False)
    content = hashlib.sha256(post.picture or b"").hexdigest()
    return _Run(workspace, Origin(content, content=content), Report(name=name, read_as="Picture")).ingest([entry])


def import_paste(workspace: Workspace, pasted: Sequence[Post], name: str | None = None) -> Report:
    """Add posts with cleaned texts. One that is only a link is skipped, since no link among posts is opened."""
    workspace.require_lead("import")

    def entry(number: int, post: Post) -> Entry:
        if is_bare_link(post.text):
            return Entry(number, None, "That is only a link. To have it read, paste it by itself.")
        if len(post.text) > MAX_POST_LENGTH:
            return Entry(number, None, f"That is longer than {MAX_POST_LENGTH:,} characters. Paste it in parts.")
        return Entry(number, marked_if_retweet(replace(post, text=unescape(post.text))))

    entries = (entry(number, post) for number, post in enumerate(pasted, start=1))
    origin = Origin(hashlib.sha256("\0".join(["paste", *(post.text for post in pasted)]).encode()).hexdigest())
    run = _Run(workspace, origin, Report(name=name or f"Pasted {datetime.now():%d %b %H:%M}"))
    report = run.ingest(with_turn_ids(workspace, entries, run.same_file))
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
    return _Run(workspace, origin, Report(name=name)).ingest(entries)


def import_more(workspace: Workspace, digest: str, name: str, read_as: str, parts: Iterable[Iterable[Entry]]) -> Report:
    """Add files, or a feed's items, to the one import that has this digest. None corrects what came before it."""
    workspace.require_lead("import")
    entries = (entry for part in parts for entry in with_turn_ids(workspace, part, set()))
    without_versions = (entry for entry in entries if not entry.remark.startswith(ANOTHER_VERSION))
    return _Run(workspace, Origin(digest), Report(name=name, read_as=read_as)).ingest(without_versions)


class _Run:
    """One pass of some entries into the workspace."""

    def __init__(
        self, workspace: Workspace, origin: Origin, report: Report, as_reviews: bool = False, own_export: bool = False
    ) -> None:
        self._workspace, self._origin, self._report = workspace, origin, report
        self._as_reviews, self._own_export = as_reviews, own_export
        self._identifier = Identifier(origin)
        self._first_position = self._position = 0
        self._met: set[int] = set()
        self.same_file = set(origin.earlier)
        """The earlier imports of this file. Reading it adds those that hold one of its documents."""
        self._updater = Updater(origin.revision, own_export, self.same_file)

    def ingest(self, entries: Iterable[Entry], on_progress: Callable[[Report], None] | None = None) -> Report:
        workspace, report = self._workspace, self._report
        try:
            for chunk in _chunks(workspace, entries, report):
                rows = [self._identifier.identify(entry, post) for entry, post in chunk]  # Others can write meanwhile.
                if self._as_reviews and self._own_export:
                    imported_reviews.adopt_kinds(workspace, rows)
                with workspace.database.write() as connection:
                    began = time.monotonic()
                    self._write(connection, rows)
                give_way(workspace, time.monotonic() - began)
                if on_progress:
                    on_progress(report)
        except ClaimScanError as error:
            report.error = str(error)
            with suppress(ClaimScanError):
                self._store_report()
            raise
        if not report.import_id:
            remarks = report.remarks.get("skipped") or report.remarks.get("warned")
            reason = remarks[0][1] if remarks else "There is no text in it. Check the file."
            raise ClaimScanError(f"No posts were found. {reason}")
        if self._origin.revision.layout:  # The posts that this reading has too have moved past the first position.
            report.removed = remove(workspace, report.import_id, keep_reviewed=True, before=self._first_position)
        report.finished = True
        self._store_report()
        return report

    def _write(self, connection: Connection, rows: Sequence[IncomingPost]) -> None:
        report, updater = self._report, self._updater
        if self._origin.content and not (report.import_id or self._own_export):
            updater.edited = edited_from(connection, rows)
        rows = told_apart(connection, rows, self.same_file | updater.edited)
        self._open_import(connection)
        arrived = list(zip(self._add_posts(connection, rows), (row.post for row in rows), strict=True))
        positions: dict[int, int] = {}
        for (post_id, post), row in zip(arrived, rows, strict=True):
            positions.setdefault(post_id, position := self._position + row.entry.gap)
            self._position = position + 1
            report.undated |= bool(post.title and not post.date and post.spans is None)
        imports.add_members(connection, report.import_id, positions, self._first_position * bool(self._origin.content))
        labelled = imported_reviews.labelled(connection, arrived)
        report.labelled += len(labelled)
        if self._as_reviews:
            imported_reviews.add_reviews(connection, labelled, self._workspace.reviewer, report)
            imported_reviews.report_lone_notes(rows, report)
        imports.change(connection, report.import_id, report=vars(report) | {"remarks": {}})

    def _open_import(self, connection: Connection) -> None:
        """Find the import, or make it, also if someone has deleted it since the last chunk."""
        origin, report = self._origin, self._report
        if origin.replaces and not report.import_id:
            imports.change(connection, origin.replaces, digest=origin.digest)
        import_id = imports.find_or_create(connection, origin.digest, storable(report.name))
        if import_id == report.import_id:
            return
        report.import_id, report.name = import_id, storable(report.name)
        self._first_position = self._position = imports.next_position(connection, import_id)
        if not self._first_position:  # New choices for an old import wait, so that an interrupted run is made up for.
            self._remember_file(connection)
        if last := imports.report(connection, import_id):
            runs: list[dict[str, Any]] = last.pop("earlier", [])
            first, *later = *runs, last
            report.earlier = [first, *(run | {"remarks": {}} for run in later[1 - _EARLIER_REPORTS :])]

    def _add_posts(self, connection: Connection, rows: Sequence[IncomingPost]) -> list[int]:
        """Store or update each row's post, and return their ids. Of several rows for one post, the first counts."""
        stored = self._identifier.recognise(connection, rows)
        new: dict[posts.Identity, Post] = {}
        for entry, post, identity, _ in rows:
            if identity.key in stored or identity in new:
                self._report.remark("repeated", entry, "The workspace already holds this post.")
            else:
                new[identity] = post
        again = {stored[row.identity.key]: row for row in reversed(rows) if row.identity.key in stored}
        again = {post_id: row for post_id, row in again.items() if post_id not in self._met}
        self._updater.update(connection, again, self._report)
        stored |= posts.add(connection, new)
        self._met.update(stored.values() if self.same_file or self._updater.edited else ())
        pictures = {stored[row.identity.key]: row.post.picture for row in rows if row.post.picture}
        posts.add_pictures(connection, pictures)
        self._report.added += len(new)
        return [stored[row.identity.key] for row in rows]

    def _store_report(self) -> None:
        with self._workspace.database.write() as connection:
            imports.change(connection, self._report.import_id, report=vars(self._report))
            if self._report.finished:
                self._remember_file(connection)

    def _remember_file(self, connection: Connection) -> None:
        choices = self._origin.choices and asdict(self._origin.choices)
        imports.change(connection, self._report.import_id, content=self._origin.content, choices=choices)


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
