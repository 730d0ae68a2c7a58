"""Tells which language a post is in, and when it is clearly not in English."""

from collections.abc import Collection, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

import regex

from claimscan_core.text.cleaning import unicode_form
from claimscan_core.text.types import Document
from claimscan_core.text.words import is_link

_OTHER_SCRIPT = regex.compile(r"[\p{L}--\p{Latin}--\p{Common}]", regex.VERSION1)
_MIN_WORDS, _GLANCED_AT, _CANDIDATES = 4, 14, 12
_MAX_DOUBT = 0.002
# The identifier takes casual or short text for these relatives of a language.
_VARIANTS = {"pcm": "en", "ary": "ar", "arz": "ar", "wuu": "zh", "yue": "zh", "an": "es", "ext": "es", "nn": "no"}
_VARIANTS |= {"grc": "el", "hbo": "he", "uzs": "uz", "vec": "it", "lij": "it", "ltg": "lv", "sdh": "ku"}
# It also takes every language for equally likely, and most posts are in a few.
_WEIGHTS = {"en": 20} | dict.fromkeys(["ar", "de", "es", "fr", "hi", "id", "it", "nl", "pl", "pt", "ru", "tr", "zh"], 5)


class Language(NamedTuple):
    """An ISO 639 code unless there is doubt, and whether the text may be English."""

    code: str | None
    english: bool

    def is_among(self, codes: Collection[str]) -> bool:
        """Say whether a model of these languages can read the text.

        A multilingual one gets the benefit of any doubt.
        """
        return (self.english and "en" in codes) or self.code in codes or (self.code is None and len(codes) > 1)


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    identifier.nb_ptc = identifier.nb_ptc.astype("float32")  # Or the rows of each text would be converted.
    return identifier


def identify(document: Document) -> Language:
    """`english` is False only when there is no doubt: short posts, slang and hashtags get the benefit of it."""
    text = document.text
    words = [word for span in document.words if (word := text[span.start : span.end]).isalpha() or _is_prose(word)]
    latin = words if text.isascii() else [word for word in words if word.isascii() or not _OTHER_SCRIPT.search(word)]
    if len(latin) < len(words) and sum(map(len, latin)) < sum(map(len, words)) / 2:
        prose = regex.sub(r"[\p{Latin}@#]\S*", "", text)
        return Language(_likeliest(dict(_identifier().rank(unicode_form("NFC", prose)))), english=False)
    if len(latin) >= _MIN_WORDS and _is_plainly_english(latin):
        return Language("en", english=True)
    chances = dict(_identifier().rank(unicode_form("NFC", " ".join(latin))))
    english = len(latin) < _MIN_WORDS or chances["en"] + chances["pcm"] > _MAX_DOUBT
    return Language(_likeliest(chances) if latin else None, english)


def _is_plainly_english(words: Sequence[str]) -> bool:
    """Say whether a post is clearly English.

    A dozen words from all over it settle most cases, in a third of the time.
    """
    label, chance = _identifier().classify(" ".join(words[:: -(-len(words) // _GLANCED_AT)])[:200])
    return bool(label == "en" and chance > 0.5)


def _is_prose(word: str) -> bool:
    return len(word) > 1 and word[0] not in "#@&" and any(map(str.isalpha, word)) and not is_link(word)


def _likeliest(chances: Mapping[str, float]) -> str | None:
    """The chances come with the greatest first."""
    weighed: dict[str, float] = {}
    for label in [*chances][:_CANDIDATES]:
        code = _VARIANTS.get(label, label)
        weighed[code] = weighed.get(code, 0) + chances[label] * _WEIGHTS.get(code, 1)
    best = max(weighed, key=weighed.__getitem__)
    return best if weighed[best] > sum(weighed.values()) / 2 and best != "zxx" else None


def language_name(code: str | None) -> str:
    """Return a language's name in English."""
    from babel import Locale

    return Locale("en").languages.get(code, code) if code else "Unknown"


def name_languages(counts: Mapping[str | None, int], shown: int = 4) -> str:
    """Such as "40 in French, 2 in Thai and 1 in other languages"."""
    known = sorted(((count, code) for code, count in counts.items() if code), reverse=True)[:shown]
    parts = [f"{count:,} in {language_name(code)}" for count, code in known]
    if others := sum(counts.values()) - sum(count for count, _ in known):
        parts.append(f"{others:,} in other languages")
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))
