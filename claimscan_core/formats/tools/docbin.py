"""spaCy's DocBin. Writing it imports spaCy, and so torch."""

from collections.abc import Iterable
from typing import BinaryIO

from claimscan_core.text.types import Post
from claimscan_core.text.words import word_offsets


def _tokens(post: Post) -> tuple[list[str], list[bool]]:
    """spaCy keeps one space after a token as a flag, and any other white space as a token."""
    tokens, spaces, end = [], [], 0
    for start, stop in word_offsets(post.text, post.spans or ()):
        if start > end:
            tokens.append(post.text[end:start])
            spaces.append(False)
        tokens.append(post.text[start:stop])
        spaces.append(post.text.startswith(" ", stop))
        end = stop + spaces[-1]
    return (tokens, spaces) if end == len(post.text) else ([*tokens, post.text[end:]], [*spaces, False])


def write(posts: Iterable[Post], stream: BinaryIO) -> None:
    """Write claims to `doc.spans["sc"]` and `doc.ents`, and `id` and `source` to `doc.user_data`."""
    from spacy.tokens import Doc, DocBin
    from spacy.vocab import Vocab

    vocab, docs = Vocab(), DocBin(attrs=["ORTH", "ENT_IOB", "ENT_TYPE"], store_user_data=True)
    for post in posts:
        words, spaces = _tokens(post)
        doc = Doc(vocab, words=words, spaces=spaces, user_data={"id": post.id, "source": str(post.source)})
        claims = [claim for span in post.spans or () if (claim := doc.char_span(span.start, span.end, "CLAIM"))]
        doc.spans["sc"] = claims
        doc.set_ents(claims)
        docs.add(doc)
    stream.write(docs.to_bytes())
