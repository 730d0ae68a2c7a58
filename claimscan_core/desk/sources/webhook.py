"""Posts the digest to a webhook once a day.

Anyone who has the webhook's address can post to that channel. So it is kept in a private file and not in the
database, and is in no backup, page or message.
"""

from contextlib import suppress
from datetime import UTC, datetime, time, timedelta
from pathlib import Path

from filelock import FileLock
from pydantic import BaseModel, ValidationError

from claimscan_core.desk.sources import client, digest
from claimscan_core.desk.workspace import Workspace
from claimscan_core.disk import write_whole
from claimscan_core.domain.sources import pause_after
from claimscan_core.errors import ClaimScanError
from claimscan_core.formats.sheets.digest import as_slack
from claimscan_core.store.sources import arrivals
from claimscan_core.store.tables import now

_MANAGE = "set up the daily digest"
_FIRST_RETRY, _LONGEST_RETRY = timedelta(minutes=5), timedelta(hours=6)
_WAIT_FOR_THE_MODEL = timedelta(minutes=30)


class DailyPost(BaseModel):
    """What a lead may see of the webhook. Times are in UTC, but `hour` is the server's own."""

    host: str
    hour: int
    app_address: str
    """Where the digest's links lead."""
    due_at: datetime
    since: datetime
    """The next digest covers what has arrived since then."""
    sent_at: datetime | None = None
    error: str = ""
    failures: int = 0


class _Webhook(DailyPost):
    secret_address: str


def current(workspace: Workspace) -> DailyPost | None:
    """Return the daily post's settings and state, if it is set up."""
    workspace.require_lead(_MANAGE)
    return (webhook := _load(workspace)) and DailyPost(**dict(webhook))


def set_up(workspace: Workspace, address: str, hour: int, app_address: str) -> None:
    """Post the digest every day at this hour. An empty address keeps the one that is stored."""
    workspace.require_lead(_MANAGE)
    with _lock(workspace):
        earlier = _load(workspace)
        if not (address := address.strip() or (earlier.secret_address if earlier else "")):
            raise ClaimScanError("Paste the webhook's address first.")
        client.check(workspace.settings, address)
        webhook = _Webhook(
            secret_address=address,
            host=client.parse(address).host,
            hour=hour,
            app_address=app_address,
            due_at=_next_time(hour),
            since=earlier.since if earlier else now() - timedelta(days=1),
            sent_at=earlier.sent_at if earlier else None,
        )
        _store(workspace, webhook)


def remove(workspace: Workspace) -> None:
    """Stop the daily post, and forget the address."""
    workspace.require_lead(_MANAGE)
    with _lock(workspace):
        _file(workspace).unlink(missing_ok=True)


def send_test(workspace: Workspace) -> None:
    """Post the digest as it stands. The next daily one is not affected."""
    workspace.require_lead(_MANAGE)
    if not (webhook := _load(workspace)):
        raise ClaimScanError("The daily digest has been stopped meanwhile. Set it up again.")
    _post(workspace, webhook)


def is_due(workspace: Workspace) -> bool:
    """Say whether the hour has come. For a while after it, the digest waits for the model to read what is new."""
    if not (webhook := _load(workspace)) or now() < webhook.due_at:
        return False
    with workspace.database.read() as connection:
        _, first = arrivals.unread(connection, webhook.since)
    return not first or webhook.failures > 0 or now() > max(webhook.due_at, first) + _WAIT_FOR_THE_MODEL


def send_if_due(workspace: Workspace) -> None:
    """Post the day's digest. A failure is stored, and it is tried again later with all that it would have held."""
    with _lock(workspace):
        if not (is_due(workspace) and (webhook := _load(workspace))):
            return
        _store(workspace, webhook)  # On a full disk this fails, and not the note that would prevent a second post.
        began = now()
        with workspace.database.read() as connection:
            _, first_unread = arrivals.unread(connection, webhook.sent_at or webhook.since)
        try:
            _post(workspace, webhook)
        except ClaimScanError as error:
            webhook.error, webhook.failures = str(error), webhook.failures + 1
            retry_at = now() + pause_after(_FIRST_RETRY, webhook.failures, _LONGEST_RETRY)
            webhook.due_at = max(retry_at, getattr(error, "until", None) or retry_at)
        else:
            webhook.error, webhook.failures, webhook.due_at = "", 0, _next_time(webhook.hour)
            webhook.sent_at, webhook.since = began, first_unread or began  # Unread posts get their turn tomorrow.
        _store(workspace, webhook)


def _post(workspace: Workspace, webhook: _Webhook) -> None:
    message = as_slack(digest.gather(workspace, webhook.since, everyones=True), webhook.app_address)
    client.post(workspace.settings, webhook.secret_address, message)


def _next_time(hour: int) -> datetime:
    today = now().replace(tzinfo=UTC).astimezone().date()
    local = (datetime.combine(today + timedelta(days=days), time(hour)) for days in (0, 1))
    return next(moment for one in local if (moment := one.astimezone(UTC).replace(tzinfo=None)) > now())


def _file(workspace: Workspace) -> Path:
    return workspace.home / "secrets" / "webhook.json"


def _lock(workspace: Workspace) -> FileLock:
    _file(workspace).parent.mkdir(mode=0o700, exist_ok=True)
    return FileLock(_file(workspace).with_suffix(".lock"))


def _load(workspace: Workspace) -> _Webhook | None:
    with suppress(FileNotFoundError, ValidationError):
        return _Webhook.model_validate_json(_file(workspace).read_bytes())
    return None


def _store(workspace: Workspace, webhook: _Webhook) -> None:
    write_whole(_file(workspace), webhook.model_dump_json().encode())
