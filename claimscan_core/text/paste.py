"""Cuts pasted text into posts."""

import re
from enum import StrEnum

from claimscan_core.text.cleaning import clean
from claimscan_core.text.turns import is_transcript, turns
from claimscan_core.text.types import Post
from claimscan_core.text.words import is_link
from claimscan_core.text.wrapping import is_wrapped, unwrap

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
    """Cut at turns or blank lines if there are any. Otherwise cut at lines, unless they read as one post."""
    text = clean(paste)
    if is_transcript(text):
        return Split.TURNS
    if _BLANK_LINE.search(text) or is_wrapped(text.splitlines()):
        return Split.BLANK_LINES
    first, *rest = [post.text for post in split_paste(text, Split.LINES)] or [""]
    runs_on = first.endswith((":", ",")) or all(line[0].islower() or is_link(line) for line in rest)
    return Split.NOWHERE if not rest or (runs_on and len(text) <= _TWEET_LENGTH) else Split.LINES


def has_turns(paste: str) -> bool:
    """Tell whether a split by speaker would find any speakers or times."""
    return any(turn.speaker or turn.time for turn in turns(clean(paste).splitlines()))


def split_paste(paste: str, how: Split) -> list[Post]:
    """Give the posts in a paste. Lines that were only wrapped, as in a copy from a PDF, are joined."""
    text = clean(paste)
    if how == Split.TURNS:
        found = turns(text.splitlines())
        return [Post(turn.text, author=turn.speaker, time=turn.time, title="Pasted transcript") for turn in found]
    parts = {Split.NOWHERE: [text], Split.BLANK_LINES: _BLANK_LINE.split(text), Split.LINES: text.split("\n")}[how]
    if how == Split.BLANK_LINES and is_wrapped(text.splitlines()):
        parts = ["\n".join(unwrap(part.splitlines())) for part in parts]
    return [Post(part.strip()) for part in parts if part.strip()]


def is_bare_link(text: str) -> bool:
    """Tell whether a text is nothing but web addresses, with or without their `https://`."""
    return all(is_link(word) or _ADDRESS.fullmatch(word) for word in text.split())


def lone_link(paste: str) -> str | None:
    """Return the address in a paste that holds one link and nothing else."""
    if len(words := clean(paste).split()) != 1 or not is_bare_link(words[0]):
        return None
    return words[0] if words[0].lower().startswith(("http://", "https://")) else f"https://{words[0]}"
