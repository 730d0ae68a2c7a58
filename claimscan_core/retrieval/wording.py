"""Prepares a text and its date for comparing with another's."""

import html
import re
from datetime import datetime

from claimscan_core.text.dates import parse_date
from claimscan_core.text.words import LINK

_TAG = re.compile(r"[#@](\w+)")
_JOINT = re.compile(r"_|(?<=[a-z])(?=[A-Z0-9])|(?<=[A-Z])(?=[A-Z][a-z])|(?<=[0-9])(?=[A-Za-z]{3})")
_SIGNATURE = re.compile(r"\(@\w+\)\s+(\w+ \d\d?, \d{4})\W*\Z")


def spell_out(text: str) -> str:
    """Drop links, and write `#AustralianFires` and `@JoeBiden` as words."""
    words = _TAG.sub(lambda tag: f" {_JOINT.sub(' ', tag[1])} ", LINK.sub(" ", html.unescape(text)))
    return " ".join(words.split())


def unsign(text: str) -> tuple[str, datetime | None]:
    """Take the handle and the date off a copied tweet, which ends `— Name (@handle) May 4, 2021`."""
    signature = _SIGNATURE.search(text, max(0, len(text) - 80))
    return (text[: signature.start()], parse_date(signature[1])) if signature else (text, None)
