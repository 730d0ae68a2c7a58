"""Import and export, beside the few lines of pandas that a user would write. Linux only, for its memory figures."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.workspaces import fill_in, write_csv
from claimscan_core.formats.writers import WRITERS

_PANDAS = "import sqlite3, pandas; db = sqlite3.connect('pandas.db'); "
_PANDAS_IN = _PANDAS + "pandas.read_csv('posts.csv', dtype=str).to_sql('posts', db)"
_PANDAS_OUT = _PANDAS + "pandas.read_sql('SELECT * FROM posts', db).to_json('out', orient='records', lines=True)"
_EVERY_FORMAT_UP_TO = 100_000


def measure(title: str, folder: Path, *arguments: str) -> None:
    """Time a whole Python process, and print that with its peak memory."""
    environment = os.environ | {"CLAIMSCAN_HOME": str(folder / "home")}
    start = time.perf_counter()
    with subprocess.Popen(
        [sys.executable, *arguments], cwd=folder, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    ) as process:
        _, status, usage = os.wait4(process.pid, 0)
        if status and process.stderr:
            raise SystemExit(process.stderr.read().decode())
    print(f"  {title:<24}{time.perf_counter() - start:7.1f} s{usage.ru_maxrss / 1024:7.0f} MB", flush=True)


def main(posts: Annotated[list[int] | None, typer.Argument()] = None) -> None:
    """Measure at each number of posts, all of them scored and reviewed."""
    for count in posts or [100_000, 1_000_000]:
        print(f"{count:,} posts")
        with tempfile.TemporaryDirectory() as scratch:
            folder = write_csv(Path(scratch, "posts.csv"), count).parent
            measure("baseline: pandas in", folder, "-c", _PANDAS_IN)
            measure("import", folder, "-m", "claimscan_core", "import", "posts.csv")
            fill_in(folder / "home", scored_tenths=10, reviewed_tenths=10)
            measure("baseline: pandas out", folder, "-c", _PANDAS_OUT)
            for name in WRITERS if count <= _EVERY_FORMAT_UP_TO else ("csv", "jsonl"):
                measure(f"export {name}", folder, "-m", "claimscan_core", "export", "--format", name, "-o", "out")


if __name__ == "__main__":
    typer.run(main)
