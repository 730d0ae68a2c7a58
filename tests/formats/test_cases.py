"""Small invented files, each shaped after a real export."""

from pathlib import Path

import pytest

from claimscan_core.formats.fact_checks.archive import open_checks
from tests.helpers import entries, read

CASES = Path(__file__).with_name("cases")
A, B, C = (
    "The bridge toll rose by 40% last year",
    "Our town has lost half of its buses",
    "The mayor has never ridden a bus",
)
CAFE, PAT, THEN = "Café prices didn’t fall, they doubled 😠", "pat_example", "2023-11-14 22:13 UTC"
NO, MORE = "No, the toll did not rise by 40%", f"{B}\nand nobody noticed"

# For some fields of a file's posts: all their values, or the first post's.
POSTS = {
    "facebook-your-posts.json": {"text": [CAFE, B], "date": THEN},
    "facebook-messenger.json": {"text": [CAFE, B, C], "author": "Pat Example", "date": THEN},
    "zeeschuimer-instagram-reels.ndjson": {"text": ["Tolls doubled", "Buses halved #town"]},
    "zeeschuimer-instagram-short.ndjson": {"text": ["Tolls doubled", "Buses halved #town"]},
    "zeeschuimer-instagram.ndjson": {
        "id": "3000000000000000001_77",
        "author": PAT,
        "date": THEN,
        "reach": 300,
        "url": "https://www.instagram.com/p/Cabc1/",
    },
    "zeeschuimer-tiktok.ndjson": {"text": A, "id": "7000000000000000001", "author": PAT, "date": THEN, "reach": 3597},
    "truthsocial.json": {"text": ["The toll didn't rise. https://example.org/a"], "reach": 120},
    "4cat-truthsocial.csv": {"text": [A], "author": PAT, "reach": 20},
    "4cat-tiktok.csv": {"url": f"https://www.tiktok.com/@{PAT}/video/7000000000000000001", "reach": 3597},
    "ytdlp.info.json": {"text": [A, B], "id": ["Ug0", "Ug1"]},
    "brightdata-comments.csv": {
        "id": ["901", "902", "903"],
        "author": [PAT, "sam_sample", "kim_test"],
        "date": "2024-05-29T06:30:33.000Z",
        "url": "https://video.example/v/700?c=901",
        "reach": 3,
    },
    "brightdata-x.csv": {"text": [A, B], "author": PAT, "date": "2024-05-29T06:30:33.000Z"},
    "exportcomments.xlsx": {
        "text": [A, B, C],
        "author": "Pat Example",
        "date": "2020-12-31 18:55:05",
        "reach": [0, 1, 4],
    },
    "title-block-two-columns.xlsx": {
        "text": "The tunnel cost 5 billion euros to build.",
        "author": ["Al", "Bea", "Cid"],
    },
    "whatsapp-ar.txt": {"text": [A, MORE], "author": ["Pat"] * 2},
    "whatsapp-old-ios.txt": {"text": [A, MORE], "author": ["Pat"] * 2},
    "whatsapp-bom-in-bracket.txt": {"text": [A, MORE], "author": ["Pat"] * 2},
    "whatsapp-stray-marks.txt": {"text": [A, B, C]},
    "whatsapp-attachments-es.txt": {"text": [A, B]},
    "mastodon-outbox-direct.json": {"text": [A]},
    "telethon.json": {"text": [A, B], "id": ["11", "12"], "reach": 900},
    "reddit-listing.json": {"text": [f"{A}\n\nIt says so in the budget.", B], "id": ["aaa1", "aaa2"], "date": THEN},
    "snscrape.jsonl": {"text": [A, B], "author": PAT, "id": "1200000000000000001"},
    "twint.csv": {"text": [A], "reach": 120},
    "twarc.csv": {"url": f"https://x.com/{PAT}/status/1400000000000000001"},
    "junkipedia.csv": {"text": [A, B], "author": "Town Talk", "reach": [9000, 70000]},
    "date-serial.csv": {"id": "17", "date": "2024-03-14"},
    "labelstudio-longest-field.json": {"text": "Wow. Taxes rose 40%"},
    "labelstudio-min-other-text.json": {"date": None},
    "labelstudio.csv": {"date": None},
}
# Each post's spans, or None where it must not count as a review.
REVIEWS = {
    "labelstudio-utf16.json": [[(3, 17)]],
    "labelstudio-crlf.json": [[(8, 22)]],
    "labelstudio-longest-field.json": [[(5, 19)]],
    "labelstudio-min-other-name.json": [[(5, 42)]],
    "labelstudio-min-other-text.json": [[(5, 42)]],
    "labelstudio.csv": [[(5, 42)]],
    "labelstudio-choices.json": [None],
    "prodigy-textcat.jsonl": [None],
    "prodigy-span-rejected.jsonl": [[(5, 42)]],
    "doccano-unlabelled.zip": [[(5, 42)], None],
    "doccano-data-key.jsonl": [[(5, 42)], [(6, 41)]],
    "doccano-annotations.jsonl": [[(5, 42)]],
}
CHECKS = {
    "claimreview-two-lines.json": {"claim": A, "verdict": "False"},
    "claimreview-entity.json": {"claim": "The mayor's car costs a million"},
    "google-factcheck-no-name.json": {"publisher": "desk.example", "date": "2022-10-25T00:00:00Z"},
    "meedan-check-articles.csv": {"claim": NO, "url": "https://desk.example/1", "verdict": ""},
    "meedan-check-feed.csv": {
        "claim": NO,
        "url": "https://desk.example/1",
        "verdict": "false",
        "publisher": "Desk One",
    },
    "meedan-check-items.csv": {
        "verdict": "False",
        "url": "https://check.example/desk/media/1",
        "date": "2024-03-02 10:00:00",
    },
    "checks-own-headers.csv": {
        "title": "No, bleach is no cure",
        "date": "2021-03-01",
        "verdict": "False",
        "url": "https://example.org/bleach",
    },
    "checks-other-headers.csv": {"date": "2021-03-01", "verdict": "True", "url": "https://example.org/moon"},
}


def posts_in(name):
    return read((CASES / name).read_bytes(), name)


@pytest.mark.parametrize("name", POSTS)
def test_posts(name):
    columns = {field: [getattr(post, field) for post in posts_in(name)] for field in POSTS[name]}
    assert {
        field: all_ if isinstance(POSTS[name][field], list) else all_[0] for field, all_ in columns.items()
    } == POSTS[name]


@pytest.mark.parametrize("name", REVIEWS)
def test_reviews(name):
    found = [[(one.start, one.end) for one in post.spans] if post.is_labelled else None for post in posts_in(name)]
    assert found == REVIEWS[name]


@pytest.mark.parametrize("name", CHECKS)
def test_fact_checks(name):
    with (CASES / name).open("rb") as stream, open_checks(stream, name) as (_, rows):
        [(_, check)] = rows
    assert {field: getattr(check, field) for field in CHECKS[name]} == CHECKS[name]


def test_a_long_reply_keeps_its_mention():
    [post] = posts_in("x-archive-long-reply.zip")
    assert (post.text.startswith(f"@sam_sample {A}"), post.text.endswith("as the minutes show.")) == (True, True)


def test_a_private_message_is_reported():
    assert "private message" in entries((CASES / "mastodon-outbox-direct.json").read_bytes())[1].remark
