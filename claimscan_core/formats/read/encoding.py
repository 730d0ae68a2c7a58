"""Turns a file's bytes into text, and says where that is in doubt."""

import codecs
import io
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import Any, BinaryIO

import chardet

from claimscan_core.errors import ClaimScanError
from claimscan_core.formats.reading import Entry, Reading, left_out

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
    "koi8-r": "Russian (KOI8-R)",
    "koi8-u": "Ukrainian (KOI8-U)",
    "cp1257": "Baltic",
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
_ENOUGH_WORDS, _WORDS_SHOWN = 8, 4
_WORD_BEYOND_ASCII = re.compile(rb"[!#-+\--:<-~]{0,20}[\x80-\xff][0-9A-Za-z\x80-\xff]{0,19}")


def open_text(stream: BinaryIO, encoding: str | None = None) -> tuple[io.TextIOWrapper, bytes]:
    """Decode a seekable stream, with its line ends as they are.

    If the encoding had to be guessed and the guess is in doubt, also return a few of the words that depend on it.
    """
    unsure_words = b""
    if encoding is None:
        options: dict[str, Any] = {"include_encodings": ENCODINGS, "max_bytes": _JUDGED_BYTES, "compat_names": False}
        guess = chardet.detect(sample := stream.read(_JUDGED_BYTES), no_match_encoding="utf-8", **options)
        stream.seek(0)
        if (encoding := guess["encoding"]) is None:
            raise ClaimScanError("This is not a kind of file that ClaimScan reads. Save it as CSV, XLSX, JSON or text.")
        if not encoding.startswith("utf"):
            encoding, unsure_words = _weigh(encoding, sample)
    try:
        return io.TextIOWrapper(stream, encoding=encoding, errors="replace", newline=""), unsure_words
    except LookupError:
        raise ClaimScanError(f"There is no encoding {encoding!r}. Choose from: {', '.join(ENCODINGS)}.") from None


def _weigh(guess: str, sample: bytes) -> tuple[str, bytes]:
    """Return the encoding to read with, and some words to ask about if there are few or they are of two encodings.

    One stray byte makes chardet rule UTF-8 out, so its guess stands only if most of the words are broken in UTF-8.
    """
    words = [word[0] for word in islice(_WORD_BEYOND_ASCII.finditer(sample), _ENOUGH_WORDS)]
    as_unicode = (codecs.utf_8_decode(word, "replace")[0] for word in words)
    whole = sum(not word.isascii() and "\ufffd" not in word for word in as_unicode)
    sure = len(words) == _ENOUGH_WORDS and whole in (0, len(words))
    shown = b"" if sure else b" ".join(list(dict.fromkeys(words))[:_WORDS_SHOWN])
    return "utf-8" if 2 * whole >= len(words) else guess, shown


def spellings(words: bytes, guessed: str) -> dict[str, str]:
    """Return, by encoding, each way in which some words could be read. The guess comes first."""
    found: dict[str, str] = {}
    for name in (guessed, "utf-8", *(name for name in ENCODINGS if not name.startswith("utf"))):
        found.setdefault(words.decode(name, errors="replace"), name)
    return {name: text for text, name in found.items()}


def with_encoding(reading: Reading, encoding: str, unsure_words: bytes) -> Reading:
    """Add the encoding to a reading, with a warning if it is in doubt, and one for each post with unreadable bytes."""
    name = f"{encoding}, {ENCODINGS[encoding]}" if encoding in ENCODINGS else encoding
    entries = _with_losses(reading.entries, name)
    if unsure_words:
        doubt = (
            f"The file is not clean Unicode, and was read as {name}: “{unsure_words.decode(encoding, 'replace')}”. "
            "If that looks wrong, choose another encoding, such as utf-8 or cp1252 (for a command, with --encoding)."
        )
        entries = chain([left_out("encoding", doubt)], entries)
    taken = replace(reading.taken, encoding=encoding)
    return replace(reading, entries=entries, taken=taken, unsure_words=unsure_words)


def _with_losses(entries: Iterator[Entry], encoding: str) -> Iterator[Entry]:
    loss = f"A sign could not be read as {encoding}, and stands as \ufffd."
    for entry in entries:
        post = entry.post
        if post and any("\ufffd" in str(part) for part in (post.text, post.author, post.quoted, post.other_columns)):
            entry = entry._replace(remark=f"{entry.remark} {loss}".lstrip())
        yield entry
