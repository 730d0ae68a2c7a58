import json

import pytest

from claimscan_core.formats.documents.feeds import read_items
from tests.helpers import read
from tests.site import rss

JSON_FEED = {
    "version": "https://jsonfeed.org/version/1.1",
    "title": "The Courier",
    "items": [
        {
            "id": 7,
            "title": "Rents fell",
            "url": "https://example.org/7",
            "content_html": "<p>They fell by 7% &amp; more.</p>",
            "date_published": "2025-03-04T10:00:00+02:00",
            "authors": [{"name": "Ann Lee"}],
            "attachments": [{"url": "/a.jpg", "mime_type": "image/jpeg"}, {"url": "/7", "mime_type": "audio/mpeg"}],
        },
        {"id": "8", "content_text": "Wages <rose>.\n\nAgain.", "authors": "nonsense", "attachments": [None]},
    ],
}
ATOM = '<feed xmlns="http://www.w3.org/2005/Atom" xmlns:media="http://search.yahoo.com/mrss/"><entry>{}</entry></feed>'


@pytest.mark.parametrize("sort_keys", [False, True])
def test_a_json_feed(sort_keys):
    content = json.dumps(JSON_FEED, sort_keys=sort_keys).replace("//", "\\/\\/")
    assert [(post.text, post.author, post.date, post.url, post.id) for post in read(content)] == [
        ("Rents fell", "Ann Lee", "2025-03-04 08:00 UTC", "https://example.org/7", None),
        ("They fell by 7% & more.", "Ann Lee", "2025-03-04 08:00 UTC", "https://example.org/7", None),
        ("Wages <rose>.\n\nAgain.", "The Courier", None, None, "8"),
    ]
    items = read_items(content.encode(), "https://example.org/feed").items
    assert [(item.id, item.recording) for item in items] == [("7", "https://example.org/7"), ("8", "")]


def test_youtube_gives_its_description_and_reddit_no_footer():
    video = "<title>Rents</title><media:group><media:description>They fell.\n\nA lot.</media:description></media:group>"
    assert [post.text for post in read(ATOM.format(video))] == ["Rents", "They fell.", "A lot."]
    footer = (
        '&#32; submitted by &#32; <a href="/u"> /u/ann </a> <br/> <a href="/l">[link]</a> <a href="/c">[comments]</a>'
    )
    thread = f'<title>Rents</title><content type="html"><![CDATA[<div><p>They fell.</p></div> {footer}]]></content>'
    assert [post.text for post in read(ATOM.format(thread))] == ["Rents", "They fell."]


def test_items_without_an_id_of_their_own_are_still_told_apart():
    same = [("1", "Rents fell."), ("1", "Wages rose."), *({"link": "/", "description": text} for text in "ab")]
    assert len({item.id for item in read_items(rss(*same).encode()).items}) == 4
