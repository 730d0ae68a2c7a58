"""The command line's files and progress. Data goes to standard output, and everything else to standard error."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from rich.console import Console
from rich.progress import DownloadColumn, Progress, SpinnerColumn, TaskID, TextColumn

from claimscan_core.errors import ClaimScanError
from claimscan_core.formats.read.archives import spooled

if TYPE_CHECKING:
    from claimscan_core.desk.posts.ingest import Report

_LOG_SECONDS, _REMARKS_SHOWN = 30, 20


def say(message: str) -> None:
    """Print a message as it is: it may quote a user's text."""
    print(message, file=sys.stderr, flush=True)


def say_remarks(report: "Report") -> None:
    """List the first rows of each outcome of an import."""
    for outcome, remarks in report.remarks.items():
        for place, reason in remarks[:_REMARKS_SHOWN]:
            say(f"{outcome.capitalize()}, {place}: {reason}")
        if (more := getattr(report, outcome) - _REMARKS_SHOWN) > 0:
            say(f"{more:,} more rows were {outcome}.")


@contextmanager
def open_input(path: Path, rewind: bool = True) -> Iterator[BinaryIO]:
    """Open a file, or standard input for `-`. With `rewind`, a pipe is first copied so that it can be read twice."""
    with ExitStack() as stack:
        try:
            stream = sys.stdin.buffer if str(path) == "-" else stack.enter_context(path.open("rb"))
        except OSError as error:
            raise ClaimScanError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
        yield stack.enter_context(spooled(stream)) if rewind and not stream.seekable() else stream


@contextmanager
def open_output(path: Path | None, private: bool = False) -> Iterator[BinaryIO]:
    """Write to standard output, or to a file that replaces an older one only once it is complete."""
    if path is None or str(path) == "-":
        yield sys.stdout.buffer
        return
    is_device = path.exists() and not path.is_file()
    draft = path if is_device else path.with_name(f".{path.name}.partial")
    try:
        stream = draft.open("wb", buffering=2**20)
    except OSError as error:
        raise ClaimScanError(f"Cannot write {path}: {error.strerror}. Choose another place.") from error
    with ExitStack() as stack:
        if not is_device:
            stack.callback(draft.unlink, missing_ok=True)
        with stream:
            if private and not is_device:
                draft.chmod(0o600)
            yield stream
        if not is_device:
            draft.replace(path)


def _progress(*columns: SpinnerColumn | TextColumn | DownloadColumn, bar: bool = False) -> Progress:
    console = Console(stderr=True)
    shown = [*Progress.get_default_columns(), *columns] if bar else columns
    return Progress(*shown, console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal)


@contextmanager
def counter(what: str) -> Iterator[Callable[[int], None]]:
    """Show a running count and its pace, or where there is no terminal, log them now and then."""
    began = logged_at = time.monotonic()

    def update(done: int) -> None:
        nonlocal logged_at
        line = f"{done:,} {what}, {done / max(time.monotonic() - began, 1):,.0f} a second"
        progress.update(task, description=line)
        if progress.disable and time.monotonic() - logged_at > _LOG_SECONDS:
            say(line)
            logged_at = time.monotonic()

    with _progress(SpinnerColumn(), TextColumn("{task.description}")) as progress:
        task = progress.add_task("", total=None)
        yield update


@contextmanager
def download_bar() -> Iterator[Callable[[int, int], None]]:
    """Show the backbone's download, if there is one."""
    with _progress(DownloadColumn(), bar=True) as progress:
        task = progress.add_task("Downloading the backbone, this once", visible=False)
        yield lambda done, total: progress.update(task, completed=done, total=total, visible=True)


@contextmanager
def training_bars() -> Iterator[Callable[[str, int, int, float], None]]:
    """Show a bar for each stage, or where there is no terminal, log a line now and then."""
    tasks: dict[str, TaskID] = {}
    logged_at = -float("inf")

    def update(stage: str, done: int, total: int, loss: float) -> None:
        nonlocal logged_at
        if stage not in tasks:
            tasks[stage] = progress.add_task(stage, total=total, completed=done, loss=loss)
        progress.update(tasks[stage], completed=done, loss=loss)
        if progress.disable and (done == total or time.monotonic() - logged_at > _LOG_SECONDS):
            say(f"{stage}: step {done:,} of {total:,}, loss {loss:.3f}")
            logged_at = time.monotonic()

    with _progress(TextColumn("loss {task.fields[loss]:.3f}"), bar=True) as progress:
        yield update
