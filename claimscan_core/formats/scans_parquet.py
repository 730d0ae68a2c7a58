"""The results of `claimscan scan` as Parquet, with the same fields as its JSONL."""

from collections.abc import Iterable, Sequence
from typing import BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from claimscan_core.domain.declarations import optional_fields
from claimscan_core.formats.reading import Record
from claimscan_core.text.types import Span

_OFFSETS = [("start", pa.int64()), ("end", pa.int64())]
_TYPES = {str: pa.string(), float: pa.float64(), bool: pa.bool_()}
_CLAIM = [("text", pa.string()), *((field.name, _TYPES[field.type]) for field in optional_fields(Span))]
SCHEMA = pa.schema(
    {
        "id": pa.string(),
        "text": pa.string(),
        "claim_score": pa.float64(),
        "spans": pa.list_(pa.struct([*_OFFSETS, *_CLAIM])),
        "sentences": pa.list_(pa.struct([*_OFFSETS, ("score", pa.float64())])),
        "english": pa.bool_(),
        "source": pa.string(),
        "lang": pa.string(),
        "time": pa.string(),
        "transcription": pa.string(),
    }
)


def write(chunks: Iterable[Sequence[Record]], stream: BinaryIO) -> None:
    """Write a row group a chunk."""
    with pq.ParquetWriter(stream, SCHEMA, compression="zstd") as writer:
        for chunk in chunks:
            writer.write_table(pa.Table.from_pylist(chunk, SCHEMA))


def records(table: pa.Table) -> list[Record]:
    """Return the rows as JSONL has them, in which what is unknown is absent."""
    return [_known(row) | {"spans": list(map(_known, row["spans"]))} for row in table.to_pylist()]


def _known(fields: Record) -> Record:
    return {name: value for name, value in fields.items() if value is not None}
