"""Scans files of any size in constant memory."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import BinaryIO, NamedTuple

from claimscan_core.errors import ClaimScanError
from claimscan_core.formats.annotation.jsonl import scan_record
from claimscan_core.formats.reader import open_posts
from claimscan_core.formats.reading import Choices, Entry, Reading, Record
from claimscan_core.formats.recordings import length, opens_with_sound
from claimscan_core.models.speech.listening import Listener
from claimscan_core.settings import Settings
from claimscan_core.text.provenance import BY_MACHINE
from claimscan_core.text.types import Scan
from claimscan_core.transcriber import NO_SPEECH, load_listener, transcribe

CHUNK_POSTS, _CHARACTERS_A_POST = 1024, 1024


class Named(NamedTuple):
    """A post to scan."""

    id: str
    text: str
    time: str | None = None
    """When it is said, if it was transcribed from a recording."""


def list_files(paths: Sequence[Path]) -> list[Path]:
    """Return the files in the order given, and those in a folder by name. Hidden ones are left out."""
    files = []
    for path in paths:
        inside = [one for one in sorted(path.rglob("*")) if one.is_file()] if path.is_dir() else None
        shown = [one for one in inside or () if not any(part[0] == "." for part in one.relative_to(path).parts)]
        if inside is not None and not shown:
            raise ClaimScanError(f"The folder {path} holds no files. Check the path.")
        if inside is None and str(path) != "-" and not path.exists():
            raise ClaimScanError(f"Cannot read {path}: No such file or directory. Check the path.")
        files += shown or [path]
    return files


@contextmanager
def _open(source: BinaryIO, name: str, choices: Choices, listener: Callable[[], Listener]) -> Iterator[Reading]:
    if opens_with_sound(source):
        length(source)  # A damaged file is refused before the model is downloaded.
        yield Reading("Recording", _heard(source, listener()))
    else:
        with open_posts(source, name, choices, verbatim=True) as reading:
            yield reading


def _heard(source: BinaryIO, listen: Listener) -> Iterator[Entry]:
    entries = (entry for step in transcribe(listen, source) for entry in step.entries)
    if (first := next(entries, None)) is None:
        raise ClaimScanError(NO_SPEECH)
    yield from chain([first], entries)


def read_named(
    source: BinaryIO,
    path: Path,
    choices: Choices,
    alone: bool,
    remark: Callable[[str], None],
    listener: Callable[[], Listener] = lambda: load_listener(Settings()),
) -> Iterator[Named]:
    """Yield a file's posts, numbering those without an id. A fault is raised only if the file is `alone`."""
    prefix, position = "" if alone else f"{path}:", 0
    try:
        with _open(source, path.name, choices, listener) as reading:
            if reading.header:
                remark(f"{prefix} Read as: {reading.description}. {reading.alternatives}".strip())
            for entry in reading.entries:
                if entry.remark:
                    place = f"{prefix} {entry.place}".lstrip()
                    remark(f"{'Skipped' if entry.outcome == 'skipped' else 'Warning'}, {place}: {entry.remark}")
                if entry.post:
                    position += 1
                    time = entry.post.time if entry.post.transcription == BY_MACHINE else None
                    yield Named(entry.post.id or f"{prefix}{position}", entry.post.text, time)
    except ClaimScanError as error:
        if alone:
            raise
        remark(f"Skipped, {prefix} {error}")


def in_chunks(posts: Iterable[Named], first: int = CHUNK_POSTS, most: int = CHUNK_POSTS) -> Iterator[list[Named]]:
    """Yield chunks that grow from `first` posts, so that the first result comes at once and later ones are full."""
    chunk: list[Named] = []
    size, characters = first, 0
    for post in posts:
        chunk.append(post)
        characters += len(post.text)
        if len(chunk) == size or characters > most * _CHARACTERS_A_POST:
            yield chunk
            chunk, size, characters = [], min(2 * size, most), 0
    if chunk:
        yield chunk


def records(posts: Sequence[Named], scans: Sequence[Scan]) -> list[Record]:
    """Return the lines that `claimscan scan` writes for a chunk."""
    return [
        scan_record(post.id, one) | ({"time": post.time, "transcription": BY_MACHINE} if post.time else {})
        for post, one in zip(posts, scans, strict=True)
    ]
