"""Tells when a post is clearly not in English."""

from functools import cache
from typing import Any

import regex
from py3langid.langid import MODEL_FILE, LanguageIdentifier

from claimscan_core.text.types import Document
from claimscan_core.text.words import has_content

_OTHER_SCRIPT = regex.compile(r"[\p{L}--\p{Latin}--\p{Common}]", regex.VERSION1)
_MIN_WORDS = 4
_MAX_DOUBT = 0.002


@cache
def _identifier() -> Any:
    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


def may_be_english(document: Document) -> bool:
    """False only when there is no doubt: short posts, slang and hashtags get the benefit of it."""
    words = [word for word in map(document.word, range(len(document.words))) if has_content(word)]
    words = [word for word in words if word[0] not in "#@" and any(map(str.isalpha, word))]
    latin = [word for word in words if not _OTHER_SCRIPT.search(word)]
    if sum(map(len, latin)) < sum(map(len, words)) / 2:
        return False
    if len(latin) < _MIN_WORDS:
        return True
    chances = dict(_identifier().rank(" ".join(latin)))
    return bool(chances["en"] + chances["pcm"] > _MAX_DOUBT)  # Casual English is often taken for Nigerian Pidgin.
