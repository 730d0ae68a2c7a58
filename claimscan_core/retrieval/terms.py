"""Cuts a text in any language into the terms that BM25 counts."""

from collections.abc import Callable
from functools import cache
from itertools import pairwise

import regex
import Stemmer
from bm25s import stopwords

from claimscan_core.text.cleaning import unicode_form
from claimscan_core.text.language import language_name
from claimscan_core.text.words import UNSPACED

_WORD = regex.compile(rf"(?V1)(?P<unspaced>[{UNSPACED}ー]+)|[\w--[{UNSPACED}]]+")
_ACCENTS = regex.compile("[\u0300-\u036f\u0640\u064b-\u0655\u093c]")  # People write these or leave them out.
_STEM_LETTERS, _GRAM_LETTERS = 5, 4


@cache
def _rules(lang: str | None) -> tuple[frozenset[str], Callable[[str], str]]:
    """A language without a Snowball stemmer has its words cut short."""
    name = language_name(lang).lower()
    stop = frozenset(getattr(stopwords, "STOPWORDS_EN_PLUS" if lang == "en" else f"STOPWORDS_{name.upper()}", ()))
    return stop, Stemmer.Stemmer(name).stemWord if name in Stemmer.algorithms() else lambda word: word[:_STEM_LETTERS]


def terms(text: str, lang: str | None) -> tuple[list[str], list[str]]:
    """Return the words' stems, and their runs of four letters, which also match misspellings and compounds.

    A script without spaces gives pairs of characters for both.
    """
    (stop, stem), stems, grams = _rules(lang), [], []
    for match in _WORD.finditer(unicode_form("NFKC", text).casefold()):
        if match["unspaced"]:
            stems += (pairs := list(map("".join, pairwise(match[0]))) or [match[0]])
            grams += pairs
        elif match[0] not in stop:
            stems.append(_plain(stem(match[0])))
            padded = f" {_plain(match[0])} "
            grams += [padded[at : at + _GRAM_LETTERS] for at in range(max(1, len(padded) + 1 - _GRAM_LETTERS))]
    return stems, grams


def _plain(word: str) -> str:
    return word if word.isascii() else _ACCENTS.sub("", unicode_form("NFKD", word))
