"""Lets the API have texts scanned by the worker, which holds the model. Nothing stays in the workspace."""

from collections.abc import Callable, Sequence
from datetime import timedelta
from typing import Any

from claimscan_core.desk.background import ring
from claimscan_core.desk.workspace import Workspace
from claimscan_core.formats.annotation.jsonl import scan_record
from claimscan_core.store.posts import scans
from claimscan_core.store.tables import now
from claimscan_core.text.types import Scan

PATIENCE = timedelta(minutes=5)
_BATCH = 16


def submit(workspace: Workspace, texts: Sequence[str]) -> list[int]:
    """Queue texts in short batches, between which a paste still gets its turn."""
    with workspace.database.write() as connection:
        ids = [scans.add(connection, texts[start : start + _BATCH]) for start in range(0, len(texts), _BATCH)]
    ring(workspace)
    return ids


def collect(workspace: Workspace, ids: Sequence[int]) -> list[dict[str, Any]] | None:
    """Return the results in order, or None while some are missing."""
    with workspace.database.read() as connection:
        answered = scans.answered(connection, ids)
    if len(answered) < len(ids):
        return None
    records = (record for batch_id in ids for record in answered[batch_id])
    return [record | {"id": str(number)} for number, record in enumerate(records, start=1)]


def withdraw(workspace: Workspace, ids: Sequence[int]) -> None:
    """Delete the batches, answered or not."""
    with workspace.database.write() as connection:
        scans.remove(connection, ids, or_before=now() - 2 * PATIENCE)


def answer_next(workspace: Workspace, scan: Callable[[Sequence[str]], list[Scan]]) -> int:
    """Scan the oldest waiting batch, and return its size. The worker calls this."""
    with workspace.database.read() as connection:
        batch = scans.oldest(connection)
    if batch:
        results = [scan_record("", result) for result in scan(batch.texts)]
        with workspace.database.write() as connection:
            scans.answer(connection, batch.id, results)
    return len(batch.texts) if batch else 0
