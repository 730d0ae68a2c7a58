"""A bundle as one zip file, which holds JSON and safetensors and so no code."""

import io
import re
import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import BinaryIO

from claimscan_core.disk import write_whole
from claimscan_core.errors import ClaimScanError
from claimscan_core.models.bundle.manifest import ADAPTERS, HEADS, MANIFEST, Manifest

MAX_BYTES = 200_000_000
"""This limits the unpacked size. The default model takes 4 MB."""
_FILES = (MANIFEST, ADAPTERS, HEADS)
_LARGEST_SETTING, _MOST_TAGGED_WORDS = 1024, 1_000_000
_REMEDY = "Use the file that Download gave you on a Models page."


def pack(folder: Path) -> bytes:
    """Zip a bundle."""
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        for name in _FILES:
            archive.write(folder / name, name)
    return stream.getvalue()


def unpack(stream: BinaryIO, folder: Path, bases: Sequence[Manifest]) -> None:
    """Write a zipped bundle to a new folder, if it is one and is built on the backbone of one of the `bases`."""
    try:
        with zipfile.ZipFile(stream) as archive:
            if sorted(archive.namelist()) != sorted(_FILES):
                raise ClaimScanError(f"A model's file holds {', '.join(_FILES)} and nothing else. {_REMEDY}")
            if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                raise ClaimScanError(f"That model is over {MAX_BYTES // 10**6} MB when unpacked. {_REMEDY}")
            files = {name: archive.read(name) for name in _FILES}
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise ClaimScanError(f"That is not a model's file, or it is damaged. {_REMEDY}") from error
    for name, content in files.items():
        write_whole(folder / name, content)
    _check(Manifest.read(folder), bases)


def _check(manifest: Manifest, bases: Sequence[Manifest]) -> None:
    # Another backbone's name would make this machine download whatever the file's maker chose.
    if (manifest.backbone, manifest.backbone_sha256) not in [(one.backbone, one.backbone_sha256) for one in bases]:
        raise ClaimScanError(f"That model is not built on {bases[0].backbone}, or another backbone of ours. {_REMEDY}")
    settings = asdict(manifest.architecture) | asdict(manifest.decoding) | {"kinds": len(manifest.architecture.kinds)}
    limits = dict.fromkeys(settings, _LARGEST_SETTING) | {"tagged_words": _MOST_TAGGED_WORDS}
    plain_name = re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9.-]{0,40}", manifest.name)
    if not plain_name or any(abs(value) > limits[name] for name, value in settings.items()):
        raise ClaimScanError(f"That model's manifest has an impossible name or setting. {_REMEDY}")
