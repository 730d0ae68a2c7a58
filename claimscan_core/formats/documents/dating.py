"""Finds the day on which a document says that it was published, in whichever language it says so."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import date, datetime
from functools import cache

import regex

_LANGUAGES = "en es fr de pt it nl sv da nb pl cs ro hu tr id ms ca el bg ru uk ar hi"
_MONTH = r"(?P<month>\p{L}[\p{L}\p{M}]{2,11})\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|er|\.)?"
_DATE = regex.compile(
    rf"\b(?:{_DAY}(?: de| of)? {_MONTH},?(?: de)? (?P<year>\d{{4}})|{_MONTH} {_DAY},? (?P<year>\d{{4}})"
    r"|(?P<year>\d{4})-(?P<month>\d\d)-(?P<day>\d\d)|(?P<day>\d\d?)\.(?P<month>\d\d?)\.(?P<year>\d{4}))\b"
    r"|(?P<year>\d{4})[年년] ?(?P<month>\d\d?)[月월] ?(?P<day>\d\d?)[日일]"
)
_CLOCK = regex.compile(r"\d\d?:\d\d(?::\d\d)? (?:[-+]\d{4}|GMT|UTC?|Z)")
_PUBLISHED = regex.compile(r"(?i)\b(?:publi|posted|dated?\b|datum|release|issued|veröffentlicht|pubblicat)")
_OF_ANOTHER_DAY = regex.compile(r"(?i)updat|modified|accessed|retrieved|printed|until|since|from|ending|ended|deadline")
_OPENING_PARAGRAPHS, _LONGEST_DATELINE, _MOST_OTHER_WORDS = 12, 90, 3


@cache
def _months() -> dict[str, int]:
    """Map the months' names to their numbers. Where two languages share a name, the first one listed decides."""
    from babel.dates import get_month_names

    return {
        name.casefold().rstrip("."): number
        for language in reversed(_LANGUAGES.split())
        for width in ("abbreviated", "wide")
        for number, name in get_month_names(width, locale=language).items()
    } | {"sept": 9}


def day_in(text: str) -> date | None:
    """Give the first day that a text names, unless it is one such as 01/02/2024 that can be read in two ways."""
    for found in _DATE.finditer(text):
        month = int(found["month"]) if found["month"].isdecimal() else _months().get(found["month"].casefold(), 0)
        with suppress(ValueError):
            return date(int(found["year"]), month, int(found["day"]))
    return None


def in_english(written: str) -> str:
    """Respell a feed's date such as `mer, 05 mar 2025 09:00:00 +0100`, as the standard for feeds has it."""
    day, clock = day_in(written), _CLOCK.search(written)
    return f"{datetime.combine(day, datetime.min.time()):%d %b %Y} {clock[0] if clock else ''}".strip() if day else ""


def dateline(paragraphs: Sequence[object]) -> str | None:
    """Give the date that stands near a document's top, on a line of its own or after a word such as Published."""
    texts = [one for one in paragraphs if isinstance(one, str) and one.strip()][:_OPENING_PARAGRAPHS]
    for line in (line.strip() for text in texts for line in text.splitlines()[:_OPENING_PARAGRAPHS]):
        if len(line) > _LONGEST_DATELINE or not (found := _DATE.search(line)):
            continue
        lead, others = line[: found.start()], regex.findall(r"\p{L}{3,}", _DATE.sub("", line))
        alone = len(others) <= _MOST_OTHER_WORDS and not any(word.islower() for word in lead.split()[-1:])
        if (alone or _PUBLISHED.search(lead)) and not _OF_ANOTHER_DAY.search(lead) and (day := day_in(line)):
            return day.isoformat()
    return None
