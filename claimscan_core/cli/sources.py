"""The commands for feeds and folders, and the one that writes the digest."""

from typing import Annotated

import typer

from claimscan_core.cli.files import open_output
from claimscan_core.cli.options import Output
from claimscan_core.cli.terminal import counter, download_bar, say
from claimscan_core.errors import ClaimScanError

app = typer.Typer(help="Feeds and watched folders, whose posts come in by themselves.", no_args_is_help=True)
digest_app = typer.Typer()


@app.command()
def add(
    location: Annotated[str, typer.Argument(help="A feed's address, or a folder.")],
    name: Annotated[str, typer.Option(help="Default: its address, or the folder's name.", show_default=False)] = "",
    every: Annotated[
        int | None, typer.Option(min=1, metavar="MINUTES", help="Default: 30 for a feed, 1 for a folder.")
    ] = None,
    keep_days: Annotated[
        int | None, typer.Option(min=1, metavar="DAYS", help="Drop the posts that nobody has worked on after so long.")
    ] = None,
) -> None:
    """Add a feed or a folder. The app fetches it for as long as it runs."""
    from claimscan_core.desk.sources import managing
    from claimscan_core.desk.workspace import Workspace

    source = managing.add(Workspace(), location, name, every, keep_days)
    say(f"Added the {source.kind} “{source.name}”. The app fetches it, and so does `claimscan sources fetch`.")


@app.command("list")
def list_sources() -> None:
    """Write each source with its state, as JSONL."""
    from claimscan_core.desk.sources import managing
    from claimscan_core.desk.workspace import Workspace
    from claimscan_core.formats.annotation.jsonl import dump

    with open_output(None) as target:
        for source in reversed(managing.states(Workspace(create=False))):
            target.write(dump(source.model_dump(mode="json", exclude={"id", "fetching"})))


@app.command()
def remove(name: Annotated[str, typer.Argument(help="As `sources list` gives it.")]) -> None:
    """Remove a source. Its posts stay."""
    from claimscan_core.desk.sources import managing
    from claimscan_core.desk.workspace import Workspace

    workspace = Workspace(create=False)
    managing.remove(workspace, managing.named(workspace, name).id)
    say(f"Removed “{name}”. Its posts stay, as an import.")


@app.command()
def fetch() -> None:
    """Fetch each source once, except the paused ones, and transcribe their recordings."""
    from claimscan_core.desk.sources import fetching, managing
    from claimscan_core.desk.worker.transcribing import transcribe_waiting
    from claimscan_core.desk.workspace import Workspace

    workspace = Workspace(create=False)
    if not (sources := managing.states(workspace)):
        say("There is no source yet. Add one with `claimscan sources add`.")
    before = {}
    for source in reversed(sources):
        if reason := managing.reason_to_wait(source):
            say(f"{source.name}: {reason}")
        else:
            before[source.id] = source
            fetching.fetch(workspace, source.id)
    with download_bar() as on_download:
        transcribe_waiting(workspace, on_download)
    fetched = [source for source in reversed(managing.states(workspace)) if source.id in before]
    for source in fetched:
        new_problems = [one for one in source.problems if one not in before[source.id].problems]
        for problem in [source.error] * bool(source.failures) + new_problems:
            say(f"{source.name}: {problem}")
        print(f"{source.name}: {max(source.posts - before[source.id].posts, 0):,} added.")
    if failed := sum(bool(source.failures) for source in fetched):
        raise ClaimScanError(f"{failed:,} of {len(fetched):,} sources could not be fetched.")


@digest_app.command()
def digest(
    since: Annotated[str, typer.Option(metavar="TIME", help="Such as 7d, 2025-03-04 or '2025-03-04 08:00'.")] = "24h",
    url: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Where the links lead. Default: where the app last ran.")
    ] = None,
    output: Output = None,
) -> None:
    """Score and group what is waiting. Then write what is new, as HTML."""
    from claimscan_core.desk.sources import client
    from claimscan_core.desk.sources import digest as digests
    from claimscan_core.desk.worker.catching_up import catch_up
    from claimscan_core.desk.workspace import Workspace
    from claimscan_core.formats.sheets.digest import as_page

    start, workspace = digests.parse_since(since), Workspace(create=False)
    address = str(client.parse(url)).rstrip("/") if url else digests.last_address(workspace)
    with open_output(output) as target:
        with download_bar() as on_download, counter("posts and claims read") as show:
            catch_up(workspace, on_download, show)
        target.write(as_page(digests.gather(workspace, start, everyones=True), address).encode())
