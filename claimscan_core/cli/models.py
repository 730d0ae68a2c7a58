"""Commands that train and measure models."""

import json
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from claimscan_core.cli.files import open_input, open_output
from claimscan_core.cli.options import Device, File, Level, Model, Output
from claimscan_core.cli.terminal import counter, download_bar, say, say_gpu_hint, training_bars
from claimscan_core.errors import ClaimScanError

app = typer.Typer()

_SCANNED_AT_ONCE = 512


@app.command()
def retrain() -> None:
    """Learn from the saved reviews, and use the new model if it is better. Prints the new model's version."""
    from claimscan_core.desk.retrain import job, runs
    from claimscan_core.desk.workspace import Workspace

    workspace = Workspace(create=False)
    if not (run_id := runs.register(workspace)):
        raise ClaimScanError("Retrain is running already. Follow or cancel it on the Models page.")
    with training_bars() as show:
        run = job.retrain(
            workspace, run_id, lambda now: show("Retrain", round(100 * now["share"]), 100, [0, *now["losses"]][-1])
        )
    if not run.model:
        raise ClaimScanError(run.message)
    say(run.message)
    print(run.model)


@app.command()
def train(
    recipe: Annotated[str, typer.Argument(help="A TOML file, or the name of a shipped recipe, such as default.")],
    data: Annotated[Path, typer.Option(help="The folder that the recipe's paths start from.")] = Path(),
    run: Annotated[Path | None, typer.Option(help="The folder for checkpoints. Default: runs/NAME.")] = None,
    device: Device = None,
) -> None:
    """Train a bundle and print its folder. After a kill, the same command goes on from the last checkpoint."""
    from claimscan_core.settings import Settings
    from claimscan_core.training.recipe import JudgeRecipe, find_file, read_recipe

    plan = read_recipe(recipe)
    paths = [plan.pairs] if isinstance(plan, JudgeRecipe) else [one.path for one in plan.corpora.values()]
    if (data == Path() or not data.is_dir()) and not all(find_file(path, data).exists() for path in paths):
        raise ClaimScanError("Name the folder with the training files, as --data FOLDER. docs/training.md lists them.")
    from claimscan_core.training.train import train as train_scanner
    from claimscan_core.training.train_judge import train_judge

    training = partial(train_judge, plan) if isinstance(plan, JudgeRecipe) else partial(train_scanner, plan)
    say_gpu_hint(device)
    with training_bars() as on_progress:
        bundle = training(data, run or Path("runs", plan.name), on_progress, device or Settings().device)
    print(bundle)


@app.command()
def evaluate(
    file: Annotated[Path, typer.Argument(help="A file with spans, or JSONL with a label of 0 or 1.")],
    model: Model = None,
    sensitivity: Level = None,
    device: Device = None,
    errors: Annotated[Path | None, typer.Option(help="Write the mistakes here as JSONL, the worst first.")] = None,
    explain: Annotated[
        Path | None, typer.Option(help="Sentences from mine-imho. Each mistake is given its nearest.")
    ] = None,
) -> None:
    """Measure a model on a labelled file, and print the metrics as JSON."""
    from claimscan_core.formats.annotation.jsonl import dump
    from claimscan_core.training.data.corpora import read_examples
    from claimscan_core.training.judging.metrics import measure
    from claimscan_core.training.judging.mistakes import mistakes

    if explain and not errors:
        raise ClaimScanError("--explain adds to the list of mistakes. Name a file for that with --errors.")
    examples, corpus = read_examples(file), []
    if explain:
        with open_input(explain, rewind=False) as source:
            corpus = source.read().decode("utf-8-sig", errors="replace").splitlines()
    from claimscan_core.scanner import Scanner

    with download_bar() as on_download:
        scanner = Scanner(model, device=device, sensitivity=sensitivity, on_download=on_download)
    scans = []
    with counter("posts scanned") as show:
        for start in range(0, len(examples), _SCANNED_AT_ONCE):
            scans += scanner.scan(example.text for example in examples[start : start + _SCANNED_AT_ONCE])
            show(len(scans))
    print(json.dumps({"model": scanner.version, **measure(examples, scans)}, indent=2))
    if errors:
        with open_output(errors, sources=[file, explain or file]) as target:
            target.writelines(map(dump, mistakes(examples, scans, corpus)))


@app.command()
def mine_imho(
    dump: File,
    output: Output = None,
    per_subreddit: Annotated[int | None, typer.Option(min=1, help="Keep at most so many from each subreddit.")] = None,
) -> None:
    """Write the opinion sentences of a Reddit dump (.zst, .gz or NDJSON), one a line."""
    from claimscan_core.formats.platforms.reddit_dump import read_comments
    from claimscan_core.training.data.imho import mine

    with (
        open_output(output, sources=[dump]) as target,
        open_input(dump, rewind=False) as source,
        counter("sentences") as show,
    ):
        for done, sentence in enumerate(mine(read_comments(source), per_subreddit), start=1):
            target.write(f"{sentence}\n".encode())
            show(done)
