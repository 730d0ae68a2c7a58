"""Runs a function in a child process, so that a large job holds up no save and brings no torch into the app."""

import pickle
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO, Concatenate, ParamSpec

from claimscan_core.desk.background import spawn
from claimscan_core.desk.workspace import Workspace
from claimscan_core.errors import ClaimScanError

Arguments = ParamSpec("Arguments")


def written_by(
    write: Callable[Concatenate[Workspace, BinaryIO, Arguments], object],
    workspace: Workspace,
    *arguments: Arguments.args,
    **options: Arguments.kwargs,
) -> bytes:
    """What the function writes to its stream, with this person's rights. A refusal is raised here."""
    with tempfile.TemporaryDirectory(prefix="claimscan-") as scratch:
        with spawn(workspace, __name__, scratch, stdin=subprocess.PIPE) as child:
            child.communicate(pickle.dumps((write, workspace.settings, workspace.user, arguments, options)))
        if (refusal := Path(scratch, "refusal")).exists():
            raise pickle.loads(refusal.read_bytes())
        if child.returncode:
            raise ClaimScanError(f"That failed with code {child.returncode}. See the terminal for the reason.")
        return Path(scratch, "result").read_bytes()


def _main(scratch: Path) -> None:
    write, settings, user, arguments, options = pickle.load(sys.stdin.buffer)
    try:
        with (scratch / "result").open("wb") as stream:
            write(Workspace(settings).acting_as(user), stream, *arguments, **options)
    except ClaimScanError as error:
        (scratch / "refusal").write_bytes(pickle.dumps(error))


if __name__ == "__main__":
    _main(Path(sys.argv[1]))
