"""Reads an archive of fact-checks, from any file that the reader of posts can open."""

from collections.abc import Iterator, Sequence
from typing import BinaryIO

from claimscan_core.errors import ClaimScanError
from claimscan_core.formats.read.columns import name_key
from claimscan_core.formats.reader import open_posts
from claimscan_core.formats.reading import Entry, TextColumnError
from claimscan_core.formats.sheets.cells import unprotect
from claimscan_core.text.cleaning import clean
from claimscan_core.text.types import FactCheck

# Names as `name_key` gives them, the likeliest first.
_CLAIM = ("claim", "claimreviewed", "vclaim", "claimtext", "statement", "text")
_DETAILS = {
    "id": ("id", "vclaimid", "claimid"),
    "title": ("title", "headline"),
    "summary": ("subtitle", "summary", "description"),
    "date": ("date", "datepublished", "published", "reviewdate"),
    "verdict": ("verdict", "rating", "textualrating", "truthrating", "ruling", "label"),
    "url": ("url", "link"),
    "publisher": ("publisher", "organisation", "organization", "factchecker"),
}


def read_checks(stream: BinaryIO, name: str, column: str | None = None) -> Iterator[tuple[Entry, FactCheck | None]]:
    """Yield each row of a seekable file with its fact-check, or with None and a remark that says why."""
    column = column or _claim_column(stream, name)
    stream.seek(0)
    with open_posts(stream, name, {"text": (column,)}) as reading:
        for entry in reading.entries:
            if not entry.post:
                yield entry._replace(remark=entry.remark.replace("The post has no text", "The row has no claim")), None
                continue
            cells = {name_key(name): unprotect(clean(cell)) for name, cell in (entry.cells or {}).items()}
            details = {field: next(filter(None, map(cells.get, names)), "") for field, names in _DETAILS.items()}
            yield entry, FactCheck(unprotect(entry.post.text), **details)


def _claim_column(stream: BinaryIO, name: str) -> str:
    header: Sequence[str]
    try:
        with open_posts(stream, name, {"text": ()}) as reading:
            header = reading.header
    except TextColumnError as error:
        header = error.header
    names = {name_key(name): name for name in header}
    if found := next(filter(None, map(names.get, _CLAIM)), None):
        return found
    raise ClaimScanError('No fact-checks were found. Give ClaimReview JSON, or a table with a column headed "claim".')
