"""CoNLL: a word, a tab and its BIO tag on each line. White space is lost, so this goes out only."""

from collections.abc import Iterable
from typing import BinaryIO

from claimscan_core.text.cleaning import normalise
from claimscan_core.text.types import Post
from claimscan_core.text.words import split_words


def write(posts: Iterable[Post], stream: BinaryIO) -> None:
    """Write each post under two comment lines, `# id = ` and `# source = `, and over a blank one."""
    for post in posts:
        spans = post.spans or ()
        tags = {offset: "I-CLAIM" for span in spans for offset in range(span.start, span.end)}
        tags |= {span.start: "B-CLAIM" for span in spans}
        words = [
            f"{post.text[word.start : word.end]}\t{tags.get(word.start, 'O')}\n"
            for word in split_words(post.text, spans)
        ]
        stream.write(f"# id = {normalise(post.id or '')}\n# source = {post.source}\n{''.join(words)}\n".encode())
