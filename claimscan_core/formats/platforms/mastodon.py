"""Mastodon timelines, and the `outbox.json` of an account's archive."""

from typing import Any

from claimscan_core.errors import ClaimScanError
from claimscan_core.formats.markup import html_text
from claimscan_core.formats.reading import Record, Shape
from claimscan_core.formats.values import as_count, as_text, dig
from claimscan_core.text.types import Post


def _is_private(status: Record) -> bool:
    """A direct message is addressed neither to everyone nor to its author's followers."""
    audience = [*status.get("to", ()), *status.get("cc", ())]
    open_to = any(address.endswith(("#Public", ":Public", "/followers")) for address in audience)
    return status.get("visibility") == "direct" or ("to" in status and not open_to)


def _read(record: Record) -> Post:
    status = dig(record, "reblog", "object") or record
    if isinstance(status, str):
        raise ClaimScanError("A boost, for which the archive holds only a link.")
    if _is_private(status):
        raise ClaimScanError("A private message, which was left out.")
    parts = [dig(status, "spoiler_text", "summary"), html_text(status["content"])]
    return Post(
        text="\n\n".join(filter(None, parts)),
        id=as_text(dig(record, "uri", "object.id", "id")),
        author=as_text(dig(status, "account.acct", "attributedTo")),
        date=as_text(dig(status, "created_at", "published")),
        url=as_text(status.get("url")),
        reach=as_count(status.get("reblogs_count"), status.get("favourites_count")),
        quoted=html_text(dig(status, "quote.quoted_status.content") or "") or None,
        repost=bool(record.get("reblog")),
    )


def _matches(record: Record) -> bool:
    status = "content" in record and isinstance(record.get("account"), dict)
    return (status and not record.keys().isdisjoint({"reblog", "reblogs_count", "spoiler_text"})) or record.keys() >= {
        "actor",
        "object",
    }


SHAPE = Shape("Mastodon", _matches, _read)


def unpack(record: Record) -> list[Any] | None:
    """Return the activities of an outbox."""
    return record["orderedItems"] if isinstance(record.get("orderedItems"), list) else None
