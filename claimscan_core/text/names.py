"""Tells a speaker's name from other words that may stand before a colon or on a line of their own."""

from enum import IntEnum

import regex


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


_PARTICLES = _words(
    """of for the and to on in pro tempore de del della di da das do dos du la le les el al bin ibn van von der den
    ten ter zu y e et señor señora président présidente ministre hon"""
)
_TITLES = _words(
    """mr mrs ms miss madam dr prof professor sir dame lord lady baroness earl viscount rev hon senator sen rep
    representative congressman congresswoman chair chairman chairwoman president secretary minister speaker governor
    gov mayor general gen admiral ambassador judge justice officer councillor cllr deputy clerk court witness
    moderator host mme président présidente señor señora sr sra presidente presidenta präsident präsidentin
    vizepräsident vizepräsidentin"""
)
# Posts, headings and forms open with these as turns do with a name.
_LEAD_INS = _words(
    """breaking news update updated urgent alert watch live video photo photos image new just in note notes fact facts
    myth claim false true check verdict rating exclusive opinion analysis editorial report study poll thread reminder
    warning edit ps psa icymi source sources credit figure fig table chart box step example summary background
    conclusion conclusions recommendation recommendations finding findings key next steps points action item items
    chapter section part article page date time location subject title topic from to cc re contact email phone tel
    read more also see related keywords speakers attendees participants transcript advertisement first second third
    finally look listen remember yes no one two three number translation quote the and of covid coronavirus"""
)
# A clause holds one of these, and a name does not.
_OF_A_CLAUSE = _words(
    """i we you they it this that these there here is are was were be have has had said says say told asked let me my
    our your his their but because if when what why how not follows following
    ich wir sie ist sind nicht sage sagte nous vous je est sont dit que es son dijo digo disse"""
)
_WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{M}\p{N}_'’-]*")
_PLAIN = regex.compile(r"[\p{L}\p{M}\p{N}_ .,'’/&-]+")
_NO_NAME = regex.compile(
    r"""[!?;。，！？“”"«»#$%=<>{}]|\p{Ll}{5}\. |^RT @|\b(?:19|20)\d\d\b|^\W*\d+\W*$|//|\p{Emoji_Presentation}"""
)
_BRACKETS = regex.compile(r"\s*[\[(（]([^()\[\]（）]*)[\])）]")
# Zoom's captions and its chat, and the European Parliament's groups.
_WRAPPED = regex.compile(
    r"\[(?P<name>[^\[\]]+)\]|From (?P<name>.+?) [Tt]o Everyone"
    r"|(?P<name>.+?),? (?:on behalf of|au nom d[ue]|im Namen) .+"
)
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
    """Take the name out of a label such as `Mira Tolvane (Harnby North)` or `The Minister (Oskar Prewlin)`."""
    label = " ".join(label.strip("*_ ").split())
    if wrapped := _WRAPPED.fullmatch(label):
        return str(wrapped["name"])
    name, asides = _BRACKETS.sub("", label).strip(" ,*"), _BRACKETS.findall(label)
    is_office = name.startswith("The ") and asides and len(asides[0].split()) > 1
    return str(asides[0] if asides and (not name or (is_office and _is_capitalised(asides[0]))) else name)


def has_title(name: str) -> bool:
    """Tell whether a name holds a title or an office, such as Ms or President."""
    return not _TITLES.isdisjoint(_WORD.findall(name.casefold()))


def likeness(label: str) -> Likeness:
    """Judge a label by its words alone."""
    name = speaker_name(label)
    words = _WORD.findall(name)
    spelled = {word.casefold().rstrip("-0123456789") for word in words} - {""}
    if not words or _NO_NAME.search(name) or _LEAD_INS.issuperset(spelled):
        return Likeness.NONE
    if len(words) > 1 and (words[0].casefold() in _OF_A_CLAUSE or _OF_A_CLAUSE & {*words, *map(_if_shouted, words)}):
        return Likeness.LOOSE if _is_capitalised(name) and not name.isupper() and len(words) < 4 else Likeness.NONE
    titled = has_title(name) and len(words) > 1
    qualified = titled or name.isupper() or name.startswith("The ") or "," in name or name != label
    most = _MOST_WORDS if qualified else _MOST_WORDS_UNTITLED
    if _is_capitalised(name) and len(words) <= most:
        formal = titled or (name.isupper() and len(name) > 1) or (len(words) > 1 and label.rstrip("* ")[-1] in ")]")
        return Likeness.FORMAL if formal else Likeness.NAME
    return Likeness.LOOSE if len(words) <= _MOST_WORDS_LOOSE and len(name) <= 60 else Likeness.NONE


def _if_shouted(word: str) -> str:
    return word.lower() if word.isupper() and len(word) > 1 else word


def _is_capitalised(name: str) -> bool:
    words = _WORD.findall(name)
    small = [word for word in words if word.islower() and word not in _PARTICLES and word[0].isalpha()]
    opens = name[:1].isalpha() and not name[0].islower()
    return opens and not small and _PLAIN.fullmatch(name) is not None and max(map(len, words)) <= 24
