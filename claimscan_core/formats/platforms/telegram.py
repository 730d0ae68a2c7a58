"""Telegram's `result.json`, of one chat or a whole account."""

from typing import Any

from claimscan_core.errors import ClaimScanError
from claimscan_core.formats.reading import Record, Shape
from claimscan_core.formats.values import as_count, as_text, dig
from claimscan_core.text.types import Post


def _read(message: Record) -> Post:
    if message.get("type") == "service":
        raise ClaimScanError("A service message, not a post.")
    parts = [message["text"]] if isinstance(message["text"], str) else message["text"]
    return Post(
        text="".join(part if isinstance(part, str) else part["text"] for part in parts),
        id=f"{message['_chat']}/{message['id']}",  # A message's own id repeats between chats.
        author=as_text(dig(message, "forwarded_from", "from")),
        date=as_text(message.get("date")),
        reach=as_count(*(reaction.get("count") for reaction in message.get("reactions", ()))),
    )


SHAPE = Shape("Telegram", lambda record: "_chat" in record, _read)


def _are_telegrams(messages: list[Any]) -> bool:
    return all(message.keys() >= {"id", "type"} for message in messages[:5])


def unpack(record: Record) -> list[Any] | None:
    """Return the chats of an account, or the messages of a chat."""
    if isinstance(chats := dig(record, "chats.list"), list):
        return [*chats, *(dig(record, "left_chats.list") or ())]
    if isinstance(record.get("messages"), list) and "type" in record and _are_telegrams(record["messages"]):
        return [message | {"_chat": record.get("id", record.get("name"))} for message in record["messages"]]
    return None
