"""Opens .gz and .zip files, within limits."""

import gzip
import io
import lzma
import re
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import PurePosixPath
from typing import IO, BinaryIO, NamedTuple

from claimscan_core.errors import ClaimScanError
from claimscan_core.formats.reading import MAX_FILE_BYTES, Entry, left_out

# Real exports shrink up to about 30 times. Small files get more room, since repeats pack very well.
_MAX_RATIO, _ALWAYS_ALLOWED = 200, 200 * 2**20
_DATA_FILE = re.compile(r"[^.]+|.+\.(csv|tsv|txt|jsonl?|ndjson|js|xlsx?|ods|parquet|gz|zip)", re.IGNORECASE)
_DOCUMENT = re.compile(r".+\.(docx|pdf|srt|vtt|sbv|ass|ssa|md|mht|[mx]?html?|rss|atom|xml)", re.IGNORECASE)
_PAGE_FOLDER = re.compile(r"(.+?)[_-](?:files|fichiers|Dateien|archivos|arquivos|bestanden)/")
_IGNORED, _NAMED = (".", "~$", "readme", "license", "thumbs.db", "desktop.ini"), 5
_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, gzip.BadGzipFile, EOFError, NotImplementedError)


def size_of(stream: BinaryIO) -> int:
    """Return a seekable stream's length, and leave the stream at its start."""
    size = stream.seek(0, io.SEEK_END)
    stream.seek(0)
    return size


def room_for(packed: BinaryIO) -> int:
    """Return the most bytes that an archive may unpack to."""
    return min(MAX_FILE_BYTES, max(_ALWAYS_ALLOWED, _MAX_RATIO * size_of(packed)))


def check_size(size: int, limit: int) -> None:
    """Refuse what is, or unpacks to, more than the limit."""
    if size > limit:
        raise ClaimScanError(
            f"The file holds more than {limit // 2**20:,} MB. Unpack it if need be, and split it into parts."
        )


@contextmanager
def spooled(source: IO[bytes]) -> Iterator[BinaryIO]:
    """Copy a stream into a temporary file, since readers have to look ahead and go back."""
    with tempfile.TemporaryFile() as copy:
        if not _copy(source.read, copy, MAX_FILE_BYTES):
            raise _damaged("it was cut short")
        yield copy


@contextmanager
def open_gzip(stream: BinaryIO) -> Iterator[tuple[BinaryIO, bool]]:
    """Unpack as much of a gzip file as can be read. Yield that, and whether it is all of the file."""
    room = room_for(stream)
    with tempfile.TemporaryFile() as copy, gzip.GzipFile(fileobj=stream, mode="rb") as packed:
        whole = _copy(packed.read1, copy, room)
        yield copy, whole


def _copy(read: Callable[[int], bytes], target: BinaryIO, limit: int) -> bool:
    try:
        while chunk := read(2**20):
            target.write(chunk)
            check_size(target.tell(), limit)
    except EOFError:
        return False
    except _DAMAGE as error:
        raise _damaged(error) from error
    finally:
        target.seek(0)
    return True


def open_zip(stream: BinaryIO) -> zipfile.ZipFile:
    """Read a zip file's table of contents."""
    try:
        return zipfile.ZipFile(stream)
    except (*_DAMAGE, ValueError, OSError) as error:
        raise _damaged(error) from error


class Members(NamedTuple):
    """The files of a zip by their kind."""

    data: list[zipfile.ZipInfo]
    documents: list[zipfile.ZipInfo]
    others: list[zipfile.ZipInfo]


def sort_members(archive: zipfile.ZipFile) -> Members:
    """Sort the files by their endings. Hidden files, a README and what a browser saves beside a page are ignored."""
    members = Members([], [], [])
    paths = {member.filename: PurePosixPath(member.filename) for member in archive.infolist()}
    pages = {path.with_suffix("").as_posix() for path in paths.values() if path.suffix.lower() in (".html", ".htm")}
    for member in archive.infolist():
        name, of_a_page = paths[member.filename].name, _PAGE_FOLDER.match(member.filename)
        if member.is_dir() or name.lower().startswith(_IGNORED) or (of_a_page and of_a_page[1] in pages):
            continue
        kind = 0 if _DATA_FILE.fullmatch(name) else 1 if _DOCUMENT.fullmatch(name) else 2
        members[kind].append(member)
    return members


def not_read(members: Sequence[zipfile.ZipInfo], why: str) -> list[Entry]:
    """Report files that were passed over, in one entry, since an export may hold thousands of photographs."""
    if not members:
        return []
    names = ", ".join(member.filename for member in members[:_NAMED])
    more = f" and {len(members) - _NAMED:,} more files" * (len(members) > _NAMED)
    return [left_out(names + more, f"{why}. Unpack it to add other files.")]


@contextmanager
def open_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Iterator[BinaryIO]:
    """Unpack one file of a zip."""
    with _open_packed(archive, member) as packed, spooled(packed) as stream:
        yield stream


def peek(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    """Return the opening of one file of a zip."""
    with _open_packed(archive, member) as packed:
        try:
            return packed.read(4096)
        except _DAMAGE as error:
            raise _damaged(error) from error


def _open_packed(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    if member.flag_bits & 1:
        raise ClaimScanError("The archive has a password. Unpack it first.")
    try:
        return archive.open(member)
    except (*_DAMAGE, ValueError, OSError) as error:
        raise _damaged(error) from error


def _damaged(error: object) -> ClaimScanError:
    return ClaimScanError(f"The archive is damaged ({error}). Download or pack it again.")
