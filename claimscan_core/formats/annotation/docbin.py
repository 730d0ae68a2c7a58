"""spaCy's DocBin. Writing it imports spaCy, and so torch.

The documents go straight into a DocBin's columns: `DocBin.add` takes over 2 ms each, most of it in looking up
msgpack encoders. A test holds the result against what spaCy itself would have written.
"""

import struct
import zlib
from array import array
from bisect import bisect_left
from collections.abc import Iterable
from functools import cache
from itertools import accumulate
from operator import add
from typing import BinaryIO

import msgpack

from claimscan_core.formats.annotation.labels import label_of
from claimscan_core.text.types import Post
from claimscan_core.text.words import word_offsets

_INSIDE, _OUTSIDE, _BEGIN = 1, 2, 3


def _tokens(post: Post) -> tuple[list[str], list[bool]]:
    """spaCy keeps one space after a token as a flag, and any other white space as a token."""
    text, tokens, spaces, end = post.text, [], [], 0
    for start, stop in word_offsets(text, post.spans or ()):
        if start > end:
            tokens.append(text[end:start])
            spaces.append(False)
        tokens.append(text[start:stop])
        spaces.append(space := text[stop : stop + 1] == " ")
        end = stop + space
    return (tokens, spaces) if end == len(text) else ([*tokens, text[end:]], [*spaces, False])


def write(posts: Iterable[Post], stream: BinaryIO) -> None:
    """Write claims to `doc.spans["sc"]` and `doc.ents`, and `id` and `source` to `doc.user_data`."""
    import numpy as np
    from spacy.attrs import ENT_IOB, ENT_TYPE, ORTH
    from spacy.strings import StringStore

    strings, pack = StringStore(), msgpack.Packer().pack
    id_of, labels = cache(strings.add), array("Q")
    words, tags, gaps, lengths, groups, details = array("Q"), bytearray(), bytearray(), array("i"), [], []
    for post in posts:
        tokens, spaces = _tokens(post)
        starts = list(accumulate(map(add, map(len, tokens), spaces), initial=0))
        iob, types, claims = [_OUTSIDE] * len(tokens), [0] * len(tokens), []
        for span in post.spans or ():
            first, stop = bisect_left(starts, span.start), bisect_left(starts, span.end)
            iob[first:stop] = [_BEGIN, *[_INSIDE] * (stop - first - 1)]
            types[first:stop] = [label := id_of(label_of(span))] * (stop - first)
            claims.append(struct.pack(">QQQllll", 0, 0, label, first, stop, span.start, span.end))
        words.extend(map(id_of, tokens))
        tags.extend(iob)
        labels.extend(types)
        gaps.extend(spaces)
        lengths.append(len(tokens))
        groups.append(pack({pack({"name": "sc", "attrs": {}, "spans": claims}): ["sc"]}))
        details.append(pack({"id": post.id, "source": str(post.source)}))

    table = np.stack([np.asarray(words), np.frombuffer(tags, np.uint8), np.asarray(labels)], axis=1)
    columns = {
        "version": "0.1",
        "attrs": [int(ORTH), int(ENT_IOB), int(ENT_TYPE)],
        "tokens": table.data,
        "spaces": gaps,
        "lengths": lengths.tobytes(),
        "strings": sorted(strings),
        "cats": [{}] * len(lengths),
        "flags": [{"has_unknown_spaces": False}] * len(lengths),
        "span_groups": groups,
        "user_data": details,
    }
    stream.write(zlib.compress(pack(columns), level=1))
