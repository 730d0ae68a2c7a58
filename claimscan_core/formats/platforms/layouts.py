"""The tables and flat records that platforms and collecting tools export, each told by several of its fields."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from claimscan_core.formats.read.columns import name_key
from claimscan_core.formats.reading import Columns
from claimscan_core.text.words import web_address


class ExportLayout(NamedTuple):
    """`signs` are the columns that give a tool away; `roles` lists each role's columns, separated by `|`."""

    kind: str
    signs: str
    roles: dict[str, str]
    repair: Callable[[str], str] = str
    link: str = ""
    """Makes a post's link from `{url}`, `{id}` and `{author}`, where the file has no whole one."""
    joined: bool = False
    """The text is all of its columns, not the first that is filled."""

    def address(self, url: str | None, post_id: str | None, author: str | None) -> str | None:
        """Return a post's link."""
        if not self.link or web_address(url) or not (url if "{url}" in self.link else post_id):
            return url
        return self.link.format(url=url, id=post_id, author=author or "i")

    def columns(self, header: Sequence[str]) -> Columns:
        """Return the column for each role, as far as this header has them."""
        named = {name_key(name): name for name in reversed(header)}
        keys = {role: map(name_key, names.split("|")) for role, names in self.roles.items()}
        return {role: tuple(named[key] for key in keys[role] if key in named) for role in keys}


def _expanded_links(text: str) -> str:
    return " ".join(word.rpartition(":=:")[2] if word.startswith("http") else word for word in text.split(" "))


_REDDIT = {"id": "id", "author": "author", "date": "created_utc", "url": "permalink", "reach": "score"}
_LAYOUTS = (
    ExportLayout(
        "twarc CSV",
        "text|author.username|conversation_id",
        {
            "text": "note_tweet.text|text",
            "id": "id",
            "author": "author.username",
            "date": "created_at",
            "reach": "public_metrics.retweet_count|public_metrics.like_count",
            "url": "",
            "repost": "referenced_tweets.retweeted.id",
        },
        repair=lambda text: text.replace("\\n", "\n"),
        link="https://x.com/{author}/status/{id}",
    ),
    ExportLayout(
        "4CAT",
        "thread_id|body|timestamp",
        {
            "text": "body",
            "id": "id",
            "author": "author",
            "date": "timestamp",
            "url": "link|url",
            "reach": "retweet_count|like_count",
            "quoted": "quote_body",
            "repost": "is_retweet",
        },
    ),
    ExportLayout(
        "CrowdTangle",
        "Post Created|URL|Message",
        {
            "text": "Message|Image Text|Link Text|Description",
            "id": "URL",
            "author": "Page Name|Group Name|User Name",
            "date": "Post Created",
            "url": "URL",
            "reach": "Total Interactions",
        },
        repair=_expanded_links,
    ),
    ExportLayout(
        "CrowdTangle",
        "Post Created|URL|Account|Description",
        {
            "text": "Description|Image Text|Title",
            "id": "URL",
            "author": "Account|User Name",
            "date": "Post Created",
            "url": "URL",
            "reach": "Total Interactions",
        },
    ),
    ExportLayout(
        "Meta Content Library",
        "creation_time|text|id",
        {
            "text": "text|image_text",
            "id": "id",
            "author": "post_owner.name|post_owner.username|surface.name",
            "date": "creation_time",
            "url": "mcl_url",
            "reach": "statistics.share_count|statistics.reaction_count",
        },
    ),
    ExportLayout(
        "Meltwater",
        "Hit Sentence|URL",
        {
            "text": "Hit Sentence|Opening Text|Headline|Title",
            "id": "Tweet Id|Document ID",
            "author": "Influencer|Author Name",
            "date": "Date",
            "url": "URL",
            "reach": "Reach",
        },
    ),
    ExportLayout(
        "Brandwatch",
        "Query Id|Query Name",
        {
            "text": "Full Text|Snippet|Title",
            "id": "Resource Id",
            "author": "Author",
            "date": "Date",
            "url": "Url",
            "reach": "Impressions",
        },
    ),
    ExportLayout(
        "Talkwalker",
        "content_snippet|published|url",
        {
            "text": "content|content_snippet|title",
            "id": "",
            "author": "extra_author_attributes.short_name|extra_author_attributes.name",
            "date": "published",
            "url": "url",
            "reach": "reach",
        },
    ),
    ExportLayout(
        "Community Notes", "noteId|tweetId|summary", {"text": "summary", "id": "noteId", "date": "createdAtMillis"}
    ),
    ExportLayout(
        "Instagram",
        "data.code|data.taken_at|data.user.username",
        {
            "text": "data.caption.text",
            "id": "data.id|item_id",
            "author": "data.user.username",
            "date": "data.taken_at",
            "url": "data.code",
            "reach": "data.like_count",
        },
        link="https://www.instagram.com/p/{url}/",
    ),
    ExportLayout(
        "Instagram",
        "data.shortcode|data.taken_at_timestamp",
        {"text": "data.edge_media_to_caption.edges.node.text", "id": "data.id", "url": "data.shortcode"},
        link="https://www.instagram.com/p/{url}/",
    ),
    ExportLayout(
        "TikTok",
        "data.desc|data.createTime|data.stats.playCount",
        {
            "text": "data.desc",
            "id": "data.id",
            "author": "data.author.uniqueId|data.author",
            "date": "data.createTime",
            "url": "",
            "reach": "data.stats.playCount",
        },
        link="https://www.tiktok.com/@{author}/video/{id}",
    ),
    ExportLayout(
        "Facebook's download", "timestamp|data.post", {"text": "data.post", "id": "", "author": "", "url": ""}
    ),
    ExportLayout(
        "Facebook's download",
        "timestamp|data.comment.comment",
        {"text": "data.comment.comment", "id": "", "author": "data.comment.author", "url": ""},
    ),
    ExportLayout(
        "Messenger", "sender_name|timestamp_ms|content", {"text": "content", "author": "sender_name", "url": ""}
    ),
    ExportLayout(
        "Truth Social",
        "content|reblogs_count|favourites_count|created_at",
        {"text": "content", "reach": "reblogs_count|favourites_count"},
    ),
    ExportLayout(
        "Telethon",
        "message|date|out|post|id",
        {"text": "message", "id": "id", "author": "post_author|fwd_from.from_name", "url": "", "reach": "views"},
    ),
    *(
        ExportLayout(
            "Reddit",
            f"{at}created_utc|{at}author|{at}{sign}",
            {role: "|".join(at + name for name in names.split("|")) for role, names in (_REDDIT | text).items()},
            link="https://www.reddit.com{url}",
            joined=True,
        )
        for at in ("data.", "")
        for sign, text in (("selftext", {"text": "title|selftext|body"}), ("body", {"text": "body"}))
    ),
)
_SIGNS = [(layout, set(map(name_key, layout.signs.split("|")))) for layout in _LAYOUTS]


def find_layout(header: Sequence[str]) -> ExportLayout | None:
    """Return the tool that wrote this header, if it is one that we know."""
    keys = set(map(name_key, header))
    return next((layout for layout, signs in _SIGNS if keys >= signs), None)
