"""Mastodon timelines, and the `outbox.json` of an account's archive."""

import html
import re
from typing import Any

from claimscan_core.errors import ClaimScanError
from claimscan_core.formats.reading import Record, Shape
from claimscan_core.formats.values import as_count, as_text, dig
from claimscan_core.text.types import Post


def _plain(markup: str) -> str:
    """Mentions and links are split over nested spans, so a tag leaves no space behind."""
    markup = re.sub(r"<br\s*/?>", "\n", re.sub(r"</p>\s*", "\n\n", markup))
    return html.unescape(re.sub(r"<[^<>]*>", "", markup)).strip()


def _read(record: Record) -> Post:
    status = dig(record, "reblog", "object") or record
    if isinstance(status, str):
        raise ClaimScanError("A boost, for which the archive holds only a link.")
    parts = [dig(status, "spoiler_text", "summary"), _plain(status["content"])]
    return Post(
        text="\n\n".join(filter(None, parts)),
        id=as_text(dig(record, "uri", "object.id", "id")),
        author=as_text(dig(status, "account.acct", "attributedTo")),
        date=as_text(dig(status, "created_at", "published")),
        url=as_text(status.get("url")),
        reach=as_count(status.get("reblogs_count"), status.get("favourites_count")),
        quoted=_plain(dig(status, "quote.quoted_status.content") or "") or None,
    )


def _matches(record: Record) -> bool:
    return ("content" in record and isinstance(record.get("account"), dict)) or record.keys() >= {"actor", "object"}


SHAPE = Shape("Mastodon", _matches, _read)


def unpack(record: Record) -> list[Any] | None:
    """The activities of an outbox."""
    return record["orderedItems"] if isinstance(record.get("orderedItems"), list) else None
