"""Turns two claims into the pieces that the judge's model reads, in training and in use."""

from pathlib import Path

from tokenizers import Tokenizer

from claimscan_core.domain.pairs import Wording
from claimscan_core.retrieval.wording import spell_out
from claimscan_core.text.cleaning import storable, unicode_form
from claimscan_core.text.words import has_content

_WORDS_BEFORE, _WORDS_AFTER, _LONGEST_CLAIM = 12, 6, 1500


class PairReader:
    """A pair that is longer than `window` pieces loses the end of its longer claim."""

    def __init__(self, backbone: Path, window: int) -> None:
        self._tokenizer = Tokenizer.from_file(str(backbone / "tokenizer.json"))
        self._tokenizer.encode_special_tokens = True  # "</s>" in a post is text.
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(window)

    def both_orders(self, one: Wording, other: Wording) -> tuple[list[int], list[int]]:
        """Return the pair with each claim first. The two are mostly of equal length."""
        first, second = _with_context(one), _with_context(other)
        return self._tokenizer.encode(first, second).ids, self._tokenizer.encode(second, first).ids


def _with_context(wording: Wording) -> str:
    """The claim comes first. The nearest words of its sentence follow in brackets, since they may say who "he" is."""
    before, found, after = wording.sentence.partition(wording.text) if wording.text else ("", "", "")
    around = " ".join([*_plain(before).split()[-_WORDS_BEFORE:], "...", *_plain(after).split()[:_WORDS_AFTER]])
    claim = _plain(wording.text[:_LONGEST_CLAIM]).rstrip(".")
    return f"{claim} ({around})" if found and has_content(around) else claim


def _plain(text: str) -> str:
    return spell_out(unicode_form("NFKC", storable(text))).replace("’", "'")
