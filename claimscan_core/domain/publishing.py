"""What a desk publishes about a claim, and which links may go out with it."""

import ipaddress
import re
from contextlib import suppress
from datetime import date
from urllib.parse import urlsplit

from pydantic import BaseModel, Field

from claimscan_core.text.words import web_address

MAX_APPEARANCES = 100

_TELEPHONE = re.compile(r"(?<!\w)(?:\d\W{0,3}){7}")

_PRIVATE_PLACES = """
    wa.me whatsapp.com/send api.whatsapp.com chat.whatsapp.com web.whatsapp.com signal.group signal.me
    t.me/c/ t.me/+ t.me/joinchat telegram.me/c/ telegram.me/+ telegram.me/joinchat web.telegram.org
    messenger.com m.me facebook.com/messages instagram.com/direct x.com/messages twitter.com/messages
    discord.com/channels discord.gg slack.com teams.microsoft.com mail.google.com outlook.office.com outlook.live.com
    docs.google.com drive.google.com sharepoint.com onedrive.live.com 1drv.ms dropbox.com box.com wetransfer.com
    local localhost internal lan corp home.arpa
""".split()  # noqa: SIM905
"""Chats, mailboxes, shared drives and private networks, each as the end of a host and the start of a path."""


class PublicPost(BaseModel):
    """A post that anyone can open, as a ClaimReview cites it."""

    url: str
    author: str | None
    day: date | None


class Publication(BaseModel):
    """What a person has confirmed for a claim's ClaimReview. Only a person changes it again."""

    claim_id: int
    wording: str
    speaker: str = Field(description="It is empty if no speaker is to be named.")
    appearances: list[PublicPost]
    day: date = Field(description="The day on which the desk gave its verdict.")
    confirmed_by: str


def public_address(link: str | None) -> str | None:
    """Return a link to the open web, and None for one into a chat, a mailbox, a shared drive or a private network."""
    try:
        parts = urlsplit(web_address(link) or "")
    except ValueError:
        return None
    host = (parts.hostname or "").rstrip(".")
    with suppress(ValueError):
        if not ipaddress.ip_address(host).is_global:
            return None
    private = any(
        f".{host}".endswith(f".{domain}") and parts.path.lower().startswith(f"/{path}" if path else "")
        for domain, _, path in (place.partition("/") for place in _PRIVATE_PLACES)
    )
    return None if private or "@" in parts.netloc or "." not in host else link


def public_name(author: str | None) -> str | None:
    """Return an author's name, and None for a telephone number, which is what a tip line has in its place."""
    return author if author and not _TELEPHONE.search(author) else None
