"""Tells apart two claims that look alike. Embeddings hardly notice a changed number, name or negation."""

import re
from difflib import SequenceMatcher

from claimscan_core.text.types import Span

_MAX_WORDS = 200
_WORD = re.compile(r"\d+(?:[.,]\d+)*|@?[^\W\d]\w*(?:['’]t\b)?")
_NEGATION = re.compile(r"no|not|never|none|nobody|nothing|neither|cannot|\w+n['’]t|(?:do|does|did|is|are|was|ca|wo)nt")
_SMALL_NUMBERS = "two three four five six seven eight nine ten eleven twelve"
_NUMBERS = {name: str(value) for value, name in enumerate(_SMALL_NUMBERS.split(), start=2)}
_AMOUNT = re.compile(
    r"\d.*|(?:hundred|thousand|[mb]illion|trillion)s?|half|twice|doubled?|tripled?|(?:twen|thir|for|fif|six)ty"
)
_OPPOSITES = [
    (re.compile(one), re.compile(other))
    for one, other in [
        (
            "rose|ris(?:es?|en|ing)|increas.*|up|higher|highest|more",
            "fell|fall.*|decreas.*|down|lower|lowest|less|fewer",
        ),
        ("safe|legal|true|effective", "unsafe|illegal|untrue|false|ineffective"),
    ]
]


def conflict(one: str, other: str) -> bool:
    """Whether two similar claims differ in a number, a negation, a direction or a name."""
    written = [_WORD.findall(text)[:_MAX_WORDS] for text in (one, other)]
    first, second = ([_fold(word) for word in words] for words in written)
    if any(map(_NEGATION.fullmatch, first)) != any(map(_NEGATION.fullmatch, second)):
        return True
    only_first, only_second = set(first) - set(second), set(second) - set(first)
    for this, that in [(_AMOUNT, _AMOUNT), *_OPPOSITES, *(pair[::-1] for pair in _OPPOSITES)]:
        if any(map(this.fullmatch, only_first)) and any(map(that.fullmatch, only_second)):
            return True
    return _swaps_a_name(written, first, second)


def _swaps_a_name(written: list[list[str]], first: list[str], second: list[str]) -> bool:
    """Loose paraphrases name all sorts of things, so this looks only at claims in much the same words."""
    names = [[_fold(word) for word in words if word[0].isupper() or word[0] == "@"] for words in written]
    if sorted(first) == sorted(second):
        return sorted(names[0]) == sorted(names[1]) and names[0] != names[1]
    matcher = SequenceMatcher(None, first, second, autojunk=False)
    return matcher.ratio() >= 0.5 and any(
        set(first[start:stop]).intersection(names[0]).difference(second)
        and set(second[begin:end]).intersection(names[1]).difference(first)
        for kind, start, stop, begin, end in matcher.get_opcodes()
        if kind == "replace"
    )


def changes(one: str, other: str) -> tuple[list[Span], list[Span]]:
    """The stretches in which two texts differ, in each of them."""
    words = [list(_WORD.finditer(text))[:_MAX_WORDS] for text in (one, other)]
    first, second = ([_fold(word[0]) for word in some] for some in words)
    edits = [edit for edit in SequenceMatcher(None, first, second, autojunk=False).get_opcodes() if edit[0] != "equal"]
    return (
        [Span(words[0][start].start(), words[0][stop - 1].end()) for _, start, stop, _, _ in edits if start < stop],
        [Span(words[1][start].start(), words[1][stop - 1].end()) for _, _, _, start, stop in edits if start < stop],
    )


def overlap(one: str, other: str) -> float:
    """The share of their words that two texts have in common."""
    first, second = (set(map(_fold, _WORD.findall(text))) for text in (one, other))
    return len(first & second) / len(first | second) if first or second else float(one == other)


def _fold(word: str) -> str:
    folded = word.casefold().replace(",", "")
    return _NUMBERS.get(folded, folded)
