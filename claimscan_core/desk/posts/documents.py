"""Gives the turns and paragraphs of a document their ids.

A document is known by its words, not by its file's name. So the same "Yes." in two transcripts is two posts, while a
transcript that comes again with its speakers put right, or with a few turns added or mended, doubles nothing.
"""

import hashlib
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from claimscan_core.desk.workspace import Workspace
from claimscan_core.formats.reading import Entry, left_out
from claimscan_core.store.posts import imports, posts
from claimscan_core.store.posts.imports import StoredDocument
from claimscan_core.text.cleaning import normalise
from claimscan_core.text.copies import copy_key
from claimscan_core.text.types import Post

ANOTHER_VERSION = "This is another version of a document"
_TURNS_LOOKED_UP = 20
_SHARE_OF_A_VERSION, _TURNS_OF_A_VERSION = 0.8, 3
"""A new version of a document has at least this much of the earlier one's text, by the same speakers."""


def with_turn_ids(workspace: Workspace, entries: Iterable[Entry], same_file: set[int]) -> Iterator[Entry]:
    """Pass entries on, those of documents with ids and gaps.

    `same_file` holds the earlier imports of this file, and gains those that hold one of its documents.
    """
    document: list[Entry] = []
    for entry in entries:
        turn = entry.post if entry.post and entry.post.title and not entry.post.id else None
        first = document[0].post if document else None
        if first and entry.post and not (turn and (entry.member, turn.title) == (document[0].member, first.title)):
            yield from _identified(workspace, document, same_file)
            document = []
        if turn or document:
            document.append(entry)
        else:  # An export does not say whether its turns were next to each other.
            yield entry._replace(gap=True) if entry.post and entry.post.title else entry
    yield from _identified(workspace, document, same_file) if document else ()


def _identified(workspace: Workspace, entries: Sequence[Entry], same_file: set[int]) -> Iterator[Entry]:
    turns = [entry.post for entry in entries if entry.post]
    texts = [normalise(turn.text) for turn in turns]
    mark = hashlib.sha256(ascii((turns[0].url, turns[0].date, texts)).encode()).hexdigest()[:8]
    with workspace.database.read() as connection:
        longest = sorted(set(texts), key=len, reverse=True)[:_TURNS_LOOKED_UP]
        stored = imports.documents_with(connection, [copy_key(text) for text in longest])
    same = [one for one in stored if one.import_id in same_file or _is_same(one, turns, texts, mark)]
    same_file.update(one.import_id for one in same)
    earlier = next(iter(same or [one for one in stored if _is_version(one, turns)]), None)
    if earlier and not same:
        advice = "The turns that they share are not doubled. Delete that import to lose those that this one lacks."
        yield left_out(turns[0].title or "", f"{ANOTHER_VERSION} in {earlier.name!r}. {advice}")
    ids, gap = iter(_ids(turns, mark, earlier, any_speaker=bool(same))), True
    for entry in entries:
        if entry.post:
            yield entry._replace(post=replace(entry.post, id=next(ids)), gap=gap or entry.gap)
        else:
            yield entry
        gap = not entry.post and (gap or entry.outcome == "skipped")


def _could_be(stored: StoredDocument, first: Post) -> bool:
    """Two pages or two days may have the same words."""
    held = stored.turns[0]
    return all(not (old and new) or old == new for old, new in ((held.url, first.url), (held.date, first.date)))


def _is_same(stored: StoredDocument, turns: Sequence[Post], texts: Sequence[str], mark: str) -> bool:
    marked = any(f"-{mark}" in turn.source_id for turn in stored.turns)
    return marked or (_could_be(stored, turns[0]) and [normalise(turn.text) for turn in stored.turns] == texts)


def _is_version(stored: StoredDocument, turns: Sequence[Post]) -> bool:
    said = {(normalise(turn.text), turn.author) for turn in turns}
    kept = [len(turn.text) for turn in stored.turns if (normalise(turn.text), turn.author) in said]
    enough = sum(kept) >= _SHARE_OF_A_VERSION * sum(len(turn.text) for turn in stored.turns)
    same_guests = {turn.author for turn in stored.turns} <= {turn.author for turn in turns}
    return enough and same_guests and len(kept) >= _TURNS_OF_A_VERSION and _could_be(stored, turns[0])


def _ids(turns: Sequence[Post], mark: str, earlier: StoredDocument | None, any_speaker: bool) -> Iterator[str]:
    """A turn takes the id of the same words in the earlier document, or else gets one with this document's mark."""
    waiting: dict[tuple[str, str | None], deque[str]] = defaultdict(deque)
    for held in earlier.turns if earlier else ():
        own = earlier and held.first_import == earlier.import_id  # Otherwise it may be another document's turn.
        waiting[normalise(held.text), None if any_speaker and own else held.author or ""].append(held.source_id)
    taken, times = {one for ids in waiting.values() for one in ids}, Counter[str]()
    for turn in turns:
        text = normalise(turn.text)
        if ids := waiting.get((text, None)) or waiting.get((text, turn.author or "")):
            yield ids.popleft()
            continue
        new = base = posts.identify(turn, f"-{mark}").source_id
        while new in taken:
            times[base] += 1
            new = f"{base}-{times[base] + 1}"
        taken.add(new)
        yield new
