"""Finds the pretrained encoder's files, and downloads them the first time."""

import errno
import hashlib
import io
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

from claimscan_core.errors import ClaimScanError

WEIGHTS = "model.safetensors"
FILES = ("config.json", "tokenizer.json", "tokenizer_config.json", WEIGHTS)

OnDownload = Callable[[int, int], None]
"""Called with the bytes received and the bytes expected."""


def fetch_backbone(name: str, on_download: OnDownload | None = None, setting: str = "CLAIMSCAN_BACKBONE") -> Path:
    """Return the folder of a backbone, given as a folder or a Hugging Face name.

    Once its files are in the cache, this makes no network request.
    """
    from huggingface_hub import try_to_load_from_cache  # A model that is built already need not wait for this import.

    if Path(name).is_dir():
        if missing := [file for file in FILES if not (Path(name) / file).is_file()]:
            raise ClaimScanError(f"The backbone folder {name} lacks {', '.join(missing)}. Copy them into it.")
        return Path(name)
    if Path(name).is_absolute():
        raise ClaimScanError(f"The backbone folder {name} does not exist. Correct the path.")
    cached = [try_to_load_from_cache(name, file) for file in FILES]
    if all(isinstance(path, str) for path in cached):
        return Path(str(cached[0])).parent
    return _download(name, on_download, setting)


def _download(name: str, on_download: OnDownload | None, setting: str) -> Path:
    from huggingface_hub import hf_hub_download

    try:
        for file in FILES:
            bar = _reporter(on_download) if on_download and file == WEIGHTS else None
            path = hf_hub_download(name, file, tqdm_class=bar)
    except Exception as error:  # The hub passes on the errors of several HTTP and storage libraries.
        raise ClaimScanError(_advice(name, error, setting)) from error
    return Path(path).parent


def _advice(name: str, error: Exception, setting: str) -> str:
    from huggingface_hub import constants

    cache = Path(constants.HF_HUB_CACHE)
    nearest = next(folder for folder in (cache, *cache.parents) if folder.exists())
    if getattr(error, "errno", None) == errno.ENOSPC or shutil.disk_usage(nearest).free < 1_000_000:
        return (
            f"The disk is too full to download {name} into {cache}. "
            "Free 1 GB there, or set HF_HOME to a folder on another disk."
        )
    if isinstance(error, PermissionError):
        return f"ClaimScan may not write {name} into {cache}. Set HF_HOME to a folder of your own."
    return (
        f"Could not download {name} from huggingface.co ({type(error).__name__}). Connect to the internet for this "
        f"first start, or put {', '.join(FILES)} from that model in a folder and set {setting} to it."
    )


def _reporter(on_download: OnDownload) -> Any:
    from tqdm import tqdm

    class Reporter(tqdm):  # type: ignore[type-arg]
        def __init__(self, *args: Any, **options: Any) -> None:
            options.update(file=io.StringIO(), disable=False, mininterval=0.3)
            super().__init__(*args, **options)

        def display(self, msg: str | None = None, pos: int | None = None) -> None:
            on_download(int(self.n), int(self.total or 0))

    return Reporter


def weights_digest(folder: Path) -> str:
    """The SHA-256 of a backbone's weights."""
    with (folder / WEIGHTS).open("rb") as weights:
        return hashlib.file_digest(weights, "sha256").hexdigest()
