"""The commands that write the shortlist and compare pairs of claims."""

from enum import StrEnum
from typing import Annotated

import typer

from claimscan_core.cli.files import open_input, open_output
from claimscan_core.cli.options import File, Output
from claimscan_core.cli.terminal import counter, download_bar, say

app = typer.Typer(help="The claims in the workspace's posts.", no_args_is_help=True)


class ViewName(StrEnum):
    """The list's views, named here so that `--help` need not load the database's libraries."""

    SHORTLIST = "shortlist"
    TAKEN_UP = "taken-up"
    REPEATED = "repeated"
    ALL = "all"


@app.command("list")
def list_claims(
    limit: Annotated[int | None, typer.Option(min=1, max=2**31 - 1, help="Write at most so many.")] = None,
    view: Annotated[ViewName, typer.Option(help="Which part of the list.")] = ViewName.SHORTLIST,
    posts: Annotated[bool, typer.Option("--posts", help="Add each claim's posts, as `appearances`.")] = False,
    output: Output = None,
) -> None:
    """Score and group what is waiting. Then write the shortlist as JSONL, the most worth checking first."""
    from claimscan_core.desk.claims import listing
    from claimscan_core.desk.worker.catching_up import catch_up
    from claimscan_core.desk.workspace import Workspace
    from claimscan_core.domain.shortlist import ClaimFilters, ClaimView
    from claimscan_core.formats.annotation.jsonl import dump

    workspace = Workspace(create=False)
    with open_output(output) as target:
        with download_bar() as on_download, counter("posts and claims read") as show:
            catch_up(workspace, on_download, show)
        for claim in listing.each(workspace, ClaimFilters(view=ClaimView(view)), limit):
            appearances = {"appearances": listing.posts_of(workspace, claim.id)} if posts else {}
            target.write(dump(claim.model_dump(mode="json") | appearances))


@app.command()
def compare(file: File, output: Output = None) -> None:
    """Write each row that has claims under `a` and `b` with a `relation`: same, perhaps, opposite or apart."""
    from claimscan_core.desk.claims.pair_rows import compare_rows
    from claimscan_core.formats.annotation.jsonl import dump
    from claimscan_core.formats.pairs import read_pairs
    from claimscan_core.settings import Settings

    unread = 0
    with open_output(output, sources=[file]) as target:
        with open_input(file) as source:
            rows = read_pairs(source, file.name)
        with download_bar() as on_download, counter("pairs compared") as show:
            for done, (relation, read) in enumerate(compare_rows(Settings(), rows, on_download)):
                target.write(dump(rows[done] | {"relation": relation}))
                unread += not read
                show(done + 1)
    if unread:
        say(
            f"The active model does not read the language of {unread:,} of the {len(rows):,} pairs, so it misses "
            "their rewordings. Choose the multilingual model, or set CLAIMSCAN_MODEL=multilingual."
        )
