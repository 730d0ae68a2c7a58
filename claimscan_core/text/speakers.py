"""Finds the lines of a transcript at which someone starts to speak.

A line's shape makes it a candidate. The rest of the document then decides: a label is believed if it recurs or is
written as the document's other labels are. One that stays in doubt opens a turn whose speaker is unknown.
"""

from collections import Counter
from collections.abc import Sequence
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple

import regex

from claimscan_core.text.names import Likeness, has_title, likeness, speaker_name
from claimscan_core.text.sentences import ends_sentence
from claimscan_core.text.stamps import ANY_STAMP, BRACKETED_STAMP, STAMP, as_written, stamp_alone
from claimscan_core.text.wrapping import look_like_posts


class Layout(Enum):
    """What sets a speaker's name apart from their words."""

    COLON = auto()
    STAMP = auto()
    STOP = auto()
    QUESTION = auto()
    OWN_LINE = auto()


_WHO = r"(?P<who>[^\s:：][^:：]{0,139}?)"
_SURNAME = r"\p{Lu}[\p{L}'’-]+"
_MEMBER = (
    r"(?:(?:Mr|Mrs|Ms|Dr|M)\.|Miss|Mme|Senator|Representative|Chair(?:man|woman)?|Secretary|General|Admiral|Judge"
    rf"|Ambassador|Governor|Mayor|President|Vice Chair(?:man)?|Prime Minister) (?:l[ea] présidente?|{_SURNAME}"
    rf"(?: (?:[dv][aeo]n? |la )?{_SURNAME}){{0,2}})(?: of {_SURNAME}(?: {_SURNAME})?)?"
)
_OFFICE = r"The (?:(?:Acting|Vice) )?(?:\p{Lu}{4,}(?: \p{Lu}{4,})?|Chair(?:man|woman)?|President|Clerk|Witness|Court)"
_WIDE = r"(?:\s{2,}|\t)"
_LAYOUTS = [
    (layout, regex.compile(rf"[\s>*#]*(?:{pattern})"))
    for layout, pattern in (
        # NAME: words   [00:03] Name (Party): words   Name (00:03):   [SPEAKER_00]: words
        (
            Layout.COLON,
            rf"(?:{ANY_STAMP}[\s*-]+)?{_WHO}(?:\s?{BRACKETED_STAMP}|\s{STAMP})?\s?\**(?::\**(?:\s+|$)|：)"
            rf"(?:{BRACKETED_STAMP}\s*|{STAMP}(?:{_WIDE}|$))?",
        ),
        # Otter and Teams: Name  0:03   Zoom: [Name] 10:02:03   Trint: Name [00:00:03] words
        (Layout.STAMP, rf"(?P<who>\[[^\[\]]{{1,80}}\])\s(?P<clear>){ANY_STAMP}(?:\s+|$)"),
        (Layout.STAMP, rf"{_WHO}\**(?P<clear>{_WIDE}|\s[-–|•·]\s){ANY_STAMP}\**(?:{_WIDE}|\s*$)"),
        (Layout.STAMP, rf"{_WHO}\**\s(?:{BRACKETED_STAMP}\**(?:\s+|$)|{STAMP}\**$)"),
        # Word's dictation: 00:00:03 Speaker 1
        (Layout.STAMP, rf"{ANY_STAMP}[\s-]+(?P<after>)(?P<who>[^\s:：][^:：]{{0,60}}[^\s.,:：])$"),
        # The Congressional Record: Ms. TOLVANE of Ohio. Words   The SPEAKER pro tempore (Mr. Prewlin). Words
        (
            Layout.STOP,
            rf"(?P<who>(?:{_MEMBER}|{_OFFICE}(?: pro tempore)?)(?: [\[(][^()\[\]]{{1,50}}[\])])?)\.\s+(?=\S)",
        ),
        # The European Parliament: Mira Tolvane (PPE). – Words
        (Layout.STOP, rf"{_WHO}\s?\.\s[–—]\s"),
        # Press conferences and depositions: Q    Words   A. Words
        (Layout.QUESTION, rf"(?P<who>[QA])(?:\.\s+|{_WIDE})|(?P<who>Q)\s(?=[\p{{Lu}}(—])"),
        # Hansard: Mira Tolvane (Harnby North) (Ind)
        (Layout.OWN_LINE, r"(?P<who>[^\s:：\[(][^:：]{1,158}[\p{L}\p{M}\p{N})\]])\**$"),
    )
]
_NO_DISPLAY_NAME = regex.compile(r"\b(?:19|20)\d\d\b|[.,!?]$|(?:\s\p{Ll}+){3}")
_SHOUTED = regex.compile(r"\p{Lu}[\p{Lu}\d ]{2,40}: ")
_VOCATIVE = regex.compile(r"(?:Mr\.|Madam) (?:President|Speaker|Chair\w*|Secretary)")
_OF_SPEECH = regex.compile(r"\?|\b(?:I|[Ww]e|[Yy]ou|[Ii]ch|[Ww]ir|[Jj]e|[Nn]ous)\b")
_MOST_SPEAKERS, _FRONT_MATTER_LINES, _MOST_LINES_A_TURN = 20, 40, 60


