"""Reads RSS, Atom and JSON feeds."""

import io
import json
import re
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple
from urllib.parse import urljoin
from xml.sax import SAXException

from claimscan_core.errors import ClaimScanError
from claimscan_core.formats.documents.dating import in_english
from claimscan_core.formats.documents.html_blocks import paragraphs_of
from claimscan_core.formats.documents.web import PROLOGUE
from claimscan_core.formats.reading import Entry
from claimscan_core.text.dates import parse_date
from claimscan_core.text.types import Post

_FEED = re.compile(rf"{PROLOGUE}<(?:rss|feed|rdf:RDF)\b", re.IGNORECASE | re.DOTALL)
_JSON_FEED = re.compile(r'\s*\{.*?"version"\s*:\s*"https?:\\?/\\?/jsonfeed\.org', re.DOTALL)
_BEFORE_THE_DECLARATION = re.compile(rb"\A(?:\xef\xbb\xbf|\s)+(?=<)")
_END = re.compile(rb"</(?:rss|feed|rdf:RDF)\s*>", re.IGNORECASE)
_REDDITS_FOOTER = re.compile(r"\s*submitted by\s+/u/\S+.{0,60}\[link\]\s+\[comments\]\s*\Z", re.DOTALL)
_RECORDING = re.compile(r"^(?:audio|video)/|\.(?:mp3|m4a|wav|ogg|opus|mp4|webm)(?:\?|$)", re.IGNORECASE)


class FeedItem(NamedTuple):
    """An article, a post or an episode."""

    id: str
    """What tells it from the feed's other items, also when it comes again."""
    about: Post
    """Its author, date, link and title."""
    entries: list[Entry]
    recording: str
    """The address of its sound or video, if it has one."""


class Feed(NamedTuple):
    """A feed's items in its own order."""

    items: list[FeedItem]
    damaged: bool = False
    """Whether it breaks XML's rules, as many feeds do that can still be read whole."""
    cut_short: bool = False
    """Whether its end is missing, so that its last item may be half of one."""


def is_feed(head: str) -> bool:
    """Tell whether a file that starts so is RSS, Atom or JSON Feed."""
    return bool(_FEED.match(head) or _JSON_FEED.match(head))


def read_feed(content: bytes) -> Iterator[Entry]:
    """Yield each item's headline and paragraphs."""
    if not ((feed := read_items(content)) and feed.items):
        raise ClaimScanError("This feed has no items, or is damaged. Download it again.")
    yield from (entry for item in feed.items for entry in item.entries)
    if feed.damaged:
        yield Entry(len(feed.items) + 1, None, "The feed is damaged or cut short, so items may be missing.")


def read_items(content: bytes, address: str = "") -> Feed | None:
    """Read a feed, or return None if this is none. Its links may be relative to the `address` that it came from."""
    try:
        feed = _read_json(json.loads(content), address)
    except (ValueError, RecursionError):
        feed = _read_xml(content, address)
    if not feed:
        return None
    used = Counter(item.id for item in feed.items)  # Some feeds give many items the same id.
    return feed._replace(items=[one._replace(id=_content(one)) if used[one.id] > 1 else one for one in feed.items])


def _read_xml(content: bytes, address: str) -> Feed | None:
    import feedparser

    stream = io.BytesIO(_BEFORE_THE_DECLARATION.sub(b"", content))  # Given a string, it would fetch what that names.
    feed = feedparser.parse(stream, resolve_relative_uris=False, sanitize_html=False)
    if not (feed.get("version") or feed.entries):
        return None
    items = []
    for number, item in enumerate(feed.entries, start=1):
        headline = " ".join(_paragraphs(item.get("title_detail")))
        body = _paragraphs(item.get("content", [None])[0]) or _paragraphs(item.get("summary_detail"))
        author = item.get("author") or feed.feed.get("title")
        about = Post("", author=author, date=_date(item), url=item.get("link"), title=headline or None)
        files = [(one.get("href"), one.get("type")) for one in item.get("enclosures", ())]
        items.append(_item(number, item.get("id"), about, body, files, address))
    damaged = isinstance(feed.get("bozo_exception"), SAXException)
    return Feed(items, damaged, damaged and not _END.search(content))


