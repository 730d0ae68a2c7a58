"""Has a student learn a teacher's scores. They are for words and sentences, so the two need not share a tokeniser."""

import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from claimscan_core.disk import write_whole
from claimscan_core.models.bundle.manifest import Decoding, Manifest
from claimscan_core.models.decoding import find_claims
from claimscan_core.models.runtime.base import Scores
from claimscan_core.models.traits import read_traits
from claimscan_core.scanner import load_runtime
from claimscan_core.text.types import KINDS
from claimscan_core.training.data.targets import UNKNOWN, ClaimTarget
from claimscan_core.training.fitting.tagger import Lesson

_POSTS_A_FILE = 1024
_LABEL_SHARE = 0.3
"""How much a word's own label counts, where it has one, against the teacher's score."""


def teach(
    batches: Sequence[Sequence[Lesson]], teacher: Path, device: str, folder: Path, on_read: Callable[[int, int], None]
) -> list[list[Lesson]]:
    """Return the same batches with the teacher's targets.

    Its scores are kept in the folder, for a run that is resumed.
    """
    runtime, decoding = load_runtime(teacher, device)[0], Manifest.read(teacher).decoding
    documents = list({lesson.document.text: lesson.document for batch in batches for lesson in batch}.values())
    scores = {}
    for start in range(0, len(documents), _POSTS_A_FILE):
        some, file = documents[start : start + _POSTS_A_FILE], folder / f"{start}.json"
        if not file.exists():
            write_whole(file, json.dumps([vars(one) for one in runtime.predict(some)]).encode())
        for document, stored in zip(some, json.loads(file.read_bytes()), strict=True):
            scores[document.text] = Scores(**stored)
        on_read(len(scores), len(documents))
    return [[_taught(lesson, scores[lesson.document.text], decoding) for lesson in batch] for batch in batches]


def _taught(lesson: Lesson, scores: Scores, decoding: Decoding) -> Lesson:
    target = lesson.target
    target = replace(
        target, words=_blend(target.words, scores.words), sentences=scores.sentences, has_claim=scores.claim
    )
    if scores.starts:
        runs = find_claims(lesson.document, scores, decoding)
        found = (ClaimTarget(run, read_traits(scores, run, len(KINDS))) for run in runs)
        target = replace(target, starts=_blend(target.starts, scores.starts), claims=target.claims or list(found))
    return lesson._replace(target=target)


def _blend(labels: Sequence[float], scores: Sequence[float]) -> list[float]:
    return [
        score if label == UNKNOWN else score + _LABEL_SHARE * (label - score)
        for label, score in zip(labels, scores, strict=True)
    ]
