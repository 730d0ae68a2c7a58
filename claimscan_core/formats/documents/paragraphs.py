"""What all documents share: their limit, and how paragraphs become posts."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import BinaryIO

from claimscan_core.errors import ClaimScanError
from claimscan_core.formats.read.archives import size_of
from claimscan_core.formats.reading import Choices, Entry, Reading
from claimscan_core.text.turns import is_transcript, turns
from claimscan_core.text.types import Post

MAX_DOCUMENT_BYTES = 100 * 2**20
MAX_MARKUP_BYTES = 30 * 2**20
"""For a web page, a feed or subtitles, which are parsed whole."""


def check_size(stream: BinaryIO, kind: str, limit: int = MAX_DOCUMENT_BYTES) -> None:
    """Refuse a document before any work is done on it."""
    if size_of(stream) > limit:
        raise ClaimScanError(f"{kind} may have {limit // 2**20} MB, and this has more. Save a part of it.")


def read_paragraphs(kind: str, paragraphs: Iterable[str], about: Post, choices: Choices) -> Reading:
    """`about` has the document's title, date and so on. A document may itself be a transcript."""
    filled = [paragraph for paragraph in map(str.strip, paragraphs) if paragraph]
    if not filled:
        raise ClaimScanError(f"This {kind} holds no text. Check it, or paste its text into Scan.")
    text = "\n\n".join(filled)
    spoken = is_transcript(text) if choices.transcript is None else choices.transcript
    entries = read_turns(text.splitlines(), about) if spoken else numbered(filled, about)
    return Reading(f"{kind[0].upper()}{kind[1:]}{', a transcript' * spoken}", entries, taken=Choices(transcript=spoken))


def numbered(paragraphs: Sequence[str], about: Post) -> Iterator[Entry]:
    """A post each."""
    return (Entry(number, replace(about, text=text)) for number, text in enumerate(paragraphs, start=1))


def read_turns(lines: Sequence[str], about: Post) -> Iterator[Entry]:
    """The speaker is the author."""
    for turn in turns(lines):
        former = lines[turn.line - 1] if turn.speaker else None
        yield Entry(turn.line, replace(about, text=turn.text, author=turn.speaker, time=turn.time, former_text=former))
