"""The one way in for files. It goes by what a file holds; the name only settles what the content leaves open."""

import re
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from itertools import chain
from typing import Any, BinaryIO

from claimscan_core.errors import ClaimScanError
from claimscan_core.formats.platforms import whatsapp, x
from claimscan_core.formats.read import archives, delimited, json_values
from claimscan_core.formats.read.encoding import open_text
from claimscan_core.formats.read.parquet import read_parquet
from claimscan_core.formats.read.records import read_records
from claimscan_core.formats.read.tables import read_table
from claimscan_core.formats.read.workbook import check_extent, read_workbook
from claimscan_core.formats.reading import (
    MAX_ARCHIVE_DEPTH,
    MAX_FILE_BYTES,
    MAX_WHOLE_BYTES,
    Columns,
    Entry,
    Reading,
)
from claimscan_core.text.cleaning import clean, storable, unescape
from claimscan_core.text.spans import tidy_spans
from claimscan_core.text.types import MAX_POST_LENGTH, Post

_HEAD = 2**19
_X_TWEETS = re.compile(r"(?:.*/)?tweets?(?:-part\d+)?\.js")


@contextmanager
def open_posts(
    stream: BinaryIO, name: str = "", columns: Columns | None = None, verbatim: bool = False
) -> Iterator[Reading]:
    """Recognise a file, and read its posts lazily.

    Text is cleaned unless it comes with spans. With `verbatim`, the text of a plain table or list
    is left alone too, so that offsets count into exactly what the caller wrote.
    """
    with ExitStack() as stack:
        seekable = stream if stream.seekable() else stack.enter_context(archives.spooled(stream))
        archives.check_size(archives.size_of(seekable), MAX_FILE_BYTES)
        yield _Opener(columns or {}, verbatim, stack).open(seekable, name, depth=0)


class _Opener:
    """Holds what stays the same for every file inside an archive."""

    def __init__(self, chosen: Columns, verbatim: bool, stack: ExitStack) -> None:
        self.chosen, self.verbatim, self.stack = chosen, verbatim, stack

    def open(self, stream: BinaryIO, name: str, depth: int) -> Reading:
        if depth > MAX_ARCHIVE_DEPTH:
            raise ClaimScanError(f"This is more than {MAX_ARCHIVE_DEPTH} archives inside one another. Unpack it first.")
        magic = stream.read(4)
        stream.seek(0)
        if magic.startswith(b"\x1f\x8b"):
            unpacked, whole = self.stack.enter_context(archives.open_gzip(stream))
            reading = self.open(unpacked, name.removesuffix(".gz"), depth + 1)
            return reading if whole else replace(reading, entries=_cut_short(reading.entries))
        if magic in (b"PK\x03\x04", b"PK\x05\x06"):
            return self._open_zip(stream, depth)
        if magic == b"\xd0\xcf\x11\xe0":
            return self._finish(read_workbook(stream, self.chosen))
        if magic == b"PAR1":
            return self._finish(read_records("Parquet", read_parquet(stream), self.chosen))
        return self._finish(self._open_text(stream, name))

    def _open_text(self, stream: BinaryIO, name: str) -> Reading:
        text = open_text(stream)
        self.stack.callback(lambda: text.closed or text.detach())  # The caller's stream stays open.
        head = text.read(_HEAD)
        text.seek(0)
        if not head.strip():
            raise ClaimScanError("The file is empty. Check that its export or download finished.")
        if json_values.is_json(head):
            return read_records("JSON", json_values.read_values(text, head), self.chosen)
        if whatsapp.is_chat(head):
            return Reading("WhatsApp", whatsapp.read_chat(text))
        if head.lstrip()[:14].lower().startswith(("<!doctype html", "<html", "<?xml")):
            raise ClaimScanError("This is a web page or XML, not a list of posts. Export them as JSON or CSV.")
        separator = delimited.find_separator(head, name, self.chosen)
        if separator is not None:
            return read_table("CSV", delimited.read_rows(text, separator, head, self.chosen), self.chosen)
        lines = (Entry(number, Post(line.rstrip("\r\n"))) for number, line in enumerate(text, start=1) if line.strip())
        return Reading("Text, a post a line", lines, plain=True)

    def _open_zip(self, stream: BinaryIO, depth: int) -> Reading:
        room = archives.room_for(stream)
        archive = archives.open_zip(stream)
        if not {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}.isdisjoint(archive.namelist()):
            archives.check_size(sum(member.file_size for member in archive.infolist()), min(room, MAX_WHOLE_BYTES))
            check_extent(archive)
            stream.seek(0)
            return self._finish(read_workbook(stream, self.chosen))
        members = archives.data_members(archive)
        archives.check_size(sum(member.file_size for member in members), room)
        if any(_X_TWEETS.fullmatch(member.filename) for member in members):
            return self._finish(_read_x_archive(archive, members))
        # The other files of an account's archive list its contacts, likes and settings.
        main = [member for member in members if member.filename.endswith(("result.json", "outbox.json", "_chat.txt"))]
        if not members:
            raise ClaimScanError("The archive holds no CSV, XLSX, JSON or text file. Check what was packed.")
        first, *others = main or sorted(members, key=lambda member: member.filename)
        reading = self.open(self.stack.enter_context(archives.open_member(archive, first)), first.filename, depth + 1)
        if not others:
            return reading
        entries = (entry._replace(member=first.filename) for entry in reading.entries)
        return replace(reading, entries=chain(entries, *(self._read_member(archive, one, depth) for one in others)))

    def _read_member(self, archive: zipfile.ZipFile, member: zipfile.ZipInfo, depth: int) -> Iterator[Entry]:
        try:
            with archives.open_member(archive, member) as stream, ExitStack() as stack:
                for entry in (
                    _Opener(self.chosen, self.verbatim, stack).open(stream, member.filename, depth + 1).entries
                ):
                    yield entry._replace(member=member.filename)
        except ClaimScanError as error:
            yield Entry(1, None, str(error), member.filename)

    def _finish(self, reading: Reading) -> Reading:
        tidy = not (self.verbatim and reading.plain)
        escaped = bool(reading.header) or reading.plain  # The modules of platforms know their own escaping.
        return replace(reading, entries=(check_entry(entry, tidy, escaped) for entry in reading.entries))


