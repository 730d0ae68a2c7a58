"""Prepares a text and its date for comparing with another's."""

import html
import re
from contextlib import suppress
from datetime import UTC, datetime

from claimscan_core.text.words import LINK

_TAG = re.compile(r"[#@](\w+)")
_JOINT = re.compile(r"_|(?<=[a-z])(?=[A-Z0-9])|(?<=[A-Z])(?=[A-Z][a-z])|(?<=[0-9])(?=[A-Za-z]{3})")
_SIGNATURE = re.compile(r"\(@\w+\)\s+(\w+ \d\d?, \d{4})\W*\Z")
_WORDED_DATE = re.compile(r"\b(?:(\d\d?)[ -]([A-Za-z]{3,9})|([A-Za-z]{3,9})\.? (\d\d?)),?[ -](\d{4})\b")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")


def spell_out(text: str) -> str:
    """Drop links, and write `#AustralianFires` and `@JoeBiden` as words."""
    words = _TAG.sub(lambda tag: f" {_JOINT.sub(' ', tag[1])} ", LINK.sub(" ", html.unescape(text)))
    return " ".join(words.split())


def unsign(text: str) -> tuple[str, datetime | None]:
    """Take the handle and the date off a copied tweet, which ends `— Name (@handle) May 4, 2021`."""
    signature = _SIGNATURE.search(text, max(0, len(text) - 80))
    return (text[: signature.start()], parse_date(signature[1])) if signature else (text, None)


def parse_date(text: str | None) -> datetime | None:
    """A time in UTC, from ISO 8601 or a date whose month is a word. 01/02/2024 is not ours to guess."""
    written = (text or "").strip().removesuffix(" UTC").replace("/", "-")
    with suppress(ValueError, OverflowError):
        moment = datetime.fromisoformat(written)
        return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment
    if found := _WORDED_DATE.search(written):
        with suppress(ValueError):
            month = _MONTHS.index((found[2] or found[3])[:3].lower()) + 1
            return datetime(int(found[5]), month, int(found[1] or found[4]))
    return None
