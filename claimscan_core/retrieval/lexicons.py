"""Reads a claim's quantities, in the languages of lexicons.toml."""

import math
import tomllib
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import regex

_DIGITS = r"\d{1,3}(?:[ '’]\d{3})+(?!\d)(?:[.,]\d+)?|\d+(?:[.,٫٬]\d+)*"
_LONGEST_NUMBER, _ROUNDING = 30, 0.05
_PERCENT, _WHOLES = "percent", (3, 4, 5, 10, 20, 100, 1000)
_DURATIONS = {
    "minute": (1, "minute"),
    "hour": (60, "minute"),
    "day": (24 * 60, "minute"),
    "week": (7 * 24 * 60, "minute"),
    "month": (1, "month"),
    "year": (12, "month"),
}
YEARS = frozenset(range(1900, 2101))
_NAME_BEFORE = regex.compile(r"(?<=[a-z]-?)\d+(?![\d.,]*\d)")
_FIRST_WORD, _LAST_WORD = regex.compile(r"\w+"), regex.compile(r"(?r)\w+")


class Quantity(NamedTuple):
    """A number with its sign and scale, its unit if it has one, and the words that it stands between."""

    value: float
    unit: str | None
    word_before: str = ""
    word_after: str = ""
    rounded: bool = False
    in_a_name: bool = False
    """Whether it is part of a name, such as COVID-19 or F35."""

    @property
    def is_share(self) -> bool:
        """Whether it is a part of a whole, such as "half" or "seven in ten"."""
        return self.unit is None and 0 < self.value < 1

    def fits(self, other: "Quantity") -> bool:
        """Say whether both can be one quantity. A unit that is left out may be any, and "nearly 50" may be 48."""
        if (self.unit == _PERCENT and other.is_share) or (other.unit == _PERCENT and self.is_share):
            percent, share = (self, other) if other.is_share else (other, self)
            return math.isclose(percent.value, 100 * share.value, rel_tol=_ROUNDING if share.rounded else 0.02)
        leeway = _ROUNDING if self.rounded != other.rounded and self.value not in YEARS else 0
        if not (self.unit and other.unit):
            return math.isclose(self.value, other.value, rel_tol=leeway)
        (size, unit), (other_size, other_unit) = (_DURATIONS.get(one, (1, one)) for one in (self.unit, other.unit))
        return unit == other_unit and math.isclose(size * self.value, other_size * other.value, rel_tol=leeway)


class Lexicon:
    """One language's table, with the signs that all share. It takes text in lower case and in NFKC."""

    def __init__(self, own: dict[str, Any], shared: dict[str, Any]) -> None:
        self._unspaced, self._roughly = own.get("unspaced", False), own.get("roughly", "").split()
        self._out_of = regex.compile(own.get("out_of", "(?!)"))
        numbers = [(float(value), words) for value, words in own["numbers"].items()]
        numbers += enumerate(own["counting"].split())
        numbers += zip(range(20, 100, 10), own.get("tens", "").split(), strict=False)
        minus = "|".join(filter(None, [rf"(?<![\w%-]){shared['minus']}(?=\p{{Sc}}?\d)", own.get("minus")]))
        self._tokens: list[tuple[str, Any, str]] = [
            ("digits", None, _DIGITS),
            ("minus", None, minus),
            *(("unit", unit, self._whole(words)) for table in (own, shared) for unit, words in table["units"].items()),
            *(("word", value, self._whole(words)) for value, words in numbers),
            *(("word", float(value), rf"(?<=\d ?)(?:{words})\b") for value, words in shared["numbers"].items()),
        ]
        self._token = regex.compile("|".join(f"(?P<t{at}>{token[2]})" for at, token in enumerate(self._tokens)))

    def _whole(self, words: str) -> str:
        """A sign such as $ may touch a word, and a word may touch digits."""
        edge = r"(?:(?<![\p{L}\p{M}])|(?![\p{L}\p{M}]))"
        return words if self._unspaced else f"{edge}(?:{words}){edge}"

    def quantities(self, text: str) -> list[Quantity]:
        """Return the text's quantities in order. Each is a run of numbers, with a unit before or after it."""
        found: list[Quantity] = []
        last_end = 0
        for start, end, run in self._runs(text):
            if not (quantity := _quantity(run)):
                continue
            if found and self._out_of.fullmatch(text[last_end:start].strip()) and _is_part(found[-1], quantity):
                found[-1] = found[-1]._replace(value=round(found[-1].value / quantity.value, 3))
            else:
                around = _LAST_WORD.search(text, 0, start), _FIRST_WORD.search(text, end)
                before, after = (word[0] if word else "" for word in around)
                in_a_name = len(run) == 1 and bool(_NAME_BEFORE.match(text, start))
                found.append(Quantity(quantity.value, quantity.unit, before, after, before in self._roughly, in_a_name))
            last_end = end
        return found

    def _runs(self, text: str) -> Iterator[tuple[int, int, list[tuple[str, Any]]]]:
        """Yield each run's offsets, with the kind and the value of each of its tokens."""
        run: list[tuple[str, Any]] = []
        start = end = 0
        for match in self._token.finditer(text):
            kind, value, _ = self._tokens[int((match.lastgroup or "")[1:])]
            counted = any(earlier in ("digits", "word") for earlier, _ in run)
            closed = counted and (run[-1][0] == "unit" or kind == "minus" or (kind == "digits" and not self._unspaced))
            if closed or text[end : match.start()].strip(" -"):
                yield start, end, run
                start, run = match.start(), []
            run.append((kind, _number(match[0]) if kind == "digits" else value))
            end = match.end()
        yield start, end, run


def _is_part(part: Quantity, whole: Quantity) -> bool:
    return whole.value in _WHOLES and 1 <= part.value < whole.value and not (part.unit or whole.unit or part.in_a_name)


def _number(written: str) -> float:
    """Read 1,000.5 and 1.000,5 alike. A last group of three digits is thousands, unless it follows a lone 0."""
    groups = regex.findall(r"\d+", written[:_LONGEST_NUMBER])
    marks = regex.findall(r"\D", written[:_LONGEST_NUMBER])
    fraction = len(groups) > 1 and (len(groups[-1]) != 3 or len(set(marks)) > 1 or not int(groups[0]) or "٫" in marks)
    return float(f"{''.join(groups[:-1])}.{groups[-1]}" if fraction else "".join(groups))


def _quantity(run: Iterable[tuple[str, Any]]) -> Quantity | None:
    """Add up a run such as "two hundred thousand" or 3万5000, in which a scale multiplies the parts before it."""
    parts: list[float] = []
    sign, unit, before = 1, None, ""
    for kind, value in run:
        if kind == "minus":
            sign = -1
        elif kind == "unit":
            unit = unit or value
        elif kind == "word" and (value >= 100 or value == 10):
            factor = parts.pop() if before == "digits" else 0.0
            while parts and parts[-1] < value:
                factor += parts.pop()
            parts.append((factor or 1) * value)
        else:
            parts.append(value)
        before = kind
    return Quantity(float(f"{sign * sum(parts):.12g}"), unit) if parts else None


@cache
def _tables() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("lexicons.toml").read_text(encoding="utf-8"))


@cache
def lexicon(lang: str | None) -> Lexicon | None:
    """Return a language's lexicon, or None if it has no table."""
    tables = (table for code, table in _tables().items() if lang in (code, *table.get("also", ())) and code != "all")
    return next((Lexicon(table, _tables()["all"]) for table in tables), None)
