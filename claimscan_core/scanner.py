"""The library's way in: texts go in, and highlights come out."""

import hashlib
import pickle
import threading
from collections.abc import Iterable, Sequence
from itertools import starmap
from operator import attrgetter
from pathlib import Path

from cachetools import LRUCache

from claimscan_core.errors import ClaimScanError
from claimscan_core.models.bundle.backbone import OnDownload
from claimscan_core.models.bundle.manifest import Manifest, bundle_version
from claimscan_core.models.bundle.registry import Registry
from claimscan_core.models.decoding import decode
from claimscan_core.models.runtime.base import Runtime
from claimscan_core.models.runtime.select import open_runtime
from claimscan_core.models.samples import sample_posts
from claimscan_core.models.sensitivity import Sensitivity
from claimscan_core.settings import Settings
from claimscan_core.text.cleaning import storable
from claimscan_core.text.language import identify
from claimscan_core.text.sentences import segment
from claimscan_core.text.types import MAX_POST_LENGTH, Scan, Span

_REMEMBERED_BYTES = 2**24  # The packed results of some 40,000 tweets, so that a retweet costs nothing.
_SPAN, _LANGUAGE = attrgetter(*Span.__slots__), attrgetter("english", "lang", "read")


class Scanner:
    """Finds the claims in texts. Loading takes seconds, so keep one and use it again, from any thread.

    Args:
        model: A shipped model's name, a retrained one's version, or a bundle's folder. Default: the active model.
        device: "auto", "cpu", "cuda", "cuda:N" or "mps". Default: `CLAIMSCAN_DEVICE`.
        sensitivity: "low", "normal" or "high". Default: the workspace's, which is "normal" until it is changed.
        on_download: Called with the bytes received and expected, if the backbone has to be downloaded.

    Attributes:
        version: The model's name and a digest of its files, and the sensitivity unless it is normal.
        device: Where it runs, in words.
        languages: The ISO 639 codes of those that it reads.
    """

    def __init__(
        self,
        model: str | Path | None = None,
        *,
        device: str | None = None,
        sensitivity: str | None = None,
        on_download: OnDownload | None = None,
    ) -> None:
        settings = Settings()
        registry = Registry(settings.home, settings.model)
        folder, level = registry.find(model), Sensitivity.named(sensitivity or registry.sensitivity)
        self.version = level.mark(bundle_version(folder))
        manifest = Manifest.read(folder)
        self._decoding, self.languages = level.apply(manifest.decoding), manifest.languages
        self._kinds = manifest.architecture.kinds
        self._memory, self._lock = LRUCache[bytes, bytes](_REMEMBERED_BYTES, getsizeof=len), threading.Lock()
        self._runtime, self.device = load_runtime(folder, device, on_download)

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

        with self._lock:
            known = {text: packed for text in set(given) if (packed := self._memory.get(_key(text)))}
        found = {text: _unpack(text, packed) for text, packed in known.items()}
        for scan in self._score([text for text in dict.fromkeys(given) if text not in found]):
            found[scan.text] = scan
            with self._lock:
                self._memory[_key(scan.text)] = _pack(scan)
        return [found[text] for text in given]

    def _score(self, texts: Sequence[str]) -> Iterable[Scan]:
        documents = [segment(storable(text)) for text in texts]
        for text, document, scores in zip(texts, documents, self._runtime.predict(documents), strict=True):
            scan, language = decode(document, scores, self._decoding, self._kinds), identify(document)
            read = language.is_among(self.languages)
            spans = scan.spans if read else ()
            yield Scan(text, scan.claim_score, spans, scan.sentences, language.english, language.code, read)


def load_runtime(bundle: Path, device: str | None, on_download: OnDownload | None = None) -> tuple[Runtime, str]:
    """Open a bundle as the settings say, and name its device."""
    settings = Settings()
    manifest = Manifest.read(bundle)
    return open_runtime(
        bundle,
        device or settings.device,
        settings.int8_cache,
        lambda: list(map(segment, sample_posts(manifest.languages))),
        settings.folder_for(manifest.backbone),
        on_download,
    )


def _pack(scan: Scan) -> bytes:
    return pickle.dumps((scan.claim_score, [*map(_SPAN, scan.spans)], [*map(_SPAN, scan.sentences)], *_LANGUAGE(scan)))


def _unpack(text: str, packed: bytes) -> Scan:
    score, spans, sentences, *language = pickle.loads(packed)
    return Scan(text, score, tuple(starmap(Span, spans)), tuple(starmap(Span, sentences)), *language)


def _key(text: str) -> bytes:
    return hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=16).digest()
