"""Tells a transcript from posts, headlines and reports, whose lines may also open with a few words."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import regex

from claimscan_core.text.conventions import Kind
from claimscan_core.text.names import Likeness, has_title
from claimscan_core.text.speakers import Label, Line
from claimscan_core.text.wrapping import look_like_posts

_OF_SPEECH = regex.compile(r"\?|\b(?:I|[Ww]e|[Yy]ou|[Ii]ch|[Ww]ir|[Jj]e|[Nn]ous)\b")
_HEADLINE = regex.compile(r"\p{Lu}\S*(?: \S+){2,}(?<!\p{P})")
_MOST_SPEAKERS, _FRONT_MATTER_LINES, _MOST_LINES_A_TURN = 20, 40, 60


def names_speakers(lines: Sequence[Line], labels: dict[int, Label]) -> bool:
    """Tell whether these labels make the text a transcript."""
    named = {at: label for at, label in labels.items() if label.speaker and label.likeness >= Likeness.NAME}
    found = list(named.values())
    if not found or sum(map(_is_a_headline, found)) > 0.8 * len(found) > 0.4 * len(lines):
        return False
    first, names = min(named), Counter(label.key for label in found)
    recurring = sum(count for _, count in names.most_common(_MOST_SPEAKERS) if count > 1)
    fresh = [at for at, line in enumerate(lines) if line.fresh]
    opening = sum(at in named for at in fresh)
    inline = 2 * sum(label.kind != Kind.OWN_LINE for label in found) > len(found)
    dense = 2 * len(found) > len(lines) or (opening > 2 and 2 * opening > len(fresh))
    if dense and inline and len(names) > 1 and 2 * recurring > len(found):
        return True
    timed = sum(label.time is not None for label in found)
    if look_like_posts([line.text for line in lines]) and not (recurring and timed == len(found)):
        return False
    if 2 * timed > len(found) and (first == 0 or (timed > 1 and (recurring or dense))):
        return timed > 1 or regex.search(r"\s\s|\t|^\[", lines[0].text) is not None
    early = first <= max(_FRONT_MATTER_LINES, len(lines) // 4)
    if early and any(map(_is_of_a_record, found)):
        return True
    if len(names) == 1:
        name = found[0].speaker or ""
        return dense and inline and len(found) > 1 and (" " in name or name.isupper() or not name.isascii())
    return early and len(lines) <= _MOST_LINES_A_TURN * len(found) and _take_turns(lines, named, names, inline)


def _is_a_headline(label: Label) -> bool:
    """Tell whether a line reads like `Harnby: Bus fares rise again`."""
    plain = not label.time and label.likeness < Likeness.FORMAL and " " not in label.key
    return plain and _HEADLINE.fullmatch(label.words) is not None and not _OF_SPEECH.search(label.words)


def _is_of_a_record(label: Label) -> bool:
    """Tell whether a label is written as `Mr. PREWLIN.` or `THE PRESIDENT:`, which only an official record does."""
    name = label.office or label.speaker or ""
    as_congress = label.kind == Kind.STOP and not name.isupper()
    official = as_congress or (label.kind == Kind.COLON and name.startswith("THE "))
    return official and has_title(name) and regex.match(r"(?:Mr?s?\.|Miss|The|THE) .*\p{Lu}{3}", name) is not None


def _take_turns(lines: Sequence[Line], named: dict[int, Label], names: Counter[str], inline: bool) -> bool:
    """Tell whether a few people take turns, however long they speak. Headings and the fields of a form recur too."""
    found = list(named.values())
    regulars = [label for label in found if names[label.key] > 1]
    alternate = sum(one.key != other.key for one, other in pairwise(regulars)) >= 3 and 2 * len(regulars) > len(found)
    titled = sum(has_title(label.speaker or "") or label.office is not None for label in found)
    with_party = sum(lines[at].text.rstrip(":").endswith(")") for at, one in named.items() if not one.words)
    openings = (label.words or lines[min(at + 1, len(lines) - 1)].text for at, label in named.items())
    talking = 5 * sum(_OF_SPEECH.search(words) is not None for words in openings) >= len(found)
    if not inline:
        introduced = with_party > 1 and (titled or regulars) and 3 * (with_party + titled) >= len(found)
        return bool(introduced or (alternate and (titled or with_party or talking) and _are_people(regulars, lines)))
    if sum(label.kind == Kind.STOP for label in found) > max(2, len(found) / 2) and (regulars or titled):
        return True
    formal = sum(label.likeness == Likeness.FORMAL for label in found)
    if alternate:
        return 2 * formal > len(found) or talking or all(" " in label.key for label in regulars)
    return formal == len(found) > 2 and (2 * (titled + with_party) > len(found) or (bool(regulars) and min(named) < 3))


def _are_people(labels: Sequence[Label], lines: Sequence[Line]) -> bool:
    """Tell names from headings. The last word of a heading, unlike a surname, also occurs in small letters."""
    common = {word for line in lines for word in regex.findall(r"\b\p{Ll}+", line.text)}
    headings = sum(label.key.split()[-1] in common and not has_title(label.key) for label in labels)
    return sum(label.could_be_a_person for label in labels) >= 0.7 * len(labels) > headings
