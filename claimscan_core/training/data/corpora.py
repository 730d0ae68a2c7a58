"""Labelled files, as examples to train on or to measure against."""

import hashlib
import json
from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from claimscan_core.errors import ClaimScanError
from claimscan_core.formats.annotation import jsonl
from claimscan_core.formats.reader import open_posts
from claimscan_core.text.sentences import segment
from claimscan_core.text.types import Post, Span

_TOP_GRADE, _TOP_PRIORITY = 2, 4
_WORTH_OF_CHOICE = {0: 0.35, 1: 1.0}  # What a desk passes over is mostly routine, not trivial.


@dataclass(frozen=True)
class Example:
    """A post labelled as a whole, or by its spans."""

    text: str
    has_claim: bool | None
    """This is None in a file without labels."""
    spans: tuple[Span, ...] | None = None
    tokens: tuple[Span, ...] | None = None
    """The corpus's own tokens, over which its span metrics are defined."""
    worth: float | None = None
    """A corpus that says only whether a post is worth checking gives one worth for all its claims."""


def read_examples(path: Path) -> list[Example]:
    """Read JSONL with `text` and perhaps `spans`, `label` or `checkworthy`; or any other file of posts."""
    try:
        with path.open("rb") as stream:
            if path.suffix.lower() == ".jsonl":
                examples = [_parse(line, number, path) for number, line in enumerate(stream, start=1) if line.strip()]
            else:
                with open_posts(stream, path.name, verbatim=True) as reading:
                    examples = [_example(entry.post) for entry in reading.entries if entry.post]
    except OSError as error:
        raise ClaimScanError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    if not examples:
        raise ClaimScanError(f"{path} holds no posts. Check the file.")
    return examples


def relabelled(examples: Iterable[Example], path: Path) -> list[Example]:
    """Return the posts for which a file of labels has spans, with those spans.

    Each line names its post by the first 16 digits of its `sha256`, so labels can be shared without others' text.
    """
    texts = {hashlib.sha256(one.text.encode()).hexdigest()[:16]: one.text for one in examples}
    try:
        records = [json.loads(line) for line in path.read_bytes().splitlines() if line.strip()]
        return [_labelled(one | {"text": texts[one["sha256"]]}) for one in records if one["sha256"] in texts]
    except OSError as error:
        raise ClaimScanError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    except (ValueError, LookupError, TypeError) as error:
        raise ClaimScanError(f'{path} does not hold labels. Give each line a "sha256" and "spans".') from error


def _labelled(record: dict[str, Any]) -> Example:
    post = jsonl.SHAPE.read(record)
    return _example(replace(post, spans=tuple(map(_graded, post.spans or (), record["spans"]))))


def _example(post: Post) -> Example:
    if not post.is_labelled:
        return Example(post.text, None)
    return Example(post.text, bool(post.spans), post.spans, post.tokens)


def _parse(line: bytes, number: int, path: Path) -> Example:
    try:
        record = json.loads(line)
        text = record["text"] + ""
        if "spans" in record:
            return _labelled(record)
        if "checkworthy" in record:
            return Example(text, None, worth=_WORTH_OF_CHOICE[record["checkworthy"]])
        return Example(text, {0: False, 1: True, None: None}[record.get("label")])
    except (ValueError, LookupError, TypeError) as error:
        raise ClaimScanError(
            f'Line {number} of {path} is not an example. Give each line a "text", with "spans" or a "label" of 0 or 1.'
        ) from error


def _graded(span: Span, record: object) -> Span:
    """Add a span's other labels. A `worth` that is a whole number is a grade, and `priority` is a finer one."""
    labels = record if isinstance(record, dict) else {}
    if "priority" in labels:
        worth = labels["priority"] / _TOP_PRIORITY
    else:
        worth = labels["worth"] / _TOP_GRADE if isinstance(labels.get("worth"), int) else labels.get("worth")
    return replace(span, worth=worth, stance=labels.get("stance"), alone=labels.get("alone"), topic=labels.get("topic"))


def _opening(text: str) -> str:
    """Return the first 60 letters, which a post shares with its copies in every corpus."""
    return "".join(filter(str.isalpha, text.lower()))[:60]


def draw(text: str) -> float:
    """Return a number from 0 to 1 that depends only on the text's first 60 letters."""
    return int.from_bytes(hashlib.sha256(_opening(text).encode()).digest()[:4]) / 2**32


def is_held_out(example: Example, share: float) -> bool:
    """Say whether a post is in the slice that settings are chosen on. Its copies fall on the same side."""
    return draw(example.text) < share


class Reported:
    """The posts that figures are reported on, which must not be learned from."""

    def __init__(self, examples: Iterable[Example]) -> None:
        documents = [segment(example.text) for example in examples]
        # A debate is one post, and other corpora hold its sentences.
        starts = ((one.text, one.words[sentence.start].start) for one in documents for sentence in one.sentences)
        self._openings = sorted({_opening(text[start : start + 1000]) for text, start in starts})

    def __contains__(self, example: Example) -> bool:
        """Say whether the post's first 60 letters open one of the posts, or one of their sentences."""
        place = bisect_left(self._openings, opening := _opening(example.text))
        return place < len(self._openings) and self._openings[place].startswith(opening)
