"""Finds the pretrained encoder's files, and downloads them the first time."""

import errno
import hashlib
import io
import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from claimscan_core.errors import ClaimScanError

WEIGHTS = "model.safetensors"
FILES = ("config.json", "tokenizer.json", "tokenizer_config.json", WEIGHTS)
_ABANDONED_SECONDS = 60

OnDownload = Callable[[int, int], None]
"""Called with the bytes received and the bytes expected."""


class Pinned(NamedTuple):
    """A model on Hugging Face that ClaimScan is built on."""

    revision: str
    """A manifest pins its weights' digest, so a later upload must not be taken."""
    megabytes: int
    setting: str
    """This field of the settings can name a folder with a copy of the model."""
    files: tuple[str, ...] = FILES


EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"
WORLD_EMBEDDER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
JUDGE_BACKBONE = "cross-encoder/nli-MiniLM2-L6-H768"
WORLD_BACKBONE = "FacebookAI/xlm-roberta-base"
SPEECH_MODEL = "openai/whisper-base"
_SPEECH_FILES = ("generation_config.json", *FILES)
_PINNED = {
    "FacebookAI/roberta-base": Pinned("e2da8e2f811d1448a5b465c236feacd80ffbac7b", 500, "backbone"),
    EMBEDDER: Pinned("1110a243fdf4706b3f48f1d95db1a4f5529b4d41", 90, "embedder"),
    JUDGE_BACKBONE: Pinned("b95119ce93d3e065de6214e38cd4a97b0f2f2c6d", 330, "judge_backbone"),
    WORLD_BACKBONE: Pinned("e73636d4f797dec63c3081bb6ed5c7b0bb3f2089", 1125, "multilingual_backbone"),
    WORLD_EMBEDDER: Pinned("e8f8c211226b894fcb81acc59f3b34ba3efd5f42", 480, "multilingual_embedder"),
    "openai/whisper-tiny": Pinned("169d4a4341b33bc18d8881c4b69c2e104e1cc0af", 155, "speech_model", _SPEECH_FILES),
    "openai/whisper-base": Pinned("e37978b90ca9030d5170a5c07aadb050351a65bb", 295, "speech_model", _SPEECH_FILES),
    "openai/whisper-small": Pinned("973afd24965f72e36ca33b3055d56a652f456b4d", 970, "speech_model", _SPEECH_FILES),
}


def pinned(name: str, like: str | None = None) -> Pinned:
    """Return what is fixed about a model. One that ClaimScan is not built on is taken at its latest revision.

    Such a model has the files and the setting of the one that it is `like`.
    """
    usual = _PINNED[like] if like else Pinned("main", 0, "backbone")
    return _PINNED.get(name, usual._replace(revision="main", megabytes=0))


def fetch_backbone(name: str, on_download: OnDownload | None = None, like: str | None = None) -> Path:
    """Return the folder of a backbone, given as a folder or a Hugging Face name.

    Once its files are in the cache, this makes no network request.
    """
    pin = pinned(name, like)
    if Path(name).is_dir():
        if missing := [file for file in pin.files if not (Path(name) / file).is_file()]:
            raise ClaimScanError(f"The backbone folder {name} lacks {', '.join(missing)}. Copy them into it.")
        return Path(name)
    if Path(name).is_absolute():
        raise ClaimScanError(f"The backbone folder {name} does not exist. Correct the path.")
    return downloaded(name, like) or _download(name, pin, on_download)


def downloaded(name: str, like: str | None = None) -> Path | None:
    """Return a model's folder in the cache, if all its files are there."""
    from huggingface_hub import try_to_load_from_cache  # A model that is built already need not wait for this import.

    pin = pinned(name, like)
    cached = [try_to_load_from_cache(name, file, revision=pin.revision) for file in pin.files]
    return Path(str(cached[0])).parent if all(isinstance(path, str) for path in cached) else None


def _download(name: str, pin: Pinned, on_download: OnDownload | None) -> Path:
    from huggingface_hub import constants, hf_hub_download

    blobs = Path(constants.HF_HUB_CACHE, f"models--{name.replace('/', '--')}", "blobs")
    for leftover in blobs.glob("*.incomplete"):  # A killed process cannot clean up after itself.
        with suppress(OSError):
            if time.time() - leftover.stat().st_mtime > _ABANDONED_SECONDS:
                leftover.unlink()
    try:
        for file in pin.files:
            bar = _reporter(on_download) if on_download and file == WEIGHTS else None
            path = hf_hub_download(name, file, revision=pin.revision, tqdm_class=bar)
    except Exception as error:  # The hub passes on the errors of several HTTP and storage libraries.
        raise ClaimScanError(_advice(name, pin, error)) from error
    return Path(path).parent


def _advice(name: str, pin: Pinned, error: Exception) -> str:
    from huggingface_hub import constants

    cache = Path(constants.HF_HUB_CACHE)
    nearest = next(folder for folder in (cache, *cache.parents) if folder.exists())
    if getattr(error, "errno", None) == errno.ENOSPC or shutil.disk_usage(nearest).free < 1_000_000:
        return (
            f"The disk is too full to download {name} into {cache}. "
            "Free 2 GB there, or set HF_HOME to a folder on another disk."
        )
    if isinstance(error, PermissionError):
        return f"ClaimScan may not write {name} into {cache}. Set HF_HOME to a folder of your own."
    setting = f"CLAIMSCAN_{pin.setting.upper()}"
    return (
        f"Could not download {name} from huggingface.co ({type(error).__name__}). Connect to the internet for this "
        f"first start, or put {', '.join(pin.files)} from that model in a folder and set {setting} to it."
    )


def _reporter(on_download: OnDownload) -> Any:
    from tqdm import tqdm

    class ProgressBar(tqdm):  # type: ignore[type-arg]
        def __init__(self, *args: Any, **options: Any) -> None:
            options.update(file=io.StringIO(), disable=False, mininterval=0.3)
            self.received = 0
            super().__init__(*args, **options)

        def update_transfer(self, count: int) -> None:
            """Xet writes in large bursts. With this method it reports what has arrived here, not to a second bar."""
            self.received += count
            self.refresh()

        def set_transfer_postfix_str(self, *_: Any, **__: Any) -> None:
            """Ignore the speed that Xet reports."""

        def display(self, msg: str | None = None, pos: int | None = None) -> None:
            total = int(self.total or 0)
            on_download(max(int(self.n), min(self.received, total - 1)), total)

    return ProgressBar


def weights_digest(folder: Path) -> str:
    """Return the SHA-256 of a backbone's weights."""
    with (folder / WEIGHTS).open("rb") as weights:
        return hashlib.file_digest(weights, "sha256").hexdigest()
