"""WhatsApp's exported chats, from Android and iOS, in any locale."""

import re
from collections.abc import Iterable, Iterator

from claimscan_core.formats.reading import Entry
from claimscan_core.text.types import Post

_STAMP = (
    r"\d{1,4}[./-]\s?\d{1,2}[./-]\s?\d{1,4}\.?[,،]?\s(?:[^\W\d]{1,3}\s?)?"
    r"\d{1,2}[:.]\d{2}(?:[:.]\d{2})?(?:\s?[^\W\d]{1,5}\.?(?:\s?[^\W\d]\.)?)?"
)
_OPENING = re.compile(rf"[\u200e\u200f]*(?:\[({_STAMP})\]\s|({_STAMP})\s[-–]\s)")
# Android puts a placeholder in angle brackets, in the phone's language; iOS starts one with U+200E.
_PLACEHOLDER = re.compile(r"<[^<>]+>|\u200e.*|\S+ \(file attached\)|This message was deleted|You deleted this message")
_TRAILER = re.compile(r"\s*(?:\u200e?<This message was edited>|\u200e<[^<>]+>|\u200e\w+ omitted)$")


def is_chat(head: str) -> bool:
    """Whether a file that starts so is a chat."""
    return _OPENING.match(head.lstrip()) is not None


def read_chat(lines: Iterable[str]) -> Iterator[Entry]:
    """Yield a chat's messages. A line without a date goes on with the message before it."""
    row, stamp, parts = 0, "", [""]
    for number, line in enumerate(lines, start=1):
        if opening := _OPENING.match(line):
            if row:
                yield _message(row, stamp, "".join(parts))
            row, stamp, parts = number, opening[1] or opening[2], [line[opening.end() :]]
        else:
            parts.append(line)
    if row:
        yield _message(row, stamp, "".join(parts))


def _message(row: int, stamp: str, content: str) -> Entry:
    author, colon, body = content.partition(": ")
    if not colon or "\n" in author or author.count('"') % 2:
        return Entry(row, None, "A notice from WhatsApp, not a post.")
    first, _, caption = body.strip().partition("\n")
    text = _TRAILER.sub("", caption if _PLACEHOLDER.fullmatch(first.strip()) else body.strip())
    if not text.strip():
        return Entry(row, None, "A picture, a file or a notice, with no text.")
    return Entry(row, Post(text, author=author.strip("\u200e\u202a\u202c~\u202f "), date=" ".join(stamp.split())))
