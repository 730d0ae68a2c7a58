"""Has a student learn a teacher's scores. They are for words and sentences, so the two need not share a tokeniser."""

import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from claimscan_core.disk import write_whole
from claimscan_core.models.runtime import Runtime, Scores
from claimscan_core.training.losses import UNKNOWN, Target
from claimscan_core.training.tagger import Lesson

_POSTS_A_FILE = 1024
_LABEL_SHARE = 0.2
"""How much a word's own label counts, where it has one, against the teacher's score."""


def teach(
    batches: Sequence[Sequence[Lesson]], teacher: Runtime, folder: Path, on_read: Callable[[int, int], None]
) -> list[list[Lesson]]:
    """The same batches with the teacher's targets. Its scores are kept in the folder, for a run that is resumed."""
    documents = list({lesson.document.text: lesson.document for batch in batches for lesson in batch}.values())
    scores = {}
    for start in range(0, len(documents), _POSTS_A_FILE):
        some, file = documents[start : start + _POSTS_A_FILE], folder / f"{start}.json"
        if not file.exists():
            write_whole(file, json.dumps([vars(one) for one in teacher.predict(some)]).encode())
        for document, stored in zip(some, json.loads(file.read_bytes()), strict=True):
            scores[document.text] = Scores(**stored)
        on_read(len(scores), len(documents))
    return [[one._replace(target=_taught(one.target, scores[one.document.text])) for one in batch] for batch in batches]


def _taught(target: Target, scores: Scores) -> Target:
    words = [
        score if label == UNKNOWN else score + _LABEL_SHARE * (label - score)
        for label, score in zip(target.words, scores.words, strict=True)
    ]
    return replace(target, words=words, sentences=scores.sentences, has_claim=scores.claim)
