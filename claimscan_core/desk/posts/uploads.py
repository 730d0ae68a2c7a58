"""Previews an uploaded file, and imports it in the background so that leaving the page does not stop it."""

import io
import threading
from dataclasses import dataclass, field
from itertools import islice

from claimscan_core.desk.posts.ingest import Report, import_file
from claimscan_core.desk.workspace import Workspace
from claimscan_core.errors import ClaimScanError
from claimscan_core.formats.reader import open_posts
from claimscan_core.formats.reading import Columns, Reading, TextColumnError
from claimscan_core.text.types import Post

_PREVIEW_ROWS = 200


@dataclass(frozen=True)
class Preview:
    """How a file would be read. With `candidates`, the user has to choose the text column first."""

    kind: str
    header: tuple[str, ...]
    columns: Columns
    posts: list[Post] = field(default_factory=list)
    problem: str = ""
    candidates: list[str] = field(default_factory=list)


def preview(content: bytes, name: str, columns: Columns) -> Preview:
    """Read the file's first rows, and store nothing."""
    try:
        with open_posts(io.BytesIO(content), name, columns) as reading:
            return _preview_of(reading)
    except TextColumnError as error:
        return Preview("Table", error.header, {}, candidates=error.candidates)


def _preview_of(reading: Reading) -> Preview:
    entries = list(islice(reading.entries, _PREVIEW_ROWS))
    posts = [entry.post for entry in entries if entry.post]
    problem = "" if posts else entries[0].remark if entries else "The file has a header and no rows."
    return Preview(reading.kind, reading.header, reading.columns, posts, problem)


class Upload(threading.Thread):
    """One import, whose `report` is kept up to date while it runs."""

    def __init__(self, workspace: Workspace, content: bytes, name: str, columns: Columns, as_reviews: bool) -> None:
        super().__init__(daemon=True)
        self.report = Report()
        self._arguments = (workspace, io.BytesIO(content), name, columns, as_reviews)

    def run(self) -> None:
        """Import the file, and keep the reason if that fails."""
        try:
            import_file(*self._arguments, on_progress=self._follow)
        except (ClaimScanError, OSError) as error:
            self.report.error = str(error)
        finally:
            del self._arguments

    def _follow(self, report: Report) -> None:
        self.report = report
