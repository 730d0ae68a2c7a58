"""Runs a function in a child process, so that a large job holds up no save and brings no torch into the app."""

import io
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from typing import BinaryIO, Concatenate, ParamSpec, TypeVar

from claimscan_core.desk.workspace import User, Workspace
from claimscan_core.errors import ClaimScanError
from claimscan_core.settings import Settings

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def run(function: Callable[[], Result]) -> Result:
    """Return what a picklable function returns in a new process, or raise here what it raises there."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _end_with_parent) as pool:
        try:
            return pool.submit(function).result()
        except BrokenProcessPool as error:
            raise ClaimScanError("That was cut off, perhaps by a lack of memory. Try again, or try less.") from error


def capture_output(
    write: Callable[Concatenate[Workspace, BinaryIO, Arguments], object],
    workspace: Workspace,
    *arguments: Arguments.args,
    **options: Arguments.kwargs,
) -> bytes:
    """Return what a function writes to its stream in a new process, which acts with this person's rights."""
    return run(partial(_write, write, workspace.settings, workspace.user, *arguments, **options))


def _write(
    write: Callable[..., object], settings: Settings, user: User | None, /, *arguments: object, **options: object
) -> bytes:
    write(Workspace(settings).acting_as(user), stream := io.BytesIO(), *arguments, **options)
    return stream.getvalue()


def _end_with_parent() -> None:
    """A pool's process would otherwise outlive a server that was killed, and print its own trace at Ctrl+C."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
