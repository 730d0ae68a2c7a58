"""The one way in for files. It goes by what a file holds; the name only settles what the content leaves open."""

import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from itertools import chain
from operator import attrgetter
from pathlib import PurePosixPath
from typing import BinaryIO, TextIO

from claimscan_core.errors import ClaimScanError
from claimscan_core.formats.annotation import doccano, jsonl
from claimscan_core.formats.checking import check_entry
from claimscan_core.formats.documents import feeds, kinds, paragraphs, pictures, whisper, word
from claimscan_core.formats.platforms import whatsapp
from claimscan_core.formats.read import accounts, archives, delimited, json_values
from claimscan_core.formats.read.encoding import open_text, with_encoding
from claimscan_core.formats.read.parquet import read_parquet
from claimscan_core.formats.read.records import read_records
from claimscan_core.formats.read.tables import read_table
from claimscan_core.formats.read.workbook import check_extent, read_workbook
from claimscan_core.formats.reading import (
    HEAD_CHARACTERS,
    MAX_ARCHIVE_DEPTH,
    MAX_FILE_BYTES,
    MAX_WHOLE_BYTES,
    Choices,
    Entry,
    Reading,
    TextColumnError,
)
from claimscan_core.formats.recordings import is_recording
from claimscan_core.formats.sheets import sheet
from claimscan_core.text.dates import date_order
from claimscan_core.text.types import Post, Source

OWN_KINDS = (jsonl.KIND, sheet.KIND)
"""The kinds of reading that ClaimScan's own exports get."""


@contextmanager
def open_posts(
    stream: BinaryIO, name: str = "", choices: Choices = Choices(), verbatim: bool = False
) -> Iterator[Reading]:
    """Recognise a seekable file, and read its posts lazily.

    Text is cleaned unless it comes with spans. With `verbatim`, the text of a plain table or list
    is left alone too, so that offsets count into exactly what the caller wrote.
    """
    with ExitStack() as stack:
        archives.check_size(archives.size_of(stream), MAX_FILE_BYTES)
        yield _Opener(choices, verbatim, stack).open(stream, name, depth=0)


def find_date_order(stream: BinaryIO, name: str, choices: Choices) -> bool | str | None:
    """`date_order` for a whole file. The stream is left at its start."""
    with open_posts(stream, name, choices) as reading:
        entries = () if reading.kind == pictures.KIND else reading.entries
        dates = (entry.post.date for entry in entries if entry.post and entry.post.day_first is None)
        if reading.kind in OWN_KINDS:  # Its dates come from many files, so none says how to read another.
            dates = (date for date in dates if isinstance(date_order([date]), str))
        order = date_order(dates)
    stream.seek(0)
    return order


