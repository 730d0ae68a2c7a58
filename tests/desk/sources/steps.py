from sqlalchemy import update

from claimscan_core.desk.sources import fetching, managing
from claimscan_core.store import tables
from tests.helpers import exported


def fetch(workspace, source):
    fetching.fetch(workspace, source.id)
    return next(state for state in managing.states(workspace) if state.id == source.id)


def texts(workspace):
    return [line["text"] for line in exported(workspace, everything=True)]


def age_posts(workspace, by):
    """Make every post that is there have arrived so long ago."""
    with workspace.database.write() as connection:
        connection.execute(update(tables.posts).values(added_at=tables.now() - by))