class Line(NamedTuple):
    """A line that holds something."""

    number: int
    text: str
    fresh: bool
    """Whether a blank line or an indent shows that it opens a paragraph."""


class Label(NamedTuple):
    """The opening of a turn. `speaker` is None if a new speaker starts here and it is not sure who."""

    speaker: str | None
    words: str
    time: str | None = None
    layout: Layout = Layout.COLON
    likeness: Likeness = Likeness.NONE
    office: str | None = None
    """What Hansard calls this speaker from here on, such as The Prime Minister."""


def label_of(line: str) -> Label | None:
    """Read a line as the opening of a turn, going by its shape alone."""
    for layout, pattern in _LAYOUTS:
        if not (match := pattern.match(line)):
            continue
        who, groups = match["who"], match.groupdict()
        like = likeness(who)
        if groups.get("clear") is not None and _NO_DISPLAY_NAME.search(who) is None:
            like = max(like, Likeness.NAME)
        if like >= (Likeness.NAME if layout == Layout.OWN_LINE or groups.get("after") is not None else Likeness.LOOSE):
            name, time = speaker_name(who), groups.get("time")
            office = who.partition(" (")[0] if who.startswith("The ") and not who.startswith(name) else None
            return Label(name, line[match.end() :].strip(), time and as_written(time), layout, like, office)
    return None


def find_labels(lines: Sequence[Line]) -> dict[int, Label]:
    """Give the labels that open turns, by the index of their lines."""
    if beside := _beside_stamps(lines):
        return beside
    found = {at: label for at, line in enumerate(lines) if (label := label_of(line.text))}
    shouted = {at: Label(None, line.text) for at, line in enumerate(lines) if _SHOUTED.match(line.text)}
    headings = {at for at, one in found.items() if one.layout == Layout.OWN_LINE and not _heads_words(lines, at, found)}
    colons = {*shouted, *(at for at, label in found.items() if label.layout == Layout.COLON)}
    style = _Style([label for at, label in found.items() if at not in headings], len(colons) >= 0.6 * len(lines))
    labels: dict[int, Label | None] = {
        at: one for at, one in shouted.items() if style.dense or _follows_a_break(lines, at)
    }
    for at, label in found.items():
        line, after_break = lines[at].text, _follows_a_break(lines, at)
        if at in headings:
            labels[at] = Label(None, line) if style.is_a_record and lines[at].fresh else None
        else:
            labels[at] = style.judge(label, line, after_break)
    return {at: label for at, label in sorted(labels.items()) if label}


def _follows_a_break(lines: Sequence[Line], at: int) -> bool:
    before = lines[at - 1].text
    return at == 0 or lines[at].fresh or ends_sentence(before) or before.endswith(("-", "–", "—", "…", ")", "]"))


def _heads_words(lines: Sequence[Line], at: int, found: dict[int, Label]) -> bool:
    """A name on a line of its own has words under it. A heading in Hansard has a name under it."""
    if at + 1 == len(lines) or (_ends_wrapped_line(lines, at) and found[at].likeness < Likeness.FORMAL):
        return False
    return at + 1 not in found or (found[at].likeness == Likeness.FORMAL and found[at + 1].likeness == Likeness.LOOSE)


