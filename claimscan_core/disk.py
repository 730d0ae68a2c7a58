"""Writes files so that a kill, a power cut or a full disk leaves either the old or the new."""

import os
import shutil
import time
import uuid
from contextlib import suppress
from pathlib import Path

from claimscan_core.errors import ClaimScanError

_TRIES, _PAUSE_SECONDS = 40, 0.05


def write_whole(path: Path, content: bytes) -> None:
    """Replace a file in one step, once its new content is on the disk."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        with draft.open("wb") as stream:
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        replace_file(draft, path.resolve())
    finally:
        draft.unlink(missing_ok=True)


def replace_file(draft: Path, path: Path) -> None:
    """Move a file over another, whose mode it takes. Windows refuses while anyone reads that one, so wait a little."""
    with suppress(FileNotFoundError):
        shutil.copymode(path, draft)
    for _ in range(_TRIES):
        try:
            draft.replace(path)
        except PermissionError:
            time.sleep(_PAUSE_SECONDS)
        else:
            return
    raise ClaimScanError(f"{path} cannot be replaced. Close the program that has it open, or choose another place.")
