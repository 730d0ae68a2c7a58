"""What the Claims page needs beside the list: the choices of its menus, and the open claim's posts."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from pydantic import BaseModel, Field

from claimscan_core.desk import rules
from claimscan_core.desk.claims import findings, watchlists
from claimscan_core.desk.posts import browse, imports
from claimscan_core.desk.posts.unread import unread
from claimscan_core.desk.reviewing import team
from claimscan_core.desk.workspace import Workspace
from claimscan_core.domain.mentions import Appearance
from claimscan_core.domain.publishing import Publication
from claimscan_core.store.claims import appearances, claims, mentions, publications, shortlist
from claimscan_core.store.people import accounts
from claimscan_core.text.dates import parse_date
from claimscan_core.text.language import language_name
from claimscan_core.text.types import ASSERTS, DENIES, MAX_NOTE_LENGTH, SUPPOSES, TOPICS
from claimscan_core.text.words import web_address

_TIMELINE_BARS = 24
_AROUND = 200
"""How many characters of a long post are shown on each side of the claim."""


class BoardOptions(BaseModel):
    """What claims can be filtered by and given."""

    accounts: bool = Field(description="Whether an owner must be someone with an account.")
    owners: list[str]
    tags: list[str]
    kinds: list[str]
    topics: list[str]
    imports: list[tuple[int, str]]
    languages: list[tuple[str, str]]
    note_length: int
    watchlists: list[watchlists.WatchlistSummary]
    unread_posts: int = Field(description="How many posts the model has passed over because of their language.")
    unread_languages: str
    blind_posts: int = Field(description="How many posts are left out until their blind double review is done.")


class Excerpt(BaseModel):
    """A post under a claim. A long one is cut down to what stands around the claim's words."""

    post: Appearance
    spans: list[tuple[int, int]]
    day: datetime | None


class MergedClaim(BaseModel):
    """A claim that was merged into the open one."""

    id: int
    title: str
    note: str


class ClaimDetails(BaseModel):
    """What is shown of the open claim beside its fields."""

    id: int
    posts: list[Excerpt]
    denials: list[Excerpt]
    suppositions: list[Excerpt]
    more: bool = Field(description="Whether the limit has left out any posts.")
    timeline: list[int] = Field(description="The number of posts in equal stretches of time, from first seen to last.")
    parts: list[MergedClaim]
    repeated: bool
    findings: list[findings.Findings]
    publications: list[Publication]


def options(workspace: Workspace) -> BoardOptions:
    """Return the choices for the page's menus, and how many posts went unread."""
    with workspace.database.read() as connection:
        people = [user.name for user in accounts.everyone(connection) if user.enabled]
        owners, tags = sorted({*people, workspace.reviewer, *claims.owners(connection)}), claims.all_tags(connection)
    passed_over = unread(workspace, None)
    return BoardOptions(
        accounts=bool(people),
        owners=owners,
        tags=tags,
        kinds=rules.kinds(workspace),
        topics=list(TOPICS),
        imports=list(imports.names(workspace).items()),
        languages=[(code, language_name(code)) for code in browse.languages(workspace)],
        note_length=MAX_NOTE_LENGTH,
        watchlists=watchlists.own(workspace),
        unread_posts=passed_over.posts,
        unread_languages=passed_over.languages,
        blind_posts=team.kept_off_claims(workspace),
    )


def waiting(workspace: Workspace) -> int:
    """Count the posts that are yet to be scored or grouped."""
    with workspace.database.read() as connection:
        return max(mentions.backlog(connection), browse.backlog(workspace))


def details(workspace: Workspace, claim_id: int, limit: int) -> ClaimDetails | None:
    """Return a claim's details, with up to `limit` posts of each stance. The post that it is worded after is first."""
    known = list(findings.for_claims(workspace, [claim_id]).values())
    with workspace.database.read() as connection:
        if not (claim := claims.load(connection, [claim_id]).get(claim_id)):
            return None
        found = [appearances.of_claim(connection, claim_id, limit + 1, [one]) for one in (ASSERTS, DENIES, SUPPOSES)]
        posts, denials, suppositions = (list(map(_excerpt, some[:limit])) for some in found)
        parts = [one for one in claims.merged_into(connection, claim_id) if one.merge and one.merge.into == claim_id]
        return ClaimDetails(
            id=claim_id,
            posts=sorted(posts, key=lambda one: one.post.words != claim.text),
            denials=denials,
            suppositions=suppositions,
            more=any(len(some) > limit for some in found),
            timeline=_timeline(mentions.times(connection, claim_id)),
            parts=[MergedClaim(id=part.id, title=part.title or part.text, note=part.note) for part in parts],
            repeated=shortlist.is_repeated(connection, claim_id),
            findings=known,
            publications=publications.by_claim(connection, claim_id).get(claim_id, []),
        )


def _excerpt(post: Appearance) -> Excerpt:
    before, words, after = post.text.partition(post.words)
    if len(before) > _AROUND:
        before = "…" + before[-_AROUND:].split(" ", 1)[-1]
    if len(after) > _AROUND:
        after = after[:_AROUND].rsplit(" ", 1)[0] + "…"
    return Excerpt(
        post=replace(post, text=before + words + after, url=web_address(post.url)),
        spans=[(len(before), len(before) + len(words))] if words else [],
        day=parse_date(post.date, post.day_first),
    )


def _timeline(times: Sequence[mentions.Moment]) -> list[int]:
    if len(times) < 2:
        return []
    bars, first, last = [0] * _TIMELINE_BARS, min(times).seen_at, max(times).seen_at
    for moment in times:
        bars[min(int((moment.seen_at - first) / (last - first) * _TIMELINE_BARS), _TIMELINE_BARS - 1)] += moment.posts
    return bars
