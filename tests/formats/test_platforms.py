import json

import pytest

from tests.formats.test_tables import table, zipped
from tests.helpers import SHARED, entries, lines, needs_shared, read

FULL = "Rents & taxes rose"
ESCAPED = "Rents &amp; taxes rose"
V2_PAGE = {
    "data": [
        {"id": "9", "author_id": "1", "text": "RT @b: Rents…", "referenced_tweets": [{"type": "retweeted", "id": "8"}]}
    ],
    "includes": {
        "tweets": [{"id": "8", "text": "Rents…", "note_tweet": {"text": ESCAPED}}],
        "users": [{"id": "1", "username": "a"}],
    },
}
WEB_TWEET = {
    "rest_id": "9",
    "core": {"user_results": {"result": {"core": {"screen_name": "a"}}}},
    "legacy": {
        "full_text": "RT @b: Rents…",
        "retweeted_status_result": {"result": {"tweet": {"legacy": {"full_text": ESCAPED}}}},
    },
}
FILES = {
    "X API v1.1": {
        "id": 1.0,
        "id_str": "9",
        "text": "RT @b: Rents…",
        "user": {"screen_name": "a"},
        "retweeted_status": {"text": "Rents…", "extended_tweet": {"full_text": ESCAPED}},
    },
    "X API v2 page": lines(V2_PAGE, {"meta": {"result_count": 0}}),
    "X API v2 stream": lines({**V2_PAGE, "data": V2_PAGE["data"][0], "matching_rules": []}),
    "X API v2 flattened": lines(
        {
            "id": "9",
            "text": "RT…",
            "author": {"username": "a"},
            "referenced_tweets": [{"type": "retweeted", "text": ESCAPED}],
        }
    ),
    "Zeeschuimer": lines({"item_id": "9", "source_platform": "twitter.com", "data": WEB_TWEET, "id": 351}),
    "4CAT NDJSON": lines(WEB_TWEET | {"__import_meta": {}}),
    "4CAT CSV": table(
        [["id", "thread_id", "timestamp", "body", "author", "quote_body"], ["9", "1", "", ESCAPED, "a", "Q"]]
    ),
    "twarc CSV": table([["id", "conversation_id", "text", "author.username"], ["9", "1", ESCAPED + "\\n", "a"]]),
    "CrowdTangle": table(
        [["Page Name", "Facebook Id", "Post Created", "URL", "Message", "Image Text"], ["a", "1", "", "9", "", FULL]]
    ),
    "CrowdTangle Instagram": table([["Account", "Post Created", "URL", "Description"], ["a", "", "9", FULL]]),
    "Meta Content Library": table([["id", "creation_time", "post_owner.name", "text"], ["9", "", "a", FULL]]),
    "Meta Content Library JSON": [{"id": "9", "creation_time": "", "post_owner": {"name": "a"}, "text": FULL}],
    "Meltwater": table(
        [
            ["URL", "Opening Text", "Hit Sentence", "Influencer", "Tweet Id", "Twitter Id"],
            ["", "Rents ...", FULL, "a", '"9"', '"1"'],
        ],
        delimiter="\t",
    ).encode("utf-16"),
    "Brandwatch": table(
        [
            *(["Report:", "All"], ["Brand:", "B"], ["From:", "x"], ["To:", "y"], ["Label:", ""], []),
            ["Query Id", "Query Name", "Title", "Full Text", "Author", "Resource Id"],
            ["1", "q", "Rents", FULL, "a", "9"],
        ]
    ),
    "Talkwalker": table(
        [
            ["url", "published", "content", "content_snippet", "extra_author_attributes.short_name"],
            ["http://twitter.com/a/status/9", "22/09/17", FULL, "Rents...", "a"],
        ]
    ),
    "Mastodon boost": [
        {
            "uri": "9",
            "account": {},
            "content": "",
            "reblog": {"account": {"acct": "a"}, "content": "<p>Rents &amp; <span>tax</span>es rose</p>"},
        }
    ],
    "Mastodon outbox": {
        "orderedItems": [{"actor": "a", "object": {"id": "9", "attributedTo": "a", "content": ESCAPED}}]
    },
}


@pytest.mark.parametrize("kind", FILES)
def test_the_full_text_the_id_and_the_author(kind):
    assert [(post.text, post.id, post.author) for post in read(FILES[kind])] == [(FULL, "9", "a")]


