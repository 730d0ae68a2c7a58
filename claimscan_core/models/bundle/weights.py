"""Saves and loads a network as a bundle: a folder of a manifest, adapters and heads."""

import tempfile
from pathlib import Path

from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import Tensor

from claimscan_core.disk import write_whole
from claimscan_core.errors import ClaimScanError
from claimscan_core.models.bundle.backbone import OnDownload, fetch_backbone, weights_digest
from claimscan_core.models.bundle.manifest import ADAPTERS, HEADS, BaseManifest, Manifest
from claimscan_core.models.nn.batching import Batcher
from claimscan_core.models.nn.encoder import AdaptedEncoder
from claimscan_core.models.nn.network import ClaimNetwork


def save_bundle(folder: Path, manifest: BaseManifest, network: AdaptedEncoder) -> None:
    """Write a new folder, whole or not at all. Weights are stored in half precision."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    parts = {ADAPTERS: network.learned(), HEADS: network.heads.state_dict()}
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        draft = Path(scratch) / "bundle"
        draft.mkdir()
        manifest.write(draft)
        for name, weights in parts.items():
            write_whole(draft / name, save({key: _stored(value) for key, value in weights.items()}))
        draft.rename(folder)


def _stored(weights: Tensor) -> Tensor:
    return (weights.half() if weights.is_floating_point() else weights).cpu().contiguous()


def load_bundle(
    folder: Path, backbone: str | None = None, on_download: OnDownload | None = None
) -> tuple[Manifest, ClaimNetwork, Batcher]:
    """Rebuild a bundle's network. `backbone` is a folder to use in place of the manifest's."""
    manifest = Manifest.read(folder)
    return manifest, *load_network(folder, manifest, checked_backbone(manifest, backbone, on_download))


def load_network(folder: Path, manifest: Manifest, backbone: Path) -> tuple[ClaimNetwork, Batcher]:
    """Rebuild the network of a bundle whose manifest and backbone are at hand."""
    network = ClaimNetwork(backbone, manifest.architecture)
    load_weights(folder, network)
    return network, Batcher(backbone, manifest.architecture)


def checked_backbone(manifest: BaseManifest, backbone: str | None, on_download: OnDownload | None) -> Path:
    """Return the backbone's folder, after checking that it holds the weights that the bundle was trained on."""
    files = fetch_backbone(backbone or manifest.backbone, on_download)
    if weights_digest(files) != manifest.backbone_sha256:
        raise ClaimScanError(
            f"The weights in {files} are not those of {manifest.backbone} that this model was trained on. "
            "Replace them, or delete that folder so that they are downloaded again."
        )
    return files


def load_weights(folder: Path, network: AdaptedEncoder, *, more_heads: bool = False) -> None:
    """Put a bundle's weights into a network of the same shape. With `more_heads`, it may have further heads."""
    try:
        adapters = load_file(folder / ADAPTERS)
        heads = load_file(folder / HEADS)
        if not all(weights.isfinite().all() for weights in (*adapters.values(), *heads.values())):
            raise RuntimeError("some are not numbers")
        network.restore(adapters)
        network.heads.load_state_dict(network.heads.state_dict() | heads if more_heads else heads)
    except (OSError, RuntimeError, SafetensorError) as error:
        raise ClaimScanError(f"The weights in {folder} do not load ({error}). Copy or train them again.") from error
