"""A throwaway PostgreSQL server on a socket of its own, for the tests and the benchmarks."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path


def programs() -> Path | None:
    """Return the folder of the server's programs, which Debian keeps off PATH."""
    found = [*map(Path, filter(None, [shutil.which("initdb")])), *Path("/usr/lib/postgresql").glob("*/bin/initdb")]
    return found[0].resolve().parent if found else None


@contextmanager
def server(durable: bool = True, within: Path | None = None) -> Iterator[Callable[[], str]]:
    """Yield a function that makes an empty database and returns its URL."""
    user = "postgres" if os.geteuid() == 0 else None  # It refuses to run as root.
    with tempfile.TemporaryDirectory(dir=within) as folder:
        if user:
            shutil.chown(folder, user)

        def run(name: str, *arguments: str) -> None:
            subprocess.run(
                [f"{programs()}/{name}", *arguments], check=True, user=user, cwd=folder, stdout=subprocess.DEVNULL
            )

        def create() -> str:
            run("createdb", "-h", folder, "-U", "desk", name := f"desk{next(numbers)}")
            return f"postgresql://desk@/{name}?host={folder}"

        numbers = count()
        run("initdb", "-D", "data", "-U", "desk", "-A", "trust", "-E", "UTF8", "--locale=C.UTF-8", "--no-sync")
        options = f"-k {folder} -c listen_addresses= -c fsync={'on' if durable else 'off'}"
        run("pg_ctl", "start", "-w", "-D", "data", "-l", "log", "-o", options)
        try:
            yield create
        finally:
            run("pg_ctl", "stop", "-D", "data", "-m", "immediate")
