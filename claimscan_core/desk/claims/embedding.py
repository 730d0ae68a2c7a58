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
    """Return the folder of the active model's embedder, which is downloaded the first time."""
    name = WORLD_EMBEDDER if Registry(settings.home, settings.model).multilingual else EMBEDDER
    return fetch_backbone(settings.folder_for(name) or name, on_download)


def load_embedder(settings: Settings, on_download: OnDownload | None = None) -> Embed:
    """Return the embedder, ready to run."""
    from claimscan_core.retrieval.embedder import Embedder

    int8_cache = None if Registry(settings.home, settings.model).multilingual else settings.int8_cache
    return Embedder(fetch_embedder(settings, on_download), settings.device, int8_cache)


def stored_vectors(embed: Embed, texts: Sequence[str]) -> np.ndarray:
    """Embed texts with their tags written as words, and round the vectors as the database holds them."""
    return embed(list(map(spell_out, texts))).astype(np.float16)


def stores_multilingual(connection: Connection) -> bool:
    """Say whether the multilingual embedder made the stored vectors."""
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
        """Embed texts in the form in which their vectors are stored."""
        return stored_vectors(self.embed, texts)

    def check(self, connection: Connection) -> None:
        """Refuse to go on if another embedder has taken over, since the vectors of two must never mix."""
        if stores_multilingual(connection) != self.multilingual:
            raise ClaimScanError("Another model has been chosen meanwhile. Try again.")