def _read_json(feed: Any, address: str) -> Feed | None:
    if not (isinstance(feed, dict) and "jsonfeed.org" in _text(feed, "version")):
        return None
    items = []
    for number, item in enumerate(_records(feed.get("items")), start=1):
        plain = _text(item, "content_text") or _text(item, "summary")
        body = paragraphs_of(_text(item, "content_html")) or plain.split("\n\n")
        about = Post(
            "",
            author=_authors(item) or _authors(feed) or _text(feed, "title") or None,
            date=_written_date(_text(item, "date_published") or _text(item, "date_modified")),
            url=_text(item, "url") or None,
            title=" ".join(_text(item, "title").split()) or None,
        )
        files = [(_text(one, "url"), _text(one, "mime_type")) for one in _records(item.get("attachments"))]
        items.append(_item(number, _text(item, "id"), about, body, files, address))
    return Feed(items)


def _item(
    number: int, own_id: str | None, about: Post, body: Sequence[str], files: Sequence[tuple[str, str]], address: str
) -> FeedItem:
    """An item with a headline is a document. One without is a post, whose id keeps it apart from another's copy."""
    about = replace(about, url=_absolute(about.url, address) or None)
    body = [_REDDITS_FOOTER.sub("", paragraph) if "[comments]" in paragraph else paragraph for paragraph in body]
    texts = dict.fromkeys(filter(None, [about.title, *body] if about.title else ["\n\n".join(body)])) or [""]
    post_id = None if about.title else own_id or about.url
    entries = [Entry(number, replace(about, text=text, id=post_id)) for text in texts]
    recordings = (link for link, kind in files if link and (_RECORDING.search(kind or "") or _RECORDING.search(link)))
    item = FeedItem(own_id or "", about, entries, _absolute(next(recordings, ""), address))
    return item if own_id else item._replace(id=_content(item))


def _content(item: FeedItem) -> str:
    first = item.entries[0].post
    return ascii((item.id, item.about.url, item.about.date if not item.about.url else None, first and first.text))


def _absolute(link: str | None, address: str) -> str:
    with suppress(ValueError):
        return urljoin(address, link) if link else ""
    return link or ""


def _records(value: Any) -> list[dict[str, Any]]:
    return [one for one in value if isinstance(one, dict)] if isinstance(value, list) else []


def _text(record: dict[str, Any], name: str) -> str:
    return str(value).strip() if isinstance(value := record.get(name), str | int) else ""


def _authors(record: dict[str, Any]) -> str:
    people = _records(record.get("authors") or [record.get("author")])
    return ", ".join(filter(None, (_text(person, "name") for person in people)))


def _paragraphs(detail: Any) -> list[str]:
    if not detail:
        return []
    if "html" not in detail.type:
        return str(detail.value).strip().split("\n\n")
    # YouTube's and Bluesky's plain texts stand where HTML is expected.
    return paragraphs_of(detail.value if "<" in detail.value else detail.value.replace("\n\n", "<p>"))


def _date(item: Any) -> str | None:
    field = "published" if item.get("published") else "updated"
    if field not in item:
        return None
    when = item.get(f"{field}_parsed")
    return time.strftime("%Y-%m-%d %H:%M UTC", when) if when else _written_date(item[field])


def _written_date(written: str) -> str | None:
    """Give a date in UTC. One that cannot be read stays as it is written."""
    respelled = written if parse_date(written) else in_english(written)
    if moment := parse_date(respelled):
        return f"{moment:%Y-%m-%d %H:%M} UTC" if ":" in respelled else f"{moment:%Y-%m-%d}"
    return written or None
