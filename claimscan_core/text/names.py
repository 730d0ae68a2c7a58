"""Tells a speaker's name from other words that may stand before a colon or on a line of their own."""

from enum import IntEnum

import regex

from claimscan_core.text.conventions import WORDS

_WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{M}\p{N}_]*")
_PLAIN = regex.compile(r"[\p{L}\p{M}\p{N}_ .,'’/&-]+")
_NO_NAME = regex.compile(
    r"""[!?;。，！？“”"«»#$%=<>{}]|\p{Ll}{5}\. |^RT @|\b(?:19|20)\d\d\b|^\W*\d+\W*$|//|\p{Emoji_Presentation}"""
)
_BRACKETS = regex.compile(r"\s*[\[(（](?!\d\))([^()\[\]（）]*)[\])）]")
_QUESTION_NUMBER = regex.compile(r"^[QT]?\d+\. (?:\[\d+\] )?(?=.*\)$)")
_ROLE = regex.compile(r"(?<=\S \S+)(?:,? (?:on behalf of|au nom d[ue]|im Namen) |, (?![JS][rR]\b)\p{Lu}).*")
_CLITIC = regex.compile(r"(?<=\p{L})['’-]\p{Ll}+|\b(?:al|el|d|l)['’-](?=\p{Lu})")
_MOST_WORDS, _MOST_WORDS_UNTITLED, _MOST_WORDS_LOOSE = 14, 5, 7


class Likeness(IntEnum):
    """How much a few words look like a speaker."""

    NONE = 0
    LOOSE = 1
    """They could be what someone typed into Zoom, such as `dquill`."""
    NAME = 2
    FORMAL = 3
    """They are in capitals, or have a title or a party."""


def speaker_name(label: str) -> str:
    """Take the name out of a label such as `Mira Tolvane (Ind), Mayor` or `The Minister (Oskar Prewlin)`."""
    label = _QUESTION_NUMBER.sub("", " ".join(label.strip("*_ ").split()))
    name, asides = _BRACKETS.sub("", label).strip(" ,*"), _BRACKETS.findall(label)
    holder = next((one for one in reversed(asides) if " " in one and _is_capitalised(one)), None)
    if holder and name.startswith("The "):
        return str(holder)
    person = _ROLE.sub("", name)
    has_role = person != name and _is_capitalised(person) and (person.isupper() or not _is_clause(name))
    return person if has_role and not _only_titles(person) else name or next(iter(asides), "")


def has_title(name: str) -> bool:
    """Tell whether a name holds a title or an office, such as Ms or President."""
    return not WORDS["titles"].isdisjoint(_words(name.casefold()))


def likeness(label: str) -> Likeness:
    """Judge a label by its words alone."""
    name = speaker_name(label)
    words = _words(name)
    spelled = {word.casefold().rstrip("0123456789") for word in words} - {""}
    first, comma, _ = name.partition(", ")
    is_addressed = comma and " " in first and _only_titles(first) and not name.isupper()  # Mr Speaker, Members:
    if not words or _NO_NAME.search(name) or WORDS["lead_ins"].issuperset(spelled) or is_addressed:
        return Likeness.NONE
    if len(words) > 1 and _is_clause(name):  # It may still be a name, such as So Young Park.
        return Likeness.LOOSE if _is_capitalised(name) and len(words) < 4 else Likeness.NONE
    titled = has_title(name) and len(words) > 1
    qualified = titled or name.isupper() or name.startswith("The ") or comma or name != label
    if _is_capitalised(name) and len(words) <= (_MOST_WORDS if qualified else _MOST_WORDS_UNTITLED):
        formal = titled or (name.isupper() and len(name) > 1) or (len(words) > 1 and label.rstrip("* ")[-1] in ")]")
        return Likeness.FORMAL if formal else Likeness.NAME
    return Likeness.LOOSE if len(words) <= _MOST_WORDS_LOOSE and len(name) <= 60 else Likeness.NONE


def _words(name: str) -> list[str]:
    return _WORD.findall(_CLITIC.sub("", name))


def _only_titles(name: str) -> bool:
    return (WORDS["titles"] | WORDS["particles"]).issuperset(_words(name.casefold()))


def _is_clause(text: str) -> bool:
    """Tell whether these words open a sentence. Inside a name, a capitalised Say or Son is no verb or pronoun."""
    first, *rest = _words(text)
    plain = {word.lower() for word in rest if word.islower() or (word.isupper() and (len(word) > 1 or "I " in text))}
    return first.casefold() in WORDS["openers"] or not WORDS["of_a_clause"].isdisjoint({first.casefold(), *plain})


def _is_capitalised(name: str) -> bool:
    words = _words(name)
    small = [word for word in words if word.islower() and word not in WORDS["particles"] and word[0].isalpha()]
    opens = name[:1].isalpha() and not name[0].islower()
    return opens and not small and _PLAIN.fullmatch(name) is not None and max(map(len, words)) <= 24
