"""The tables that listening and collecting tools export, each told by its header."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from claimscan_core.formats.read.columns import name_key
from claimscan_core.formats.reading import Columns


class Layout(NamedTuple):
    """`signs` are the columns that give a tool away; `roles` lists each role's columns, separated by `|`."""

    kind: str
    signs: str
    roles: dict[str, str]
    repair: Callable[[str], str] = str

    def columns(self, header: Sequence[str]) -> Columns:
        """The roles' columns, as far as this header has them."""
        named = {name_key(name): name for name in reversed(header)}
        keys = {role: map(name_key, names.split("|")) for role, names in self.roles.items()}
        return {role: tuple(named[key] for key in keys[role] if key in named) for role in keys}


def _expanded_links(text: str) -> str:
    return " ".join(word.rpartition(":=:")[2] if word.startswith("http") else word for word in text.split(" "))


_LAYOUTS = (
    Layout(
        "twarc CSV",
        "text|author.username|conversation_id",
        {
            "text": "note_tweet.text|text",
            "id": "id",
            "author": "author.username",
            "date": "created_at",
            "reach": "public_metrics.retweet_count|public_metrics.like_count",
        },
        repair=lambda text: text.replace("\\n", "\n"),
    ),
    Layout(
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
        },
    ),
    Layout(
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
    Layout(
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
    Layout(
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
    Layout(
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
    Layout(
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
    Layout(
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
    Layout("Community Notes", "noteId|tweetId|summary", {"text": "summary", "id": "noteId", "date": "createdAtMillis"}),
)


def find_layout(header: Sequence[str]) -> Layout | None:
    """The tool that wrote this header, if it is one that we know."""
    keys = set(map(name_key, header))
    return next((layout for layout in _LAYOUTS if keys.issuperset(map(name_key, layout.signs.split("|")))), None)
