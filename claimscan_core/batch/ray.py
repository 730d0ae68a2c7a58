"""Maps the scanner over files with Ray Data, on the cluster that RAY_ADDRESS names or else on this machine."""

import io
import logging
import os
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import pyarrow as pa

from claimscan_core.batch.files import Named, in_chunks, read_named
from claimscan_core.batch.local import Results, scan_chunk
from claimscan_core.errors import ClaimScanError
from claimscan_core.formats import scans_parquet
from claimscan_core.formats.annotation.jsonl import dump
from claimscan_core.formats.reading import Choices
from claimscan_core.models.bundle.zip import pack
from claimscan_core.scanner import Scanner
from claimscan_core.text.types import Source

_ACTORS_PER_GPU = 8  # Cutting and decoding text is Python's work, and one process cannot keep a card busy.
_BLOCK_BYTES = 2**18  # About a thousand tweets: what a killed actor's successor has to do again.
_NAMED = pa.schema(dict.fromkeys(Named._fields, pa.string()))
_LOCAL = {
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # On any system, this binds Ray to loopback.
    # Even with its statistics off, Ray asks three cloud providers' metadata addresses where it is running.
    # A proxy without a host makes such a request fail before it opens a socket.
    "http_proxy": "http://",
    "no_proxy": "",
    "NO_PROXY": "",
}


@contextmanager
def connected() -> Iterator[None]:
    """Join or start Ray, and change this process's environment to suit it. What it prints goes to standard error."""
    address = os.environ.get("RAY_ADDRESS") or "local"
    os.environ.update({"RAY_USAGE_STATS_ENABLED": "0"} | (_LOCAL if address == "local" else {}))
    with redirect_stdout(sys.stderr):
        try:
            import ray
            import ray.data
        except ImportError as error:
            raise ClaimScanError("--engine ray needs Ray. In ClaimScan's folder, run: pip install '.[ray]'") from error
        try:
            ray.init(address, include_dashboard=False, logging_level=logging.ERROR)
        except (ConnectionError, ValueError) as error:
            raise ClaimScanError(f"Ray at {address} cannot be used ({error}). Check RAY_ADDRESS.") from error
        try:
            context = ray.data.DataContext.get_current()
            context.execution_options.preserve_order = True
            context.target_max_block_size = _BLOCK_BYTES
            context.enable_progress_bars = context.print_on_execution_start = False
            logging.getLogger("ray.data").setLevel(logging.ERROR)
            yield
        except ray.exceptions.RayError as error:
            cause = getattr(error, "cause", None) or error
            raise ClaimScanError(f"The scan on Ray failed: {cause}") from error
        finally:
            ray.shutdown()


def scanned(files: Sequence[Path], choices: Choices, bundle: Path, device: str, sensitivity: str) -> Any:
    """Return a lazy dataset of the results, in order. Every node must see the files; the model travels to them."""
    import ray

    resources = ray.cluster_resources()
    cpus, gpus = int(resources["CPU"]), 0 if device == "cpu" else int(resources.get("GPU", 0))
    actors = min(cpus, gpus * _ACTORS_PER_GPU) or cpus
    named = [{"path": str(file), "place": str(file.absolute())} for file in files]
    posts = ray.data.from_items(named, override_num_blocks=len(files)).map_batches(
        _read, batch_size=1, batch_format="pyarrow", fn_args=(choices, len(files) == 1), num_cpus=0.1
    )
    return posts.map_batches(
        _Actor,
        batch_size=None,
        batch_format="pyarrow",
        fn_constructor_args=(ray.put(pack(bundle)), "cuda" if gpus else "cpu", sensitivity),
        compute=ray.data.ActorPoolStrategy(min_size=1, max_size=actors, initial_size=actors),
        num_cpus=0.8,  # The rest of each core reads and writes.
        num_gpus=1 / -(-actors // gpus) if gpus else 0,
        max_restarts=-1,
        max_task_retries=5,
    )


def chunks_of(dataset: Any, as_lines: bool) -> Iterator[Results]:
    """Bring a dataset's results to this process."""
    for found in map(scans_parquet.records, dataset.iter_batches(batch_size=None, batch_format="pyarrow")):
        unread = Counter(record.get("lang") for record in found if record["source"] == Source.NONE)
        yield Results(list(map(dump, found)), [], unread) if as_lines else Results([], found, unread)


def write_parts(dataset: Any, folder: Path, parquet: bool) -> None:
    """Have each node write its own results into a folder that they share. The files' names sort in input order."""
    from ray.data.datasource import BlockBasedFileDatasink

    class Lines(BlockBasedFileDatasink):  # type: ignore[misc]
        def write_block_to_file(self, block: Any, file: Any) -> None:
            file.write(b"".join(map(dump, scans_parquet.records(block.to_arrow()))))

    place, options = str(folder.absolute()), {"num_cpus": 0.1}
    if parquet:
        dataset.write_parquet(place, ray_remote_args=options)
    else:
        dataset.write_datasink(Lines(place, file_format="jsonl"), ray_remote_args=options)


def _read(files: pa.Table, choices: Choices, alone: bool) -> Iterator[pa.Table]:
    for file in files.to_pylist():
        with Path(file["place"]).open("rb") as source:
            posts = read_named(source, Path(file["path"]), choices, alone, lambda line: print(line, file=sys.stderr))
            for chunk in in_chunks(posts):
                yield pa.Table.from_pylist([post._asdict() for post in chunk], _NAMED)


class _Actor:
    """A Ray actor that holds one model and scans blocks of posts."""

    def __init__(self, packed: Any, device: str, sensitivity: str) -> None:
        import ray

        with tempfile.TemporaryDirectory() as folder, ZipFile(io.BytesIO(ray.get(packed))) as archive:
            archive.extractall(folder)
            self._scanner = Scanner(Path(folder), device=device, sensitivity=sensitivity)

    def __call__(self, posts: pa.Table) -> pa.Table:
        named = [Named(**post) for post in posts.to_pylist()]
        return pa.Table.from_pylist(scan_chunk(self._scanner, named, as_lines=False).records, scans_parquet.SCHEMA)
