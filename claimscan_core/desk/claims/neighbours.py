"""Finds the claims nearest to a highlight, through a graph index whose cost hardly grows with the workspace."""

import ctypes
from collections.abc import Mapping
from contextlib import suppress

import numpy as np
from sqlalchemy import Connection

from claimscan_core.desk.claims.embedding import Embedding
from claimscan_core.desk.workspace import Workspace
from claimscan_core.store.claims import claims

# usearch carries parts of libstdc++. Unless Linux has the whole of it first, importing ONNX Runtime later crashes.
with suppress(OSError):
    ctypes.CDLL("libstdc++.so.6", ctypes.RTLD_GLOBAL)
from usearch.index import Index

_EMBEDDED_AT_ONCE, _LOADED_AT_ONCE = 64, 2000


class Neighbours:
    """An index of each claim's first wording, which is rebuilt from the database. After an error, make a new one."""

    def __init__(self, workspace: Workspace, embedding: Embedding) -> None:
        self._workspace, self._embedding = workspace, embedding
        self._index: Index | None = None
        self._embedded_up_to: int | None = 0
        self._loaded_up_to = 0

    def load_some(self) -> int:
        """Take in some of the stored claims, and return how many. Zero means that the index is complete."""
        if done := self._embed_stored():
            return done
        with self._workspace.database.read() as connection:
            self._add(stored := claims.vectors(connection, self._loaded_up_to, _LOADED_AT_ONCE))
        return len(stored)

    def catch_up(self, connection: Connection) -> None:
        """Take in what another process has grouped meanwhile. Call it first in each transaction that adds claims."""
        self._embedding.check(connection)
        self._add(claims.vectors(connection, self._loaded_up_to))

    def add(self, connection: Connection, claim_id: int, vector: np.ndarray) -> None:
        """Store a new claim's vector, and index it."""
        claims.set_vectors(connection, new := {claim_id: bytes(vector)})
        self._add(new)

    def drop(self, claim_id: int) -> None:
        """Forget a claim that has been deleted."""
        if self._index is not None:
            self._index.remove(claim_id)

    def nearest(self, vector: np.ndarray, count: int) -> dict[int, float]:
        """Return the ids of the closest claims with their cosines, the closest first."""
        if self._index is None:
            return {}
        found = self._index.search(vector.astype(np.float32), count)
        return {int(key): 1 - float(distance) for key, distance in zip(found.keys, found.distances, strict=True)}

    def _embed_stored(self) -> int:
        """After a change of embedder, every claim needs a new vector. All else about it stays."""
        if self._embedded_up_to is None:
            return 0
        with self._workspace.database.read() as connection:
            wordings = claims.lacking_vectors(connection, self._embedded_up_to, _EMBEDDED_AT_ONCE)
        if wordings:
            vectors = dict(zip(wordings, map(bytes, self._embedding(list(wordings.values()))), strict=True))
            with self._workspace.database.write() as connection:
                self._embedding.check(connection)
                claims.set_vectors(connection, vectors)
        self._embedded_up_to = max(wordings, default=None)
        return len(wordings)

    def _add(self, stored: Mapping[int, bytes]) -> None:
        if stored:
            vectors = np.array([np.frombuffer(vector, np.float16) for vector in stored.values()], np.float32)
            if self._index is None:
                self._index = Index(ndim=vectors.shape[1], metric="cos", dtype="f16")
            self._index.add(np.array(list(stored)), vectors, threads=1)
            self._loaded_up_to = max(stored)
