"""What is done to a post's text, once, before any offset exists."""

import re
import unicodedata
from itertools import groupby
from typing import Literal

import regex

_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\x7f\ufeff]")
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_MANY_MARKS, _SHORT = regex.compile(r"[\p{M}\uff9e\uff9f]{30,}"), 1000
_ENTITY = re.compile("&(amp|lt|gt|quot);")
_ENTITIES = {"amp": "&", "lt": "<", "gt": ">", "quot": '"'}


def clean(text: str) -> str:
    """Unify line ends and accents, and drop control characters and outer white space."""
    text = _INVISIBLE.sub("", text).replace("\r\n", "\n").replace("\r", "\n")
    return unicode_form("NFC", storable(text)).strip()


def unicode_form(form: Literal["NFC", "NFKC", "NFKD"], text: str) -> str:
    """`unicodedata.normalize`, which by itself takes quadratic time to put a long run of accents in order."""

    def ordered(run: "regex.Match[str]") -> str:
        parts = "".join(unicodedata.normalize("NFD" if form == "NFC" else "NFKD", mark) for mark in run[0])
        groups = groupby(parts, key=lambda mark: unicodedata.combining(mark) > 0)
        return "".join("".join(sorted(marks, key=unicodedata.combining)) for _, marks in groups)

    if text.isascii():
        return text
    return unicodedata.normalize(form, _MANY_MARKS.sub(ordered, text) if len(text) > _SHORT else text)


def storable(text: str) -> str:
    """Replace NULs and halves of emoji, which databases and tokenisers refuse. No offset moves."""
    return _UNSTORABLE.sub("\ufffd", text)


def unescape(text: str) -> str:
    """Undo, once, the escaping that X applies and most tools pass on."""
    return _ENTITY.sub(lambda match: _ENTITIES[match[1]], text)


def normalise(text: str) -> str:
    """Return a text with its white space evened out. Two texts that are equal in this form are the same post's."""
    return " ".join(text.split())
