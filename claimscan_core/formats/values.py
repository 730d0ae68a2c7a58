"""Reads single values as files really spell them."""

import json
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from typing import Any

from claimscan_core.domain.declarations import optional_fields

_COUNT = re.compile(r"(\d{1,3}(?:[.,'\s]\d{3})+|\d+)(?:[.,](\d+))?\s*([kmb]?)", re.IGNORECASE)
_EXPONENT = re.compile(r"\d(?:[.,]\d+)?e\+?\d\d?", re.IGNORECASE)
_UNIX_TIME = re.compile(r"[0-9]{10}(?:[0-9]{3}|[0-9]{6}|\.[0-9]+)?")
_DAY_NUMBER = re.compile(r"[3-5][0-9]{4}(?:[.,][0-9]+)?")
_FLAGS = dict.fromkeys(("true", "yes", "1"), True) | dict.fromkeys(("false", "no", "0"), False)
_MAX_COUNT = 10**15
_EXACT_FLOATS = 10**15


def dig(record: Any, *paths: str) -> Any:
    """Return the value at the first of several dotted paths that leads to one, or None."""
    for path in paths:
        value = record
        for key in path.split("."):
            value = value.get(key) if isinstance(value, dict) else None
        if value is not None and value != "":
            return value
    return None


def as_cell(value: Any) -> str:
    """Return a value as a CSV would hold it. A number too long for a spreadsheet shows as `1.29403e+18`."""
    if isinstance(value, str):
        return value
    if value is None or value != value:  # NaN is how pandas writes a gap.
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value)) if abs(value) < _EXACT_FLOATS else f"{value:.14e}"
    if isinstance(value, datetime):
        return value.isoformat(" ", "seconds")
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return json.dumps(value, default=str, ensure_ascii=False) if isinstance(value, list | dict) else str(value)


def as_text(value: Any) -> str | None:
    """Return an id, a name or a link, or None for a gap."""
    return as_cell(value).strip() or None


def as_count(*values: Any) -> int | None:
    """Return the sum of counts such as `1,234`, `407.137` (the same, in Brazil), `1.2K` and `1.2E+03`."""
    counts = []
    for value in values:
        cell = as_cell(value).strip()[:30]
        if cell.isdecimal():
            counts.append(int(cell))
        elif _EXPONENT.fullmatch(cell):
            counts.append(round(float(cell.replace(",", "."))))
        elif match := _COUNT.fullmatch(cell):
            whole, fraction, unit = match.groups()
            number = float(f"{''.join(filter(str.isdecimal, whole))}.{fraction or 0}")
            counts.append(round(number * 1000 ** " kmb".index(unit.lower() or " ")))
    return min(sum(counts), _MAX_COUNT) if counts else None


def as_flag(value: Any) -> bool | None:
    """Read true or false as JSON, a CSV or a spreadsheet writes it. Anything else is unknown."""
    return _FLAGS.get(as_cell(value).strip().lower())


def as_figure(value: Any) -> float | None:
    """Read a share from 0 to 1, which a spreadsheet may have written with a decimal comma."""
    with suppress(ValueError):
        return figure if 0 <= (figure := float(as_cell(value).replace(",", "."))) <= 1 else None
    return None


def as_cells(value: Any) -> dict[str, str] | None:
    """Read the filled cells of a row that is given by its headings."""
    cells = {name: as_cell(cell) for name, cell in value.items()} if isinstance(value, dict) else {}
    return {name: cell for name, cell in cells.items() if cell.strip()} or None


def read_fields(record: type, values: Mapping[str, Any]) -> dict[str, Any]:
    """Read each optional field of a record that is among these values, as the type that the record declares."""
    readers: dict[Any, Callable[[Any], object]] = {str: as_text, int: as_count, float: as_figure, bool: as_flag}
    readers[dict[str, str]] = as_cells
    found = ((name, readers[kind](values[name])) for name, kind, _ in optional_fields(record) if name in values)
    return {name: value for name, value in found if value is not None}


def as_date(value: Any) -> str | None:
    """Spell out X's dates, Unix times and a spreadsheet's day numbers. Any other date stays as written."""
    text = (as_text(value) or "").strip('"')
    with suppress(ValueError):
        if _UNIX_TIME.fullmatch(text):
            return f"{datetime.fromtimestamp(int(text[:10]), UTC):%Y-%m-%d %H:%M} UTC"
        if _DAY_NUMBER.fullmatch(text):
            moment = datetime(1899, 12, 30) + timedelta(minutes=round(1440 * float(text.replace(",", "."))))
            return f"{moment:%Y-%m-%d %H:%M}".removesuffix(" 00:00")
        if " +0000 " in text:
            return f"{datetime.strptime(text, '%a %b %d %H:%M:%S %z %Y'):%Y-%m-%d %H:%M} UTC"
    return text or None
