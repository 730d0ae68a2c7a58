"""The command that highlights files, in this process or on Ray."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from functools import cache, partial
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, BinaryIO

import typer

from claimscan_core.cli.files import open_input, open_output
from claimscan_core.cli.options import (
    Column,
    Device,
    Encoding,
    HeaderRow,
    Level,
    Model,
    Output,
    Part,
    Transcript,
    Wrapped,
    chosen_columns,
)
from claimscan_core.cli.terminal import counter, download_bar, say, say_gpu_hint
from claimscan_core.errors import ClaimScanError
from claimscan_core.formats.reading import Choices

if TYPE_CHECKING:
    from claimscan_core.batch.local import Results
    from claimscan_core.models.speech.listening import Listener

app = typer.Typer()


class Format(StrEnum):
    """The formats in which `scan` can write its results."""

    JSONL = "jsonl"
    PARQUET = "parquet"


class Engine(StrEnum):
    """The places where `scan` can run: on this machine, or on a Ray cluster."""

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
    encoding: Encoding = None,
    part: Part = None,
    header_row: HeaderRow = None,
    transcript: Transcript = None,
    wrapped: Wrapped = None,
) -> None:
    """Highlight the claims in files, and store nothing."""
    from claimscan_core.batch.files import list_files

    files = list_files(paths)
    columns = chosen_columns(text=text_column, id=id_column)
    choices = Choices(columns, encoding, part, header_row, transcript, wrapped=wrapped)
    if format_name == Format.PARQUET and not output:
        raise ClaimScanError("Parquet is not text. Name a file for it with -o.")
    if engine == Engine.RAY:
        _on_ray(files, choices, format_name, output, model, device, sensitivity)
    else:
        with open_output(output, sources=files) as target:
            _write(_here(files, choices, format_name, model, device, sensitivity), format_name, target, files)


def _here(
    files: Sequence[Path],
    choices: Choices,
    format_name: Format,
    model: str | None,
    device: str | None,
    sensitivity: str | None,
) -> Iterator["Results"]:
    from claimscan_core.batch import local
    from claimscan_core.batch.files import Named, read_named
    from claimscan_core.scanner import Scanner
    from claimscan_core.settings import Settings
    from claimscan_core.transcriber import load_listener

    @cache
    def listener() -> "Listener":
        with download_bar() as on_download:
            return load_listener(Settings(device=device) if device else Settings(), on_download)

    def read() -> Iterator[Named]:
        for file in files:
            with open_input(file) as source:
                yield from read_named(source, file, choices, len(files) == 1, say, listener)

    if first := list(islice(posts := read(), 2)):  # First, so that a file that cannot be read says so at once.
        say_gpu_hint(device)
        load = partial(Scanner, model, device=device, sensitivity=sensitivity)
        with download_bar() as on_download:
            scanner = load(on_download=on_download)
        yield from local.scan_stream(
            chain(first, posts), scanner, load, local.helpers_for(scanner, device), format_name == Format.JSONL
        )


def _on_ray(
    files: Sequence[Path],
    choices: Choices,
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
    # This downloads the model, and finds most faults early.
    next(_here(files, choices, format_name, model, device, sensitivity), None)
    settings = Settings()
    registry = Registry(settings.home, settings.model)
    job = files, choices, registry.find(model), device or settings.device, sensitivity or registry.sensitivity
    if parts and output:
        with cluster.connected():
            cluster.write_parts(cluster.scanned(*job), output, parquet=format_name == Format.PARQUET)
    else:
        with open_output(output, sources=files) as target, cluster.connected():
            chunks = cluster.chunks_of(cluster.scanned(*job), format_name == Format.JSONL)
            _write(chunks, format_name, target, files)


def _write(chunks: Iterable["Results"], format_name: Format, target: BinaryIO, files: Sequence[Path]) -> None:
    from claimscan_core.text.language import name_languages

    def counted() -> Iterator["Results"]:
        done, unread = 0, Counter[str | None]()
        with counter("posts scanned") as show:
            for chunk in chunks:
                yield chunk
                unread += chunk.unread
                show(done := done + len(chunk.lines or chunk.records))
        if not done:
            where = files[0] if len(files) == 1 else "those files"
            raise ClaimScanError(f"No posts were found in {where}. Check that, or name a column with --text-column.")
        if unread:
            remedy = " For those, add --model multilingual, which downloads 1.1 GB the first time."
            say(f"Posts that this model cannot read: {name_languages(unread)}.{remedy * _helps(unread)}")

    if format_name == Format.PARQUET:
        from claimscan_core.formats import scans_parquet

        scans_parquet.write((chunk.records for chunk in counted()), target)
        return
    for chunk in counted():
        target.writelines(chunk.lines)
        target.flush()


def _helps(unread: Iterable[str | None]) -> bool:
    from claimscan_core.models.bundle.manifest import MULTILINGUAL, Manifest, find_bundle

    return not {None, *Manifest.read(find_bundle(MULTILINGUAL)).languages}.isdisjoint(unread)
