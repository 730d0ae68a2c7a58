"""Downloads what a newly chosen model needs, while the model before it goes on scoring."""

import threading
import time

from claimscan_core.desk.retrain import versions
from claimscan_core.desk.workspace import Workspace
from claimscan_core.errors import ClaimScanError
from claimscan_core.models.bundle.backbone import fetch_backbone

_RETRY_SECONDS = 30


def fall_back_until_downloaded(workspace: Workspace) -> None:
    """If the active model lacks its backbone, as after a restore, await it and use one that is ready meanwhile."""
    models = workspace.models
    if (active := models.active) and versions.missing_backbone(workspace, active):
        ready = [key for key in (models.previous, None) if not versions.missing_backbone(workspace, key)]
        if ready:
            models.activate(ready[0], awaited=active)


class Switcher:
    """Fetches the awaited model's backbone in a thread, and then makes that model the active one."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._thread, self._news = workspace, threading.Thread(), ""

    def follow(self) -> str | None:
        """Start the download if one is due, and return a sentence on how it is going. This never waits."""
        if not (key := self._workspace.models.awaited):
            return None
        if not self._thread.is_alive():
            self._thread = threading.Thread(target=self._fetch, args=[key], daemon=True)
            self._thread.start()
        return f"{self._news or 'The model that you chose is being downloaded.'} The present model goes on meanwhile."

    def _fetch(self, key: str) -> None:
        try:
            if name := versions.missing_backbone(self._workspace, key):
                fetch_backbone(name, self._note_progress)
            self._news = ""
            if self._workspace.models.awaited == key:
                self._workspace.models.activate(key)
        except (ClaimScanError, OSError) as error:
            self._news = f"The model that you chose is not ready. {error} ClaimScan keeps trying."
            time.sleep(_RETRY_SECONDS)

    def _note_progress(self, done: int, total: int) -> None:
        self._news = f"The model that you chose is being downloaded: {done / 1e6:,.0f} of {total / 1e6:,.0f} MB."
