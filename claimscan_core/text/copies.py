"""Tells when two posts are copies: the same words about the same accounts, whatever their links, emoji and case."""

import hashlib
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import replace
from operator import attrgetter

from claimscan_core.text.cleaning import normalise, unicode_form
from claimscan_core.text.types import Span

_MENTION = re.compile(r"@\w+")
_LINK = re.compile(r"(?:https?://|www\.|pic\.twitter\.com/)\S+|&amp;", re.IGNORECASE)
_CREDIT = re.compile(r"(?i)\bRT\s+@\w+|\b(?:via|cc:?)\s+@\w++(?=\W*+\Z)")
_ADDRESSED = re.compile(r"\A[^\w@]*+(?:@\w+[^\w@]++)++(?=\w)")
_TAGGED = re.compile(r"(?<=[.!])(?:\s++@\w++)++(?=\W*+\Z)")
_PERSON = re.compile(r"(?i)\b(?:you|your|he|she|his|her)\b")
# Signs that change a figure count as words. The ranges hold the accents and vowel marks that \w leaves out.
_WORD = re.compile(r"[\w\u0300-\u1dff\u3099\u309a]+(?:(?<=\d)[.,]\d+)*|[%$£€¥<>≠]|(?<!\w)[-+−](?=\d)")


def copy_key(text: str) -> int:
    """Return a 64-bit digest that copies share. Workspaces store it, so changing it needs a migration."""
    return _digest(" ".join(_WORD.findall(_blanked(text))) or normalise(text))


def words_key(text: str) -> int:
    """Return a 64-bit digest of a highlight's words and signs. Every account that it names counts."""
    return _digest(" ".join(_WORD.findall(_LINK.sub(" ", text))) or normalise(text))


def accounts_named(text: str) -> set[str]:
    """Return the accounts that a text mentions, in lower case, less those that it credits as a repost."""
    return set(_MENTION.findall(_CREDIT.sub(" ", text).casefold()))


def align_spans(spans: Iterable[Span], source: str, target: str) -> tuple[Span, ...] | None:
    """Find a text's spans in a copy of it. None if one has no counterpart, or names another account there."""
    if source == target:
        return tuple(spans)
    old, new = ([Span(*match.span()) for match in _WORD.finditer(_blanked(text))] for text in (source, target))
    aligned: list[Span] = []
    for span in spans:
        first = bisect_right(old, span.start, key=attrgetter("end"))
        last = bisect_left(old, span.end, key=attrgetter("start")) - 1
        if first > last or len(old) != len(new):
            return None
        # A span may take in a quote or a sign beside its outer words, or stop within one.
        before, after = source[span.start : old[first].start], source[old[last].end : span.end]
        start = new[first].start - _shared(before, target[max(0, new[first].start - len(before)) : new[first].start])
        end = new[last].end + _shared(after, target[new[last].end : new[last].end + len(after)])
        start, end = start + max(0, span.start - old[first].start), end - max(0, old[last].end - span.end)
        named = [_MENTION.findall(text.casefold()) for text in (source[span.start : span.end], target[start:end])]
        if named[0] != named[1] or start >= end or (aligned and start < aligned[-1].end):
            return None
        aligned.append(replace(span, start=start, end=end))
    return tuple(aligned)


def _digest(wording: str) -> int:
    folded = unicode_form("NFKC", wording).casefold()
    return int.from_bytes(hashlib.blake2b(folded.encode(), digest_size=8).digest(), signed=True)


def _blanked(text: str) -> str:
    """Return the text with spaces in place of its links, and of the mentions that are no part of what it says.

    Those are a repost's credit, the accounts that a reply is addressed to, and the tags after the last sentence.
    Any other mention may be the one whom the claim is about, and so may these if the text speaks of a "you" or a "he".
    """
    if "/" in text or "&" in text or "ww." in text.lower():
        text = _LINK.sub(_spaces, text)
    if "@" not in text:
        return text
    text = _CREDIT.sub(_spaces, text)
    if _PERSON.search(text):
        return text
    if (addressed := _ADDRESSED.match(text)) and text[addressed.end() : addressed.end() + 2].istitle():
        text = _spaces(addressed) + text[addressed.end() :]
    return _TAGGED.sub(_spaces, text)


def _spaces(match: re.Match[str]) -> str:
    return " " * len(match[0])


def _shared(wanted: str, found: str) -> int:
    """Return the length of `wanted`, if that is what was found, in any letter case."""
    return len(wanted) if found.lower() == wanted.lower() else 0
