"""Tells when two posts are copies: the same words, whatever their links, mentions, emoji and letter case."""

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
_NOISE = re.compile(rf"(?:\b(?:RT|via)\s+)?@\w+|{_LINK.pattern}", re.IGNORECASE)
# Signs that change a figure count as words. The ranges hold the accents and vowel marks that \w leaves out.
_WORD = re.compile(r"[\w\u0300-\u1dff\u3099\u309a]+(?:(?<=\d)[.,]\d+)*|[%$£€¥<>≠]|(?<!\w)[-+−](?=\d)")


def copy_key(text: str) -> int:
    """A 64-bit digest that copies share. Workspaces store it, so changing it needs a migration."""
    return _digest(" ".join(_WORD.findall(_blanked(text))) or normalise(text))


def words_key(text: str) -> int:
    """Return a 64-bit digest of a highlight's words and signs. Every account that it names counts."""
    return _digest(" ".join(_WORD.findall(_LINK.sub(" ", text))) or normalise(text))


def accounts_named(text: str) -> set[str]:
    """Return the accounts that a text mentions, in lower case."""
    return set(_MENTION.findall(text.casefold()))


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
    """The text with spaces in place of its links and mentions."""
    may_have_any = "@" in text or "/" in text or "&" in text or "ww." in text.lower()
    return _NOISE.sub(lambda match: " " * len(match[0]), text) if may_have_any else text


def _shared(wanted: str, found: str) -> int:
    """The length of `wanted`, if that is what was found, in any letter case."""
    return len(wanted) if found.lower() == wanted.lower() else 0
