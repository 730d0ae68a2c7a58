"""Keeps built int8 models on the user's machine. Each is a folder that appears whole or not at all."""

import hashlib
import shutil
import zlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import TypeVar

from filelock import FileLock

from claimscan_core.disk import write_whole
from claimscan_core.models.bundle.manifest import ADAPTERS, HEADS, BaseManifest

T = TypeVar("T")
KEPT = 8
"""The default model takes 170 MB in the cache, and the multilingual one 490 MB."""
_SEAL = "checksums"
_REVISION = 2  # Raise it when the built files change.


def bundle_key(bundle: Path, manifest: BaseManifest) -> list[bytes]:
    """Return everything about a bundle that its int8 model depends on."""
    weights = [(bundle / name).read_bytes() for name in (ADAPTERS, HEADS)]
    return [manifest.backbone_sha256.encode(), repr(manifest.architecture).encode(), *weights]


def open_cached(cache: Path, key: Iterable[bytes], build: Callable[[Path], None], start: Callable[[Path], T]) -> T:
    """Start the int8 model that is stored under a key. If it is missing or damaged, `build` first fills a folder."""
    digest = hashlib.sha256(repr((_REVISION, version("onnxruntime"))).encode())
    for part in key:
        digest.update(part)
    folder = cache / "int8" / digest.hexdigest()[:20]

    def load() -> T:
        if (folder / _SEAL).read_bytes() != _checksums(folder):
            raise ValueError("its files have changed")
        runtime = start(folder)
        with suppress(OSError):
            folder.touch()
        return runtime

    with suppress(Exception):  # ONNX Runtime, tokenizers and safetensors have no narrower class in common.
        return load()
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_name("build.lock")):
        with suppress(Exception):  # Another process may have built it meanwhile.
            return load()
        draft = folder.with_name("draft")
        others = sorted(filter(Path.is_dir, folder.parent.iterdir()), key=lambda path: -path.stat().st_mtime)
        for stale in (folder, draft, *others[KEPT - 1 :]):
            shutil.rmtree(stale, ignore_errors=True)
        try:
            build(draft)
            write_whole(draft / _SEAL, _checksums(draft))
            draft.rename(folder)
        finally:
            shutil.rmtree(draft, ignore_errors=True)
        return load()


def _checksums(folder: Path) -> bytes:
    """A damaged file may well still parse, and then gives wrong scores."""
    sums = {}
    for path in sorted(set(folder.iterdir()) - {folder / _SEAL}):
        with path.open("rb") as stream:
            sums[path.name] = [zlib.crc32(block) for block in iter(partial(stream.read, 2**22), b"")]
    return repr(sums).encode()
