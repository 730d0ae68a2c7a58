"""The worker's second job: grouping claims and matching them. A fault here does not stop the scoring."""

import math
import threading
import time
from collections.abc import Callable
from typing import NamedTuple

from claimscan_core.desk.claims.comparing import Comparer
from claimscan_core.desk.claims.embedding import Embedding, fetch_embedder, load_embedder, stores_multilingual
from claimscan_core.desk.claims.grouping import Grouper
from claimscan_core.desk.claims.matching import Matcher
from claimscan_core.desk.workspace import Workspace
from claimscan_core.errors import ClaimScanError
from claimscan_core.retrieval.judge import Judge
from claimscan_core.retrieval.pair_model import fetch_judge, load_judge
from claimscan_core.retrieval.ranking import Embed
from claimscan_core.settings import Settings
from claimscan_core.store.claims import checks, matches, mentions

_RETRY_SECONDS = 60
_PATIENCE_SECONDS = 3
"""Grouping waits this long for the judge's files, which is enough to find them if they are on the disk."""
_FAULT = "Claims are not being grouped or matched. {}"
_ONLY_COPIES = "Only copies are grouped until the model that compares claims is ready. {}"


class _Tools(NamedTuple):
    comparer: Comparer
    grouper: Grouper
    matcher: Matcher


class ClaimJobs:
    """Loads its models when there is first something to do. Another active model needs new jobs.

    Attributes:
        fault: Says why nothing is being grouped.
        warning: Says why only copies are being grouped.
    """

    def __init__(
        self,
        workspace: Workspace,
        load_embedder: Callable[[Settings], Embed] = load_embedder,
        load_judge: Callable[[Settings], Judge] = load_judge,
    ) -> None:
        self._workspace, self._load_embedder, self._load_judge = workspace, load_embedder, load_judge
        self._tools: _Tools | None = None
        self._multilingual = workspace.models.multilingual
        self._resting_until = self._without_judge_until = 0.0
        self.fault: str | None = None
        self.warning: str | None = None

    def download_first(self) -> None:
        """Fetch both models in a thread, so that a slow or missing network holds up no highlight.

        Nothing is grouped until the embedder is there, and only copies are until the judge is.
        """
        self._resting_until = self._without_judge_until = math.inf
        threading.Thread(target=self._download, daemon=True).start()

    def step(self) -> int:
        """Do a short piece of each kind of work, and return how much that was."""
        if time.monotonic() < self._resting_until or not self._has_work():
            return 0
        try:
            if self._tools is None or self._overtaken():
                self._tools = self._make_tools()
            comparer, grouper, matcher = self._tools
            if self._judge_is_due():
                self._take_up_judge(comparer)
            done, self.fault = grouper.step(), None
            if grouper.loading:
                return done
            return done + (matcher.embed_some(nearest=grouper.neighbours.nearest) or matcher.step())
        except ClaimScanError as error:
            self._tools, self._resting_until = None, time.monotonic() + _RETRY_SECONDS
            self.fault = _FAULT.format(error)
            return 0

    def _download(self) -> None:
        settings = self._workspace.settings
        while self._workspace.models.multilingual == self._multilingual:
            has_embedder = False
            try:
                fetch_embedder(settings)
                has_embedder = True
                if self._resting_until == math.inf:
                    self._resting_until, self.fault = time.monotonic() + _PATIENCE_SECONDS, None
                fetch_judge(settings, self._note_progress)
            except ClaimScanError as error:
                if has_embedder:
                    self.warning = _ONLY_COPIES.format(error)
                else:
                    self.fault = _FAULT.format(error)
                time.sleep(_RETRY_SECONDS)
            else:
                self._without_judge_until, self._resting_until, self.warning = 0.0, 0.0, None
                return

    def _note_progress(self, done: int, total: int) -> None:
        self.warning = _ONLY_COPIES.format(f"It is being downloaded: {done / 1e6:,.0f} of {total / 1e6:,.0f} MB.")

    def _make_tools(self) -> _Tools:
        workspace, embedding = self._workspace, Embedding(self._workspace, self._load_embedder)
        comparer = Comparer(embedding.embed)
        return _Tools(comparer, Grouper(workspace, embedding, comparer), Matcher(workspace, embedding, comparer))

    def _judge_is_due(self) -> bool:
        return not (self._tools and self._tools.comparer.has_model) and time.monotonic() >= self._without_judge_until

    def _take_up_judge(self, comparer: Comparer) -> None:
        """Load the judge, and have it go over whatever was grouped or matched without it."""
        try:
            comparer.judge, self.warning = self._load_judge(self._workspace.settings), None
        except ClaimScanError as error:
            self._without_judge_until, self.warning = time.monotonic() + _RETRY_SECONDS, _ONLY_COPIES.format(error)
            return
        with self._workspace.database.write() as connection:
            mentions.make_unjudged_due(connection)
            matches.make_unjudged_due(connection)

    def _overtaken(self) -> bool:
        with self._workspace.database.read() as connection:
            return stores_multilingual(connection) != self._multilingual

    def _has_work(self) -> bool:
        if self._overtaken() or (self._tools and self._tools.grouper.loading):
            return True
        with self._workspace.database.read() as connection:
            if self._judge_is_due() and (mentions.any_unjudged(connection) or matches.any_unjudged(connection)):
                return True
            return bool(mentions.due(connection, 1) or matches.due(connection, 1) or checks.load(connection, False, 1))
