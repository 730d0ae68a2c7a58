"""Holds every reader's posts to the same rules."""

from dataclasses import replace

from claimscan_core.errors import ClaimScanError
from claimscan_core.formats.markup import html_text, is_html
from claimscan_core.formats.reading import Entry
from claimscan_core.text.cleaning import clean, storable, unescape
from claimscan_core.text.spans import tidy_spans
from claimscan_core.text.types import MAX_NOTE_LENGTH, MAX_POST_LENGTH, Post


def check_entry(entry: Entry, tidy: bool, escaped: bool, field: bool = False) -> Entry:
    """Return an entry whose post can be stored, or else one that says why it cannot.

    With `tidy`, a text without spans is cleaned. It may be `escaped` as X does it, and a table's `field` may be HTML.
    """
    if (post := entry.post) is None:
        return entry
    if not isinstance(post.text, str):
        post = replace(post, text="")
    if tidy and post.spans is None:
        post = _tidied(post, escaped, field)
    post, text = marked_if_retweet(post), storable(post.text)
    try:
        if not text.strip():
            raise ClaimScanError(entry.remark or "The post has no text.")
        if len(text) > MAX_POST_LENGTH:
            raise ClaimScanError(f"The post is longer than {MAX_POST_LENGTH:,} characters. Cut it into parts.")
        spans = post.spans and tidy_spans(text, post.spans)
    except ClaimScanError as error:
        return Entry(entry.row, None, str(error))
    if post.note and len(post.note) > MAX_NOTE_LENGTH:
        post = replace(post, note=post.note[:MAX_NOTE_LENGTH])
        entry = entry._replace(remark=f"The note was cut at {MAX_NOTE_LENGTH:,} characters.")
    return entry._replace(
        post=post if (text, spans) == (post.text, post.spans) else replace(post, text=text, spans=spans)
    )


def marked_if_retweet(post: Post) -> Post:
    """Mark a post as a repost if its text says so. Its reach is then the original's, and counts only once."""
    return replace(post, repost=True) if post.text.startswith("RT @") and not post.repost else post


def _tidied(post: Post, escaped: bool, field: bool) -> Post:
    plain = clean(unescape(post.text) if escaped else post.text)
    if field and len(post.text) < 10 * MAX_POST_LENGTH:
        mended, author = _without_mojibake(post.text), post.author and _without_mojibake(post.author)
        if is_html(mended) or (mended, author) != (post.text, post.author):
            better = html_text(mended) if is_html(mended) else unescape(mended)
            return replace(post, text=clean(better), author=author, former_text=plain)
    if post.former_text:
        return replace(post, text=plain, former_text=clean(post.former_text))
    return post if plain == post.text else replace(post, text=plain)


def _without_mojibake(text: str) -> str:
    """Facebook's downloads write each byte of UTF-8 as a character. Cleaning would drop some of those."""
    if text.isascii() or max(text) > "\xff":
        return text
    import ftfy

    return ftfy.fix_encoding(text)
