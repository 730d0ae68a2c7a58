"""Lets a lead put right what an import got wrong. No correction costs a review."""

from datetime import date

from sqlalchemy import Connection

from claimscan_core.desk.background import ring
from claimscan_core.desk.posts import recordings
from claimscan_core.desk.workspace import Workspace
from claimscan_core.errors import ClaimScanError
from claimscan_core.store.claims import transcripts
from claimscan_core.store.posts import corrections, imports, posts
from claimscan_core.store.posts.posts import StoredPost
from claimscan_core.store.reviews import standing
from claimscan_core.text.cleaning import clean
from claimscan_core.text.dates import parse_date
from claimscan_core.text.provenance import CORRECTED, TRANSCRIPTIONS
from claimscan_core.text.types import MAX_POST_LENGTH

MOST_SPEAKERS = 500
_CORRECT = "correct posts"


def check_date(written: str) -> str:
    """Return a date that someone has typed, if it can be read in only one way."""
    if not parse_date(written := clean(written)):
        raise ClaimScanError(f"The date {written!r} is unclear. Write the year first, as in 2025-04-03.")
    return written


def find(workspace: Workspace, post_id: int) -> tuple[StoredPost, bool] | None:
    """Return the post that has or had this id, and whether its text can be corrected."""
    with workspace.database.read() as connection:
        found = posts.load(connection, [corrections.current_id(connection, post_id)])
        return (found[0], _was_read_by_machine(connection, found[0])) if found else None


def _was_read_by_machine(connection: Connection, post: StoredPost) -> bool:
    return post.transcription in TRANSCRIPTIONS or bool(posts.with_pictures(connection, [post.id]))


def correct_post(workspace: Workspace, post_id: int, text: str | None = None, **details: str) -> int:
    """Set a post's author, date or url, and words that a model has read. Return its id, which changes with its text."""
    workspace.require_lead(_CORRECT)
    with workspace.database.write() as connection:
        if not (found := posts.load(connection, [post_id])):
            raise ClaimScanError("That post has been deleted or corrected meanwhile. Find it again.")
        post, typed = found[0], {name: clean(value) or None for name, value in details.items()}
        changed = {name: value for name, value in typed.items() if value != getattr(post, name)}
        if written := changed.get("date"):
            check_date(written)
        if changed:
            corrections.correct(connection, post_id, changed)
        if text is not None and (text := clean(text)) != post.text:
            if not _was_read_by_machine(connection, post):
                remedy = "Delete the post, and paste it anew."
                raise ClaimScanError(f"Only a screenshot's text or a recording's can be corrected. {remedy}")
            if not 0 < len(text) <= MAX_POST_LENGTH:
                raise ClaimScanError(f"A post has from 1 to {MAX_POST_LENGTH:,} characters. Change the text.")
            if post.transcription:
                corrections.change(connection, post_id, {"transcription": CORRECTED})
            transcripts.follow_correction(connection, post, text)
            post_id = corrections.replace_text(connection, post, text)
            standing.repair_after_deletion(connection)
    ring(workspace)
    return post_id


def delete_post(workspace: Workspace, post_id: int) -> None:
    """Delete a post with its reviews, from every import that holds it."""
    workspace.require_lead("delete posts")
    with workspace.database.write() as connection:
        imports.delete_posts(connection, [post_id])
    recordings.tidy(workspace)


def speakers(workspace: Workspace, import_id: int) -> dict[str | None, int]:
    """Count the posts of an import's commonest authors. None stands for the unknown ones."""
    with workspace.database.read() as connection:
        return corrections.speakers(connection, import_id, MOST_SPEAKERS)


def dated(workspace: Workspace, import_id: int) -> int:
    """Count the posts of an import that have a date."""
    with workspace.database.read() as connection:
        return corrections.dated(connection, import_id)


def rename_speaker(workspace: Workspace, import_id: int, old: str | None, new: str) -> int:
    """Rename an author throughout an import, and return in how many posts. An empty name means unknown."""
    workspace.require_lead(_CORRECT)
    with workspace.database.write() as connection:
        return corrections.rename_speaker(connection, import_id, old, clean(new) or None)


def set_date(workspace: Workspace, import_id: int, day: date, overwrite: bool = False) -> int:
    """Date an import's undated posts, or with `overwrite` all of them, and return how many there were."""
    workspace.require_lead(_CORRECT)
    with workspace.database.write() as connection:
        return corrections.set_date(connection, import_id, day.isoformat(), overwrite)
