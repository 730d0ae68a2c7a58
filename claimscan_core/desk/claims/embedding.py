"""The model that compares meanings. It follows the active model, and the stored vectors follow it."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from sqlalchemy import Connection

from claimscan_core.desk.workspace import Workspace
from claimscan_core.errors import ClaimScanError
from claimscan_core.models.bundle.backbone import EMBEDDER, WORLD_EMBEDDER, OnDownload, fetch_backbone
from claimscan_core.models.bundle.registry import Registry
from claimscan_core.retrieval.ranking import ENGLISH, WORLD, Embed
from claimscan_core.retrieval.wording import spell_out
from claimscan_core.settings import Settings
from claimscan_core.store.claims import checks, claims
from claimscan_core.store.people import preferences


def fetch_embedder(settings: Settings, on_download: OnDownload | None = None) -> Path:
    """Its folder. It is downloaded the first time."""
    name = WORLD_EMBEDDER if Registry(settings.home, settings.model).multilingual else EMBEDDER
    return fetch_backbone(settings.folder_for(name) or name, on_download)


def load_embedder(settings: Settings, on_download: OnDownload | None = None) -> Embed:
    """The model, ready to run."""
    from claimscan_core.models.runtime.device import choose_device
    from claimscan_core.retrieval.embedder import Embedder

    return Embedder(fetch_embedder(settings, on_download), choose_device(settings.device))


def stores_multilingual(connection: Connection) -> bool:
    """Which of the two embedders made the stored vectors."""
    return preferences.load(connection).embedder == WORLD_EMBEDDER


class Embedding:
    """A loaded embedder. Making one drops the vectors that another made, and nothing else."""

    def __init__(self, workspace: Workspace, load: Callable[[Settings], Embed] = load_embedder) -> None:
        self.multilingual = workspace.models.multilingual
        self.scale, self.embed = WORLD if self.multilingual else ENGLISH, load(workspace.settings)
        with workspace.database.write() as connection:
            if stores_multilingual(connection) != self.multilingual:
                claims.forget_vectors(connection)
                checks.forget_vectors(connection)
                preferences.change(connection, embedder=WORLD_EMBEDDER if self.multilingual else "")

    def __call__(self, texts: Sequence[str]) -> np.ndarray:
        """Vectors as they are stored."""
        return self.embed(list(map(spell_out, texts))).astype(np.float16)

    def check(self, connection: Connection) -> None:
        """Before vectors are stored: those of two embedders must never mix."""
        if stores_multilingual(connection) != self.multilingual:
            raise ClaimScanError("Another model has been chosen meanwhile. Try again.")
