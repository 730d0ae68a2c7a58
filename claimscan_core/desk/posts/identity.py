"""Decides which of a file's rows are new posts, and which the workspace holds already."""

import hashlib
from collections import Counter, defaultdict, deque
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import product
from typing import BinaryIO, NamedTuple

from sqlalchemy import Connection

from claimscan_core.desk.posts.choices import Revision, restore, revision
from claimscan_core.domain.corrections import disagreements
from claimscan_core.formats.documents import pictures
from claimscan_core.formats.reading import Choices, Entry, Reading
from claimscan_core.store.posts import corrections, imports, posts
from claimscan_core.store.posts.corrections import HeldPost
from claimscan_core.text.cleaning import normalise
from claimscan_core.text.types import Post

_MOST_COLUMNS_TRIED = 200
_SHARE_OF_A_VERSION, _ROWS_THAT_ARE_NO_CHANCE = 0.95, 100


class Origin(NamedTuple):
    """Where some posts come from: the digest that names their import, and what is known of their file."""

    digest: str
    earlier: Collection[int] = ()
    """The earlier imports of the same file, whatever columns they took."""
    content: str | None = None
    """The hash of the file alone."""
    choices: Choices | None = None
    revision: Revision = Revision()
    replaces: int | None = None
    """The import that read the same rows with another encoding or header."""


class IncomingPost(NamedTuple):
    """A post on its way in."""

    entry: Entry
    post: Post
    identity: posts.Identity
    former_key: bytes | None
    """The key of the worse text that the first release took for it."""


def hash_file(stream: BinaryIO) -> "hashlib._Hash":
    """Hash a file's bytes, and leave the stream at its start."""
    content = hashlib.sha256()
    while chunk := stream.read(2**20):
        content.update(chunk)
    stream.seek(0)
    return content


def origin_of(connection: Connection, content: "hashlib._Hash", reading: Reading, choices: Choices) -> Origin:
    """Find out which import a file is, and what has changed since it last came.

    A digest covers the content and the columns of text and id, so earlier ones are found by trying the columns. As
    long as its text comes from the same column, a file stays the same import.
    """
    overruled = [one for one in (choices.part, choices.encoding, choices.header_row) if one is not None]

    def digest(*columns: tuple[str, ...] | None) -> str:
        (own := content.copy()).update(repr([*columns, *overruled]).encode())
        return own.hexdigest()

    text, source_id = (reading.taken.columns.get(role) for role in ("text", "id"))
    singles = [None, (), *((name,) for name in reading.header[:_MOST_COLUMNS_TRIED])]
    known = {row.digest: row for row in imports.newest_first(connection)}
    found = {
        key: pair[0] for pair in product([text, *singles], [source_id, *singles]) if (key := digest(*pair)) in known
    }
    same = next((key for key, column in found.items() if column == text), digest(text, source_id))
    earlier, last = [known[key].id for key in found], known.get(same)
    uploads = [row for row in known.values() if content.hexdigest() in (row.content, row.digest)]
    if reading.kind == pictures.KIND:
        last = last or next(iter(uploads), None)
    elif not found:
        last = next((row for row in uploads if restore(row.choices).part == choices.part), None)
    changes = revision(restore(last.choices), choices) if last else Revision()
    if last and last.digest != same and not (changes.layout or reading.kind == pictures.KIND):
        last, changes = None, Revision()
    replaces = last.id if last and last.digest != same else None
    return Origin(same, [*earlier, *filter(None, [replaces])], content.hexdigest(), choices, changes, replaces)


def edited_from(connection: Connection, rows: Sequence[IncomingPost]) -> set[int]:
    """Return the import that has nearly the same rows as a file's first ones, so that the file is an edit of it."""
    held, distinct = _held(connection, rows), {row.identity.key: row for row in rows}
    if len({distinct[key].identity.copy_key for key in held}) < 2:  # Many people may post one text.
        return set()
    [(import_id, shared)] = Counter(post.first_import for post in held.values()).most_common(1)
    size = len(distinct) if shared >= _ROWS_THAT_ARE_NO_CHANCE else imports.size(connection, import_id)
    return {import_id} if shared >= _SHARE_OF_A_VERSION * max(size, len(distinct)) else set()


def told_apart(
    connection: Connection, rows: Sequence[IncomingPost], correctable: Collection[int]
) -> list[IncomingPost]:
    """Give a row without an id a further one, if another file brought its words from someone else or another day."""
    held = _held(connection, [row for row in rows if not row.post.id and (row.post.author or row.post.date)])

    def apart(row: IncomingPost) -> IncomingPost:
        other = held.get(row.identity.key)
        if row.post.id or not other or other.first_import in correctable or not disagreements(other, row.post):
            return row
        mark = hashlib.sha256(ascii((row.post.author, row.post.date)).encode()).hexdigest()[:8]
        return IncomingPost(
            row.entry, row.post, posts.identify(replace(row.post, id=f"{row.identity.source_id}-{mark}")), None
        )

    return list(map(apart, rows))


def _held(connection: Connection, rows: Sequence[IncomingPost]) -> dict[bytes, HeldPost]:
    keys = {post_id: key for key, post_id in posts.find(connection, [row.identity.key for row in rows]).items()}
    return {keys[post.id]: post for post in corrections.load(connection, keys)}


class Identifier:
    """Gives the rows of one import their identities, in the order in which they come."""

    def __init__(self, origin: Origin) -> None:
        self._earlier = origin.earlier
        self._alike: dict[bytes, dict[int, int]] = defaultdict(dict)
        self._by_text: dict[bytes, deque[int]] | None = None
        self._met: set[int] = set()

    def identify(self, entry: Entry, post: Post) -> IncomingPost:
        """Rows without an id that share a text, but not all their cells, are copies. Each gets a numbered id."""
        identity = posts.identify(post)
        if not post.id:
            cells = entry.cells or map(str, post.provenance().values())
            places = self._alike[identity.key]
            if (place := places.setdefault(hash(tuple(cells)), len(places) + 1)) > 1:
                return IncomingPost(entry, post, posts.identify(post, f"-{place}"), None)
        former = posts.identify(replace(post, text=post.former_text)).key if post.former_text else None
        return IncomingPost(entry, post, identity, former)

    def recognise(self, connection: Connection, rows: Sequence[IncomingPost]) -> dict[bytes, int]:
        """Find these rows' stored posts, by key. An earlier import of the file may have taken other ids."""
        stored = posts.find(connection, [key for row in rows for key in (row.identity.key, row.former_key) if key])
        found = {
            row.identity.key: post_id
            for row in rows
            if (post_id := stored.get(row.identity.key) or stored.get(row.former_key or b""))
        }
        if self._earlier:
            self._met.update(found.values())
            for row in rows:
                if row.identity.key in found or row.post.title:
                    continue
                if post_id := self._take_earlier(connection, row.post):
                    found[row.identity.key] = post_id
        return found

    def _take_earlier(self, connection: Connection, post: Post) -> int | None:
        if self._by_text is None:
            self._by_text = defaultdict(deque)
            for member in imports.members(connection, self._earlier):
                self._by_text[_hash(member.text)].append(member.id)
        texts = [_hash(text) for text in (post.text, post.former_text) if text]
        # A screenshot's text may have been corrected since.
        for waiting in map(self._by_text.get, [*texts, *self._by_text] if post.picture else texts):
            while waiting:
                if (post_id := waiting.popleft()) not in self._met:
                    self._met.add(post_id)
                    return post_id
        return None


def _hash(text: str) -> bytes:
    return hashlib.blake2b(normalise(text).encode(errors="replace"), digest_size=12).digest()
