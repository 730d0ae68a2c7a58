"""Opens the commands' input and output files, so that a mistyped path never destroys one."""

import os
import stat
import sys
import uuid
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO

from claimscan_core.disk import replace_file
from claimscan_core.errors import ClaimScanError
from claimscan_core.formats.read.archives import spooled

_SQLITE = b"SQLite format 3\0"


@contextmanager
def open_input(path: Path, rewind: bool = True) -> Iterator[BinaryIO]:
    """Open a file, or standard input for `-`. With `rewind`, a pipe is first copied so that it can be read twice."""
    with ExitStack() as stack:
        try:
            stream = sys.stdin.buffer if str(path) == "-" else stack.enter_context(path.open("rb"))
        except OSError as error:
            raise ClaimScanError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
        yield stack.enter_context(spooled(stream)) if rewind and not _status(stream) else stream


def _status(stream: BinaryIO) -> os.stat_result | None:
    """Return a stream's status if it is a plain file. Asking whether it can seek would mislead for Windows' pipes."""
    try:
        status = os.fstat(stream.fileno())
    except (OSError, ValueError):
        return None
    return status if stat.S_ISREG(status.st_mode) else None


@contextmanager
def open_output(path: Path | None, sources: Iterable[Path] = (), private: bool = False) -> Iterator[BinaryIO]:
    """Write to standard output, or to a file that replaces an older one only once it is complete.

    The older one's mode stays, and so does a link to it. None of the `sources` is replaced, and no workspace's file.
    """
    if path is None or str(path) == "-":
        yield sys.stdout.buffer
        return
    is_device, target = path.exists() and not path.is_file(), path.resolve()
    draft = path if is_device else target.with_name(f".{uuid.uuid4().hex}.partial")
    with ExitStack() as stack:
        try:
            if not is_device:
                _refuse_if_precious(target, sources)
                stack.callback(draft.unlink, missing_ok=True)
                draft.touch(0o600 if private or target.exists() else 0o666)
            stream = stack.enter_context(draft.open("wb", buffering=2**20))
        except OSError as error:
            raise ClaimScanError(f"Cannot write {path}: {error.strerror}. Choose another place.") from error
        yield stream
        if not is_device:
            stream.flush()
            os.fsync(stream.fileno())
            stream.close()
            replace_file(draft, target)


def _refuse_if_precious(target: Path, sources: Iterable[Path]) -> None:
    from claimscan_core.settings import Settings

    if target.exists():
        read = (
            _status(sys.stdin.buffer) if str(path) == "-" else path.stat()
            for path in sources
            if path.exists() or str(path) == "-"
        )
        if any(os.path.samestat(status, target.stat()) for status in read if status):
            raise ClaimScanError(f"{target} is what this command reads. Choose another name for the result.")
        with target.open("rb") as older:
            if older.read(len(_SQLITE)) == _SQLITE:
                raise ClaimScanError(f"{target} is a database, and would be lost. Choose another name.")
    home = Settings().home.resolve()
    if target.is_relative_to(home / "models") or (target.parent == home and ".db" in target.name):
        raise ClaimScanError(f"{target} is part of the workspace. Choose another name.")
