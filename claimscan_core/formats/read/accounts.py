"""The zip files in which platforms hand people their own accounts. Most of what is in one is not posts."""

import re
import zipfile
from collections.abc import Iterator, Sequence
from typing import Any

from claimscan_core.formats.platforms import x
from claimscan_core.formats.read import archives, json_values
from claimscan_core.formats.read.encoding import open_text
from claimscan_core.formats.read.records import read_records
from claimscan_core.formats.reading import HEAD_CHARACTERS, Choices, Entry, Reading

Members = Sequence[zipfile.ZipInfo]

_X_TWEETS = re.compile(r"(?:.*/)?tweets?(?:-part\d+)?\.js")
_POSTS = re.compile(
    r"(?:.*/)?(?:result\.json|outbox\.json|.*_chat\.txt|(?:your_posts.*|content/posts|media/posts)_\d+\.json)"
)
_PRIVATE = re.compile(r"(?:.*/)?(?:direct-messages?(?:-group)?\.js|messages/.*message_\d+\.json)")


def with_posts(members: Members) -> list[zipfile.ZipInfo]:
    """Return the files of an account's archive that hold its posts. Any other archive has none."""
    return [member for member in members if _POSTS.fullmatch(member.filename)]


def left_out(members: Members) -> list[Entry]:
    """Return a remark about any private messages that stand beside an account's posts."""
    private = [member.filename for member in members if _PRIVATE.fullmatch(member.filename)]
    return [Entry(1, None, "Private messages, which were left out.", name) for name in private]


def is_from_x(members: Members) -> bool:
    """Say whether this is X's archive, whose files have to be read together."""
    return any(_X_TWEETS.fullmatch(member.filename) for member in members)


def read_x_archive(archive: zipfile.ZipFile, members: Members) -> Reading:
    """Read the tweets, with their author and the full text of long ones."""

    def values(pattern: str) -> Iterator[Any]:
        for member in members:
            if re.fullmatch(pattern, member.filename):
                with archives.open_member(archive, member) as stream, open_text(stream, "utf-8-sig")[0] as text:
                    head = text.read(HEAD_CHARACTERS)
                    text.seek(0)
                    yield from (value for _, value in json_values.read_values(text, head))

    account = next(values(r"(?:.*/)?account\.js"), None)
    tweets = x.complete_archive(values(_X_TWEETS.pattern), values(r"(?:.*/)?note-tweet(?:-part\d+)?\.js"), account)
    return read_records("X archive", ((None, tweet) for tweet in tweets), Choices())