def test_a_whole_x_archive_with_parts_and_a_long_post():
    def script(name, *records):
        return f"window.YTD.{name}.part0 = {json.dumps(records, indent=2)}"

    long = "Rents & taxes rose again this year. " * 12 + "The end."
    cut = {"id_str": "1", "full_text": long.replace("&", "&amp;")[:270] + "… https://t.co/x"}
    archive = {
        "data/account.js": script("account", {"account": {"username": "a"}}),
        "data/like.js": script("like", {"like": {"fullText": "Not mine"}}),
        "data/deleted-tweets.js": script("deleted_tweets", {"tweet": {"id_str": "3", "full_text": "Gone"}}),
        "data/note-tweet.js": script("note_tweet", {"noteTweet": {"core": {"text": long}}}),
        "data/tweets.js": script("tweets", {"tweet": cut}),
        "data/tweets-part1.js": script("tweets", {"tweet": {"id_str": "2", "full_text": ESCAPED}}),
    }
    assert [(post.text, post.author) for post in read(zipped(archive))] == [(long, "a"), (FULL, "a")]


def test_bluesky_feeds_and_searches():
    post = {
        "uri": "at://did:plc:x/app.bsky.feed.post/3k",
        "author": {"handle": "a.example"},
        "record": {"text": "Plain &amp; literal"},
        "embed": {"record": {"value": {"text": "Quoted"}}},
        "repostCount": 2,
        "likeCount": 3,
    }
    (found,) = read({"feed": [{"post": post}]})
    assert (found.text, found.quoted, found.reach) == ("Plain &amp; literal", "Quoted", 5)
    assert found.url == "https://bsky.app/profile/a.example/post/3k"
    assert read({"posts": [post], "cursor": "1"}) == [found]


def test_a_telegram_account_keeps_its_chats_apart():
    message = {"id": 1, "type": "message", "text": ["Rents ", {"type": "bold", "text": "ro"}, "se"]}
    chats = [
        {"id": chat, "type": "public_channel", "messages": [message, {"id": 2, "type": "service"}]} for chat in (5, 6)
    ]
    assert [(post.id, post.text) for post in read({"chats": {"list": chats}})] == [
        ("5/1", "Rents rose"),
        ("6/1", "Rents rose"),
    ]


@pytest.mark.parametrize(
    "stamp",
    [
        "13/07/2017, 09:12 - ",
        "7/13/17, 9:12\u202fPM - ",
        "13/7/17 9:12\u00a0p.\u00a0m. - ",
        "13.07.17, 09:12 - ",
        "\u200e[14/10/2021, 3:34:09\u202fPM] ",
        "[2021-10-14 15.34.09] ",
    ],
)
def test_whatsapp_in_any_locale(stamp):
    chat = ["Messages are encrypted.", "+1 555: Note: rents\nrose", "B: <Media omitted>", "B: \u200eimage omitted"]
    found = entries("".join(f"{stamp}{line}\n" for line in chat))
    assert [(entry.row, entry.post.author, entry.post.text) for entry in found if entry.post] == [
        (2, "+1 555", "Note: rents\nrose")
    ]
    assert len(found) == 4


@needs_shared
@pytest.mark.parametrize(
    ("name", "count", "longest"),
    [
        ("x-archive-tweets.js", 140, 0),
        ("x-v2-twarc2-page.jsonl", 50, 0),
        ("x-v1-extended-retweet.json", 1, 450),
        ("zeeschuimer-x.ndjson", 34, 500),
        ("meltwater-utf16.csv", 52, 0),
        ("bluesky-author-feed.json", 28, 0),
        ("mastodon-timeline.json", 20, 0),
        ("telegram-result.json", 14, 0),
        ("whatsapp-android.txt", 6, 0),
        ("prodigy-tweets.jsonl", 150, 0),
        ("community-notes.tsv", 300, 0),
    ],
)
def test_real_exports(name, count, longest):
    posts = read((SHARED / "exports" / name).read_bytes())
    assert len(posts) == count
    assert max(len(post.text) for post in posts) > longest
    texts = [post.text for post in posts if post.spans is None]
    assert not [text for text in texts if "&amp;" in text or (text.startswith("RT @") and text.endswith("…"))]
