"""The command that highlights files, in this process or on Ray."""

from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from pathlib import Path
from typing import Annotated, BinaryIO

import typer

from claimscan_core.cli.options import Column, Device, Level, Model, Output, chosen_columns
from claimscan_core.cli.terminal import counter, download_bar, open_input, open_output, say
from claimscan_core.errors import ClaimScanError
from claimscan_core.formats.reading import Columns, Record

app = typer.Typer()


class Format(StrEnum):
    """What `scan` can write."""

    JSONL = "jsonl"
    PARQUET = "parquet"


class Engine(StrEnum):
    """Where `scan` runs."""

    LOCAL = "local"
    RAY = "ray"


@app.command()
def scan(
    paths: Annotated[
        list[Path], typer.Argument(allow_dash=True, metavar="FILE...", help="Files or folders; - is standard input.")
    ],
    format_name: Annotated[Format, typer.Option("--format")] = Format.JSONL,
    model: Model = None,
    sensitivity: Level = None,
    output: Output = None,
    device: Device = None,
    engine: Annotated[Engine, typer.Option(help="ray spreads the work over a cluster.")] = Engine.LOCAL,
    text_column: Column = None,
    id_column: Column = None,
) -> None:
    """Highlight the claims in files, and store nothing."""
    from claimscan_core.batch.files import list_files

    files, columns = list_files(paths), chosen_columns(text_column, id_column)
    if format_name == Format.PARQUET and not output:
        raise ClaimScanError("Parquet is not text. Name a file for it with -o.")
    if engine == Engine.RAY:
        _on_ray(files, columns, format_name, output, model, device, sensitivity)
    else:
        with open_output(output) as target:
            _write(_here(files, columns, model, device, sensitivity), format_name, target, files)


def _here(
    files: Sequence[Path], columns: Columns, model: str | None, device: str | None, sensitivity: str | None
) -> Iterator[list[Record]]:
    from claimscan_core.batch.files import Named, in_chunks, read_named, records
    from claimscan_core.scanner import Scanner

    def posts() -> Iterator[Named]:
        for file in files:
            with open_input(file) as source:
                yield from read_named(source, file, columns, len(files) == 1, say)

    scanner = None
    for chunk in in_chunks(posts(), first=2):
        if scanner is None:  # Not before, so that a file that cannot be read says so at once.
            with download_bar() as on_download:
                scanner = Scanner(model, device=device, sensitivity=sensitivity, on_download=on_download)
        yield records(chunk, scanner.scan)


def _on_ray(
    files: Sequence[Path],
    columns: Columns,
    format_name: Format,
    output: Path | None,
    model: str | None,
    device: str | None,
    sensitivity: str | None,
) -> None:
    from claimscan_core.batch import ray as cluster
    from claimscan_core.models.bundle.registry import Registry
    from claimscan_core.settings import Settings

    if not all(file.is_file() for file in files):
        raise ClaimScanError("Ray cannot read standard input or a pipe. Save the posts to a file first.")
    if (parts := output is not None and output.is_dir()) and output and any(output.iterdir()):
        raise ClaimScanError(f"The folder {output} is not empty. Choose an empty one for the results.")
    next(_here(files, columns, model, device, sensitivity), None)  # Downloads the model, and finds most faults early.
    settings = Settings()
    registry = Registry(settings.home, settings.model)
    job = files, columns, registry.find(model), device or settings.device, sensitivity or registry.sensitivity
    if parts and output:
        with cluster.connected():
            cluster.write_parts(cluster.scanned(*job), output, parquet=format_name == Format.PARQUET)
    else:
        with open_output(output) as target, cluster.connected():
            _write(cluster.chunks_of(cluster.scanned(*job)), format_name, target, files)


def _write(chunks: Iterable[list[Record]], format_name: Format, target: BinaryIO, files: Sequence[Path]) -> None:
    from claimscan_core.formats.annotation.jsonl import dump

    def counted() -> Iterator[list[Record]]:
        done = 0
        with counter("posts scanned") as show:
            for chunk in chunks:
                yield chunk
                show(done := done + len(chunk))
        if not done:
            where = files[0] if len(files) == 1 else "those files"
            raise ClaimScanError(f"No posts were found in {where}. Check that, or name a column with --text-column.")

    if format_name == Format.PARQUET:
        from claimscan_core.formats import scans_parquet

        scans_parquet.write(counted(), target)
        return
    for chunk in counted():
        target.writelines(map(dump, chunk))
        target.flush()
