"""Reddit comment dumps: NDJSON, plain or compressed with gzip or Zstandard."""

import gzip
import io
import json
import logging
import zlib
from collections.abc import Iterator
from typing import IO, BinaryIO, NamedTuple, cast

import zstandard

from claimscan_core.errors import ClaimScanError

_log = logging.getLogger(__name__)
_PUSHSHIFT_WINDOW = 2**31


class Comment(NamedTuple):
    """A comment's Markdown, and where it was posted."""

    body: str
    subreddit: str


def read_comments(stream: BinaryIO) -> Iterator[Comment]:
    """Yield comments one by one. Lines that hold none are counted in a warning."""
    found = skipped = 0
    try:
        for line in filter(bytes.strip, _unpacked(stream)):
            try:
                record = json.loads(line)
                comment = Comment(record["body"].encode(errors="replace").decode(), str(record.get("subreddit", "")))
            except (ValueError, KeyError, TypeError, AttributeError):
                skipped += 1
            else:
                found += 1
                yield comment
    except (EOFError, zlib.error, gzip.BadGzipFile, zstandard.ZstdError) as error:
        raise ClaimScanError(f"The dump is damaged after {found:,} comments ({error}). Download it again.") from error
    if not found:
        raise ClaimScanError(
            'No Reddit comments were found. Give a dump of one JSON object a line, each with a "body".'
        )
    if skipped:
        _log.warning("Skipped %d lines that held no comment.", skipped)


def _unpacked(stream: BinaryIO) -> IO[bytes] | gzip.GzipFile:
    magic = cast(io.BufferedReader, stream).peek(4)
    if magic.startswith(b"\x1f\x8b"):
        return gzip.GzipFile(fileobj=stream)
    if magic.startswith(zstandard.FRAME_HEADER):
        decompressor = zstandard.ZstdDecompressor(max_window_size=_PUSHSHIFT_WINDOW)
        return io.BufferedReader(decompressor.stream_reader(stream, read_across_frames=True))
    return stream