def _ends_wrapped_line(lines: Sequence[Line], at: int) -> bool:
    return not _follows_a_break(lines, at) and lines[at + 1].text[0].islower()


def _beside_stamps(lines: Sequence[Line]) -> dict[int, Label]:
    """Read the layout in which a time and a name have a line each, in either order, as older Teams files do."""
    times = {at: time for at, line in enumerate(lines) if (time := stamp_alone(line.text))}
    for step in (1, -1):
        beside = {at: lines[at + step].text for at in times if at + step >= 0 and at + max(step, 0) + 1 < len(lines)}
        likes = {
            at: likeness(name)
            for at, name in beside.items()
            if at + max(step, 0) + 1 not in times and not ends_sentence(name) and ":" not in name
        }
        if sum(like >= Likeness.NAME for like in likes.values()) >= max(2, 0.6 * len(times)):
            labels = {at: Label(None, "", time, Layout.STAMP) for at, time in times.items()}
            for at in filter(likes.get, likes):
                label = Label(speaker_name(beside[at]), "", times[at], Layout.STAMP, max(likes[at], Likeness.NAME))
                labels[min(at, at + step)], labels[max(at, at + step)] = label._replace(speaker=None), label
            return dict(sorted(labels.items()))
    return {}


class _Style:
    """How one document labels its turns."""

    def __init__(self, labels: Sequence[Label], dense: bool) -> None:
        self.counts = Counter(map(_key, labels))
        usual = [one for one in labels if self.counts[_key(one)] > 1 or one.likeness == Likeness.FORMAL or one.time]
        usual = [one for one in usual if one.layout != Layout.OWN_LINE or not _key(one).isupper()]
        named = [one for one in usual if one.likeness >= Likeness.NAME]
        layouts = Counter(one.layout for one in named if one.layout != Layout.OWN_LINE or _could_be_a_person(one))
        self.layout = max(layouts, key=lambda one: (layouts[one], one != Layout.OWN_LINE), default=Layout.COLON)
        own = [one for one in named if one.layout == self.layout]
        self.layouts = Counter(one.layout for one in labels)
        self.known = {_key(one) for one in own}
        self.formal = bool(own) and sum(one.likeness == Likeness.FORMAL for one in own) >= 0.8 * len(own)
        self.capitals = 2 * sum(map(_has_capitals, own)) > len(own)
        self.alone = bool(own) and sum(not one.words for one in own) >= 0.7 * len(own)
        self.is_a_record = self.layout in (Layout.STOP, Layout.OWN_LINE)
        self.dense = dense
        """Whether most lines open with a few words and a colon."""

    def judge(self, label: Label, line: str, after_break: bool) -> Label | None:
        """Return the label if it is believed, one without a speaker if it is in doubt, and None if it is no label."""
        recurs, unsure = self.counts[_key(label)] > 1, Label(None, line)
        known, formal = _key(label) in self.known, label.likeness == Likeness.FORMAL
        match label.layout:
            case Layout.QUESTION:
                return label if self.counts["q"] and after_break else None
            case Layout.STAMP | Layout.STOP if label.likeness == Likeness.LOOSE:
                return (label if recurs else unsure) if label.layout == self.layout and after_break else None
            case Layout.STAMP:
                return label if self.layouts[Layout.STAMP] > 1 or self.layouts.total() == 1 or known else unsure
            case Layout.STOP:
                alike = _has_capitals(label) or (self.layout == Layout.STOP and (recurs or not self.capitals))
                return label if after_break and alike and not _VOCATIVE.fullmatch(label.speaker or "") else None
            case Layout.OWN_LINE if self.layout == Layout.OWN_LINE:
                return label if known or _could_be_a_person(label) else unsure if after_break else None
            case Layout.OWN_LINE:
                if self.is_a_record:
                    return unsure if after_break and line.isupper() else None
                return label if after_break and (known or (formal and has_title(label.speaker or ""))) else None
        if known or label.time or (formal and (after_break or _has_capitals(label))):
            return label
        if self.layout != Layout.COLON or self.alone == bool(label.words) or not (after_break or self.dense):
            return None
        words = len(_key(label).split())
        if label.likeness == Likeness.LOOSE:
            typed = words <= 2 or regex.search(r"[|@/\d]", _key(label)) is not None
            return label if typed and (recurs or (self.dense and not self.formal)) else unsure
        return unsure if self.formal and words == 1 and len(_key(label)) > 1 else label


