"""The GPU's checks and speed. Needs only torch, transformers and peft: no network, no corpus and no install.

The encoder has RoBERTa-base's shape and random weights, unless --backbone is given.
"""

import argparse
import random
import re
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import torch
from tokenizers import ByteLevelBPETokenizer
from transformers import RobertaConfig, RobertaModel, RobertaTokenizer

from claimscan_core.errors import ClaimScanError
from claimscan_core.models.bundle.manifest import Architecture, find_bundle
from claimscan_core.models.bundle.weights import load_bundle
from claimscan_core.models.nn.batching import Batcher
from claimscan_core.models.nn.network import ClaimNetwork
from claimscan_core.models.nn.precision import mixed_precision
from claimscan_core.models.runtime.base import Scores
from claimscan_core.models.runtime.device import choose_device, describe_device
from claimscan_core.models.runtime.torch import TorchRuntime, ready_to_scan
from claimscan_core.models.samples import sample_posts
from claimscan_core.text.types import Document, Span

LEAST_AGREEMENT = 0.995


def matrix_peak(device: torch.device) -> float:
    """Operations a second in a large matrix product, in the precision that torch scans in there."""
    size, dtype = (2048, torch.float) if device.type == "cpu" else (8192, torch.half)
    matrix = torch.randn(size, size, dtype=dtype, device=device)
    return max(2 * size**3 / _seconds(lambda: (matrix @ matrix)[0, 0].item()) for _ in range(6))


def _seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def make_posts(count: int) -> list[Document]:
    """Distinct posts of one to three sample posts each, some 45 pieces in all, like CURT's tweets."""
    rng, samples, documents = random.Random(0), sample_posts(), []
    for number in range(count):
        text = f"{' '.join(rng.sample(samples, rng.choice((1, 1, 2, 2, 3))))} {number}"
        words = tuple(Span(*word.span()) for word in re.finditer(r"http\S+|\w+|\S", text))
        documents.append(Document(text, words, (range(len(words) // 2), range(len(words) // 2, len(words)))))
    return documents


def _random_model(folder: Path) -> tuple[ClaimNetwork, Batcher]:
    if not (folder / "config.json").exists():
        pieces = ByteLevelBPETokenizer()
        texts = [f" {text}" for text in sample_posts()]
        pieces.train_from_iterator(texts, 5000, 1, False, ["<s>", "<pad>", "</s>", "<unk>", "<mask>"])
        RobertaTokenizer(*pieces.save_model(str(folder))).save_pretrained(folder)
        RobertaModel(RobertaConfig(vocab_size=50265, max_position_embeddings=514)).save_pretrained(folder)
    torch.manual_seed(0)
    shape = Architecture(span_width=12, window=256, starts=True)
    return ClaimNetwork(folder, shape), Batcher(folder, shape)


def agreement(first: Sequence[Scores], second: Sequence[Scores]) -> float:
    """The share of words that are on the same side of one half."""
    ours, theirs = (np.concatenate([scores.words for scores in results]) > 0.5 for results in (first, second))
    return float((ours == theirs).mean())


def _learns(network: ClaimNetwork, batcher: Batcher, posts: Sequence[Document], device: torch.device) -> bool:
    """In mixed precision, a few steps on one batch must lower its loss."""
    batch = batcher.collate(list(map(batcher.split, posts))).to(device)
    optimizer, losses = torch.optim.AdamW(network.to(device).parameters(), 1e-4, fused=True), []
    for _ in range(4):
        with mixed_precision(device):
            loss = torch.stack([torch.nn.functional.softplus(logits).mean() for logits in network(batch)]).sum()
        loss.backward()
        optimizer.step()
        optimizer.zero_grad()
        losses.append(loss.item())
    return losses[-1] < losses[0]


def _recovers(runtime: TorchRuntime, posts: Sequence[Document], expected: Sequence[Scores]) -> bool:
    """With 150 MB to spare, the first batches do not fit."""
    torch.cuda.empty_cache()
    budget, total = runtime.budget, torch.cuda.mem_get_info()[1]
    torch.cuda.set_per_process_memory_fraction((torch.cuda.memory_reserved() + 150e6) / total)
    try:
        return agreement(runtime.predict(posts), expected) >= LEAST_AGREEMENT and runtime.budget < budget
    finally:
        torch.cuda.set_per_process_memory_fraction(1.0)


def run(load: Callable[[], tuple[ClaimNetwork, Batcher]], device: torch.device, count: int) -> dict[str, bool]:
    """Print the speed, and return each check's outcome."""
    posts, (network, batcher) = make_posts(count), load()
    few = posts[: max(8, count // 200)]
    exact = TorchRuntime(network, batcher).predict(few)
    checks = {"training lowers the loss": _learns(network.eval(), batcher, posts[:4], device)}

    runtime = ready_to_scan(*(loaded := load()), device)
    share = agreement(runtime.predict(few), exact)
    checks[f"{share:.2%} of word decisions equal the CPU's"] = share >= LEAST_AGREEMENT
    warm_up = runtime.predict(posts[: count // 10])
    rate = count / _seconds(lambda: runtime.predict(posts))
    pieces = np.mean([len(batcher.split(post).ids) + 2 for post in few])
    operations = 2 * pieces * sum(weights.numel() for weights in loaded[0].layers.parameters())
    print(
        f"{rate:,.0f} posts/s at {pieces:.0f} pieces a post: {rate * operations / matrix_peak(device):.0%} of the peak"
    )
    if device.type == "cuda":
        checks["out of memory halves the batch"] = _recovers(runtime, posts[: count // 10], warm_up)
    return checks


def main() -> None:
    """Exit with an error if a check fails."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cuda", help="cpu tries this script itself out")
    parser.add_argument("--posts", type=int, default=100_000)
    parser.add_argument("--backbone", help="RoBERTa-base's folder or name, to run the shipped model")
    options = parser.parse_args()
    device = choose_device(options.device)
    with tempfile.TemporaryDirectory() as scratch:

        def load() -> tuple[ClaimNetwork, Batcher]:
            return (
                load_bundle(find_bundle("default"), options.backbone)[1:]
                if options.backbone
                else _random_model(Path(scratch))
            )

        print(f"{describe_device(device)}, {'shipped' if options.backbone else 'random'} weights")
        checks = run(load, device, options.posts)
    for name, passed in checks.items():
        print(f"{'ok' if passed else 'FAILED'}: {name}")
    raise SystemExit(not all(checks.values()))


if __name__ == "__main__":
    try:
        main()
    except ClaimScanError as error:
        raise SystemExit(str(error)) from error
