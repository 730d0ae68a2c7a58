"""Commands that look after a workspace."""

from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from claimscan_core.cli.files import open_input, open_output
from claimscan_core.cli.options import File, Output
from claimscan_core.cli.terminal import say

app = typer.Typer()


@app.command()
def backup(
    file: Annotated[Path | None, typer.Argument(help="Default: claimscan-DATE-TIME.zip.", allow_dash=True)] = None,
    output: Output = None,
) -> None:
    """Write the database and the models to one file. The app may go on running."""
    from claimscan_core.desk.backup import back_up
    from claimscan_core.desk.workspace import Workspace

    path = file or output or Path(f"claimscan-{datetime.now():%Y-%m-%d-%H%M%S}.zip")
    with open_output(path, private=True) as target:
        back_up(Workspace(create=False), target)
    if str(path) != "-":
        print(path)


@app.command()
def restore(
    file: File,
    replace: Annotated[bool, typer.Option("--replace", help="Move the workspace that is there aside.")] = False,
) -> None:
    """Put a backup in place. Stop the app first."""
    from claimscan_core.desk import backup as backups
    from claimscan_core.settings import Settings

    with open_input(file) as source:
        aside = backups.restore(settings := Settings(), source, replace)
    say(f"Restored to {settings.home}." + (f" What was there before is in {aside}." if aside else ""))


@app.command()
def copy_database() -> None:
    """Copy the workspace's SQLite file into the empty PostgreSQL database at CLAIMSCAN_DATABASE_URL."""
    from claimscan_core.desk.backup import copy_to_postgresql
    from claimscan_core.settings import Settings

    say(f"Posts copied: {copy_to_postgresql(Settings()):,}. The SQLite file is still there, and no longer used.")


@app.command()
def doctor() -> None:
    """Check the disk, the database, the device and the models."""
    from claimscan_core.desk.doctor import examine
    from claimscan_core.settings import Settings

    healthy = True
    for result in examine(Settings()):
        print(f"{'ok' if result.ok else 'FAULT':<6}{result.subject}: {result.message}", flush=True)
        healthy &= result.ok
    raise typer.Exit(0 if healthy else 1)
