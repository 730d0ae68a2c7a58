"""The `claimscan` command. Each command imports what it needs, so that `--help` answers at once."""

import gc
import json
import logging
import os
import sys
from enum import StrEnum
from itertools import islice
from pathlib import Path
from typing import Annotated

import typer

from claimscan_core.errors import ClaimScanError
from claimscan_core.formats.reading import ROLES, Columns
from claimscan_core.formats.writers import WRITERS
from claimscan_core.terminal import counter, download_bar, open_input, open_output, say, training_bars

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)

_SCAN_CHUNK = 256
_REMARKS_SHOWN = 20

ExportFormat = StrEnum("ExportFormat", {name: name for name in WRITERS})  # type: ignore[misc]


class ScanFormat(StrEnum):
    """What `scan` can write."""

    JSONL = "jsonl"


File = Annotated[Path, typer.Argument(allow_dash=True, help="The file to read; - is standard input.")]
Output = Annotated[Path | None, typer.Option("--output", "-o", help="Write here, not to standard output.")]
Model = Annotated[str | None, typer.Option(help="A shipped name, a version or a bundle's folder.")]
Device = Annotated[str | None, typer.Option(help="auto, cpu, cuda, cuda:N or mps.")]
Column = Annotated[str | None, typer.Option(metavar="NAME", rich_help_panel="Columns, where the guess is wrong")]


def _columns(*names: str | None) -> Columns:
    """Take the flags in the order of ROLES. An empty name means that there is no such column."""
    return {role: (name,) if name else () for role, name in zip(ROLES, names, strict=False) if name is not None}


@app.callback(invoke_without_command=True)
def claimscan(context: typer.Context) -> None:
    """Find, correct and export the claims in posts. With no command, open the app."""
    if context.invoked_subcommand is None:
        serve()


@app.command()
def serve(port: Annotated[int | None, typer.Option(min=1, max=65535, help="Default: 8501.")] = None) -> None:
    """Start the app and its worker."""
    from streamlit.web import cli as streamlit

    from claimscan_core.desk.workspace import Workspace
    from claimscan_core.locations import APP_ROOT

    workspace = Workspace()  # Fail here with one clear message, and not inside the server.
    say(f"Workspace: {workspace.home}\nModel: {workspace.model}")
    streamlit.main(["run", str(APP_ROOT / "app.py"), *(["--server.port", str(port)] if port else [])])


@app.command()
def scan(
    file: File,
    _format: Annotated[ScanFormat, typer.Option("--format")] = ScanFormat.JSONL,
    model: Model = None,
    output: Output = None,
    device: Device = None,
    text_column: Column = None,
    id_column: Column = None,
) -> None:
    """Highlight the claims in a file, and store nothing."""
    from claimscan_core.formats.reader import open_posts
    from claimscan_core.formats.tools.jsonl import scan_line

    with (
        open_output(output) as target,
        open_input(file) as source,
        open_posts(source, file.name, _columns(text_column, id_column), verbatim=True) as reading,
    ):
        from claimscan_core.scanner import Scanner

        with download_bar() as on_download:
            scanner = Scanner(model, device=device, on_download=on_download)
        with counter("posts scanned") as show:
            done = 0
            while entries := list(islice(reading.entries, _SCAN_CHUNK)):
                for entry in entries:
                    if entry.remark:
                        say(f"{'Warning' if entry.post else 'Skipped'}, {entry.place}: {entry.remark}")
                posts = [entry.post for entry in entries if entry.post]
                for post, result in zip(posts, scanner.scan(post.text for post in posts), strict=True):
                    done += 1
                    target.write(scan_line(post.id or str(done), result))
                target.flush()
                show(done)
        if not done:
            raise ClaimScanError(f"No posts were found in {file}. Check the file, or name a column with --text-column.")


