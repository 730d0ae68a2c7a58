"""ClaimScan's own JSONL: a post a line, with spans in code points."""

import json
from collections.abc import Iterable
from typing import Any, BinaryIO

from claimscan_core.formats.annotation.labels import kind_of
from claimscan_core.formats.annotation.offsets import with_spans
from claimscan_core.formats.reading import Record, Shape
from claimscan_core.formats.values import as_count, as_text, dig
from claimscan_core.text.spans import rounded
from claimscan_core.text.types import DETAILS, Post, Scan, Source, Span

_FIELDS = (*DETAILS, "note", "reviewer")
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
    if isinstance(span, dict):
        offsets, label = (span[start], span[end]), dig(span, "kind", "label", "labels")
    else:
        offsets, label = span[:2], span[2:]
    first, last = (int(str(offset).removesuffix(".0")) for offset in offsets)
    return Span(first, last, kind=kind_of(label))


def read_details(record: Record) -> dict[str, Any]:
    """The fields of a post that our own formats carry beside its text and spans."""
    return {name: (as_count if name == "reach" else as_text)(record.get(name)) for name in _FIELDS}


def marked(post: Post, marks: Iterable[Any]) -> Post:
    """A post with these spans, each as `read_span` takes it."""
    return with_spans(post, ((read_span(mark), dig(mark, "text")) for mark in marks))


def _read(record: Record) -> Post:
    post = Post(
        record["text"], as_text(record.get("id")), None, read_source(record.get("source")), **read_details(record)
    )
    return post if record.get("spans") is None else marked(post, record["spans"])


SHAPE = Shape("JSONL with spans", lambda record: "text" in record and isinstance(record.get("spans"), list), _read)


def span_record(text: str, span: Span) -> Record:
    """A span with its text, and what else is known of it."""
    record: Record = {"start": span.start, "end": span.end, "text": text[span.start : span.end]}
    known = {"score": rounded(span.score), "kind": span.kind, "worth": rounded(span.worth)}
    return record | {name: value for name, value in known.items() if value is not None}


def write(posts: Iterable[Post], stream: BinaryIO) -> None:
    """Write posts, leaving out the details that they lack."""
    for post in posts:
        spans = [span_record(post.text, span) for span in post.spans or ()]
        details = {
            name: value for name in (*_FIELDS, "claim_score", "lang") if (value := getattr(post, name)) is not None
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
    } | ({"lang": scan.lang} if scan.lang else {})