def _cut_short(entries: Iterator[Entry]) -> Iterator[Entry]:
    """Pass on all but the last entry, which may be half a post."""
    last = next(entries, Entry(1, None))
    for entry in entries:
        yield last
        last = entry
    yield last._replace(post=None, remark="The archive was cut short here. Download it again for the rest.")


def _read_x_archive(archive: zipfile.ZipFile, members: Sequence[zipfile.ZipInfo]) -> Reading:
    def values(pattern: str) -> Iterator[Any]:
        for member in members:
            if re.fullmatch(pattern, member.filename):
                with archives.open_member(archive, member) as stream, open_text(stream) as text:
                    head = text.read(_HEAD)
                    text.seek(0)
                    yield from (value for _, value in json_values.read_values(text, head))

    account = next(values(r"(?:.*/)?account\.js"), None)
    tweets = x.complete_archive(values(_X_TWEETS.pattern), values(r"(?:.*/)?note-tweet(?:-part\d+)?\.js"), account)
    return read_records("X archive", ((None, tweet) for tweet in tweets), {})


def check_entry(entry: Entry, tidy: bool, escaped: bool) -> Entry:
    """Hold every reader's posts to the same rules."""
    if (post := entry.post) is None:
        return entry
    text = post.text if isinstance(post.text, str) else ""
    text = clean(unescape(text) if escaped else text) if tidy and post.spans is None else storable(text)
    try:
        if not text.strip():
            raise ClaimScanError("The post has no text.")
        if len(text) > MAX_POST_LENGTH:
            raise ClaimScanError(f"The post is longer than {MAX_POST_LENGTH:,} characters. Cut it into parts.")
        spans = post.spans and tidy_spans(text, post.spans)
    except ClaimScanError as error:
        return Entry(entry.row, None, str(error))
    return (
        entry
        if (text, spans) == (post.text, post.spans)
        else entry._replace(post=replace(post, text=text, spans=spans))
    )
