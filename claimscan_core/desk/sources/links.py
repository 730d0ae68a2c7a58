"""Reads the page, document, feed or recording behind one link that a person has given."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO
from urllib.parse import urljoin

from selectolax.lexbor import LexborHTMLParser

from claimscan_core.desk.posts import ingest, recordings
from claimscan_core.desk.posts.report import Report
from claimscan_core.desk.sources import client
from claimscan_core.desk.workspace import Workspace
from claimscan_core.errors import ClaimScanError
from claimscan_core.formats.documents import web
from claimscan_core.formats.documents.paragraphs import MAX_MARKUP_BYTES
from claimscan_core.formats.reader import open_posts
from claimscan_core.formats.reading import TextColumnError
from claimscan_core.formats.recordings import opens_with_sound
from claimscan_core.text.provenance import Provenance
from claimscan_core.text.sentences import ends_sentence
from claimscan_core.text.words import web_address

_SCHEME = re.compile(r"[a-z][a-z0-9+.-]+://", re.IGNORECASE)
_HEAD_BYTES, _LONGEST_NAME = 100_000, 120
_LETTERS_OF_AN_ARTICLE, _LETTERS_OF_A_SENTENCE = 600, 30
_FEED_LINKS = 'link[rel="alternate"][href]:is([type*="rss"], [type*="atom"], [type="application/feed+json"])'


def is_address(location: str) -> bool:
    """Tell an address, whatever its scheme, from a path."""
    return _SCHEME.match(location) is not None


def short_name(address: str) -> str:
    """Name a link by its host and path. Its query is left out, since that may hold a key."""
    url = client.parse(address)
    return f"{url.host.removeprefix('www.')}{url.path}".rstrip("/")[:_LONGEST_NAME]


@contextmanager
def open_link(workspace: Workspace, address: str) -> Iterator[client.Download]:
    """Fetch a link, and refuse a page that shows only a login form or needs scripts to show its text."""
    workspace.require_lead("import")
    with client.download(workspace.settings, address) as got:
        _check_page(got.stream, got.url)
        got.stream.seek(0)
        yield got


def import_link(workspace: Workspace, address: str) -> Report | None:
    """Add the posts behind a link. A recording is only handed to the worker, and so has no report yet."""
    with open_link(workspace, address) as got:
        if not opens_with_sound(got.stream):
            try:
                return ingest.import_file(workspace, got.stream, short_name(address), link=got.url)
            except TextColumnError:
                raise ClaimScanError("Several columns could hold the text. Download the file, and upload it.") from None
        recordings.add(workspace, got.stream, short_name(address), Provenance(url=address))
    return None


def why_no_feed(content: bytes, url: str) -> str:
    """Explain that an address gives no feed. If it gives a page that names its feed, say which."""
    page = LexborHTMLParser(content[:_HEAD_BYTES].decode(errors="replace"))
    with suppress(ValueError):
        named = page.css_first(_FEED_LINKS)
        if feed := named and web_address(urljoin(url, named.attributes["href"])):
            return f"This is a web page, and not a feed. Remove this source, and add the page's feed: {feed}"
    if page.css_first('input[type="password"]'):
        return "The address asks for a login, and ClaimScan signs in to no site. Ask the site for an open feed."
    return "This is no RSS, Atom or JSON feed. Check the address. To read a page once, paste its link under Paste."


def _check_page(stream: BinaryIO, url: str) -> None:
    """Nearly every page has scripts and many have a login form, so this judges only those with little text."""
    host, name = client.parse(url).host, short_name(url)
    if not web.is_page(stream.read(_HEAD_BYTES).decode("utf-8-sig", errors="replace"), name):
        return
    stream.seek(0)
    page, texts = LexborHTMLParser(stream.read(MAX_MARKUP_BYTES).decode(errors="replace")), []
    stream.seek(0)
    with suppress(ClaimScanError), open_posts(stream, name) as reading:
        texts = [entry.post.text for entry in reading.entries if entry.post]
    if sum(map(len, texts)) >= _LETTERS_OF_AN_ARTICLE:
        return
    if page.css_first('input[type="password"]'):
        raise ClaimScanError(client.NEEDS_LOGIN.format(host=host))
    has_prose = any(len(text) >= _LETTERS_OF_A_SENTENCE and ends_sentence(text) for text in texts)
    if page.css_first("script, noscript") and (not has_prose or any("javascript" in text.lower() for text in texts)):
        raise ClaimScanError(
            f"This page at {host} needs scripts or a login to show its text, and ClaimScan runs none. "
            "Open it in your browser, and copy its text or take a screenshot."
        )
