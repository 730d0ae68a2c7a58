"""Checks what ClaimScan depends on. Each check stands alone, so one fault hides no other."""

import platform
import shutil
import tempfile
from collections.abc import Callable, Iterator
from typing import NamedTuple

from claimscan_core import __version__
from claimscan_core.desk.claims.embedding import load_embedder
from claimscan_core.desk.people import accounts
from claimscan_core.desk.posts import browse
from claimscan_core.desk.workspace import Workspace
from claimscan_core.domain.pairs import Pair, Wording
from claimscan_core.errors import ClaimScanError
from claimscan_core.models.bundle.registry import Registry
from claimscan_core.settings import Settings
from claimscan_core.store.database import FILE

_ROOM_BYTES = 10**9


class Result(NamedTuple):
    """The outcome of one check, with a message for the user."""

    subject: str
    ok: bool
    message: str


def _program(_settings: Settings) -> str:
    return f"ClaimScan {__version__}, Python {platform.python_version()}, {platform.platform()}"


def _disk(settings: Settings) -> str:
    folder = next(folder for folder in (settings.home, *settings.home.parents) if folder.exists())
    free = shutil.disk_usage(folder).free
    if free < _ROOM_BYTES:
        raise ClaimScanError(f"Only {free // 10**6} MB are free at {settings.home}. Free at least 1 GB.")
    with tempfile.TemporaryFile(dir=folder):
        return f"{free / 10**9:.0f} GB free at {settings.home}"


def _database(settings: Settings) -> str:
    if not settings.database_url and not (settings.home / FILE).exists():
        return f"there is none yet at {settings.home}; `claimscan` starts one"
    workspace = Workspace(settings, create=False)
    with workspace.database.read() as connection:
        if connection.dialect.name == "sqlite" and connection.exec_driver_sql("PRAGMA quick_check").scalar() != "ok":
            raise ClaimScanError("The database is damaged. Use `claimscan restore` with your latest backup.")
    counts, sign_in = browse.progress(workspace), "on" if accounts.exist(workspace) else "off"
    return f"{workspace.database.backend.name}: {counts.total:,} posts, {counts.reviewed:,} reviewed, sign-in {sign_in}"


def _device(settings: Settings) -> str:
    from claimscan_core.models.runtime.device import choose_device, describe_device, gpu_hint

    return f"{describe_device(choose_device(settings.device))}. {gpu_hint() or ''}".strip(". ")


def _models(settings: Settings) -> str:
    from claimscan_core.scanner import Scanner

    registry = Registry(settings.home, settings.model)
    if damaged := registry.damaged():
        raise ClaimScanError(f"The files of {damaged[0]} are damaged. Delete it on the Models page, or restore it.")
    scanner = Scanner(registry.find(None), device=settings.device)
    scanner.scan(["Taxes rose 40%."])
    return f"{scanner.version} is active and runs; the workspace has {len(registry.versions())} of its own"


def _embedder(settings: Settings) -> str:
    load_embedder(settings)(["Taxes rose 40%."])
    return "the model that finds similar claims and fact-checks runs"


def _judge(settings: Settings) -> str:
    from claimscan_core.retrieval.pair_model import load_judge

    load_judge(settings)([Pair(Wording("Taxes rose 40%."), Wording("Taxes went up by 40%."), cosine=1.0)])
    return "the model that decides whether two claims are the same runs"


def examine(settings: Settings) -> Iterator[Result]:
    """Run the checks, the quick ones first."""
    checks: dict[str, Callable[[Settings], str]] = {
        "Version": _program,
        "Disk": _disk,
        "Database": _database,
        "Device": _device,
        "Models": _models,
        "Embedder": _embedder,
        "Judge": _judge,
    }
    for subject, check in checks.items():
        try:
            yield Result(subject, True, check(settings))
        except (ClaimScanError, OSError) as error:
            yield Result(subject, False, str(error))
