"""Tells of posts in languages that the active model does not know."""

from typing import NamedTuple

from claimscan_core.desk.workspace import Workspace
from claimscan_core.models.bundle.backbone import WORLD_BACKBONE, WORLD_EMBEDDER, downloaded, pinned
from claimscan_core.models.bundle.manifest import MULTILINGUAL
from claimscan_core.store.posts import search
from claimscan_core.text.language import name_languages


class Unread(NamedTuple):
    """How many posts the model could not read, and in which languages they are."""

    posts: int
    languages: str
    megabytes: int | None
    """What switching to the multilingual model would download. None if that is no remedy."""


def unread(workspace: Workspace, import_id: int | None) -> Unread:
    """Count the unread posts of an import, or of the whole workspace, as far as it has been scored."""
    with workspace.database.read() as connection:
        counts = search.unread(connection, import_id, workspace.model)
    if not counts or workspace.models.multilingual or MULTILINGUAL not in workspace.models.shipped:
        return Unread(sum(counts.values()), name_languages(counts), None)
    needed = [name for name in (WORLD_BACKBONE, WORLD_EMBEDDER) if not workspace.settings.folder_for(name)]
    megabytes = sum(pinned(name).megabytes for name in needed if not downloaded(name))
    return Unread(sum(counts.values()), name_languages(counts), megabytes)
