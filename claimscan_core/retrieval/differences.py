"""Compares two claims exactly, by their words and by their quantities."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import combinations

from claimscan_core.retrieval.lexicons import YEARS, Lexicon, Quantity, lexicon
from claimscan_core.text.types import Span
from claimscan_core.text.words import LINK, has_content, split_words

_LONGEST = 1500
_SIGNS = frozenset("-−+<>≠%٪$£€₹¥")
# The accents of Latin and Greek letters, Arabic's optional marks, a tag's sign, and a space that parts no two figures.
_OFTEN_LEFT_OUT = re.compile(r"(?<=[a-zα-ω])[\u0300-\u036f]+|[\u0640\u064b-\u065f#]|(?<!\d) | (?!\d)")


def are_copies(one: str, other: str) -> bool:
    """Say whether two claims have the same words and signs in the same order, whatever their case or punctuation."""
    first, second = (_compared(LINK.sub(" ", text), None)[1] for text in (one, other))
    return first == second if first else one == other


def differ_only_in_accents(one: str, other: str) -> bool:
    """Say whether two claims would be copies if they were written without accents and without spaces."""
    first, second = (
        _OFTEN_LEFT_OUT.sub("", unicodedata.normalize("NFD", " ".join(_compared(LINK.sub(" ", text), None)[1])))
        for text in (one, other)
    )
    return first == second != ""


def likeness(one: str, other: str) -> float:
    """Return the share of their runs of three letters that two texts have in common. It works in any script."""
    texts = (" ".join(_fold(text[:_LONGEST]).split()) for text in (one, other))
    first, second = ({text[at : at + 3] for at in range(len(text) - 2)} for text in texts)
    return 2 * len(first & second) / max(len(first) + len(second), 1)


def quantities_differ(one: str, other: str, languages: tuple[str | None, str | None] = ("en", "en")) -> bool:
    """Say whether each claim gives a quantity that the other lacks, or two like ones have changed places."""
    texts = [LINK.sub(" ", text[:_LONGEST]) for text in (one, other)]
    ours, theirs = map(_lexicon_for, texts, languages)
    if not (ours and theirs):
        return False
    first, second = ours.quantities(_fold(texts[0])), theirs.quantities(_fold(texts[1]))
    names, amounts = (
        [[one for one in found if one.in_a_name == in_a_name] for found in (first, second)]
        for in_a_name in (True, False)
    )
    # "COVID 19" has the name's figure, although it reads as an amount.
    return _changes_places(*amounts) or any(
        _lacks(here, second) and _lacks(there, first) for here, there in (names, amounts)
    )


def _lexicon_for(text: str, lang: str | None) -> Lexicon | None:
    """A short text's language is often in doubt, and then plain Latin letters are taken for English."""
    return lexicon(lang or ("en" if all(letter.isascii() for letter in text if letter.isalpha()) else None))


def _lacks(wanted: Collection[Quantity], found: Collection[Quantity]) -> bool:
    return any(not any(map(quantity.fits, found)) for quantity in wanted)


def _changes_places(first: Sequence[Quantity], second: Sequence[Quantity]) -> bool:
    """This finds "from 2% to 8%" beside "from 8% to 2%".

    A year may stand anywhere beside another number, and so may a figure that takes a unit of its own along.
    """
    ours, theirs = ({one.value: one for one in quantities} for quantities in (first, second))
    order = list(theirs)
    return any(
        order.index(early.value) > order.index(late.value)
        and (late.unit in (early.unit, theirs[early.value].unit) or theirs[late.value].unit == early.unit)
        and (early.value in YEARS) == (late.value in YEARS)
        and not _keep_their_words([(one, theirs[one.value]) for one in (early, late)])
        for early, late in combinations([one for one in ours.values() if one.value in theirs], 2)
    )


def _keep_their_words(moved: Collection[tuple[Quantity, Quantity]]) -> bool:
    """Figures that take their words along, as in "to 8% from 2%", still say the same."""
    return all(here.word_before == there.word_before for here, there in moved) or all(
        here.word_after == there.word_after for here, there in moved
    )


def changes(one: str, other: str) -> tuple[list[Span], list[Span]]:
    """Return the stretches in which two texts differ, in each of them."""
    (here, first), (there, second) = _compared(one), _compared(other)
    edits = [edit for edit in SequenceMatcher(None, first, second, autojunk=False).get_opcodes() if edit[0] != "equal"]
    return (
        [Span(here[start].start, here[stop - 1].end) for _, start, stop, _, _ in edits if start < stop],
        [Span(there[start].start, there[stop - 1].end) for _, _, _, start, stop in edits if start < stop],
    )


def _compared(text: str, longest: int | None = _LONGEST) -> tuple[list[Span], list[str]]:
    words = ((span, text[span.start : span.end]) for span in split_words(text[:longest]))
    counted = {span: _fold(word) for span, word in words if word in _SIGNS or has_content(word)}
    return list(counted), list(counted.values())


def overlap(one: str, other: str) -> float:
    """Return the share of their words that two texts have in common."""
    first, second = (set(map(_fold, _words(text[:_LONGEST]))) for text in (one, other))
    return len(first & second) / len(first | second) if first or second else float(one == other)


@lru_cache(1024)
def _words(text: str) -> tuple[str, ...]:
    words = (text[word.start : word.end] for word in split_words(text))
    return tuple(word.lstrip("#").removesuffix("'s").removesuffix("’s") or word for word in words if has_content(word))


def _fold(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()
