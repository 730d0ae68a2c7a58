"""Works through the posts that wait to be grouped. Runs in the worker, or in a command."""

from claimscan_core.desk.claims.comparing import Comparer, NotReadyError
from claimscan_core.desk.claims.embedding import Embedding
from claimscan_core.desk.claims.neighbours import Neighbours
from claimscan_core.desk.claims.placing import Placer
from claimscan_core.desk.reviewing import blinding
from claimscan_core.desk.workspace import Workspace
from claimscan_core.store.claims import mentions, totals
from claimscan_core.store.posts.posts import StoredPost

_POSTS_AT_ONCE = 32


class Grouper:
    """Groups a few posts at a time. After an error, make a new one."""

    def __init__(self, workspace: Workspace, embedding: Embedding, comparer: Comparer) -> None:
        self._workspace, self._embedding, self._comparer = workspace, embedding, comparer
        self.neighbours = Neighbours(workspace, embedding)
        self.loading = True
        """Whether the index still lacks stored claims."""

    def step(self) -> int:
        """Do a short piece of work, and return its size.

        The models are slow, so they never run under the write lock. A post that needs one is left for another
        round, and between rounds the models answer all the open questions together.
        """
        if self.loading and (done := self.neighbours.load_some()):
            return done
        self.loading = False
        waiting = due = self._due()
        self._comparer.forget()
        self._comparer.embed(post.text[span.start : span.end] for post in due for span in post.suggested or ())
        placer = Placer(self._comparer, self.neighbours, self._embedding.multilingual)
        while waiting:
            waiting = self._place_some(waiting, placer)
            self._comparer.catch_up()
        return len(due)

    def _due(self) -> list[StoredPost]:
        """What a blind reviewer must not see must not show through the claims either."""
        with self._workspace.database.read() as connection:
            due = blinding.as_everyone_sees(connection, mentions.due(connection, _POSTS_AT_ONCE))
        return sorted(due, key=lambda post: post.id)

    def _place_some(self, posts: list[StoredPost], placer: Placer) -> list[StoredPost]:
        waiting, changed = [], set()
        with self._workspace.database.write() as connection:
            self.neighbours.catch_up(connection)
            for post in mentions.still_due(connection, posts):
                try:
                    changed |= mentions.place(connection, post.id, placer.mentions_of(connection, post))
                except NotReadyError:
                    waiting.append(post)
            # A claim may have been started by a post that is still waiting, or that has changed since.
            totals.refresh(connection, changed if waiting else changed | placer.started)
        return waiting