class _Opener:
    """Holds what stays the same for every file inside an archive."""

    def __init__(self, choices: Choices, verbatim: bool, stack: ExitStack) -> None:
        self.choices, self.verbatim, self.stack = choices, verbatim, stack

    def open(self, stream: BinaryIO, name: str, depth: int) -> Reading:
        if depth > MAX_ARCHIVE_DEPTH:
            raise ClaimScanError(f"This is more than {MAX_ARCHIVE_DEPTH} archives inside one another. Unpack it first.")
        magic = stream.read(12)
        stream.seek(0)
        if not magic:
            raise ClaimScanError("The file is empty. Check that its export or download finished.")
        if magic.startswith(b"\x1f\x8b"):
            unpacked, whole = self.stack.enter_context(archives.open_gzip(stream))
            reading = self.open(unpacked, name.removesuffix(".gz"), depth + 1)
            return reading if whole else replace(reading, entries=_cut_short(reading.entries))
        if magic.startswith((b"PK\x03\x04", b"PK\x05\x06")):
            return self._open_zip(stream, name, depth)
        if magic.startswith(b"\xd0\xcf\x11\xe0"):
            return self._finish(read_workbook(stream, self.choices))
        if is_recording(magic):
            raise ClaimScanError(
                "This is a recording. To have it transcribed, add it by itself, and not in an archive."
            )
        if magic.startswith(b"PAR1"):
            return self._finish(read_records("Parquet", read_parquet(stream), self.choices))
        return self._finish(kinds.read_binary(stream, name, magic, self.choices) or self._open_text(stream, name))

    def _open_text(self, stream: BinaryIO, name: str) -> Reading:
        text, unsure_words = open_text(stream, self.choices.encoding)
        self.stack.callback(lambda: text.closed or text.detach())  # The caller's stream stays open.
        try:
            return with_encoding(self._read_text(text, stream, name), text.encoding, unsure_words)
        except TextColumnError as error:
            error.reading = with_encoding(error.reading, text.encoding, unsure_words)
            raise
        except UnicodeError as error:
            raise ClaimScanError(f"The file is not in {text.encoding}. Choose another encoding.") from error

    def _read_text(self, text: TextIO, stream: BinaryIO, name: str) -> Reading:
        head, choices = text.read(HEAD_CHARACTERS).lstrip("\ufeff"), self.choices
        text.seek(0)
        if text.read(1) != "\ufeff":
            text.seek(0)
        if not head.strip():
            raise ClaimScanError("The file is empty. Check that its export or download finished.")
        if spoken := whisper.read_segments(text, head, kinds.untitled(name), choices):
            return spoken
        if json_values.is_json(head) and not feeds.is_feed(head):
            reading = read_records("JSON", json_values.read_values(text, head), choices)
            return _unlabelled(reading) if PurePosixPath(name).name == doccano.UNLABELLED else reading
        if whatsapp.is_chat(head):
            return Reading("WhatsApp", whatsapp.read_chat(text))
        if document := kinds.read_text(text, stream, name, head, choices):
            return document
        separator = None if choices.transcript is False else delimited.find_separator(head, name, choices)
        if separator is not None:
            return read_table("CSV", delimited.read_rows(text, separator, head, choices), choices)
        lines = (Entry(number, Post(line.rstrip("\r\n"))) for number, line in enumerate(text, start=1) if line.strip())
        return Reading("Text, a post a line", lines, taken=Choices(transcript=False, wrapped=False), plain=True)

    def _open_zip(self, stream: BinaryIO, name: str, depth: int) -> Reading:
        room, archive = archives.room_for(stream), archives.open_zip(stream)
        names, size = set(archive.namelist()), sum(member.file_size for member in archive.infolist())
        if word.MAIN_PART in names:
            archives.check_size(size, min(room, 2 * paragraphs.MAX_DOCUMENT_BYTES))
            return self._finish(word.read_docx(stream, kinds.untitled(name), self.choices))
        if not names.isdisjoint({"xl/workbook.xml", "xl/workbook.bin", "content.xml"}):
            archives.check_size(size, min(room, MAX_WHOLE_BYTES))
            check_extent(archive)
            stream.seek(0)
            return self._finish(read_workbook(stream, self.choices))
        data, documents, unread = archives.sort_members(archive)
        if not (members := [*data, *documents]) or "ppt/presentation.xml" in names:
            raise ClaimScanError("The archive holds no CSV, XLSX, JSON, text or document. Check what was packed.")
        archives.check_size(sum(member.file_size for member in members), room)
        if accounts.is_from_x(data):
            reading, omitted = self._finish(accounts.read_x_archive(archive, data)), accounts.left_out(data)
        elif chosen := accounts.with_posts(data):
            reading = self._read_members(archive, chosen, depth)
            omitted = accounts.left_out([member for member in data if member not in chosen])
            omitted += archives.not_read(documents, "Only the account's own posts are read from its archive")
        else:
            by_name = [member for kind in (data, documents) for member in sorted(kind, key=attrgetter("filename"))]
            reading = self._read_members(archive, by_name, depth)
            omitted = archives.not_read(unread, "Only tables, texts and documents are read from an archive")
        return replace(reading, entries=chain(reading.entries, omitted))

    def _read_members(self, archive: zipfile.ZipFile, members: list[zipfile.ZipInfo], depth: int) -> Reading:
        """The first file that can be read says what the archive holds. A fault in one file costs only that file."""
        faults: list[Entry] = []
        for at, first in enumerate(members):
            try:
                stream = self.stack.enter_context(archives.open_member(archive, first))
                reading = self.open(stream, first.filename, depth + 1)
            except ClaimScanError as error:
                if isinstance(error, TextColumnError) or len(members) == 1:
                    raise
                faults.append(Entry(1, None, str(error), where=first.filename))
                continue
            if len(members) == 1:
                return reading
            entries = (entry._replace(member=first.filename) for entry in reading.entries)
            others = (self._read_member(archive, member, depth) for member in members[at + 1 :])
            return replace(reading, entries=chain(faults, entries, *others))
        raise ClaimScanError(f"No file in the archive can be read. {faults[0].place}: {faults[0].remark}")

    def _read_member(self, archive: zipfile.ZipFile, member: zipfile.ZipInfo, depth: int) -> Iterator[Entry]:
        try:
            with archives.open_member(archive, member) as stream, ExitStack() as stack:
                reading = _Opener(self.choices, self.verbatim, stack).open(stream, member.filename, depth + 1)
                yield from (entry._replace(member=member.filename) for entry in reading.entries)
        except ClaimScanError as error:
            yield Entry(1, None, str(error), where=member.filename)

    def _finish(self, reading: Reading) -> Reading:
        tidy, field = not (self.verbatim and reading.plain), bool(reading.header)
        escaped = field or reading.plain  # The modules of platforms know their own escaping.
        return replace(reading, entries=(check_entry(entry, tidy, escaped, field) for entry in reading.entries))


def _unlabelled(reading: Reading) -> Reading:
    entries = (one._replace(post=one.post and replace(one.post, source=Source.NONE)) for one in reading.entries)
    return replace(reading, entries=entries)


def _cut_short(entries: Iterator[Entry]) -> Iterator[Entry]:
    """Pass on all but the last entry, which may be half a post."""
    last = next(entries, Entry(1, None))
    for entry in entries:
        yield last
        last = entry
    yield last._replace(post=None, remark="The archive was cut short here. Download it again for the rest.")
