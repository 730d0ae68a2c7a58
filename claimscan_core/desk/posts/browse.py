"""Finds and counts posts, for queues and for the Posts page."""

from dataclasses import replace

from claimscan_core.desk.workspace import Workspace
from claimscan_core.store.posts import search, suggestions
from claimscan_core.store.posts.search import PostFilter, PostOrder, PostStatus, Progress
from claimscan_core.store.reviews import reviews

__all__ = [
    "PostFilter",
    "PostOrder",
    "PostStatus",
    "Progress",
    "backlog",
    "count",
    "has_reach",
    "languages",
    "page",
    "progress",
    "reviewers",
]


def _as_seen(workspace: Workspace, selection: PostFilter) -> PostFilter:
    return replace(selection, viewer=workspace.user.name if workspace.user else None)


def page(workspace: Workspace, selection: PostFilter, order: PostOrder, limit: int, offset: int = 0) -> list[int]:
    """Return the ids of one page of posts."""
    with workspace.database.read() as connection:
        return search.page(connection, _as_seen(workspace, selection), order, limit, offset)


def count(workspace: Workspace, selection: PostFilter) -> int:
    """Return how many posts are selected."""
    with workspace.database.read() as connection:
        return search.count(connection, _as_seen(workspace, selection))


def progress(workspace: Workspace, import_id: int | None = None, lang: str | None = None) -> Progress:
    """Return how much of an import, or of everything, is scored and reviewed."""
    with workspace.database.read() as connection:
        return search.progress(connection, PostFilter(import_id, lang=lang), workspace.model)


def has_reach(workspace: Workspace, import_id: int | None) -> bool:
    """Say whether ordering an import, or everything, by reach would mean anything."""
    with workspace.database.read() as connection:
        return search.has_reach(connection, PostFilter(import_id))


def languages(workspace: Workspace) -> list[str]:
    """Return the codes of the posts' languages, the commonest first."""
    with workspace.database.read() as connection:
        return search.languages(connection)


def backlog(workspace: Workspace) -> int:
    """Return how many posts wait for the model."""
    with workspace.database.read() as connection:
        return suggestions.backlog(connection, workspace.model)


def reviewers(workspace: Workspace) -> list[str]:
    """Everyone who has saved a review."""
    with workspace.database.read() as connection:
        return reviews.reviewers(connection)
