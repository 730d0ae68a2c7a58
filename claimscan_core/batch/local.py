"""Scans a stream of posts on this machine.

Cutting and decoding text is Python's work, and one process cannot keep a card busy. So for a long stream on a GPU,
several processes each hold the model and take whole chunks: while one waits for the card, the others prepare.
"""

import gc
import multiprocessing
import os
import signal
from collections import Counter, deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import closing
from itertools import chain, islice
from typing import NamedTuple

from claimscan_core.batch.files import CHUNK_POSTS, Named, in_chunks, records
from claimscan_core.errors import ClaimScanError
from claimscan_core.formats.annotation.jsonl import dump
from claimscan_core.formats.reading import Record
from claimscan_core.models.runtime import cores
from claimscan_core.models.runtime.device import choose_device
from claimscan_core.scanner import Scanner
from claimscan_core.settings import Settings

GPU_CHUNK_POSTS, ALONE_FOR_POSTS = 4096, 16_384
"""A helper takes seconds to start, so a shorter stream does without."""
_MOST_HELPERS, _CARD_BYTES_EACH, _RAM_BYTES_EACH = 12, 3 * 2**30, 3 * 2**30

_helper: Scanner


class Results(NamedTuple):
    """A scanned chunk, as lines of JSON or else as records. `unread` counts by language what the model cannot read."""

    lines: list[bytes]
    records: list[Record]
    unread: Counter[str | None]


def scan_chunk(scanner: Scanner, posts: Sequence[Named], as_lines: bool) -> Results:
    """Scan one chunk. Lines travel between processes much faster than records do."""
    found = records(posts, scans := scanner.scan([post.text for post in posts]))
    unread = Counter(scan.lang for scan in scans if not scan.read)
    return Results(list(map(dump, found)), [], unread) if as_lines else Results([], found, unread)


def helpers_for(scanner: Scanner, device: str | None) -> int:
    """Return how many helper processes fit the cores, the free RAM and the free memory of the chosen card.

    On a CPU there are none, since the model's own threads fill the cores.
    """
    if not scanner.device.startswith("GPU"):
        return 0
    import psutil
    import torch

    on_card = torch.cuda.mem_get_info(choose_device(device or Settings().device))[0] // _CARD_BYTES_EACH
    # A helper needs at least the RAM that this process took to load the same model.
    in_ram = psutil.virtual_memory().available // max(_RAM_BYTES_EACH, psutil.Process().memory_info().rss)
    count: int = min(cores.usable(), _MOST_HELPERS, on_card, in_ram)
    return count if count > 1 else 0


def scan_stream(
    posts: Iterable[Named], scanner: Scanner, load: Callable[[], Scanner], helpers: int, as_lines: bool = True
) -> Iterator[Results]:
    """Yield the results in order. Each helper calls `load`, which has to be picklable."""
    posts = iter(posts)
    most = GPU_CHUNK_POSTS if helpers or scanner.device != "CPU" else CHUNK_POSTS
    for chunk in in_chunks(islice(posts, ALONE_FOR_POSTS) if helpers else posts, first=2, most=most):
        yield scan_chunk(scanner, chunk, as_lines)
    if first := list(islice(posts, 1)):
        with closing(_spread(in_chunks(chain(first, posts), most, most), load, helpers, as_lines)) as results:
            yield from results


def _spread(
    chunks: Iterable[list[Named]], load: Callable[[], Scanner], helpers: int, as_lines: bool
) -> Generator[Results, None, None]:
    pool = ProcessPoolExecutor(helpers, multiprocessing.get_context("spawn"), _start_helper, (load,))
    running: deque[Future[Results]] = deque()
    try:
        for chunk in chunks:
            running.append(pool.submit(_help, chunk, as_lines))
            if len(running) > 2 * helpers:
                yield running.popleft().result()
        yield from (future.result() for future in running)
    except BrokenProcessPool as error:
        raise ClaimScanError(
            "A scanning process has stopped. To scan in one process, set OMP_NUM_THREADS to 1."
        ) from error
    finally:
        pool.shutdown(cancel_futures=True)


def _start_helper(load: Callable[[], Scanner]) -> None:
    global _helper
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.environ["OMP_NUM_THREADS"] = "1"
    gc.set_threshold(50_000)
    _helper = load()


def _help(posts: Sequence[Named], as_lines: bool) -> Results:
    return scan_chunk(_helper, posts, as_lines)
