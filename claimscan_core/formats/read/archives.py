"""Opens .gz and .zip files, within limits."""

import gzip
import io
import lzma
import re
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath
from typing import IO, BinaryIO

from claimscan_core.errors import ClaimScanError
from claimscan_core.formats.reading import MAX_FILE_BYTES

# Real exports shrink up to about 30 times. Small files get more room, since repeats pack very well.
_MAX_RATIO, _ALWAYS_ALLOWED = 200, 200 * 2**20
_DATA_FILE = re.compile(r"[^.]+|.+\.(csv|tsv|txt|jsonl?|ndjson|js|xlsx?|ods|parquet|gz|zip)", re.IGNORECASE)
_DOCUMENT = re.compile(r".+\.(docx|pdf|srt|vtt|m?html?|rss|atom|xml)", re.IGNORECASE)
_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, gzip.BadGzipFile, EOFError, NotImplementedError)


def size_of(stream: BinaryIO) -> int:
    """A seekable stream's length. It is left at its start."""
    size = stream.seek(0, io.SEEK_END)
    stream.seek(0)
    return size


def room_for(packed: BinaryIO) -> int:
    """The most that an archive may unpack to."""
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
    """As much as can be unpacked, and whether that is all of it."""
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


def data_members(archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    """The files that may hold posts, or if there are none the documents. Not the hidden ones that macOS adds."""
    names = ((member, PurePosixPath(member.filename)) for member in archive.infolist() if not member.is_dir())
    shown = [
        (member, path.name) for member, path in names if not path.name.lower().startswith((".", "readme", "license"))
    ]
    data, documents = ([member for member, name in shown if kind.fullmatch(name)] for kind in (_DATA_FILE, _DOCUMENT))
    return data or documents


@contextmanager
def open_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Iterator[BinaryIO]:
    """One file of a zip, unpacked."""
    with _open_packed(archive, member) as packed, spooled(packed) as stream:
        yield stream


def peek(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    """The opening of one file of a zip."""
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
