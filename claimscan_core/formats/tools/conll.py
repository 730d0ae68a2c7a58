"""CoNLL: a word, a tab and its BIO tag on each line. White space is lost, so this goes out only."""

from collections.abc import Iterable
from typing import BinaryIO

from claimscan_core.text.cleaning import normalise
from claimscan_core.text.types import Post
from claimscan_core.text.words import word_offsets


def write(posts: Iterable[Post], stream: BinaryIO) -> None:
    """Write each post under two comment lines, `# id = ` and `# source = `, and over a blank one."""
    for post in posts:
        spans = post.spans or ()
        tags: dict[int, str] = {}
        for span in spans:
            tags |= dict.fromkeys(range(span.start, span.end), "I-CLAIM") | {span.start: "B-CLAIM"}
        lines = [f"{post.text[start:end]}\t{tags.get(start, 'O')}\n" for start, end in word_offsets(post.text, spans)]
        stream.write(f"# id = {normalise(post.id or '')}\n# source = {post.source}\n{''.join(lines)}\n".encode())
