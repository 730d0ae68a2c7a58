"""Parquet files, whose rows are read as JSON records are."""

from collections.abc import Iterator
from typing import Any, BinaryIO

from claimscan_core.errors import ClaimScanError


def read_parquet(stream: BinaryIO) -> Iterator[tuple[int, Any]]:
    """Yield each row's number and record."""
    import pyarrow
    import pyarrow.parquet

    try:
        batches = pyarrow.parquet.ParquetFile(stream).iter_batches(batch_size=2000)
        yield from enumerate((record for batch in batches for record in batch.to_pylist()), start=1)
    except (pyarrow.ArrowException, OSError, ValueError, OverflowError) as error:
        raise ClaimScanError(f"This Parquet file is damaged ({error}). Export it again.") from error
