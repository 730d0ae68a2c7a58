"""A bundle of the default model's shape with random weights, and posts for it. Needs no network and no corpus."""

import random
import re
from pathlib import Path

import torch
from tokenizers import ByteLevelBPETokenizer
from transformers import RobertaConfig, RobertaModel, RobertaTokenizer

from claimscan_core.models.bundle.backbone import weights_digest
from claimscan_core.models.bundle.manifest import Architecture, Manifest
from claimscan_core.models.bundle.weights import save_bundle
from claimscan_core.models.nn.network import ClaimNetwork
from claimscan_core.models.samples import sample_posts
from claimscan_core.text.types import Document, Span


def make_bundle(folder: Path) -> tuple[Path, Manifest]:
    """Write the backbone into a folder, and the bundle inside it."""
    pieces = ByteLevelBPETokenizer()
    texts = [f" {text}" for text in sample_posts()]
    pieces.train_from_iterator(texts, 5000, 1, False, ["<s>", "<pad>", "</s>", "<unk>", "<mask>"])
    RobertaTokenizer(*pieces.save_model(str(folder))).save_pretrained(folder)
    torch.manual_seed(0)
    RobertaModel(RobertaConfig(vocab_size=50265, max_position_embeddings=514)).save_pretrained(folder)
    shape = Architecture(first_adapted_layer=2, span_width=12, window=256, starts=True, aspects=True)
    manifest = Manifest("random", str(folder), weights_digest(folder), shape)
    save_bundle(folder / "bundle", manifest, ClaimNetwork(folder, shape))
    return folder / "bundle", manifest


def make_posts(count: int) -> list[Document]:
    """Distinct posts of one to three sample posts each, some 45 pieces in all, like CURT's tweets."""
    rng, samples, documents = random.Random(0), sample_posts(), []
    for number in range(count):
        text = f"{' '.join(rng.sample(samples, rng.choice((1, 1, 2, 2, 3))))} {number}"
        words = tuple(Span(*word.span()) for word in re.finditer(r"http\S+|\w+|\S", text))
        documents.append(Document(text, words, (range(len(words) // 2), range(len(words) // 2, len(words)))))
    return documents
