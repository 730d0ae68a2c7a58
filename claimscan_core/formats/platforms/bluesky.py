"""Bluesky feeds and search results."""

from typing import Any

from claimscan_core.formats.reading import Record, Shape
from claimscan_core.formats.values import as_count, as_text, dig
from claimscan_core.text.types import Post


def _read(record: Record) -> Post:
    post = record.get("post", record)
    handle = as_text(dig(post, "author.handle"))
    return Post(
        text=post["record"]["text"],  # A picture's `alt` describes it, and is not what the post says.
        id=as_text(post["uri"]),
        author=handle,
        date=as_text(dig(post, "record.createdAt")),
        url=handle and f"https://bsky.app/profile/{handle}/post/{post['uri'].rpartition('/')[2]}",
        reach=as_count(post.get("repostCount"), post.get("likeCount")),
        quoted=as_text(dig(post, "embed.record.value.text", "embed.record.record.value.text")),
    )


def _matches(record: Record) -> bool:
    return str(dig(record, "post.uri", "uri")).startswith("at://") and bool(dig(record, "post.record", "record"))


SHAPE = Shape("Bluesky", _matches, _read)


def unpack(record: Record) -> list[Any] | None:
    """Return the items of a feed."""
    feed = record.get("feed")
    return feed if isinstance(feed, list) and any(isinstance(item, dict) and _matches(item) for item in feed) else None
