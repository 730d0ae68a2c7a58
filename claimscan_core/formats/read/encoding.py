"""Turns a file's bytes into text."""

import io
from typing import Any, BinaryIO

import chardet

from claimscan_core.errors import ClaimScanError

# What spreadsheets and editors write. With fewer to choose from, the guess is right on short files too.
ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "utf-8-sig": "Unicode (UTF-8 with a mark)",
    "utf-16": "Unicode (UTF-16)",
    "utf-16-le": "Unicode (UTF-16 LE)",
    "utf-16-be": "Unicode (UTF-16 BE)",
    "utf-32": "Unicode (UTF-32)",
    "cp1252": "Western (Windows)",
    "mac-roman": "Western (Mac)",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp874": "Thai",
    "cp932": "Japanese",
    "cp949": "Korean",
    "gb18030": "Chinese (simplified)",
    "big5hkscs": "Chinese (traditional)",
}
_JUDGED_BYTES = 2**24


def open_text(stream: BinaryIO, encoding: str | None = None) -> io.TextIOWrapper:
    """Decode a seekable stream, with its line ends as they are."""
    if encoding is None:
        options: dict[str, Any] = {"include_encodings": ENCODINGS, "max_bytes": _JUDGED_BYTES, "compat_names": False}
        encoding = chardet.detect(stream.read(_JUDGED_BYTES), no_match_encoding="utf-8", **options)["encoding"]
        stream.seek(0)
    if encoding is None:
        raise ClaimScanError("This is not a kind of file that ClaimScan reads. Save it as CSV, XLSX, JSON or text.")
    try:
        return io.TextIOWrapper(stream, encoding=encoding, errors="replace", newline="")
    except LookupError:
        raise ClaimScanError(f"There is no encoding {encoding!r}. Choose from: {', '.join(ENCODINGS)}.") from None
