"""Previews an uploaded file, and imports it in the background so that leaving the page does not stop it."""

import io
import threading
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

from claimscan_core.desk.posts.ingest import import_file
from claimscan_core.desk.posts.report import Report
from claimscan_core.desk.workspace import Workspace
from claimscan_core.errors import ClaimScanError
from claimscan_core.formats.annotation import doccano
from claimscan_core.formats.reader import OWN_KINDS, find_date_order, open_posts
from claimscan_core.formats.reading import Choices, Entry, Reading, TextColumnError
from claimscan_core.text.types import Post, Source

_SHOWN_ROWS, _SHOWN_WARNINGS, _SEARCHED_ROWS = 8, 5, 20_000


@dataclass(frozen=True)
class Preview:
    """How a file would be read. With `candidates`, the user has to choose the text column first."""

    reading: Reading
    posts: list[Post] = field(default_factory=list)
    remark: str = ""
    """The first remark that any row has, such as why it is skipped."""
    candidates: list[str] = field(default_factory=list)
    labelled: bool = False
    unclear_date: str = ""
    warnings: list[str] = field(default_factory=list)
    """What the first rows warn of, each reason once."""
    own_reviews: bool = False
    """Whether it is an export of ClaimScan's that holds reviews."""
    speakers: list[str] = field(default_factory=list)
    """The names in a document, in the order in which they first speak."""
    undated: bool = False
    """Whether it is a document that does not say when it is from."""


def preview(content: bytes, name: str, choices: Choices) -> Preview:
    """Read the file's first rows, and store nothing."""
    try:
        order = find_date_order(io.BytesIO(content), name, choices)
        with open_posts(io.BytesIO(content), name, choices) as reading:
            entries = list(islice(reading.entries, _SEARCHED_ROWS))
    except TextColumnError as error:
        return Preview(replace(error.reading, entries=iter(())), candidates=error.candidates)
    posts = [entry.post for entry in entries if entry.post]
    remarks = (entry.remark for entry in entries if entry.remark)
    turns, ours = [post for post in posts if post.title and not post.id], (*OWN_KINDS, doccano.KIND)
    return Preview(
        replace(reading, entries=iter(())),
        posts[:_SHOWN_ROWS],
        next(remarks, "" if entries else "The file has a header and no rows."),
        labelled=any(post.is_labelled or post.maybe_corrected for post in posts),
        unclear_date=order if isinstance(order, str) else "",
        warnings=_warnings(entries),
        own_reviews=reading.kind in ours and any(post.source == Source.REVIEW for post in posts),
        speakers=list(dict.fromkeys(turn.author for turn in turns if turn.author)),
        undated=any(not turn.date for turn in turns),
    )


def _warnings(entries: Sequence[Entry]) -> list[str]:
    """A doubt about the encoding is left out, since the preview asks about that."""
    places = defaultdict(list)
    for entry in entries:
        if entry.remark and entry.outcome == "warned" and entry.place != "encoding":
            places[entry.remark].append(entry.place)
    return [
        f"{first[:1].upper()}{first[1:]}{f' and {len(others):,} more' * bool(others)}: {reason}"
        for reason, (first, *others) in islice(places.items(), _SHOWN_WARNINGS)
    ]


class Upload(threading.Thread):
    """One import, whose `report` is kept up to date while it runs."""

    def __init__(self, workspace: Workspace, content: bytes, name: str, choices: Choices, as_reviews: bool) -> None:
        super().__init__(daemon=True)
        self.report = Report(name=name)
        self._arguments = (workspace, io.BytesIO(content), name, choices, as_reviews)

    def run(self) -> None:
        """Import the file, and keep the reason if that fails."""
        try:
            import_file(*self._arguments, on_progress=self._follow, remember=False)
        except (ClaimScanError, OSError) as error:
            self.report.error = str(error)
        finally:
            del self._arguments

    def _follow(self, report: Report) -> None:
        self.report = report
