"""Labelled files, as examples to train on or to measure against."""

import hashlib
import json
import random
from dataclasses import dataclass, replace
from pathlib import Path

from claimscan_core.errors import ClaimScanError
from claimscan_core.formats.reader import open_posts
from claimscan_core.formats.tools import jsonl
from claimscan_core.text.types import Post, Span

_DISGUISED_SHARE = 0.3


@dataclass(frozen=True)
class Example:
    """A post labelled as a whole, or by its spans."""

    text: str
    has_claim: bool | None
    """None in a file without labels."""
    spans: tuple[Span, ...] | None = None
    tokens: tuple[Span, ...] | None = None
    """The corpus's own tokens, over which its span metrics are defined."""


def read_examples(path: Path) -> list[Example]:
    """Read JSONL with `text` and either `spans`, `label` or neither; or any other file of posts, such as CURT's CSV."""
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


def _example(post: Post) -> Example:
    if not post.is_labelled:
        return Example(post.text, None)
    return Example(post.text, bool(post.spans), post.spans, post.tokens)


def _parse(line: bytes, number: int, path: Path) -> Example:
    try:
        record = json.loads(line)
        text = record["text"] + ""
        if "spans" in record:
            return _example(jsonl.SHAPE.read(record))
        return Example(text, {0: False, 1: True, None: None}[record.get("label")])
    except (ValueError, LookupError, TypeError) as error:
        raise ClaimScanError(
            f'Line {number} of {path} is not an example. Give each line a "text", with "spans" or a "label" of 0 or 1.'
        ) from error


def is_held_out(example: Example, share: float) -> bool:
    """Choose by the first 60 letters, so that a post's copies in every corpus fall on one side."""
    opening = "".join(filter(str.isalpha, example.text.lower()))[:60]
    return int.from_bytes(hashlib.sha256(opening.encode()).digest()[:4]) < share * 2**32


def disguise(example: Example, rng: random.Random) -> Example:
    """Sometimes add the mention or the link that a tweet would have."""
    if example.spans is not None:
        return example
    text = example.text
    if rng.random() < _DISGUISED_SHARE / 2:
        name = "".join(rng.choices("aeioubcdfghklmnprstw_1", k=rng.randint(5, 10)))
        text = f"@{name.capitalize()} {text}"
    if rng.random() < _DISGUISED_SHARE:
        text += " https://t.co/link"
    return replace(example, text=text)
