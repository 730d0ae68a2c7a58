"""Tells apart two claims that look alike. Embeddings hardly notice a changed number, name or negation."""

import unicodedata
from collections.abc import Collection
from difflib import SequenceMatcher
from functools import lru_cache

from claimscan_core.retrieval.lexicons import Lexicon, Quantity, lexicon
from claimscan_core.text.types import Span
from claimscan_core.text.words import LINK, has_content, split_words

_LONGEST = 1500
_SIGNS = frozenset("-−%٪$£€₹¥")


def conflict(one: str, other: str, languages: tuple[str | None, str | None] = ("en", "en")) -> bool:
    """Whether two similar claims differ in a quantity, a negation, a direction or a name.

    In a language that has no lexicon, any other word may be such a difference.
    """
    texts = [LINK.sub(" ", text[:_LONGEST]) for text in (one, other)]
    written = [_words(text) for text in texts]
    first, second = ([_fold(word) for word in words] for words in written)
    ours, theirs = map(_lexicon_for, texts, languages)
    if not (ours and theirs):
        return first != second or _signs(texts[0]) != _signs(texts[1])
    here, there = map(_fold, texts)
    if ours.is_negated(here) != theirs.is_negated(there):
        return True
    own, others = ours.directions(here), theirs.directions(there)
    if any((pair, 1 - side) in others - own for pair, side in own - others):
        return True
    amounts = ours.quantities(here), theirs.quantities(there)
    return (_lacks(*amounts) and _lacks(*amounts[::-1])) or _swaps_a_name(written, first, second)


def are_copies(one: str, other: str) -> bool:
    """Whether two claims have the same words and signs in the same order, whatever their case or punctuation."""
    return _compared(LINK.sub(" ", one))[1] == _compared(LINK.sub(" ", other))[1]


def quantities_differ(one: str, other: str, languages: tuple[str | None, str | None] = ("en", "en")) -> bool:
    """Whether each of two claims gives a quantity that the other lacks."""
    texts = [LINK.sub(" ", text[:_LONGEST]) for text in (one, other)]
    ours, theirs = map(_lexicon_for, texts, languages)
    if not (ours and theirs):
        return False
    amounts = ours.quantities(_fold(texts[0])), theirs.quantities(_fold(texts[1]))
    return _lacks(*amounts) and _lacks(*amounts[::-1])


def _lexicon_for(text: str, lang: str | None) -> Lexicon | None:
    """A short text's language is often in doubt."""
    return lexicon(lang or ("en" if all(letter.isascii() for letter in text if letter.isalpha()) else None))


def _signs(text: str) -> list[str]:
    return [sign for sign in text if sign in _SIGNS]


def _lacks(wanted: Collection[Quantity], found: Collection[Quantity]) -> bool:
    return any(not any(map(quantity.fits, found)) for quantity in wanted)


def _swaps_a_name(written: list[tuple[str, ...]], first: list[str], second: list[str]) -> bool:
    """Loose paraphrases name all sorts of things, so this looks only at claims in much the same words.

    In a script without capitals any word may be a name, so there the rest has to be closer still.
    """
    caseless = not any(word[0].lower() != word[0].upper() for words in written for word in words)
    names = [
        [_fold(word) for word in words if word[0].isupper() or word[0] == "@" or (caseless and word[0].isalpha())]
        for words in written
    ]
    if sorted(first) == sorted(second):
        return sorted(names[0]) == sorted(names[1]) and names[0] != names[1]
    matcher = SequenceMatcher(None, first, second, autojunk=False)
    return matcher.ratio() >= (0.7 if caseless else 0.5) and any(
        set(first[start:stop]).intersection(names[0]).difference(second)
        and set(second[begin:end]).intersection(names[1]).difference(first)
        for kind, start, stop, begin, end in matcher.get_opcodes()
        if kind == "replace"
    )


def changes(one: str, other: str) -> tuple[list[Span], list[Span]]:
    """The stretches in which two texts differ, in each of them."""
    (here, first), (there, second) = _compared(one), _compared(other)
    edits = [edit for edit in SequenceMatcher(None, first, second, autojunk=False).get_opcodes() if edit[0] != "equal"]
    return (
        [Span(here[start].start, here[stop - 1].end) for _, start, stop, _, _ in edits if start < stop],
        [Span(there[start].start, there[stop - 1].end) for _, _, _, start, stop in edits if start < stop],
    )


def _compared(text: str) -> tuple[list[Span], list[str]]:
    words = ((span, text[span.start : span.end]) for span in split_words(text[:_LONGEST]))
    counted = {span: _fold(word) for span, word in words if word in _SIGNS or has_content(word)}
    return list(counted), list(counted.values())


def overlap(one: str, other: str) -> float:
    """The share of their words that two texts have in common."""
    first, second = (set(map(_fold, _words(text[:_LONGEST]))) for text in (one, other))
    return len(first & second) / len(first | second) if first or second else float(one == other)


@lru_cache(1024)
def _words(text: str) -> tuple[str, ...]:
    words = (text[word.start : word.end] for word in split_words(text))
    return tuple(word.lstrip("#").removesuffix("'s").removesuffix("’s") or word for word in words if has_content(word))


def _fold(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()
