"""Takes the new entries of a feed, and a podcast's new recordings."""

import hashlib
from collections.abc import Callable, Sequence
from functools import partial
from urllib.parse import urljoin

from claimscan_core.desk.posts import ingest, recordings
from claimscan_core.desk.sources import client, links
from claimscan_core.desk.workspace import Workspace
from claimscan_core.domain.sources import StoredSource, wanted_episodes
from claimscan_core.errors import ClaimScanError
from claimscan_core.formats.checking import check_entry
from claimscan_core.formats.documents.feeds import FeedItem, read_items
from claimscan_core.formats.documents.paragraphs import MAX_MARKUP_BYTES
from claimscan_core.store.database import DatabaseUnavailableError
from claimscan_core.store.sources import sources
from claimscan_core.store.sources.sources import Item
from claimscan_core.text.cleaning import storable
from claimscan_core.text.dates import parse_date


def look(workspace: Workspace, source: StoredSource) -> Callable[[Workspace], None] | None:
    """Ask the site for a feed. If it has changed, return the job that reads it."""
    with client.download(workspace.settings, source.location, MAX_MARKUP_BYTES, source.validators) as got:
        content = got.stream.read()
    validators = got.validators | {"content": hashlib.sha256(content).hexdigest()}
    if got.unchanged or validators == source.validators:
        return None
    return partial(_take, source, content, got.url, validators)


def _take(source: StoredSource, content: bytes, url: str, validators: dict[str, str], workspace: Workspace) -> None:
    """The validators are stored last, so that a feed which was not finished is fetched whole again."""
    if not (feed := read_items(content, url)):
        raise ClaimScanError(links.why_no_feed(content, url))
    with workspace.database.read() as connection:
        taken = sources.items(connection, source.id)
    items = feed.items[:-1] if feed.cut_short else feed.items
    # A feed lists the newest first, and an import is in the order of arrival.
    new = {key: item for item in reversed(items) if (key := _key("entry", item)) not in taken}
    documents = [[check_entry(entry, tidy=True, escaped=False) for entry in item.entries] for item in new.values()]
    if any(entry.post for document in documents for entry in document):
        ingest.import_more(workspace, source.import_digest, source.name, "Feed", documents)
    with workspace.database.write() as connection:
        sources.note_items(connection, source.id, [Item(key) for key in new])
    _take_recordings(workspace, source, [item for item in items if item.recording], url, set(taken))
    if feed.cut_short:
        raise ClaimScanError("The feed was cut short, so entries are missing. They are taken once it comes whole.")
    with workspace.database.write() as connection:
        sources.change(connection, source.id, validators=validators)


def _take_recordings(
    workspace: Workspace, source: StoredSource, episodes: Sequence[FeedItem], url: str, taken: set[str]
) -> None:
    """A recording that is unavailable for now fails the fetch, and so is tried again, but holds up no other."""
    delayed = None
    for place in wanted_episodes([parse_date(one.about.date) for one in episodes], source.created_at):
        if (key := _key("recording", episode := episodes[place])) in taken:
            continue
        problem, address = "", urljoin(url, episode.recording)
        try:
            with client.download(workspace.settings, address) as got:
                into = (source.import_digest, source.name)
                recordings.add(workspace, got.stream, links.short_name(address), episode.about, into)
        except (client.UnavailableError, DatabaseUnavailableError) as error:
            if getattr(delayed := error, "until", None):
                break
            continue
        except ClaimScanError as error:
            problem = storable(f"The recording of “{episode.about.title or links.short_name(address)}”: {error}")
        with workspace.database.write() as connection:
            sources.note_items(connection, source.id, [Item(key, problem=problem)])
    if delayed:
        raise delayed


def _key(part: str, item: FeedItem) -> str:
    return hashlib.sha256(ascii((part, item.id)).encode()).hexdigest()[:32]
