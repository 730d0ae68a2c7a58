"""Looks for a search's words in a column of text, in the same way on both databases."""

import re
import unicodedata
from collections import defaultdict
from functools import cache

from sqlalchemy import ColumnElement, Connection

from claimscan_core.text.cleaning import clean

_TERM = re.compile(r'["“„«]([^"“”»]+)["“”»]|([^\s"“”„«»]+)')
_ACCENTS = re.compile("[\u0300-\u036f]")
_PLAINER = str.maketrans("øłđħıς’", "oldhiσ'")  # Unicode does not take these apart.
_LETTERS_WITH_ACCENTS_OR_CASE = range(0x2020)
_LONGEST_GLOB = 40


def terms(search: str) -> list[str]:
    """Return a search's words, and its phrases in quotes."""
    return [" ".join((phrase or word).split()) for phrase, word in _TERM.findall(clean(search))]


def contains(connection: Connection, column: ColumnElement[str], term: str) -> ColumnElement[bool]:
    """Say whether a column holds a term, whatever the letter case, accents, apostrophes and white space.

    An @ that opens the term is ignored, since most files write an account's name without it.
    """
    words = (term.removeprefix("@") or term).split() or [""]
    pattern = r"\s+".join("".join(_any_form(letter) or re.escape(letter) for letter in word) for word in words)
    if connection.dialect.name != "sqlite":
        return column.regexp_match(pattern)
    # SQLite hands a regular expression to Python for each row, so its own GLOB goes first, and is mostly enough.
    part = max(words, key=len)[:_LONGEST_GLOB]
    glob = "".join(_any_form(letter) or (f"[{letter}]" if letter in "*?[" else letter) for letter in part)
    found = column.bool_op("GLOB")(f"*{glob}*")
    return found if words == [part] else found & column.regexp_match(pattern)


def _any_form(letter: str) -> str:
    """Return a class such as [EeÈè] if a letter has several forms, and otherwise nothing."""
    forms = _forms().get(_plain(letter), "")
    return f"[{forms}]" if len(forms) > 1 and letter in forms and (letter.isalpha() or letter in "'’") else ""


def _plain(letter: str) -> str:
    return _ACCENTS.sub("", unicodedata.normalize("NFD", letter)).lower().translate(_PLAINER)


@cache
def _forms() -> dict[str, str]:
    forms: dict[str, str] = defaultdict(str)
    for letter in map(chr, _LETTERS_WITH_ACCENTS_OR_CASE):
        forms[_plain(letter)] += letter
    return dict(forms)
