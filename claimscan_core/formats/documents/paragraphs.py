"""What all documents share: their limits, and how their paragraphs become posts."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import BinaryIO

from claimscan_core.errors import ClaimScanError
from claimscan_core.formats.read.archives import size_of
from claimscan_core.formats.reading import Choices, Entry, Reading
from claimscan_core.text.turns import is_transcript, turns
from claimscan_core.text.types import Post
from claimscan_core.text.wrapping import is_wrapped, unwrap

MAX_DOCUMENT_BYTES = 100 * 2**20
MAX_MARKUP_BYTES = 30 * 2**20
"""The limit for a web page, a feed, subtitles, a transcript or a wrapped text, which are parsed whole."""
_QUOTED_CHARACTERS = 60


@dataclass
class Contents:
    """What a reader found in a document."""

    about: Post
    """A post without text that holds the document's title, date and so on."""
    paragraphs: list[str | Post] = field(default_factory=list)
    """One that has an author of its own, such as an embedded post, comes as a post."""
    notes: list[str] = field(default_factory=list)
    """Footnotes and the like. They follow the paragraphs, and are no speaker's words."""
    omissions: list[Entry] = field(default_factory=list)


def check_size(stream: BinaryIO, kind: str, limit: int = MAX_DOCUMENT_BYTES) -> None:
    """Refuse a document before any work is done on it."""
    if size_of(stream) > limit:
        raise ClaimScanError(f"{kind} may have {limit // 2**20} MB, and this has more. Save a part of it.")


def opening_of(text: str) -> str:
    """Quote a text's first words, so that a report can point to it."""
    words = " ".join(text.split())
    return f"“{words[:_QUOTED_CHARACTERS].rstrip()}{'…' * (len(words) > _QUOTED_CHARACTERS)}”"


def read_contents(kind: str, contents: Contents, choices: Choices) -> Reading:
    """Make a post of each paragraph, or of each turn if the document is a transcript."""
    plain = [one for one in contents.paragraphs if isinstance(one, str)]
    posts = [one for one in contents.paragraphs if isinstance(one, Post)]
    if not any(map(str.strip, [*plain, *contents.notes])) and not posts:
        reason = contents.omissions[0].remark if contents.omissions else "Check it, or paste its text into Scan."
        raise ClaimScanError(f"This {kind} holds no text. {reason}")
    lines = "\n\n".join(plain).splitlines()
    spoken = is_transcript("\n".join(lines)) if choices.transcript is None else choices.transcript
    taken = Choices(transcript=spoken)
    if spoken:
        entries = chain(read_turns(lines, contents.about), numbered(posts, contents.about))
    elif not posts and (is_wrapped(plain) if choices.wrapped is None else choices.wrapped):
        entries, taken = chain(numbered(unwrap(plain), contents.about)), replace(taken, wrapped=True)
    else:
        entries = chain(numbered(chain.from_iterable(map(_parts, contents.paragraphs)), contents.about))
        taken = replace(taken, wrapped=choices.wrapped)
    notes = (entry._replace(where=f"note {entry.row}") for entry in numbered(contents.notes, contents.about))
    title = f"{kind[0].upper()}{kind[1:]}{', a transcript' * spoken}"
    return Reading(title, chain(entries, notes, contents.omissions), taken=taken)


def _parts(paragraph: str | Post) -> Sequence[str | Post]:
    """Cut a block that holds several paragraphs, as preformatted text does."""
    if isinstance(paragraph, Post) or "\n" not in paragraph:
        return [paragraph]
    lines = paragraph.splitlines()
    return unwrap(lines) if is_wrapped(lines) else re.split(r"\n\s*\n", paragraph)


def numbered(paragraphs: Iterable[str | Post], about: Post) -> Iterator[Entry]:
    """Yield an entry for each paragraph that holds something."""
    posts = (one if isinstance(one, Post) else replace(about, text=one.strip()) for one in paragraphs)
    return (Entry(number, post) for number, post in enumerate((post for post in posts if post.text), start=1))


def read_turns(lines: Sequence[str], about: Post) -> Iterator[Entry]:
    """Yield an entry for each passage of a transcript, with its speaker as the author."""
    for turn in turns(lines):
        line = lines[turn.line - 1]
        former = line if turn.speaker and turn.speaker in line and line.rpartition(": ")[2] in turn.text else None
        post = replace(about, text=turn.text, author=turn.speaker, time=turn.time, former_text=former)
        yield Entry(turn.line, post, gap=turn.after_gap)
