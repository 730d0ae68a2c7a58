"""ClaimScan's own JSONL: a post a line, with spans in code points."""

import json
from collections.abc import Iterable
from typing import Any, BinaryIO

from claimscan_core.domain.declarations import known_fields
from claimscan_core.formats.annotation.labels import labelled_span
from claimscan_core.formats.annotation.offsets import with_spans
from claimscan_core.formats.reading import Record, Shape
from claimscan_core.formats.values import as_text, dig, read_fields
from claimscan_core.text.provenance import TRANSCRIPTIONS, Provenance
from claimscan_core.text.spans import rounded
from claimscan_core.text.types import Post, Scan, Source, Span

_REVIEW_FIELDS = ("note", "reviewer")
# Valid inside a JSON string, but many tools take them for the end of the line.
_LINE_BREAKS = {ord(letter): f"\\u{ord(letter):04x}" for letter in "\x85\u2028\u2029"}


def dump(record: Record) -> bytes:
    """Return a record as one line of JSON."""
    line = json.dumps(record, ensure_ascii=False)
    if "\x85" in line or "\u2028" in line or "\u2029" in line:
        line = line.translate(_LINE_BREAKS)
    return f"{line}\n".encode()


def read_source(value: Any) -> Source | None:
    """Return a `source` if it is one of ours. Other tools use that field for where a post was found."""
    return Source(value) if value in tuple(Source) else None


def read_span(span: Any, start: str = "start", end: str = "end") -> Span:
    """Read a span that is given as an object, or as a list that starts with its offsets."""
    if isinstance(span, dict):
        offsets, traits = (span[start], span[end]), span | {"kind": dig(span, "kind", "label", "labels")}
    else:
        offsets, traits = span[:2], {"kind": span[2:]}
    first, last = (int(str(offset).removesuffix(".0")) for offset in offsets)
    return labelled_span(first, last, traits)


def read_details(record: Record) -> dict[str, Any]:
    """Read the fields of a post that our own formats carry beside its text and spans."""
    fields = read_fields(Provenance, record) | {"transcription": read_transcription(record)}
    return fields | {name: as_text(record.get(name)) for name in _REVIEW_FIELDS}


def transcription_of(post: Provenance) -> Record:
    """Give the mark of a transcribed post, for a format that carries no other detail of where a post came from."""
    return {"transcription": post.transcription} if post.transcription else {}


def read_transcription(record: Record) -> str | None:
    """Read that mark. Other tools use the word for the text itself."""
    return value if (value := record.get("transcription")) in TRANSCRIPTIONS else None


def marked(post: Post, marks: Iterable[Any]) -> Post:
    """Return a post with these spans, each as `read_span` takes it."""
    return with_spans(post, ((read_span(mark), dig(mark, "text")) for mark in marks))


def _read(record: Record) -> Post:
    post = Post(
        record["text"], as_text(record.get("id")), None, read_source(record.get("source")), **read_details(record)
    )
    return post if record.get("spans") is None else marked(post, record["spans"])


KIND = "JSONL with spans"
SHAPE = Shape(KIND, lambda record: "text" in record and isinstance(record.get("spans"), list), _read)


def span_record(text: str, span: Span) -> Record:
    """Return a span with its text, and what else is known of it."""
    record: Record = {"start": span.start, "end": span.end, "text": text[span.start : span.end]}
    known = known_fields(span, Span)
    return record | {name: rounded(value) if isinstance(value, float) else value for name, value in known.items()}


def write(posts: Iterable[Post], stream: BinaryIO) -> None:
    """Write posts, leaving out the details that they lack."""
    for post in posts:
        spans = [span_record(post.text, span) for span in post.spans or ()]
        labels = {name: getattr(post, name) for name in (*_REVIEW_FIELDS, "claim_score", "lang")}
        details = known_fields(post, Provenance) | {name: value for name, value in labels.items() if value is not None}
        stream.write(dump({"id": post.id, "text": post.text, "spans": spans, "source": post.source} | details))


def scan_record(post_id: str, scan: Scan) -> Record:
    """Return the record that `claimscan scan` writes for a post."""
    sentences = [{"start": part.start, "end": part.end, "score": round(part.score or 0, 4)} for part in scan.sentences]
    return {
        "id": post_id,
        "text": scan.text,
        "claim_score": round(scan.claim_score, 4),
        "spans": [span_record(scan.text, span) for span in scan.spans],
        "sentences": sentences,
        "english": scan.english,
        "source": Source.MODEL if scan.read else Source.NONE,
    } | ({"lang": scan.lang} if scan.lang else {})
