"""What every reader hands back, and the limits that they share."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from claimscan_core.errors import ClaimScanError
from claimscan_core.text.types import Post

MAX_FILE_BYTES = 4 * 2**30
"""Also the most that an archive may unpack to."""
MAX_WHOLE_BYTES = 2**30
"""For what cannot be streamed: a workbook, or one JSON object."""
MAX_ARCHIVE_DEPTH = 3
MAX_JSON_DEPTH = 100

ROLES = ("text", "id", "author", "date", "url", "reach")
Columns = Mapping[str, tuple[str, ...]]
"""For each role, its columns. Reach is their sum; any other role takes the first that is filled."""

Record = dict[str, Any]


class Entry(NamedTuple):
    """One row of a file: its post, or why it has none. A remark beside a post is a warning."""

    row: int
    post: Post | None
    remark: str = ""
    member: str = ""
    """The file within an archive."""
    cells: Mapping[str, str] | None = None
    """A table's whole row, if its text column was named."""

    @property
    def place(self) -> str:
        """Where the user finds it."""
        return f"{self.member}, row {self.row}" if self.member else f"row {self.row}"


@dataclass(frozen=True)
class Reading:
    """A file that has been recognised, and its entries, which are read as they are asked for."""

    kind: str
    entries: Iterator[Entry]
    header: tuple[str, ...] = ()
    """A table's column names. Other files have none to choose from."""
    columns: Columns = field(default_factory=dict)
    plain: bool = False
    """Whether this is a file of no particular tool's making."""

    @property
    def description(self) -> str:
        """The kind and the text column, so that a user can see a wrong guess."""
        return f"{self.kind}, with the text in {self.columns['text'][0]!r}" if self.columns else self.kind


class Shape(NamedTuple):
    """A kind of JSON record: how to tell it, and how to read it."""

    kind: str
    matches: Callable[[Record], bool]
    read: Callable[[Record], Post]


class TextColumnError(ClaimScanError):
    """The user has to say which column holds the text."""

    def __init__(self, header: tuple[str, ...], candidates: list[str]) -> None:
        super().__init__(
            f"The posts' text could be in {' or '.join(map(repr, candidates))}. Say which with --text-column."
        )
        self.header, self.candidates = header, candidates


def entry(row: int, read: Callable[[Any], Post], record: Any) -> Entry:
    """Read one record, so that its faults cost only itself."""
    try:
        return Entry(row, read(record))
    except ClaimScanError as error:
        return Entry(row, None, str(error))
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, RecursionError):
        return Entry(row, None, "A field is missing or holds the wrong kind of value.")
