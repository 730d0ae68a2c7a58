"""The worker's second job: grouping claims and matching them. A fault here does not stop the scoring."""

import threading
import time
from collections.abc import Callable

from claimscan_core.desk.claims.comparing import Comparer
from claimscan_core.desk.claims.embedding import Embedding, fetch_embedder, load_embedder, stores_multilingual
from claimscan_core.desk.claims.grouping import Grouper
from claimscan_core.desk.claims.matching import Matcher
from claimscan_core.desk.workspace import Workspace
from claimscan_core.errors import ClaimScanError
from claimscan_core.retrieval.judge import Judge
from claimscan_core.retrieval.ranking import Embed
from claimscan_core.settings import Settings
from claimscan_core.store.claims import checks, matches, mentions

_RETRY_SECONDS = 60
_FAULT = "Claims are not being grouped or matched. {}"


class ClaimJobs:
    """Loads the embedder when there is first something to do. Another active model needs new jobs."""

    def __init__(
        self,
        workspace: Workspace,
        load: Callable[[Settings], Embed] = load_embedder,
        load_judge: Callable[[Settings], Judge | None] = lambda _: None,
    ) -> None:
        self._workspace, self._load, self._load_judge = workspace, load, load_judge
        self._tools: tuple[Grouper, Matcher] | None = None
        self._multilingual, self._resting_until = workspace.models.multilingual, 0.0
        self.fault: str | None = None

    def download_first(self) -> None:
        """Rest until a thread has fetched the embedder, so that a slow or missing network holds up no highlight."""

        def fetch() -> None:
            while self._workspace.models.multilingual == self._multilingual:
                try:
                    fetch_embedder(self._workspace.settings)
                except ClaimScanError as error:
                    self.fault = _FAULT.format(error)
                    time.sleep(_RETRY_SECONDS)
                else:
                    self._resting_until, self.fault = 0.0, None
                    return

        self._resting_until = float("inf")
        threading.Thread(target=fetch, daemon=True).start()

    def step(self) -> int:
        """Do a short piece of each kind of work, and return how much that was."""
        if time.monotonic() < self._resting_until or not self._has_work():
            return 0
        try:
            if self._tools is None or self._overtaken():
                self._tools = self._make_tools()
            grouper, matcher = self._tools
            done, self.fault = grouper.step(), None
            if grouper.loading:
                return done
            return done + (matcher.embed_some(nearest=grouper.neighbours.nearest) or matcher.step())
        except ClaimScanError as error:
            self._tools, self._resting_until = None, time.monotonic() + _RETRY_SECONDS
            self.fault = _FAULT.format(error)
            return 0

    def _make_tools(self) -> tuple[Grouper, Matcher]:
        embedding = Embedding(self._workspace, self._load)
        comparer = Comparer(embedding.embed, self._load_judge(self._workspace.settings))
        if comparer.has_model:
            with self._workspace.database.write() as connection:
                mentions.make_unjudged_due(connection)
                matches.make_unjudged_due(connection)
        return Grouper(self._workspace, embedding, comparer), Matcher(self._workspace, embedding, comparer)

    def _overtaken(self) -> bool:
        with self._workspace.database.read() as connection:
            return stores_multilingual(connection) != self._multilingual

    def _has_work(self) -> bool:
        if self._overtaken() or (self._tools and self._tools[0].loading):
            return True
        with self._workspace.database.read() as connection:
            if self._tools is None and (mentions.any_unjudged(connection) or matches.any_unjudged(connection)):
                return True
            return bool(mentions.due(connection, 1) or matches.due(connection, 1) or checks.load(connection, False, 1))
