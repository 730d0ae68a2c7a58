"""WhatsApp's exported chats, from Android and iOS, in any locale."""

import re
from collections.abc import Iterable, Iterator

from claimscan_core.formats.reading import Entry
from claimscan_core.text.types import Post

_STAMP = (
    r"\d{1,4}[./-]\s?\d{1,2}[./-]\s?\d{1,4}\.?[,،]?\s(?:[^\W\d]{1,3}\s?)?"
    r"\d{1,2}[:.]\d{2}(?:[:.]\d{2})?(?:\s?[^\W\d]{1,5}\.?(?:\s?[^\W\d]\.)?)?"
)
_OPENING = re.compile(rf"\[({_STAMP})\]\s|({_STAMP})(?:\s[-–]|:)\s")
_MARKS = dict.fromkeys(map(ord, "\u200e\u200f\u202a\u202b\u202c\ufeff"))
# Android puts a placeholder in angle brackets, or a file's name before brackets, in the phone's language.
_PLACEHOLDER = re.compile(r"<[^<>]+>|.+\.\w{2,4} \([^()]+\)|This message was deleted|You deleted this message")
_TRAILER = re.compile(r"\s*(?:\u200e?<This message was edited>|\u200e<[^<>]+>|\u200e\w+ omitted)$")
_NOTICE_WORDS = 4


def _opening(line: str) -> re.Match[str] | None:
    return _OPENING.match(line[:80].translate(_MARKS))


def is_chat(head: str) -> bool:
    """Say whether a file with this opening is a chat."""
    return _opening(head.lstrip()) is not None


def read_chat(lines: Iterable[str]) -> Iterator[Entry]:
    """Yield a chat's messages. A line without a date goes on with the message before it."""
    row, opened, parts = 0, None, [""]
    for number, line in enumerate(lines, start=1):
        if opening := _opening(line):
            if opened:
                yield _message(row, opened, parts)
            row, opened, parts = number, opening, []
        parts.append(line)
    if opened:
        yield _message(row, opened, parts)


def _message(row: int, opening: re.Match[str], lines: list[str]) -> Entry:
    kept = [at for at, letter in enumerate(lines[0][:80]) if ord(letter) not in _MARKS]
    author, colon, body = "".join(lines)[kept[opening.end() - 1] + 1 :].partition(": ")
    if not colon or "\n" in author or author.count('"') % 2:
        return Entry(row, None, "A notice from WhatsApp, not a post.")
    first, _, caption = body.strip().partition("\n")
    # iOS opens its own notices with U+200E. Elsewhere that mark also stands before what someone wrote.
    notice = first.startswith("\u200e") and (opening[1] or len(first.split()) <= _NOTICE_WORDS)
    bare = notice or _PLACEHOLDER.fullmatch(first.translate(_MARKS).strip())
    text = _TRAILER.sub("", caption if bare else body.strip()).lstrip("\u200e")
    if not text.strip():
        return Entry(row, None, "A picture, a file or a notice, with no text.")
    name, date = author.translate(_MARKS).strip("~\u202f "), " ".join((opening[1] or opening[2]).split())
    return Entry(row, Post(text, author=name, date=date, former_text=body if caption and bare else lines[0]))
