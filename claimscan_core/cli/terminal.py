"""The command line's messages and progress. Data goes to standard output, and everything else to standard error."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from rich.console import Console
from rich.progress import DownloadColumn, Progress, SpinnerColumn, TaskID, TextColumn

if TYPE_CHECKING:
    from claimscan_core.desk.posts.report import Report

_LOG_SECONDS, _REMARKS_SHOWN = 30, 20


def say(message: str) -> None:
    """Print a message as it is: it may quote a user's text."""
    print(message, file=sys.stderr, flush=True)


def say_gpu_hint(device: str | None) -> None:
    """Tell of a card that would be used if torch could, unless a device has been chosen."""
    from claimscan_core.models.runtime.device import gpu_hint
    from claimscan_core.settings import Settings

    if (device or Settings().device) == "auto" and (hint := gpu_hint()):
        say(hint)


def say_report(report: "Report") -> None:
    """Say how a file was read, and list the first rows of each outcome."""
    say(f"Read as: {report.read_as}. {report.alternatives}".rstrip())
    for outcome, remarks in report.remarks.items():
        for place, reason in remarks[:_REMARKS_SHOWN]:
            say(f"{'Warning' if outcome == 'warned' else outcome.capitalize()}, {place}: {reason}")
        if (more := getattr(report, outcome) - _REMARKS_SHOWN) > 0:
            say(f"{more:,} more rows were {outcome}.")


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
