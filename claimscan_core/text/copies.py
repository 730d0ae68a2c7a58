"""Tells when two posts are copies: the same words, whatever their links, mentions, emoji and letter case."""

import hashlib
import re
import unicodedata

from claimscan_core.text.cleaning import normalise
from claimscan_core.text.words import has_content, word_offsets

_RETWEET = re.compile(r"\s*(?:RT\s+@\w+:?\s*)+", re.IGNORECASE)


def copy_key(text: str) -> bytes:
    """A digest that copies share. A text without words is a copy only of itself."""
    start = retweet.end() if (retweet := _RETWEET.match(text)) else 0
    words = (text[first:stop] for first, stop in word_offsets(text) if first >= start)
    wording = " ".join(word.lstrip("#") for word in words if has_content(word) and word[0] != "@")
    folded = unicodedata.normalize("NFKC", wording).casefold().replace("’", "'")
    return hashlib.sha256((folded or normalise(text)).encode()).digest()[:16]
