"""Many people at once, kills and a full disk, on both databases. Linux only."""

import errno
import os
import random
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from statistics import median, quantiles

import psutil
import typer

from benchmarks import postgres
from benchmarks.clients import Client, audit, command, request, serve, wait_for, working
from benchmarks.workspaces import invent, write_csv
from claimscan_core.desk.posts import browse, imports
from claimscan_core.desk.posts.ingest import import_file
from claimscan_core.desk.retrain import runs
from claimscan_core.desk.workspace import Workspace
from claimscan_core.formats.annotation import jsonl

app = typer.Typer()


def _workspaces(within: Path | None = None) -> Iterator[Workspace]:
    """Yield a workspace on each database, with 200 reviews and 5,000 other posts."""
    for name in ("SQLite", "PostgreSQL"):
        print(name, flush=True)
        with ExitStack() as stack:
            os.environ["CLAIMSCAN_HOME"] = stack.enter_context(tempfile.TemporaryDirectory(dir=within))
            if name == "PostgreSQL":
                os.environ["CLAIMSCAN_DATABASE_URL"] = stack.enter_context(postgres.server(within=within))()
            workspace = Workspace()
            for count in (200, 5200):
                jsonl.write(invent(count), stream := stack.enter_context(tempfile.TemporaryFile()))
                stream.seek(0)
                import_file(workspace, stream, "posts.jsonl", as_reviews=count == 200)
            yield workspace
            workspace.database.close()


def _ready() -> bool:
    return (request("/api/v1/health") or {}).get("status") == "ok"


def _report(title: str, clients: list[Client]) -> None:
    times = [1000 * seconds for client in clients for seconds in client.seconds]
    figures = f"median {median(times):.0f} ms, 95% {quantiles(times, n=20)[-1]:.0f} ms, worst {max(times):.0f} ms"
    print(f"  {title}: {len(times):,} saves, {figures}, {sum(one.errors for one in clients)} errors", flush=True)


def _children(module: str) -> list[psutil.Process]:
    found = []
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            found += [child] * (f"claimscan_core.desk.{module}" in child.cmdline())
    return found


def _holds_over(workspace: Workspace, posts: int) -> bool:
    return browse.progress(workspace).total > posts


def _retrain(workspace: Workspace) -> str:
    run = runs.latest(workspace)
    return f"Retrain {run.state}: {run.message or run.progress.get('stage')}" if run else "no Retrain"


def _scoring_goes_on(workspace: Workspace) -> None:
    before = browse.backlog(workspace)
    wait_for(lambda: browse.backlog(workspace) < before)


@app.command()
def load(seconds: int = 60) -> None:
    """Let 20 clients save during a 100,000-post import and a Retrain. The baseline is the same without those two."""
    for workspace in _workspaces():
        clients = [Client(workspace, f"client {number}") for number in range(20)]
        file, server = write_csv(workspace.home / "posts.csv", 105_200), serve()
        importing = server
        try:
            wait_for(_ready)
            with working(clients):
                time.sleep(seconds / 3)
            _report("baseline", clients)
            runs.start(workspace)
            importing = command("import", str(file))
            with working(clients):
                time.sleep(seconds)
            _report("under load", clients)
            total = browse.progress(workspace).total
            print(f"  {audit(workspace, clients)}; {total:,} posts stored; {_retrain(workspace)}")
        finally:
            importing.kill()
            server.kill()
            for process in _children("retrain.job"):
                process.kill()


@app.command()
def kills(count: int = 50) -> None:
    """Kill an import and a Retrain, and then the server or the worker at random moments, while five clients save."""
    rng = random.Random(0)
    for workspace in _workspaces():
        clients = [Client(workspace, f"client {number}") for number in range(5)]
        file, server = write_csv(workspace.home / "posts.csv", 20_000), serve()
        try:
            with working(clients):
                runs.start(workspace)
                with command("import", str(file)) as importing:
                    wait_for(partial(_holds_over, workspace, 6000))
                    importing.kill()
                report = imports.report(workspace, 3)
                print("  killed import:", "finished" if report and report.finished else "shown as unfinished")
                wait_for(partial(runs.is_training, workspace))
                time.sleep(5)
                _children("retrain.job")[0].kill()
                for number in range(count):
                    if number % 10 == 0:
                        _scoring_goes_on(workspace)  # Otherwise every kill would meet a worker that is still loading.
                    time.sleep(rng.uniform(0, 1.5))
                    if rng.random() < 0.5:
                        server.kill()
                        server.wait()
                        server = serve()
                    else:
                        wait_for(lambda: _children("worker.loop"))
                        _children("worker.loop")[0].kill()
            _scoring_goes_on(workspace)
            command("import", str(file)).wait()
            print(f"  {count} kills: {audit(workspace, clients)}; scoring resumed")
            print(f"  import run again: {browse.progress(workspace).total:,} posts; {_retrain(workspace)}", flush=True)
        finally:
            server.kill()


@app.command()
def full_disk(folder: Path) -> None:
    """Fill the disk under a working server, and free it again. FOLDER must be on a small disk of its own."""
    if shutil.disk_usage(folder).total > 2**31:
        raise SystemExit("This fills the whole disk. Give a folder on one of at most 2 GB, such as a tmpfs.")
    for workspace in _workspaces(folder):
        clients, server = [Client(workspace, f"client {number}") for number in range(5)], serve()
        try:
            wait_for(_ready)
            with working(clients):
                runs.start(workspace)
                time.sleep(15)
                with tempfile.TemporaryFile(dir=folder, buffering=0) as filler:
                    for _ in range(200):
                        _fill(filler.fileno())
                        time.sleep(0.1)
                    refused = sum(client.errors for client in clients)
                time.sleep(5)
            _scoring_goes_on(workspace)
            print(f"  {refused} calls refused while full; {audit(workspace, clients)}; scoring resumed")
            print(f"  {_retrain(workspace)}; active model: {workspace.model}", flush=True)
        finally:
            server.kill()
            for process in _children("retrain.job"):
                process.kill()


def _fill(descriptor: int) -> None:
    try:
        while True:
            os.write(descriptor, bytes(2**20))
    except OSError as error:
        if error.errno != errno.ENOSPC:
            raise


if __name__ == "__main__":
    app()
