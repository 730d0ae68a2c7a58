"""Cuts pasted text into posts."""

import re
from enum import StrEnum

from claimscan_core.text.cleaning import clean
from claimscan_core.text.turns import is_transcript, turns
from claimscan_core.text.types import Post
from claimscan_core.text.words import is_link

_BLANK_LINE = re.compile(r"\n\s*\n")
_ADDRESS = re.compile(r"(?:https?://)?[\w.-]+\.[a-z]{2,}/\S+")
_TWEET_LENGTH = 280


class Split(StrEnum):
    """Where one post ends and the next begins."""

    NOWHERE = "All one post"
    BLANK_LINES = "At blank lines"
    LINES = "At every line"
    TURNS = "By speaker"


def guess_split(paste: str) -> Split:
    """Turns or blank lines if there are any. Otherwise lines, unless they read as one wrapped or listed post."""
    text = clean(paste)
    if is_transcript(text):
        return Split.TURNS
    if _BLANK_LINE.search(text):
        return Split.BLANK_LINES
    first, *rest = [post.text for post in split_paste(text, Split.LINES)] or [""]
    runs_on = first.endswith((":", ",")) or all(line[0].islower() or is_link(line) for line in rest)
    return Split.NOWHERE if not rest or (runs_on and len(text) <= _TWEET_LENGTH) else Split.LINES


def has_turns(paste: str) -> bool:
    """Whether a split by speaker would find any."""
    return any(turn.speaker for turn in turns(clean(paste).splitlines()))


def split_paste(paste: str, how: Split) -> list[Post]:
    """The posts in a paste."""
    text = clean(paste)
    if how == Split.TURNS:
        found = turns(text.splitlines())
        return [Post(turn.text, author=turn.speaker, time=turn.time, title="Pasted transcript") for turn in found]
    parts = {Split.NOWHERE: [text], Split.BLANK_LINES: _BLANK_LINE.split(text), Split.LINES: text.split("\n")}[how]
    return [Post(part.strip()) for part in parts if part.strip()]


def is_bare_link(text: str) -> bool:
    """Whether a text is nothing but web addresses, with or without their `https://`."""
    return all(is_link(word) or _ADDRESS.fullmatch(word) for word in text.split())
