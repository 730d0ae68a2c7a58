"""Saved web pages, and RSS and Atom feeds."""

import email
import email.policy
import io
import re
import time
from collections.abc import Iterator
from dataclasses import replace
from typing import Any
from xml.sax import SAXException

from claimscan_core.errors import ClaimScanError
from claimscan_core.formats.documents.paragraphs import read_paragraphs
from claimscan_core.formats.markup import html_text
from claimscan_core.formats.reading import Choices, Entry, Reading
from claimscan_core.text.types import Post

_PROLOGUE = r"\s*(?:<\?.*?\?>\s*|<!--.*?-->\s*|<!doctype (?!html)[^\[>]*(?:\[.*?\])?>\s*)*+"
_PAGE = re.compile(rf"{_PROLOGUE}<(?:!doctype html|html|head|body)\b", re.IGNORECASE | re.DOTALL)
_FEED = re.compile(rf"{_PROLOGUE}<(?:rss|feed|rdf:RDF)\b", re.IGNORECASE | re.DOTALL)
_SINGLE_FILE_PAGE = re.compile(r"(?:[\w-]+:.*\n|\s+\S.*\n){0,12}Content-Type: multipart/related", re.IGNORECASE)
_SAVED_FROM = re.compile(r"<!-- saved from url=\(\d+\)(\S+) -->")


def is_page(head: str) -> bool:
    """Whether a file that starts so is HTML or MHTML."""
    return bool(_PAGE.match(head) or _SINGLE_FILE_PAGE.match(head[:2000]))


def is_feed(head: str) -> bool:
    """Whether it is RSS or Atom."""
    return _FEED.match(head) is not None


def read_page(markup: str, about: Post, choices: Choices) -> Reading:
    """The article, without its menus and comments."""
    import trafilatura

    address = saved[1] if (saved := _SAVED_FROM.search(markup[:2000])) else None
    if _SINGLE_FILE_PAGE.match(markup[:2000]):
        body: Any = email.message_from_bytes(markup.encode(), policy=email.policy.default).get_body(["html"])
        markup, address = (body.get_payload(decode=True), body["Content-Location"]) if body else ("", None)
    dates = {"extensive_search": False, "original_date": True}
    article: Any = trafilatura.bare_extraction(
        markup, include_comments=False, with_metadata=True, date_extraction_params=dates
    )
    if article is None:
        raise ClaimScanError("This web page holds no article. For a list of posts, export them as JSON or CSV.")
    details = {"author": article.author, "date": article.date, "url": article.url or address}
    lines = (line.removeprefix("- ") for line in article.text.splitlines())
    return read_paragraphs("web page", lines, replace(about, title=article.title or about.title, **details), choices)


def read_feed(content: bytes) -> Iterator[Entry]:
    """Each item's headline and paragraphs."""
    import feedparser

    feed = feedparser.parse(io.BytesIO(content), resolve_relative_uris=False)  # It would fetch what a string names.
    if not feed.entries:
        raise ClaimScanError("This feed has no items, or is damaged. Download it again.")
    for number, item in enumerate(feed.entries, start=1):
        headline, when = _plain(item.get("title_detail")), item.get("published_parsed") or item.get("updated_parsed")
        body = _plain(item.get("content", [None])[0]) or _plain(item.get("summary_detail"))
        about = Post(
            "",
            author=item.get("author") or feed.feed.get("title"),
            date=when and time.strftime("%Y-%m-%d %H:%M UTC", when),
            url=item.get("link"),
            title=headline or None,
        )
        paragraphs = [headline, *body.split("\n\n")] if headline else [body]
        for text in dict.fromkeys(filter(None, paragraphs)) or [""]:
            yield Entry(number, replace(about, text=text))
    if isinstance(feed.get("bozo_exception"), SAXException):
        yield Entry(len(feed.entries) + 1, None, "The feed is damaged or cut short, so items may be missing.")


def _plain(detail: Any) -> str:
    return "" if not detail else html_text(detail.value) if "html" in detail.type else str(detail.value).strip()
