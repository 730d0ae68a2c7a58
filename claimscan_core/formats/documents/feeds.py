"""Reads RSS and Atom feeds."""

import io
import re
import time
from collections.abc import Iterator
from dataclasses import replace
from typing import Any
from xml.sax import SAXException

from claimscan_core.errors import ClaimScanError
from claimscan_core.formats.documents.dating import in_english
from claimscan_core.formats.documents.html_blocks import paragraphs_of
from claimscan_core.formats.documents.web import PROLOGUE
from claimscan_core.formats.reading import Entry
from claimscan_core.text.dates import parse_date
from claimscan_core.text.types import Post

_FEED = re.compile(rf"{PROLOGUE}<(?:rss|feed|rdf:RDF)\b", re.IGNORECASE | re.DOTALL)
_BEFORE_THE_DECLARATION = re.compile(rb"\A(?:\xef\xbb\xbf|\s)+(?=<)")


def is_feed(head: str) -> bool:
    """Tell whether a file that starts so is RSS or Atom."""
    return _FEED.match(head) is not None


def read_feed(content: bytes) -> Iterator[Entry]:
    """Yield each item's headline and paragraphs."""
    import feedparser

    stream = io.BytesIO(_BEFORE_THE_DECLARATION.sub(b"", content))  # Given a string, it would fetch what that names.
    feed = feedparser.parse(stream, resolve_relative_uris=False, sanitize_html=False)
    if not feed.entries:
        raise ClaimScanError("This feed has no items, or is damaged. Download it again.")
    for number, item in enumerate(feed.entries, start=1):
        headline = " ".join(_paragraphs(item.get("title_detail")))
        body = _paragraphs(item.get("content", [None])[0]) or _paragraphs(item.get("summary_detail"))
        author = item.get("author") or feed.feed.get("title")
        about = Post("", author=author, date=_date(item), url=item.get("link"), title=headline or None)
        for text in dict.fromkeys(filter(None, [headline, *body] if headline else ["\n\n".join(body)])) or [""]:
            yield Entry(number, replace(about, text=text))
    if isinstance(feed.get("bozo_exception"), SAXException):
        yield Entry(len(feed.entries) + 1, None, "The feed is damaged or cut short, so items may be missing.")


def _paragraphs(detail: Any) -> list[str]:
    if not detail:
        return []
    return paragraphs_of(detail.value) if "html" in detail.type else str(detail.value).strip().split("\n\n")


def _date(item: Any) -> str | None:
    """Give an item's date in UTC. One that cannot be read stays as it is written."""
    field = "published" if item.get("published") else "updated"
    if field not in item:
        return None
    if when := item.get(f"{field}_parsed"):
        return time.strftime("%Y-%m-%d %H:%M UTC", when)
    respelled = in_english(item[field])
    if moment := parse_date(respelled):
        return f"{moment:%Y-%m-%d %H:%M} UTC" if ":" in respelled else f"{moment:%Y-%m-%d}"
    return item[field] or None
