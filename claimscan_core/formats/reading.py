"""What every reader hands back, and the limits that they share."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from claimscan_core.errors import ClaimScanError
from claimscan_core.text.types import Post

MAX_FILE_BYTES = 4 * 2**30
"""No file may be larger, and no archive may unpack to more."""
MAX_WHOLE_BYTES = 2**30
"""For what cannot be streamed: a workbook, or one JSON object."""
MAX_ARCHIVE_DEPTH = 3
HEAD_CHARACTERS = 2**19
"""How much of a text is looked at to tell its kind."""
MAX_JSON_DEPTH = 100

ROLES = ("text", "id", "author", "date", "url", "reach")
Columns = Mapping[str, tuple[str, ...]]
"""For each role, its columns. Reach is their sum; any other role takes the first that is filled."""

ROLE_NAMES = {"url": "link"}

Record = dict[str, Any]


@dataclass(frozen=True)
class Choices:
    """What the user has said about a file. The rest is guessed."""

    columns: Columns = field(default_factory=dict)
    encoding: str | None = None
    part: str | None = None
    """A workbook's sheet, or the path to a list in JSON."""
    header_row: int | None = None
    """The number of the header's row, or 0 if the table has no header."""
    transcript: bool | None = None
    day_first: bool | None = None
    wrapped: bool | None = None
    """Whether a plain text's lines were broken to fit a width, so that a post is a paragraph and not a line."""
    date: str | None = None
    """The date of the posts that have none."""
    speakers: Mapping[str, str] = field(default_factory=dict)
    """New names for some of the authors. An empty one means that the author is unknown."""


class Entry(NamedTuple):
    """One row of a file: its post, or why it has none. A remark beside a post is a warning."""

    row: int
    post: Post | None
    remark: str = ""
    member: str = ""
    """The file within an archive."""
    cells: Sequence[str] = ()
    """A table's whole row."""
    where: str = ""
    """Its place in a file that has no rows, such as "page 3"."""
    gap: bool = False
    """Whether something stood between this post and the one before it in their document."""

    @property
    def outcome(self) -> str:
        """Say what its remark is: a reason why a row was "skipped", or else something that the user is "warned" of."""
        return "skipped" if self.row and not self.post else "warned"

    @property
    def place(self) -> str:
        """Say where the user finds it."""
        return ", ".join(filter(None, (self.member, self.where or (f"row {self.row}" if self.row else ""))))


def left_out(where: str, reason: str) -> Entry:
    """Report a part of a file that is no row and was not read, or is in doubt. An import lists place and reason."""
    return Entry(0, None, reason, where=where)


@dataclass(frozen=True)
class Reading:
    """A file that has been recognised, and its entries, which are read as they are asked for."""

    kind: str
    entries: Iterator[Entry]
    header: tuple[str, ...] = ()
    """A table's column names. Other files have none to choose from."""
    taken: Choices = Choices()
    """What was chosen or guessed. What does not apply to the file is None."""
    parts: tuple[str, ...] = ()
    header_rows: Mapping[int, str] = field(default_factory=dict)
    """The rows that could be the header, each with its first cells."""
    plain: bool = False
    """Whether this is a file of no particular tool's making."""
    reactions: tuple[str, ...] = ()
    """The columns whose sum is the reach of a row that has no views."""
    unsure_words: bytes = b""
    """Some of the file's words, undecoded, if the guess of its encoding is in doubt."""

    @property
    def description(self) -> str:
        """What was taken for what, so that a user can see a wrong guess."""
        where = f"{self.kind} ({self.taken.part!r})" if len(self.parts) > 1 else self.kind
        if not (columns := self.taken.columns):
            return where
        named = [
            f"the {ROLE_NAMES.get(role, role)} in {(' + ' if role == 'reach' else ' or ').join(map(repr, names))}"
            for role, names in columns.items()
            if names
        ]
        if self.reactions:
            named[-1] += f" (or without that, {' + '.join(map(repr, self.reactions))})"
        lacking = [ROLE_NAMES.get(role, role) for role, names in columns.items() if not names]
        return f"{where}, with {', '.join(named)}" + f"; no {', '.join(lacking)}" * bool(lacking)

    @property
    def alternatives(self) -> str:
        """For the command line: what else could have been read."""
        others = [part for part in self.parts if part != self.taken.part]
        hints = [f"Choose another part with --sheet or --list: {', '.join(map(repr, others))}."] * bool(others)
        if len(self.header_rows) > 1:
            hints.append(f"The header is taken from row {self.taken.header_row}; --header-row names another.")
        return " ".join(hints)


class Shape(NamedTuple):
    """A kind of JSON record: how to tell it, and how to read it."""

    kind: str
    matches: Callable[[Record], bool]
    read: Callable[[Record], Post]
    marks_claims: Callable[[Sequence[Record]], bool] = lambda _: True
    """Whether, going by a file's first records, one without spans means "no claim"."""


class UnfitSpanError(Exception):
    """A span's offsets do not lead to the text that it says it holds. The arguments are its post and that text."""


class TextColumnError(ClaimScanError):
    """The user has to say which column holds the text."""

    def __init__(self, reading: Reading, candidates: list[str]) -> None:
        super().__init__(
            f"The posts' text could be in {' or '.join(map(repr, candidates))}. Say which with --text-column."
        )
        self.reading, self.candidates = reading, candidates


def entry(row: int, read: Callable[[Any], Post], record: Any) -> Entry:
    """Read one record, so that its faults cost only itself."""
    try:
        return Entry(row, read(record))
    except UnfitSpanError as error:
        post, quoted = error.args
        remark = f"The offsets of the span {quoted[:40]!r} do not fit the text, so the post's spans were left out."
        return Entry(row, replace(post, spans=None), remark)
    except ClaimScanError as error:
        return Entry(row, None, str(error))
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, RecursionError):
        return Entry(row, None, "A field is missing or holds the wrong kind of value.")
