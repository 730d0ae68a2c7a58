"""Reviews one by one, in the order in which they were saved."""

from collections.abc import Iterator
from typing import Any, BinaryIO

from claimscan_core.desk.workspace import Workspace
from claimscan_core.formats.annotation import jsonl
from claimscan_core.store import reviews
from claimscan_core.text.types import Source, Span

_AT_ONCE = 1000


def page(workspace: Workspace, after: int, limit: int, only_counting: bool) -> list[dict[str, Any]]:
    """The reviews whose `number` follows `after`. One that does not count has the source "none"."""
    workspace.require_lead("export")
    with workspace.database.read() as connection:
        rows = reviews.page(connection, after, limit, only_counting)
    return [
        {
            "id": row.source_id,
            "text": row.text,
            "spans": [jsonl.span_record(row.text, Span(*pair)) for pair in row.spans],
            "source": Source.REVIEW if row.counts else Source.NONE,
            "review": row.id,
            "saved_at": f"{row.created_at.isoformat(timespec='milliseconds')}Z",
            "blind": row.opinion,
        }
        | {
            name: getattr(row, name)
            for name in ("number", "reviewer", "note", "supersedes", "outdated", "carried_from")
        }
        for row in rows
    ]


def _everything(workspace: Workspace) -> Iterator[dict[str, Any]]:
    after = 0
    while records := page(workspace, after, _AT_ONCE, only_counting=False):
        yield from records
        after = records[-1]["number"]


def export(workspace: Workspace, stream: BinaryIO) -> int:
    """Write every review as JSONL, and return how many."""
    return sum(bool(stream.write(jsonl.dump(record))) for record in _everything(workspace))
