"""The library's way in: texts go in, and highlights come out."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from claimscan_core.errors import ClaimScanError
from claimscan_core.models.backbone import OnDownload
from claimscan_core.models.bundle import load_bundle
from claimscan_core.models.decoding import decode
from claimscan_core.models.device import choose_device, describe_device
from claimscan_core.models.manifest import bundle_version
from claimscan_core.models.runtime import predict
from claimscan_core.models.shelf import Shelf
from claimscan_core.settings import Settings
from claimscan_core.text.cleaning import storable
from claimscan_core.text.language import may_be_english
from claimscan_core.text.sentences import segment
from claimscan_core.text.types import MAX_POST_LENGTH, Scan


class Scanner:
    """Finds the claims in texts. Loading takes seconds, so keep one and use it again.

    Args:
        model: A shipped model's name, a retrained one's version, or a bundle's folder. Default: the active model.
        device: "auto", "cpu", "cuda", "cuda:N" or "mps". Default: `CLAIMSCAN_DEVICE`.
        on_download: Called with the bytes received and expected, if the backbone has to be downloaded.

    Attributes:
        version: The model's name and a digest of its files.
        device: Where it runs, in words.
    """

    def __init__(
        self, model: str | Path | None = None, *, device: str | None = None, on_download: OnDownload | None = None
    ) -> None:
        settings = Settings()
        folder = Shelf(settings.home, settings.model).find(model)
        chosen = choose_device(device or settings.device)
        self.version = bundle_version(folder)
        self.device = describe_device(chosen)
        self._manifest, self._network, self._batcher = load_bundle(folder, settings.backbone, on_download)
        self._network.merge_adapters()
        self._network.to(chosen)

    def scan(self, texts: Iterable[str]) -> list[Scan]:
        """Return a `Scan` for each text, in order. Offsets are code points into the text as it was given."""
        if isinstance(texts, str):
            raise TypeError("scan() takes a list of texts. For one text, call scan([text]).")
        given = list(texts)
        for number, text in enumerate(given, start=1):
            if not isinstance(text, str):
                raise TypeError(f"Text {number} is {text!r}, not a string. Drop or fill the missing values first.")
            if len(text) > MAX_POST_LENGTH:
                raise ClaimScanError(f"Text {number} is longer than {MAX_POST_LENGTH:,} characters. Cut it into parts.")

        documents = [segment(storable(text)) for text in given]
        scans = []
        for text, document, scores in zip(
            given, documents, predict(self._network, self._batcher, documents), strict=True
        ):
            scan = replace(decode(document, scores, self._manifest.decoding), text=text)
            scans.append(scan if may_be_english(document) else replace(scan, spans=(), english=False))
        return scans
