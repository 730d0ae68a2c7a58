"""Ten times the input should take about ten times as long. The baseline is the smaller input."""

from collections.abc import Callable
from timeit import repeat

from claimscan_core.text.cleaning import clean
from claimscan_core.text.copies import align_spans, copy_key
from claimscan_core.text.types import MAX_POST_LENGTH, Span
from claimscan_core.text.words import word_offsets


def _align(text: str) -> object:
    return align_spans([Span(start, start + 3) for start in range(0, len(text), 4)], text, f"RT @a: {text}")


_CASES: dict[str, tuple[Callable[[str], object], str]] = {
    "align_spans, a span for every word": (_align, "tax "),
    "word_offsets, a run of flags": (word_offsets, "🇫🇷"),
    "clean, alternating accents": (clean, "\u0301\u0316"),
    "copy_key, alternating accents": (copy_key, "\u0301\u0316"),
}


def _milliseconds(work: Callable[[str], object], text: str) -> float:
    return 1000 * min(repeat(lambda: work(text), number=1, repeat=5))


if __name__ == "__main__":
    for title, (work, unit) in _CASES.items():
        small, large = (_milliseconds(work, unit * (MAX_POST_LENGTH // part // len(unit))) for part in (10, 1))
        print(f"{title}: {small:.1f} ms, then {large:.1f} ms: {large / small:.0f} times")
