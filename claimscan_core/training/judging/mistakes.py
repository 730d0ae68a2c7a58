"""The posts that a model got wrong, for reading."""

from collections.abc import Iterator, Sequence

from claimscan_core.formats.annotation.jsonl import span_record
from claimscan_core.formats.reading import Record
from claimscan_core.retrieval.tfidf import TfIdf
from claimscan_core.text.types import Scan
from claimscan_core.training.data.corpora import Example
from claimscan_core.training.judging.metrics import claims_right, token_f1, word_marks


def mistakes(examples: Sequence[Example], scans: Sequence[Scan], corpus: Sequence[str] = ()) -> Iterator[Record]:
    """Yield the model's mistakes, the worst first, each with the corpus's nearest sentence.

    In a file without labels, every highlight is a mistake.
    """
    index: TfIdf[str] = TfIdf()
    for sentence in corpus:
        index.add(sentence, sentence)
    judged = [(_rightness(example, scan), example, scan) for example, scan in zip(examples, scans, strict=True)]
    for rightness, example, scan in sorted(judged, key=lambda one: one[0]):
        if rightness == 1:
            return
        record: Record = {"text": example.text, "label": example.has_claim, "claim_score": round(scan.claim_score, 4)}
        if example.spans is not None:
            record |= {
                "token_f1": round(token_f1(*word_marks(example, scan)), 4),
                "expected": [span_record(scan.text, one) for one in example.spans],
            }
        record["found"] = [span_record(scan.text, span) for span in scan.spans]
        for sentence, cosine in index.find(example.text, 1):
            record["nearest"] = {"text": sentence, "cosine": round(cosine, 4)}
        yield record


def _rightness(example: Example, scan: Scan) -> float:
    if example.spans is not None:
        return (token_f1(*word_marks(example, scan)) + claims_right(example.text, example.spans, scan.spans)) / 2
    label = bool(example.has_claim)
    if label == bool(scan.spans) and example.has_claim in (None, scan.claim_score >= 0.5):
        return 1
    return 0.99 * (scan.claim_score if label else 1 - scan.claim_score)
