"""What the two tables share: an encoder whose top layers learn, and results that outlive a kill."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from claimscan_core.disk import write_whole
from claimscan_core.models.bundle.backbone import fetch_backbone
from claimscan_core.models.bundle.manifest import Architecture
from claimscan_core.models.nn.batching import Batch
from claimscan_core.models.nn.network import ClaimNetwork

DATA, RUNS = Path("data"), Path("runs/papers")
SHAPE = Architecture()


def whole_network(encoder: str) -> ClaimNetwork:
    """Return a network of which every layer learns."""
    folder = fetch_backbone(encoder)
    layers = json.loads((folder / "config.json").read_bytes())["num_hidden_layers"]
    return ClaimNetwork(folder, Architecture(whole_layers=layers))


class TopLayers(nn.Module):
    """Gives (posts, pieces, hidden) states. What lies under the layers that learn is kept in `below`, by batch."""

    def __init__(self, network: ClaimNetwork, layers: int, below: dict[int, Tensor]) -> None:
        super().__init__()
        self.network, self._first, self._below = network, max(0, len(network.layers) - layers), below
        self.hidden: int = network.encoder.config.hidden_size
        network.layers[: self._first].requires_grad_(False)
        network.heads.requires_grad_(False)

    def forward(self, batch: Batch) -> Tensor:
        """The batch must outlive `below`."""
        if id(batch) not in self._below:
            with torch.no_grad():
                self._below[id(batch)] = self.network.eval().encode_below(self._first, batch).half()
        return self.network.train(self.training).encode_from(self._first, self._below[id(batch)].float(), batch)


def once(file: Path, work: Callable[[Path], Any]) -> Any:
    """Return the stored result, or else that of `work`, which is given a place for its checkpoint."""
    result, checkpoint = file.with_name(f"{file.name}.json"), file.with_name(f"{file.name}.pt")
    if not result.exists():
        file.parent.mkdir(parents=True, exist_ok=True)
        write_whole(result, json.dumps(work(checkpoint)).encode())
        checkpoint.unlink(missing_ok=True)
    return json.loads(result.read_bytes())
