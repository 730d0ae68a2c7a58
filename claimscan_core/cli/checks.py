"""Commands for the archive of earlier fact-checks."""

from dataclasses import asdict
from functools import partial
from typing import TYPE_CHECKING

import typer

from claimscan_core.cli.files import open_input, open_output
from claimscan_core.cli.options import Column, Encoding, File, HeaderRow, Output, Part, chosen_columns
from claimscan_core.cli.terminal import counter, download_bar, say, say_report
from claimscan_core.errors import ClaimScanError
from claimscan_core.formats.reading import Choices

if TYPE_CHECKING:
    from claimscan_core.desk.claims.matching import Matcher
    from claimscan_core.desk.workspace import Workspace

app = typer.Typer(help="The archive of earlier fact-checks.", no_args_is_help=True)

_MATCHES, _EMBEDDED_AT_ONCE = 5, 1024


def _caught_up(workspace: "Workspace") -> "Matcher":
    """Return a matcher that has read every fact-check. After a kill it goes on where it was."""
    from claimscan_core.desk.claims.embedding import Embedding, load_embedder
    from claimscan_core.desk.claims.matching import Matcher

    with download_bar() as on_download:
        matcher = Matcher(workspace, Embedding(workspace, partial(load_embedder, on_download=on_download)))
    with counter("fact-checks indexed") as show:
        done = 0
        while more := matcher.embed_some(_EMBEDDED_AT_ONCE):
            show(done := done + more)
    return matcher


@app.command("import")
def import_(
    file: File,
    text_column: Column = None,
    id_column: Column = None,
    title_column: Column = None,
    summary_column: Column = None,
    date_column: Column = None,
    verdict_column: Column = None,
    url_column: Column = None,
    publisher_column: Column = None,
    encoding: Encoding = None,
    part: Part = None,
    header_row: HeaderRow = None,
) -> None:
    """Add fact-checks: ClaimReview JSON, or a table with a claim column."""
    from claimscan_core.desk.claims.fact_checks import import_checks
    from claimscan_core.desk.workspace import Workspace

    columns = {
        **chosen_columns(text=text_column or None, id=id_column, title=title_column, summary=summary_column),
        **chosen_columns(date=date_column, verdict=verdict_column, url=url_column, publisher=publisher_column),
    }
    with open_input(file) as source:
        choices = Choices(columns, encoding, part, header_row)
        report = import_checks(workspace := Workspace(), source, file.name, choices)
    say_report(report)
    print(f"Fact-checks: {report.summary()}", flush=True)
    _caught_up(workspace)


@app.command()
def match(
    file: File,
    output: Output = None,
    text_column: Column = None,
    id_column: Column = None,
    encoding: Encoding = None,
    part: Part = None,
    header_row: HeaderRow = None,
) -> None:
    """Write each post with its five closest fact-checks, the best first."""
    from claimscan_core.desk.claims import fact_checks
    from claimscan_core.desk.workspace import Workspace
    from claimscan_core.formats.annotation.jsonl import dump
    from claimscan_core.formats.reader import open_posts
    from claimscan_core.text.dates import parse_date

    choices = Choices(chosen_columns(text=text_column or None, id=id_column or None), encoding, part, header_row)
    with (
        open_output(output, sources=[file]) as target,
        open_input(file) as source,
        open_posts(source, file.name, choices, verbatim=True) as reading,
    ):
        if not fact_checks.size(workspace := Workspace(create=False))[0]:
            raise ClaimScanError("The archive is empty. Add fact-checks with `claimscan checks import FILE`.")
        (matcher := _caught_up(workspace)).refresh()
        number = 0
        for entry in reading.entries:
            number += bool(entry.row)
            if entry.remark:
                say(f"{'Skipped' if entry.outcome == 'skipped' else 'Warning'}, {entry.place}: {entry.remark}")
            if not (post := entry.post):
                continue
            matches = [
                {"id": row.check.id, "score": round(ranked.score, 6), "likely": ranked.likely} | asdict(row.check)
                for row, ranked in matcher.match(post.text, parse_date(post.date), _MATCHES)
            ]
            line = {"id": post.id or str(number), "text": post.text, "matches": matches}
            target.write(dump(line))
