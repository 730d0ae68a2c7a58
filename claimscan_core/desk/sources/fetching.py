"""Fetches one source, records how that went, and lets go of its old posts.

An item is marked as taken only after its posts are stored, and storing them again adds nothing. So a kill at any
moment neither loses nor doubles one.
"""

import logging
import time
from collections.abc import Callable
from datetime import timedelta

from filelock import FileLock
from sqlalchemy import Connection

from claimscan_core.desk.background import give_way, ring
from claimscan_core.desk.sources import feeds, folders
from claimscan_core.desk.sources.client import UnavailableError
from claimscan_core.desk.sources.managing import reason_to_wait
from claimscan_core.desk.workspace import Workspace
from claimscan_core.domain.sources import LONGEST_BACK_OFF, SourceKind, StoredSource, pause_after
from claimscan_core.errors import ClaimScanError
from claimscan_core.store.sources import ageing, sources
from claimscan_core.store.tables import now
from claimscan_core.text.cleaning import storable

Job = Callable[[Workspace], None]
"""The reading and storing of what is new in a source. It can be pickled, to run in another process."""

_LOOK = {SourceKind.FEED: feeds.look, SourceKind.FOLDER: folders.look}
_ROWS_AT_ONCE = 500
_log = logging.getLogger(__name__)


def fetch(workspace: Workspace, source_id: int, run: Callable[[Job], None] | None = None) -> None:
    """Take what is new in a source, unless it has to wait. A failure is stored with the source, and not raised."""
    workspace.require_lead("import")
    with FileLock(workspace.home / "sources" / f"{source_id}.lock"):
        with workspace.database.read() as connection:
            source = sources.find(connection, source_id)
        if not source or reason_to_wait(source):
            return
        failure = None
        try:
            if job := _LOOK[source.kind](workspace, source):
                run(job) if run else job(workspace)
        except (ClaimScanError, OSError) as error:
            failure = error
        except Exception:
            _log.exception("A source could not be fetched.")
            failure = ClaimScanError("ClaimScan ran into a fault. Its terminal has the details.")
        ring(workspace)
        _let_go(workspace, source_id)
        with workspace.database.write() as connection:
            if source := sources.find(connection, source_id):
                _record(connection, source, failure)


def _record(connection: Connection, source: StoredSource, failure: Exception | None) -> None:
    failures = source.failures + 1 if failure else 0
    not_before = failure.until if isinstance(failure, UnavailableError) else None
    due_at = now() + pause_after(timedelta(minutes=source.minutes), failures, LONGEST_BACK_OFF[source.kind])
    sources.change(
        connection,
        source.id,
        failures=failures,
        not_before=not_before,
        due_at=None if source.paused else max(due_at, not_before or due_at),
        **({"failed_at": now(), "error": storable(str(failure))} if failure else {"succeeded_at": now()}),
    )


def _let_go(workspace: Workspace, source_id: int) -> None:
    """Drop old posts and replaced suggestions in short transactions, for as long as the source is set to."""
    while True:
        with workspace.database.write() as connection:
            began, source = time.monotonic(), sources.find(connection, source_id)
            if not (source and source.keep_days and (import_id := sources.import_of(connection, source))):
                return
            before = now() - timedelta(days=source.keep_days)
            if dropped := ageing.drop_posts(connection, import_id, before, _ROWS_AT_ONCE):
                sources.change(connection, source_id, dropped=source.dropped + dropped)
            elif not ageing.drop_replaced_suggestions(connection, import_id, _ROWS_AT_ONCE):
                return
        give_way(workspace, time.monotonic() - began)
