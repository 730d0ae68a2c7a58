"""Commands that take posts in and hand them out."""

from contextlib import ExitStack
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from claimscan_core.cli.files import open_input, open_output
from claimscan_core.cli.options import (
    Column,
    DateOrder,
    Dates,
    Encoding,
    HeaderRow,
    Output,
    Part,
    Transcript,
    Wrapped,
    chosen_columns,
)
from claimscan_core.cli.recordings import import_recording
from claimscan_core.cli.terminal import counter, say, say_report
from claimscan_core.errors import ClaimScanError
from claimscan_core.formats.reading import Choices
from claimscan_core.formats.recordings import opens_with_sound
from claimscan_core.formats.writers import WRITERS
from claimscan_core.text.provenance import Provenance

app = typer.Typer()

ExportFormat = StrEnum("ExportFormat", {name: name for name in WRITERS})  # type: ignore[misc]


@app.command("import")
def import_(
    location: Annotated[str, typer.Argument(metavar="FILE", help="A file or a link; - is standard input.")],
    as_reviews: Annotated[
        bool, typer.Option("--as-reviews", help="Count the file's spans as finished reviews.")
    ] = False,
    text_column: Column = None,
    id_column: Column = None,
    author_column: Column = None,
    date_column: Column = None,
    url_column: Column = None,
    reach_column: Column = None,
    encoding: Encoding = None,
    part: Part = None,
    header_row: HeaderRow = None,
    transcript: Transcript = None,
    wrapped: Wrapped = None,
    date_order: Dates = None,
    date: Annotated[
        str | None, typer.Option(metavar="YYYY-MM-DD", help="The date of the posts that have none.")
    ] = None,
) -> None:
    """Add a file's posts to the workspace. A file that comes again keeps its flags, and new ones correct its posts."""
    from claimscan_core.desk.posts.corrections import check_date
    from claimscan_core.desk.posts.ingest import import_file
    from claimscan_core.desk.sources import links
    from claimscan_core.desk.workspace import Workspace

    columns = chosen_columns(
        text=text_column, id=id_column, author=author_column, date=date_column, url=url_column, reach=reach_column
    )
    day_first = None if date_order is None else date_order == DateOrder.DAY_FIRST
    choices = Choices(columns, encoding, part, header_row, transcript, day_first, wrapped, date and check_date(date))
    link = None
    with ExitStack() as stack:
        if links.is_address(location):
            got = stack.enter_context(links.open_link(Workspace(), location))
            source, name, link = got.stream, links.short_name(location), got.url
        else:
            source = stack.enter_context(open_input(Path(location)))
            name = "Standard input" if location == "-" else Path(location).name
        if opens_with_sound(source):
            report = import_recording(Workspace(), source, name, Provenance(date=choices.date, url=link and location))
        else:
            show = stack.enter_context(counter("posts read"))
            report = import_file(
                Workspace(), source, name, choices, as_reviews, lambda done: show(done.added + done.repeated), link=link
            )
    say_report(report)
    if report.unclear_date:
        say(
            f"Warning: a date such as {report.unclear_date} can be read in two ways, and counts as unknown. "
            "Import the file again with --date-order dmy or --date-order mdy."
        )
    if report.undated:
        say("The document has no date, so its claims count as undated. To give one, import it again with --date.")
    if report.labelled and not as_reviews:
        say(f"Posts that came with spans: {report.labelled:,}. To count those as reviews, add --as-reviews.")
    if as_reviews and not report.reviews:
        say("No review was added: the file has no spans by a person that the workspace lacks.")
    print(f"Import {report.import_id}: {report.summary()}")


@app.command()
def export(
    format_name: Annotated[ExportFormat, typer.Option("--format")] = ExportFormat["jsonl"],
    everything: Annotated[bool, typer.Option("--all", help="Include the posts that nobody has reviewed.")] = False,
    import_id: Annotated[int | None, typer.Option(min=1, max=2**31 - 1, help="Only this import's posts.")] = None,
    kinds: Annotated[bool, typer.Option("--kinds", help="Label a claim with its kind, in place of CLAIM.")] = False,
    raw: Annotated[
        bool, typer.Option("--raw", help="Write every review as JSONL, those that do not count too.")
    ] = False,
    output: Output = None,
) -> None:
    """Write the reviewed posts."""
    from claimscan_core.desk.posts import export as exporting
    from claimscan_core.desk.posts import raw_reviews
    from claimscan_core.desk.workspace import Workspace

    if raw:
        if format_name != "jsonl" or everything or import_id:
            raise ClaimScanError("--raw writes all reviews as JSONL. Leave out --format, --all and --import-id.")
        with open_output(output) as target:
            say(f"Reviews exported: {raw_reviews.export(Workspace(create=False), target):,}.")
        return
    with open_output(output) as target:
        count = exporting.export(Workspace(create=False), target, format_name, everything, import_id, kinds)
    say(f"Posts exported: {count:,}." + ("" if count or everything else " Add --all for the unreviewed ones."))