@app.command("import")
def import_(
    file: File,
    as_reviews: Annotated[
        bool, typer.Option("--as-reviews", help="Count the file's spans as finished reviews.")
    ] = False,
    text_column: Column = None,
    id_column: Column = None,
    author_column: Column = None,
    date_column: Column = None,
    url_column: Column = None,
    reach_column: Column = None,
) -> None:
    """Add a file's posts to the workspace."""
    from claimscan_core.desk.ingest import import_file
    from claimscan_core.desk.workspace import Workspace

    columns = _columns(text_column, id_column, author_column, date_column, url_column, reach_column)
    name = "Standard input" if file.name == "-" else file.name
    with open_input(file) as source, counter("posts read") as show:
        report = import_file(
            Workspace(), source, name, columns, as_reviews, lambda done: show(done.added + done.repeated)
        )
    say(f"Read as: {report.read_as}.")
    for outcome, remarks in report.remarks.items():
        for place, reason in remarks[:_REMARKS_SHOWN]:
            say(f"{outcome.capitalize()}, {place}: {reason}")
        if (more := getattr(report, outcome) - _REMARKS_SHOWN) > 0:
            say(f"{more:,} more rows were {outcome}. The app's Posts page has a longer list.")
    if as_reviews and not report.reviews:
        say("No review was added: the file has no spans by a person that the workspace lacks.")
    print(f"Import {report.import_id}: {report.summary()}")


@app.command()
def export(
    format_name: Annotated[ExportFormat, typer.Option("--format")] = ExportFormat["jsonl"],
    everything: Annotated[bool, typer.Option("--all", help="Include the posts that nobody has reviewed.")] = False,
    import_id: Annotated[int | None, typer.Option(min=1, max=2**62, help="Only this import's posts.")] = None,
    output: Output = None,
) -> None:
    """Write the reviewed posts."""
    from claimscan_core.desk import export as exporting
    from claimscan_core.desk.workspace import Workspace

    with open_output(output) as target:
        count = exporting.export(Workspace(), format_name, target, everything, import_id)
    say(f"Posts exported: {count:,}." + ("" if count or everything else " Add --all for the unreviewed ones."))


@app.command()
def retrain() -> None:
    """Learn from the saved reviews, and use the new model if it is better. Prints the new model's version."""
    from claimscan_core.desk import retraining, runs
    from claimscan_core.desk.workspace import Workspace

    workspace = Workspace()
    if not (run_id := runs.register(workspace)):
        raise ClaimScanError("Retrain is running already. Follow or cancel it on the Models page.")
    with training_bars() as show:
        run = retraining.retrain(
            workspace, run_id, lambda now: show("Retrain", round(100 * now["share"]), 100, [0, *now["losses"]][-1])
        )
    if not run.model:
        raise ClaimScanError(run.message)
    say(run.message)
    print(run.model)


@app.command()
def train(
    recipe: Annotated[str, typer.Argument(help="A TOML file, or the name of a shipped recipe: default.")],
    data: Annotated[Path, typer.Option(help="The folder that the recipe's paths start from.")] = Path("../shared/data"),
    run: Annotated[Path | None, typer.Option(help="The folder for checkpoints. Default: runs/NAME.")] = None,
    device: Device = None,
) -> None:
    """Train a bundle and print its folder. After a kill, the same command goes on from the last checkpoint."""
    from claimscan_core.settings import Settings
    from claimscan_core.training.recipe import read_recipe

    plan = read_recipe(recipe)
    from claimscan_core.training import train as training

    with training_bars() as on_progress:
        bundle = training.train(plan, data, run or Path("runs", plan.name), on_progress, device or Settings().device)
    print(bundle)


@app.command()
def evaluate(
    file: Annotated[Path, typer.Argument(help="A file with spans, or JSONL with a label of 0 or 1.")],
    model: Model = None,
    device: Device = None,
) -> None:
    """Measure a model on a labelled file, and print the metrics as JSON."""
    from claimscan_core.training.corpora import read_examples
    from claimscan_core.training.metrics import measure

    examples = read_examples(file)
    from claimscan_core.scanner import Scanner

    with download_bar() as on_download:
        scanner = Scanner(model, device=device, on_download=on_download)
    scans = []
    with counter("posts scanned") as show:
        for start in range(0, len(examples), _SCAN_CHUNK):
            scans += scanner.scan(example.text for example in examples[start : start + _SCAN_CHUNK])
            show(len(scans))
    print(json.dumps({"model": scanner.version, **measure(examples, scans)}, indent=2))


@app.command()
def mine_imho(
    dump: File,
    output: Output = None,
    per_subreddit: Annotated[int | None, typer.Option(min=1, help="Keep at most so many from each subreddit.")] = None,
) -> None:
    """Write the opinion sentences of a Reddit dump (.zst, .gz or NDJSON), one a line."""
    from claimscan_core.formats.reddit import read_comments
    from claimscan_core.training.imho import mine

    with open_output(output) as target, open_input(dump, rewind=False) as source, counter("sentences") as show:
        for done, sentence in enumerate(mine(read_comments(source), per_subreddit), start=1):
            target.write(f"{sentence}\n".encode())
            show(done)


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
