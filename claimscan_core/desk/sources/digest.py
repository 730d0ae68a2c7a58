"""Gathers what is new since a time: the best claims, the watchlists' hits, and checked claims that are repeated."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from claimscan_core.desk import rules
from claimscan_core.desk.claims import links, listing
from claimscan_core.desk.sources.managing import local_time
from claimscan_core.desk.workspace import Workspace
from claimscan_core.domain.claims import Claim, ClaimStatus
from claimscan_core.domain.shortlist import SHORTLIST_LENGTH, ClaimFilters, ClaimView
from claimscan_core.errors import ClaimScanError
from claimscan_core.formats.sheets.digest import Digest, Line, Section
from claimscan_core.formats.sheets.xlsx import Marked
from claimscan_core.store.claims import watchlists
from claimscan_core.store.sources import arrivals, sources
from claimscan_core.store.tables import now

_IN_A_SECTION, _SOURCES_NAMED = 10, 3
_AGO = re.compile(r"(\d{1,4}) ?(m|min|minutes?|h|hours?|d|days?|w|weeks?)(?: ago)?")
_UNITS = {"m": "minutes", "h": "hours", "d": "days", "w": "weeks"}
_ADDRESS_FILE, _USUAL_ADDRESS = "address", "http://127.0.0.1:8501"


def gather(workspace: Workspace, since: datetime, everyones: bool = False) -> Digest:
    """Make the digest of the posts that have arrived since a time in UTC, whatever their own dates.

    It covers this person's watchlists, or else `everyones`.
    """
    with workspace.database.read() as connection:
        posts, (unread, _) = arrivals.count(connection, since), arrivals.unread(connection, since)
        best = arrivals.new_claims(connection, ClaimFilters(status=ClaimStatus.NEW), since)
        repeated = arrivals.claims_with_new_posts(connection, ClaimFilters(view=ClaimView.REPEATED), since, True)
        lists = watchlists.every(connection) if everyones else watchlists.of(connection, workspace.reviewer)
        hits = [arrivals.claims_with_new_posts(connection, ClaimFilters(**one.filters), since, False) for one in lists]
        failing = [source.name for source in sources.every(connection) if source.failures and not source.paused]
    shared = len({one.owner for one in lists}) > 1
    sections = [
        _section(workspace, since, "New claims most worth checking", "/claims?view=shortlist", best, by_topic=True)
    ]
    for one, ids in zip(lists, hits, strict=True):
        title = f"Watchlist: {one.name}" + f" ({one.owner})" * shared
        sections.append(_section(workspace, since, title, links.to_watchlist(one.name, one.owner), ids))
    sections.append(_section(workspace, since, "Checked, and being repeated", "/claims?view=repeated", repeated))
    warnings = [f"The model has yet to read {_count(unread, 'new post')}, so claims may be missing."] * bool(unread)
    warnings += [f"The last fetch failed for: {_some(failing)}."] * bool(failing)
    found = f"{_count(posts, 'post')} arrived, with {_count(len(best), 'new claim')} to consider"
    return Digest(
        title=" · ".join(filter(None, [rules.organisation(workspace), f"New since {local_time(since)}"])),
        summary=f"{found}." if posts else "No post has arrived.",
        warnings=warnings,
        sections=[section for section in sections if section.lines],
    )


def parse_since(text: str) -> datetime:
    """Read a time such as `24h`, `7d` or `2025-03-04 08:00`, and return it in UTC. Without a zone, it is local."""
    if ago := _AGO.fullmatch(text.strip().lower()):
        return max(now() - timedelta(**{_UNITS[ago[2][0]]: int(ago[1])}), datetime(2000, 1, 1))
    with suppress(ValueError, OverflowError, OSError):
        return datetime.fromisoformat(text.strip()).astimezone(UTC).replace(tzinfo=None)
    raise ClaimScanError(f"The time {text!r} cannot be read. Write it like 24h, 7d, 2025-03-04 or '2025-03-04 08:00'.")


def note_address(workspace: Workspace, address: str) -> None:
    """Remember where the server listens, so that a digest which a command writes can link to it."""
    with suppress(OSError):
        (workspace.home / _ADDRESS_FILE).write_text(address, encoding="utf-8")


def last_address(workspace: Workspace) -> str:
    """Return where the server listened when it last ran."""
    with suppress(OSError):
        return (workspace.home / _ADDRESS_FILE).read_text(encoding="utf-8") or _USUAL_ADDRESS
    return _USUAL_ADDRESS


def _section(
    workspace: Workspace, since: datetime, title: str, path: str, ids: Sequence[int], by_topic: bool = False
) -> Section:
    claims = listing.load(workspace, ids[: SHORTLIST_LENGTH if by_topic else _IN_A_SECTION])
    with workspace.database.read() as connection:
        origins = arrivals.imports_behind(connection, [claim.id for claim in claims], since)
    topical = by_topic and any(claim.topic for claim in claims)
    return Section(title, path, len(ids), [_line(claim, origins[claim.id], topical) for claim in claims])


def _line(claim: Claim, origins: Sequence[str], topical: bool) -> Line:
    inside = claim.context and claim.text in claim.context
    text = Marked(*claim.context.partition(claim.text)) if claim.context and inside else Marked("", claim.text, "")
    facts = [claim.speaker, claim.posts and _count(claim.posts, "post"), *claim.reasons, f"from {_some(origins)}"]
    facts.append(claim.follows and f"after {claim.follows}")
    topic = (claim.topic or "no topic").capitalize() if topical else ""
    return Line(text, " · ".join(str(fact) for fact in facts if fact), links.to_claim(claim.id), topic)


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _some(names: Sequence[str]) -> str:
    more = len(names) - _SOURCES_NAMED
    return ", ".join(names[:_SOURCES_NAMED]) + f" and {more:,} more" * (more > 0)
