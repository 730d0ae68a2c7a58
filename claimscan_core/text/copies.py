"""Tells when two posts are copies: the same words, whatever their links, mentions, emoji and letter case."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable

from claimscan_core.text.cleaning import normalise
from claimscan_core.text.types import Span

_MENTION = re.compile(r"@\w+")
_NOISE = re.compile(r"(?:\b(?:RT|via)\s+)?@\w+|(?:https?://|www\.|pic\.twitter\.com/)\S+|&amp;", re.IGNORECASE)
# Signs that change a figure count as words. The ranges hold the accents and vowel marks that \w leaves out.
_WORD = re.compile(r"[\w\u0300-\u1dff\u3099\u309a]+(?:(?<=\d)[.,]\d+)*|[%$£€¥<>≠]|(?<!\w)[-+−](?=\d)")


def copy_key(text: str) -> int:
    """A 64-bit digest that copies share. Workspaces store it, so changing it needs a migration."""
    wording = " ".join(_WORD.findall(_blanked(text))) or normalise(text)
    folded = unicodedata.normalize("NFKC", wording).casefold()
    return int.from_bytes(hashlib.blake2b(folded.encode(), digest_size=8).digest(), signed=True)


def align_spans(spans: Iterable[Span], source: str, target: str) -> tuple[Span, ...] | None:
    """Find a text's spans in a copy of it. None if one has no counterpart, or names another account there."""
    if source == target:
        return tuple(spans)
    old, new = ([Span(*match.span()) for match in _WORD.finditer(_blanked(text))] for text in (source, target))
    aligned: list[Span] = []
    for span in spans:
        inside = [at for at, word in enumerate(old) if word.start < span.end and word.end > span.start]
        if not inside or len(old) != len(new):
            return None
        first, last = inside[0], inside[-1]
        # A span may take in a quote or a sign beside its outer words, or stop within one.
        start = new[first].start - _shared(
            source[span.start : old[first].start][::-1], target[: new[first].start][::-1]
        )
        end = new[last].end + _shared(source[old[last].end : span.end], target[new[last].end :])
        start, end = start + max(0, span.start - old[first].start), end - max(0, old[last].end - span.end)
        named = [_MENTION.findall(text.casefold()) for text in (source[span.start : span.end], target[start:end])]
        if named[0] != named[1] or start >= end or (aligned and start < aligned[-1].end):
            return None
        aligned.append(Span(start, end))
    return tuple(aligned)


def _blanked(text: str) -> str:
    """The text with spaces in place of its links and mentions."""
    may_have_any = "@" in text or "/" in text or "&" in text or "ww." in text.lower()
    return _NOISE.sub(lambda match: " " * len(match[0]), text) if may_have_any else text


def _shared(wanted: str, text: str) -> int:
    """The length of `wanted`, if `text` starts with it in any letter case."""
    return len(wanted) if text[: len(wanted)].lower() == wanted.lower() else 0
