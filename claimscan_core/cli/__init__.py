"""The `claimscan` command. Each command imports what it needs, so that `--help` answers at once."""

import errno
import gc
import logging
import os
import socket
import sys
from typing import Annotated

import typer

from claimscan_core import __version__
from claimscan_core.cli import checks, claims, models, people, posts, scan, sources, upkeep
from claimscan_core.cli.terminal import say
from claimscan_core.errors import ClaimScanError

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
app.add_typer(scan.app)
app.add_typer(posts.app)
app.add_typer(models.app)
app.add_typer(claims.app, name="claims")
app.add_typer(sources.digest_app)
app.add_typer(sources.app, name="sources")
app.add_typer(checks.app, name="checks")
app.add_typer(people.users, name="users")
app.add_typer(people.tokens, name="tokens")
app.add_typer(upkeep.app)


@app.callback(invoke_without_command=True)
def claimscan(
    context: typer.Context, version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False
) -> None:
    """Find, correct and export the claims in posts. With no command, open the app."""
    if version:
        print(f"ClaimScan {__version__}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        serve()


@app.command()
def serve(
    port: Annotated[int | None, typer.Option(min=1, max=65535, help="Default: 8501.")] = None,
    host: Annotated[str | None, typer.Option(help="Default: 127.0.0.1. Any other address needs accounts.")] = None,
) -> None:
    """Start the app and its worker."""
    from streamlit.web import cli as streamlit

    from claimscan_core.desk.workspace import Workspace
    from claimscan_core.locations import APP_ROOT

    workspace = Workspace()  # Fail here with one clear message, and not inside the server.
    say(f"Workspace: {workspace.home}\nModel: {workspace.model}")
    workspace.database.close()
    if port:
        _check_port(host or "127.0.0.1", port)
    flags = [f"--server.{name}={value}" for name, value in (("port", port), ("address", host)) if value]
    streamlit.main(["run", str(APP_ROOT / "app.py"), *flags])


def _check_port(host: str, port: int) -> None:
    """Refuse a port that is taken. Streamlit would only log that."""
    try:
        socket.create_server((host, port), family=socket.getaddrinfo(host, port)[0][0]).close()
    except OSError as error:
        remedy = "Check --host and --port."
        if error.errno == errno.EADDRINUSE:
            remedy = "If that is ClaimScan, open it in your browser. Otherwise choose another with --port."
        cause = "another program is using it" if error.errno == errno.EADDRINUSE else error.strerror
        raise ClaimScanError(f"ClaimScan cannot listen on port {port}: {cause}. {remedy}") from error


def main() -> None:
    """Run a command. A failure is one message and a non-zero exit."""
    gc.set_threshold(50_000)  # At Python's 700, looking for cycles takes a fifth of an export's time.
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    logging.getLogger("claimscan_core").addHandler(logging.StreamHandler())
    try:
        app(prog_name="claimscan")
    except (ClaimScanError, OSError) as error:
        say(f"Error: {error}")
        sys.exit(1)
