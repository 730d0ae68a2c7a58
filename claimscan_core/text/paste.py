"""Cuts pasted text into posts."""

import re
from enum import StrEnum

from claimscan_core.text.cleaning import clean
from claimscan_core.text.words import is_link

_BLANK_LINE = re.compile(r"\n\s*\n")
_ADDRESS = re.compile(r"(?:https?://)?[\w.-]+\.[a-z]{2,}/\S+")
_TWEET_LENGTH = 280


class Split(StrEnum):
    """Where one post ends and the next begins."""

    NOWHERE = "All one post"
    BLANK_LINES = "At blank lines"
    LINES = "At every line"


def guess_split(paste: str) -> Split:
    """Blank lines if there are any. Otherwise lines, unless they read as one wrapped or listed post."""
    text = clean(paste)
    if _BLANK_LINE.search(text):
        return Split.BLANK_LINES
    first, *rest = split_paste(text, Split.LINES) or [""]
    runs_on = first.endswith((":", ",")) or all(line[0].islower() or is_link(line) for line in rest)
    return Split.NOWHERE if not rest or (runs_on and len(text) <= _TWEET_LENGTH) else Split.LINES


def split_paste(paste: str, how: Split) -> list[str]:
    """The posts in a paste."""
    text = clean(paste)
    parts = {Split.NOWHERE: [text], Split.BLANK_LINES: _BLANK_LINE.split(text), Split.LINES: text.split("\n")}[how]
    return [part.strip() for part in parts if part.strip()]


def is_bare_link(text: str) -> bool:
    """Whether a text is nothing but web addresses, with or without their `https://`."""
    return all(is_link(word) or _ADDRESS.fullmatch(word) for word in text.split())
