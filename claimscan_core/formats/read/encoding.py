"""Turns a file's bytes into text."""

import io
from typing import BinaryIO

import chardet

from claimscan_core.errors import ClaimScanError

# What spreadsheets and editors write. With fewer to choose from, the guess is right on short files too.
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp874", "mac-roman"),
    *("cp932", "cp949", "gb18030", "big5hkscs"),
)
_SAMPLE_BYTES = 100_000
# With fewer accents than this, chardet reads "café" as Greek, and Excel's Western default is the better bet.
_BYTES_TO_JUDGE_BY = 8
_NOT_TEXT = (
    b"%PDF",
    b"\x89PNG",
    b"\xff\xd8\xff",
    b"GIF8",
    b"SQLite format",
    b"Rar!",
    b"7z\xbc\xaf",
    b"\x28\xb5\x2f\xfd",
)


def open_text(stream: BinaryIO) -> io.TextIOWrapper:
    """Decode a seekable stream, with its line ends as they are."""
    sample = _telling_bytes(stream)
    encoding = _guess(sample)
    stream.seek(0)
    if encoding is None or stream.read(16).startswith(_NOT_TEXT):
        raise ClaimScanError("This is not a kind of file that ClaimScan reads. Save it as CSV, XLSX, JSON or text.")
    stream.seek(0)
    return io.TextIOWrapper(stream, encoding=encoding, errors="replace", newline="")


def _guess(sample: bytes) -> str | None:
    decoded = sample.decode(errors="replace")
    faults = decoded.count("\ufffd")
    narrow = sample.count(0) < 1 + len(sample) / 50  # UTF-16 is full of zeros.
    # One damaged character must not turn all the others into mojibake.
    if narrow and 3 * faults <= sum(not letter.isascii() for letter in decoded):
        return "utf-8-sig"
    if narrow and sum(byte > 127 for byte in sample) < _BYTES_TO_JUDGE_BY:
        return "cp1252"
    return chardet.detect(sample, include_encodings=_ENCODINGS, compat_names=False)["encoding"]


def _telling_bytes(stream: BinaryIO) -> bytes:
    """The lines that are not plain ASCII, however far into the file they lie."""
    head = stream.read(_SAMPLE_BYTES)
    if b"\0" in head:
        return head
    stream.seek(0)
    sample = b""
    while len(sample) < _SAMPLE_BYTES and (chunk := stream.read(_SAMPLE_BYTES) + stream.readline(_SAMPLE_BYTES)):
        if not chunk.isascii():
            sample += b"".join(line for line in chunk.splitlines(keepends=True) if not line.isascii())
    return sample
