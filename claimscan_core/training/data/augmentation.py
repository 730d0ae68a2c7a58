"""Makes further examples from those at hand, so that neither a text's length nor its source decides what is found."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace

from claimscan_core.text.sentences import segment
from claimscan_core.text.types import Span
from claimscan_core.training.data.corpora import Example

_DISGUISED_SHARE = 0.3
_MOST_JOINED, _JOINED_CHARACTERS = 8, 1000
_EXCERPT_CHARACTERS, _PASSAGE_CHARACTERS = 70, 1500


def disguise(example: Example, rng: random.Random) -> Example:
    """Add, to some examples, the mention or the link that a tweet would have."""
    if example.spans is not None:
        return example
    text = example.text
    if rng.random() < _DISGUISED_SHARE / 2:
        name = "".join(rng.choices("aeioubcdfghklmnprstw_1", k=rng.randint(5, 10)))
        text = f"@{name.capitalize()} {text}"
    if rng.random() < _DISGUISED_SHARE:
        text += " https://t.co/link"
    return replace(example, text=text)


def join(examples: Sequence[Example], separator: str) -> Example:
    """Join several posts into one. It has spans if each of them has, or is known to hold no claim."""
    spans: list[Span] = []
    offset = 0
    for example in examples:
        spans += [replace(span, start=span.start + offset, end=span.end + offset) for span in example.spans or ()]
        offset += len(example.text) + len(separator)
    placed = all(example.spans is not None or not example.has_claim for example in examples)
    text = separator.join(example.text for example in examples)
    return Example(text, any(example.has_claim for example in examples), tuple(spans) if placed else None)


def joined(examples: Sequence[Example], rng: random.Random) -> Iterator[Example]:
    """Join the posts in their order, from two to eight at a time, as in a thread or a speech."""
    start = 0
    while start < len(examples):
        group = list(examples[start : start + rng.randint(2, _MOST_JOINED)])
        while len(group) > 1 and sum(len(example.text) for example in group) > _JOINED_CHARACTERS:
            group.pop()
        yield join(group, rng.choice((" ", "\n", "\n\n")))
        start += len(group)


def excerpts(example: Example, rng: random.Random) -> Iterator[Example]:
    """Yield a post's short claims, and its short sentences without any, each as a post of its own."""
    if example.spans is None:
        return
    for span in example.spans:
        if len(claim := example.text[span.start : span.end]) <= _EXCERPT_CHARACTERS:
            text = claim[:1].title()[:1] + claim[1:] + rng.choice(("", ".", ".", "!"))
            yield Example(text, True, (replace(span, start=0, end=len(claim), stance=None),))
    document = segment(example.text)
    for sentence in map(document.span, document.sentences):
        clear = all(span.end <= sentence.start or span.start >= sentence.end for span in example.spans)
        if clear and sentence.end - sentence.start <= _EXCERPT_CHARACTERS:
            text = example.text[sentence.start : sentence.end]
            yield Example(text.rstrip(".") or text if rng.random() < 0.25 else text, False, ())


def passages(example: Example) -> Iterator[Example]:
    """Cut a long post, at a sentence's end if there is one, since training on it whole would take gigabytes."""
    text, start = example.text, 0
    while start < len(text):
        end = start + _PASSAGE_CHARACTERS
        if end < len(text):
            cuts = (text.rfind(mark, start + _PASSAGE_CHARACTERS // 2, end) for mark in ("\n", ". ", " "))
            end = next((cut + 1 for cut in cuts if cut > 0), end)
        inside = [span for span in example.spans or () if span.start < end and span.end > start]
        spans = tuple(
            replace(span, start=max(span.start, start) - start, end=min(span.end, end) - start) for span in inside
        )
        yield Example(text[start:end], bool(spans), spans)
        start = end
