"""CoNLL: a word, a tab and its BIO tag on each line. White space is lost, so this goes out only."""

from bisect import bisect_left
from collections.abc import Iterable
from operator import add
from typing import BinaryIO

from claimscan_core.formats.annotation.labels import label_of
from claimscan_core.text.cleaning import normalise
from claimscan_core.text.types import Post
from claimscan_core.text.words import word_offsets


def write(posts: Iterable[Post], stream: BinaryIO) -> None:
    """Write each post under two comment lines, `# id = ` and `# source = `, and over a blank one."""
    for post in posts:
        stream.write(f"# id = {normalise(post.id or '')}\n# source = {post.source}\n{_lines(post)}\n".encode())


def write_for_spacy(posts: Iterable[Post], stream: BinaryIO) -> None:
    """`spacy convert` takes no comments, and tells documents apart by CoNLL-2003's line."""
    for post in posts:
        stream.write(f"-DOCSTART- -X- O O\n\n{_lines(post)}\n".encode())


def _lines(post: Post) -> str:
    text, spans = post.text, post.spans or ()
    offsets = word_offsets(text, spans)
    tags = ["\tO\n"] * len(offsets)
    for span in spans:
        first, stop = bisect_left(offsets, (span.start,)), bisect_left(offsets, (span.end,))
        tags[first:stop] = [f"\tB-{label_of(span)}\n", *[f"\tI-{label_of(span)}\n"] * (stop - first - 1)]
    return "".join(map(add, [text[start:end] for start, end in offsets], tags))
