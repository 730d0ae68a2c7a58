"""ClaimScan's own JSONL: a post a line, with spans in code points."""

import json
from collections.abc import Iterable
from typing import Any, BinaryIO

from claimscan_core.formats.reading import Record, Shape
from claimscan_core.formats.values import as_count, as_text
from claimscan_core.text.types import KINDS, Post, Scan, Source, Span

_DETAILS = ("author", "date", "url", "quoted", "note", "reviewer")
# Valid inside a JSON string, but many tools take them for the end of the line.
_LINE_BREAKS = {ord(letter): f"\\u{ord(letter):04x}" for letter in "\x85\u2028\u2029"}


def dump(record: Record) -> bytes:
    """One line of JSON."""
    line = json.dumps(record, ensure_ascii=False)
    if "\x85" in line or "\u2028" in line or "\u2029" in line:
        line = line.translate(_LINE_BREAKS)
    return f"{line}\n".encode()


def read_source(value: Any) -> Source | None:
    """Our `source`, if it is one: other tools use the word for where a post was found."""
    return Source(value) if value in tuple(Source) else None


def read_span(span: Any, start: str = "start", end: str = "end") -> Span:
    """A span given as an object, or as a list that starts with its offsets."""
    offsets = (span[start], span[end]) if isinstance(span, dict) else span[:2]
    first, last = (int(str(offset).removesuffix(".0")) for offset in offsets)
    return Span(first, last, kind=span.get("kind") if isinstance(span, dict) and span.get("kind") in KINDS else None)


def _read(record: Record) -> Post:
    spans = record.get("spans")
    return Post(
        record["text"],
        as_text(record.get("id")),
        None if spans is None else tuple(map(read_span, spans)),
        read_source(record.get("source")),
        reach=as_count(record.get("reach")),
        claim_score=None,
        tokens=None,
        **{name: as_text(record.get(name)) for name in _DETAILS},
    )


SHAPE = Shape("JSONL with spans", lambda record: "text" in record and isinstance(record.get("spans"), list), _read)


def span_record(text: str, span: Span) -> Record:
    """A span with its text, and its score if it has one."""
    record: Record = {"start": span.start, "end": span.end, "text": text[span.start : span.end]}
    return record if span.score is None else record | {"score": round(span.score, 4)}


def write(posts: Iterable[Post], stream: BinaryIO) -> None:
    """Write posts, leaving out the details that they lack."""
    for post in posts:
        spans = [span_record(post.text, span) for span in post.spans or ()]
        details = {
            name: value for name in (*_DETAILS, "reach", "claim_score") if (value := getattr(post, name)) is not None
        }
        stream.write(dump({"id": post.id, "text": post.text, "spans": spans, "source": post.source} | details))


def scan_record(post_id: str, scan: Scan) -> Record:
    """A line of `claimscan scan`."""
    sentences = [{"start": part.start, "end": part.end, "score": round(part.score or 0, 4)} for part in scan.sentences]
    return {
        "id": post_id,
        "text": scan.text,
        "claim_score": round(scan.claim_score, 4),
        "spans": [span_record(scan.text, span) for span in scan.spans],
        "sentences": sentences,
        "english": scan.english,
        "source": Source.MODEL,
    }
