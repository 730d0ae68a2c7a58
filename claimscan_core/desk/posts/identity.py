"""Decides which of a file's rows are new posts, and which the workspace holds already."""

import hashlib
from collections import defaultdict, deque
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import product
from typing import BinaryIO, NamedTuple

from sqlalchemy import Connection

from claimscan_core.formats.reading import Choices, Entry, Reading
from claimscan_core.store.posts import imports, posts
from claimscan_core.text.cleaning import normalise
from claimscan_core.text.types import Post

_MOST_COLUMNS_TRIED = 200


class Origin(NamedTuple):
    """An import's digest, and the earlier imports of the same file, whatever columns they took."""

    digest: str
    earlier: Collection[int] = ()


class Row(NamedTuple):
    """A post on its way in."""

    entry: Entry
    post: Post
    identity: posts.Identity
    former_key: bytes | None
    """The key of the worse text that the first release took for it."""


def hash_file(stream: BinaryIO) -> "hashlib._Hash":
    """Leaves the stream at its start."""
    content = hashlib.sha256()
    while chunk := stream.read(2**20):
        content.update(chunk)
    stream.seek(0)
    return content


def origin_of(connection: Connection, content: "hashlib._Hash", reading: Reading, choices: Choices) -> Origin:
    """A digest covers the content and the columns of text and id, so earlier ones are found by trying the columns.

    With the same text, a file stays the same import.
    """
    overruled = [one for one in (choices.part, choices.encoding, choices.header_row) if one is not None]

    def digest(*columns: tuple[str, ...] | None) -> str:
        (own := content.copy()).update(repr([*columns, *overruled]).encode())
        return own.hexdigest()

    text, source_id = (reading.taken.columns.get(role) for role in ("text", "id"))
    singles = [None, (), *((name,) for name in reading.header[:_MOST_COLUMNS_TRIED])]
    known = {row.digest: row.id for row in imports.newest_first(connection)}
    found = {
        key: pair[0] for pair in product([text, *singles], [source_id, *singles]) if (key := digest(*pair)) in known
    }
    same = next((key for key, column in found.items() if column == text), digest(text, source_id))
    return Origin(same, [known[key] for key in found])


class Identifier:
    """Takes the rows of one import, in their order."""

    def __init__(self, origin: Origin) -> None:
        self._earlier = origin.earlier
        self._alike: dict[bytes, dict[int, int]] = defaultdict(dict)
        self._by_text: dict[bytes, deque[int]] | None = None
        self._met: set[int] = set()

    def identify(self, entry: Entry, post: Post) -> Row:
        """Rows without an id that share a text, but not all their cells, are copies: each gets its place as a suffix.

        A document's posts also carry a mark of that document.
        """
        suffix = ""
        if post.title and not post.id:
            suffix = f"-{_hash(repr((post.title, post.date, post.url)))[:3].hex()}"
        identity = posts.identify(post, suffix)
        if not post.id:
            cells = entry.cells or [*map(str, post.provenance().values()), str(post.title and entry.row)]
            places = self._alike[identity.key]
            if (place := places.setdefault(hash(tuple(cells)), len(places) + 1)) > 1:
                return Row(entry, post, posts.identify(post, f"{suffix}-{place}"), None)
        former = posts.identify(replace(post, text=post.former_text)).key if post.former_text else None
        return Row(entry, post, identity, former)

    def recognise(self, connection: Connection, rows: Sequence[Row]) -> dict[bytes, int]:
        """The stored posts of these rows, by their keys. An earlier import of the file may have taken other ids."""
        stored = posts.find(connection, [key for row in rows for key in (row.identity.key, row.former_key) if key])
        found = {
            row.identity.key: post_id
            for row in rows
            if (post_id := stored.get(row.identity.key) or stored.get(row.former_key or b""))
        }
        if self._earlier:
            self._met.update(found.values())
            for row in rows:
                if row.identity.key not in found and (post_id := self._take_earlier(connection, row.post)):
                    found[row.identity.key] = post_id
        return found

    def _take_earlier(self, connection: Connection, post: Post) -> int | None:
        if self._by_text is None:
            self._by_text = defaultdict(deque)
            for member in imports.members(connection, self._earlier):
                self._by_text[_hash(member.text)].append(member.id)
        for text in filter(None, (post.text, post.former_text)):
            waiting = self._by_text.get(_hash(text))
            while waiting:
                if (post_id := waiting.popleft()) not in self._met:
                    self._met.add(post_id)
                    return post_id
        return None


def _hash(text: str) -> bytes:
    return hashlib.blake2b(normalise(text).encode(errors="replace"), digest_size=12).digest()