def _key(label: Label) -> str:
    return (label.speaker or "").casefold()


def _has_capitals(label: Label) -> bool:
    return regex.search(r"\p{Lu}{3}", label.office or label.speaker or "") is not None


def _could_be_a_person(label: Label) -> bool:
    name = label.speaker or ""
    return has_title(name) or (2 <= len(name.split()) <= 3 and not regex.search(r"\d|^The ", name))


def names_speakers(lines: Sequence[Line], labels: dict[int, Label]) -> bool:
    """Tell whether these labels make the text a transcript, and not posts or a report that open with a few words."""
    named = {at: label for at, label in labels.items() if label.speaker and label.likeness >= Likeness.NAME}
    if not named:
        return False
    first, found, names = min(named), list(named.values()), Counter(map(_key, named.values()))
    recurring = sum(count for _, count in names.most_common(_MOST_SPEAKERS) if count > 1)
    fresh = [at for at, line in enumerate(lines) if line.fresh]
    opening = sum(at in named for at in fresh)
    inline = sum(label.layout != Layout.OWN_LINE for label in found) * 2 > len(found)
    dense = 2 * len(found) > len(lines) or (opening > 2 and 2 * opening > len(fresh))
    if dense and inline and len(names) > 1 and 2 * recurring > len(found):
        return True
    if look_like_posts([line.text for line in lines]):
        return False
    timed = sum(label.time is not None for label in found)
    if 2 * timed > len(found) and (first == 0 or (timed > 1 and (recurring or dense))):
        return timed > 1 or regex.search(_WIDE, lines[0].text) is not None
    early = first <= max(_FRONT_MATTER_LINES, len(lines) // 4)
    if early and any(map(_is_of_a_record, found)):
        return True
    if len(names) == 1:
        name = found[0].speaker or ""
        return dense and inline and len(found) > 1 and (" " in name or name.isupper() or not name.isascii())
    return early and len(lines) <= _MOST_LINES_A_TURN * len(found) and _is_dialogue(lines, named, names, inline)


def _is_of_a_record(label: Label) -> bool:
    """Only an official record writes `Mr. PREWLIN.` or `THE PRESIDENT:`, so one such label is enough."""
    name = label.office or label.speaker or ""
    official = label.layout == Layout.STOP or (label.layout == Layout.COLON and name.startswith("THE "))
    return official and has_title(name) and regex.search(r"\p{Lu}{4}", name) is not None


def _is_dialogue(lines: Sequence[Line], named: dict[int, Label], names: Counter[str], inline: bool) -> bool:
    """Tell whether a few people take turns, however long they speak. Headings and the fields of a form recur too."""
    found = list(named.values())
    regulars = [label for label in found if names[_key(label)] > 1]
    changes = sum(_key(one) != _key(other) for one, other in pairwise(regulars))
    titled = sum(has_title(label.speaker or "") or label.office is not None for label in found)
    with_party = sum(lines[at].text.rstrip(":").endswith(")") for at, one in named.items() if not one.words)
    talking = sum(
        bool(_OF_SPEECH.search(one.words or lines[min(at + 1, len(lines) - 1)].text)) for at, one in named.items()
    )
    if not inline:
        people = sum(map(_could_be_a_person, regulars)) >= 0.7 * len(regulars)
        spoken = titled or with_party or 5 * talking >= len(found)
        introduced = with_party > 1 and (titled or regulars) and 3 * (with_party + titled) >= len(found)
        return bool(introduced or (people and spoken and changes >= 3 and 2 * len(regulars) > len(found)))
    if sum(label.layout == Layout.STOP for label in found) > max(2, len(found) / 2) and (regulars or titled):
        return True
    formal = sum(label.likeness == Likeness.FORMAL for label in found)
    spoken = 2 * formal > len(found) or 5 * talking >= len(found) or all(" " in _key(one) for one in regulars)
    if changes >= 3 and 2 * len(regulars) > len(found):
        return spoken
    return formal == len(found) > 2 and (2 * (titled + with_party) > len(found) or (bool(regulars) and min(named) < 3))
