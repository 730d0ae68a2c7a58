"""Streams the values of JSON and JSONL files, and saves what it can of a damaged one."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TextIO

import pydantic_core

from claimscan_core.errors import ClaimScanError
from claimscan_core.formats.reading import MAX_JSON_DEPTH, MAX_WHOLE_BYTES

_OPENING = re.compile(
    r"""
    \s* (?: (?:```|//)[^\r\n]*[\r\n]\s* )*  # A code fence or a comment, from a copy and paste.
    (?: window\.YTD\.[\w.]+\s*=\s* )?  # The X archive.
    (?= \[\s* (?: [\[{\]] | "(?:[^"\\]|\\.)*"\s*[,\]] ) | \{\s*["}] )
    """,
    re.VERBOSE,
)
_BETWEEN = re.compile(r"[\s,`]*")
_LINE_END = re.compile(r"[\r\n]+")
_OPENS_LIST = re.compile(r"\[\s*$")
_CHUNK = 2**18
_decoder = json.JSONDecoder(strict=False)


@dataclass(frozen=True)
class Unreadable:
    """Stands for a value that could not be parsed."""

    reason: str


_CUT_SHORT = Unreadable("The file is damaged or cut short here, and nothing after this could be read.")
_TOO_DEEP = f"The JSON is nested more than {MAX_JSON_DEPTH} deep. Export the posts as a plain list."


def is_json(head: str) -> bool:
    """Say whether a file with this opening is JSON. A WhatsApp chat or a post may start with `[` too."""
    return _OPENING.match(head) is not None or _has_json_lines(head)


def _parses(line: str) -> bool:
    try:
        return isinstance(_decoder.decode(line.strip().removesuffix(",")), dict)
    except (ValueError, RecursionError):
        return False


def _has_json_lines(head: str) -> bool:
    """Say whether the first line is a whole object, or most are: one that is broken must not hide the rest."""
    first, *others = [line for line in _LINE_END.split(head.strip(), maxsplit=20)[:20] if line.strip()]
    whole = sum(line.startswith("{") and _parses(line) for line in others)
    return _parses(first) or (2 * whole > len(others) and not first.startswith("[") and not _OPENS_LIST.search(first))


def read_values(text: TextIO, head: str) -> Iterator[tuple[int | None, Any]]:
    """Yield the lines of JSONL with their numbers, and otherwise a list's items or whole objects without."""
    opening = _OPENING.match(head)
    if not opening or (head[opening.end()] == "{" and _is_one_a_line(head)):
        return _lines(text)
    text.read(opening.end() + (head[opening.end()] == "["))
    return ((None, value) for value in _sequence(text))


def _is_one_a_line(head: str) -> bool:
    """One object that is written over several lines may have whole objects on some of them."""
    with suppress(ValueError, RecursionError):
        start = head.index("{")
        return not _LINE_END.search(head, start, _decoder.raw_decode(head, start)[1])
    return _has_json_lines(head)


def _lines(text: TextIO) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(text, start=1):
        if line := line.strip().lstrip("\ufeff"):
            try:
                yield number, _decoder.decode(line.removesuffix(","))
            except ValueError:
                yield number, Unreadable("The line is not valid JSON, or was cut short.")
            except RecursionError:
                yield number, Unreadable(_TOO_DEEP)


def _sequence(text: TextIO) -> Iterator[Any]:
    """Yield values that follow one another, up to a closing bracket, holding one at a time."""
    buffer, at = "", 0
    while True:
        at = match.end() if (match := _BETWEEN.match(buffer, at)) else at
        if buffer.startswith("]", at):
            return
        try:
            value, at = _decoder.raw_decode(buffer, at)
        except RecursionError as error:
            raise ClaimScanError(_TOO_DEEP) from error
        except ValueError:
            buffer, at = buffer[at:], 0
            if len(buffer) > MAX_WHOLE_BYTES:
                raise ClaimScanError("One JSON value here is over 1 GB. Export fewer posts at a time.") from None
            if not (more := text.read(max(_CHUNK, 3 * len(buffer)))):
                yield from _remains(buffer)
                return
            buffer += more
        else:
            yield value


def _remains(buffer: str) -> Iterator[Any]:
    """A large object that was cut short, such as a whole chat, still holds every post before the cut."""
    if buffer.strip():
        with suppress(ValueError):
            partial = pydantic_core.from_json(buffer, allow_partial=True)
            if isinstance(partial, dict) and partial.keys() & {"messages", "chats", "feed", "posts", "orderedItems"}:
                yield partial
        yield _CUT_SHORT
