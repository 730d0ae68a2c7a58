"""X, as its archive, its APIs (and so twarc) and Zeeschuimer write it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from claimscan_core.errors import ClaimScanError
from claimscan_core.formats.reading import Record, Shape
from claimscan_core.formats.values import as_count, as_date, as_text, dig
from claimscan_core.text.cleaning import unescape
from claimscan_core.text.types import Post
from claimscan_core.text.words import LINK

_V2_SIGNS = {"public_metrics", "referenced_tweets", "edit_history_tweet_ids", "note_tweet", "_includes"}
_NOTE_TEXT = ("noteTweet.core.text", "noteTweet.noteTweetResults.text")
_NOTE_OPENING = 100
_REPLYING, _PICTURE_LINK = re.compile(r"(?:@\w+ )+"), re.compile(r" https://t\.co/\w+$")


def _post(
    tweet_id: Any, text: str | None, author: Any, date: Any, reach: int | None, quoted: str | None, repost: bool
) -> Post:
    if text is None:
        raise ClaimScanError("The post was deleted or withheld, and has no text.")
    source_id, handle = as_text(tweet_id), as_text(author)
    url = f"https://x.com/{handle or 'i'}/status/{source_id}" if source_id else None
    quoted = unescape(quoted) if quoted else None
    post = Post(unescape(text), source_id, author=handle, date=as_date(date), url=url, reach=reach, quoted=quoted)
    return replace(post, repost=True) if repost else post


def _v1_text(tweet: Any) -> str | None:
    text: str | None = dig(tweet, "extended_tweet.full_text", "full_text", "text")
    return text


def _read_v1(tweet: Record) -> Post:
    original = tweet.get("retweeted_status") or tweet
    post = _post(
        dig(tweet, "id_str", "id"),
        _v1_text(original),
        dig(tweet, "user.screen_name"),
        tweet.get("created_at"),
        as_count(original.get("retweet_count"), original.get("favorite_count")),
        _v1_text(original.get("quoted_status")),
        original is not tweet,
    )
    return replace(post, former_text=unescape(tweet["_note"])) if "_note" in tweet else post


def _referenced(tweet: Record, kind: str, includes: Record) -> Record | None:
    """A flattened tweet holds what it refers to, and a page holds it under `includes`."""
    for reference in tweet.get("referenced_tweets") or ():
        if reference["type"] == kind:
            found: Record | None = reference if "text" in reference else dig(includes, f"tweets.{reference['id']}")
            return found
    return None


def _read_v2(tweet: Record) -> Post:
    includes = tweet.get("_includes", {})
    original = _referenced(tweet, "retweeted", includes) or tweet
    return _post(
        tweet["id"],
        dig(original, "note_tweet.text", "text"),
        dig(tweet, "author.username") or dig(includes, f"users.{tweet.get('author_id')}.username"),
        tweet.get("created_at"),
        as_count(dig(original, "public_metrics.retweet_count"), dig(original, "public_metrics.like_count")),
        dig(_referenced(original, "quoted", includes), "note_tweet.text", "text"),
        original is not tweet,
    )


def _web_text(tweet: Any) -> str | None:
    text: str | None = dig(tweet, "note_tweet.note_tweet_results.result.text", "legacy.full_text")
    return text


def _web_tweet(record: Record) -> Any:
    """Zeeschuimer wraps the tweet that X's site loaded; 4CAT stores it bare."""
    return dig(record, "data.tweet", "data") or record


def _read_web(record: Record) -> Post:
    tweet = _web_tweet(record)
    repost = "legacy.retweeted_status_result.result"
    original = dig(tweet, f"{repost}.tweet", repost) or tweet
    user = dig(tweet, "core.user_results.result", "user")
    return _post(
        dig(tweet, "rest_id", "legacy.id_str", "id"),
        _web_text(original),
        dig(user, "core.screen_name", "legacy.screen_name", "screen_name"),
        dig(tweet, "legacy.created_at"),
        as_count(dig(original, "legacy.retweet_count"), dig(original, "legacy.favorite_count")),
        _web_text(dig(original, "quoted_status_result.result.tweet", "quoted_status_result.result")),
        original is not tweet,
    )


def _read_note(record: Record) -> Post:
    note = record["noteTweet"]
    return Post(dig(record, *_NOTE_TEXT), as_text(note.get("noteTweetId")), date=as_date(note.get("createdAt")))


def _is_web(record: Record) -> bool:
    tweet = _web_tweet(record)
    withheld = dig(tweet, "rest_id") and dig(tweet, "core", "__typename", "tombstone")
    return bool(dig(tweet, "legacy.full_text") or withheld)


def _is_v2(record: Record) -> bool:
    """Many a table has an `author_id`, so that counts only beside an id of X's length."""
    numbered = "author_id" in record and len(str(record.get("id"))) > 17 and str(record["id"]).isdecimal()
    return "text" in record and "id" in record and (numbered or not _V2_SIGNS.isdisjoint(record))


SHAPES = (
    Shape(
        "X archive", lambda record: dig(record, "tweet.id_str") is not None, lambda record: _read_v1(record["tweet"])
    ),
    Shape("X archive", lambda record: "noteTweet" in record, _read_note),
    Shape("Zeeschuimer or 4CAT", _is_web, _read_web),
    Shape("X API v1.1", lambda record: "id_str" in record and _v1_text(record) is not None, _read_v1),
    Shape("X API v2", _is_v2, _read_v2),
)


def unpack(record: Record) -> list[Record] | None:
    """Return the tweets of an API v2 page or stream item, each able to look up the page's context."""
    data = record.get("data")
    if data is None and dig(record, "meta.result_count") == 0:
        return []
    if not data or record.keys().isdisjoint({"includes", "matching_rules", "__twarc"}):
        return [data] if isinstance(data, dict) and _is_v2(data) else None
    includes = {
        kind: {item["id"]: item for item in dig(record, f"includes.{kind}") or ()} for kind in ("tweets", "users")
    }
    return [tweet | {"_includes": includes} for tweet in (data if isinstance(data, list) else [data])]


def complete_archive(records: Iterable[Any], notes: Iterable[Any], account: Any) -> Iterator[Any]:
    """Give an archive's tweets their author, and its long posts their full text from `note-tweet.js`.

    The two files share no id, so a long post is found by its opening.
    """
    texts = [text for note in notes if isinstance(text := dig(note, *_NOTE_TEXT), str)]
    by_opening = {opening: text for text in texts if len(opening := _opening(unescape(text))) == _NOTE_OPENING}
    for record in records:
        if isinstance(text := dig(record, "tweet.full_text"), str):
            record["tweet"]["user"] = {"screen_name": dig(account, "account.username")}
            if note := by_opening.get(_opening(unescape(text))):
                # The note lacks the mentions that open a reply, and the link to a picture.
                lead, link = _REPLYING.match(text), _PICTURE_LINK.search(text)
                whole = (lead[0] if lead and not note.startswith(lead[0]) else "") + note
                whole += link[0] if link and dig(record, "tweet.entities.media") else ""
                record["tweet"] |= {"full_text": whole, "_note": note}
        yield record


def _opening(text: str) -> str:
    return re.sub(r"@\w+|\W", "", LINK.sub("", text))[:_NOTE_OPENING]
