"""Reads dates as people and programs write them."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

_WORDED = re.compile(r"\b(?:(\d\d?)[ -]([A-Za-z]{3,9})|([A-Za-z]{3,9})\.? (\d\d?)),?[ -](\d{4})\b")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_YEAR_FIRST = re.compile(r"(\d{4})[-./] ?(\d\d?)[-./] ?(\d\d?)(?!\d)")
_NUMERIC = re.compile(r"(\d\d?)([-./]) ?(\d\d?)[-./] ?(\d{4}|\d\d)(?!\d)")
_CLOCK = re.compile(r"(\d\d?)[:.](\d\d)(?:[:.]\d\d)?\s?(?:([ap])\.?\s?m)?", re.IGNORECASE)
_LOOKED_AT_FIRST = 200


def parse_date(text: str | None, day_first: bool | None = None) -> datetime | None:
    """Return a written date as a time in UTC.

    A date such as 01/02/2024 is not guessed, so without `day_first` it gives None.
    """
    written = (text or "").strip().removesuffix(" UTC")
    for parse in (datetime.fromisoformat, parsedate_to_datetime):
        with suppress(ValueError, OverflowError):
            moment = parse(written)
            return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment
    with suppress(ValueError):
        if found := _YEAR_FIRST.match(written):
            day = datetime(int(found[1]), int(found[2]), int(found[3]))
        elif found := _NUMERIC.match(written):
            order = day_first if (own := _day_first(found)) is None else own
            if order is None and int(found[1]) != int(found[3]):
                return None
            number, month = (found[1], found[3]) if order else (found[3], found[1])
            day = datetime(int(found[4]) + 2000 * (len(found[4]) == 2), int(month), int(number))
        elif found := _WORDED.search(written):
            day = datetime(
                int(found[5]), _MONTHS.index((found[2] or found[3])[:3].lower()) + 1, int(found[1] or found[4])
            )
        else:
            return None
        if clock := _CLOCK.search(written, found.end()):
            hour = int(clock[1]) % 12 + 12 * (clock[3].lower() == "p") if clock[3] else int(clock[1])
            return day.replace(hour=hour % 24, minute=int(clock[2]) % 60)
        return day
    return None


def _day_first(found: re.Match[str]) -> bool | None:
    """Wherever dots are used, the day comes first."""
    return False if int(found[3]) > 12 else True if int(found[1]) > 12 or found[2] == "." else None


def date_order(dates: Iterable[str | None]) -> bool | str | None:
    """Say whether a column of dates puts the day first.

    If no date settles that, return one to ask the user about. If the order does not matter, return None.
    """
    unclear = None
    for number, date in enumerate(dates):
        if date and (found := _NUMERIC.match(date.strip())):
            if (order := _day_first(found)) is not None:
                return order
            unclear = unclear or (found[0] if int(found[1]) != int(found[3]) else None)
        elif number > _LOOKED_AT_FIRST and not unclear:
            break
    return unclear
