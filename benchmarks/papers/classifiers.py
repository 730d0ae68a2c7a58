"""The sentence classifiers that are compared, and the language-model stages that ours can start from."""

import random
from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor, nn

from benchmarks.papers.runs import TopLayers, whole_network
from claimscan_core.formats.platforms.reddit_dump import read_comments
from claimscan_core.models.bundle.backbone import fetch_backbone
from claimscan_core.models.nn.batching import Batch, Batcher, pad
from claimscan_core.models.nn.network import ClaimNetwork
from claimscan_core.models.nn.sentence_head import SentenceHead
from claimscan_core.text.sentences import segment
from claimscan_core.training.data import imho
from claimscan_core.training.fitting.language_model import MaskedLanguageModel
from claimscan_core.training.fitting.loop import fit, shuffled_batches
from claimscan_core.training.recipe import Schedule

_LANGUAGE_MODEL = Schedule(batch_size=32, rate=1e-4)


class Cnn(nn.Module):
    """The paper's baseline, after Kim (2014): filters over three, four and five words. Its embeddings start random."""

    def __init__(self, training_texts: Sequence[str]) -> None:
        super().__init__()
        words = sorted({word for text in training_texts for word in text.lower().split()})
        self.numbers = {word: number for number, word in enumerate(words, start=1)}
        self.embed = nn.Embedding(len(words) + 1, 128, padding_idx=0)
        self.filters = nn.ModuleList(nn.Conv1d(128, 100, width, padding=width - 1) for width in (3, 4, 5))
        self.classify = nn.Sequential(nn.Dropout(0.5), nn.Linear(300, 1))

    def forward(self, texts: Sequence[str], _batch: Batch) -> Tensor:
        """Return a logit for each text."""
        vectors = self.embed(pad([[self.numbers.get(word, 0) for word in text.lower().split()] for text in texts], 0))
        logits: Tensor = self.classify(torch.cat([one(vectors.mT).amax(-1).relu() for one in self.filters], dim=-1))
        return logits[:, 0]


class Transformer(nn.Module):
    """The product's sentence head, over the whole of each text."""

    def __init__(self, encoder: TopLayers) -> None:
        super().__init__()
        self.top, self.head = encoder, SentenceHead(encoder.hidden, 128, 0.1)

    def forward(self, _texts: Sequence[str], batch: Batch) -> Tensor:
        """Return a logit for each text."""
        logits: Tensor = self.head(self.top(batch), batch.sentences.clamp(max=0), 1)
        return logits[:, 0]


def reddit_sentences(data: Path, opinions: bool) -> list[str]:
    """Return all the mined opinions, or else one sentence of a like length from each control comment."""
    with (data / "imho" / ("comments.jsonl.gz" if opinions else "control.jsonl.gz")).open("rb") as stream:
        return list(imho.mine(read_comments(stream), pick=imho.opinion_sentences if opinions else _first_sentence))


def _first_sentence(comment: str) -> list[str]:
    fitting = [one for one in imho.plain_sentences(comment) if imho.MIN_WORDS <= len(one.split()) <= imho.MAX_WORDS]
    return fitting[:1]


def tuned_network(encoder: str, batcher: Batcher, texts: Sequence[str], checkpoint: Path) -> ClaimNetwork:
    """Return the encoder after masked language modelling on the texts. The checkpoint is its cache."""
    torch.manual_seed(0)
    model = MaskedLanguageModel(network := whole_network(encoder), batcher, fetch_backbone(encoder))
    if texts:
        checkpoint.parent.mkdir(parents=True, exist_ok=True)
        pieces = [batcher.split(segment(text)) for text in texts]
        batches = shuffled_batches(pieces, lambda one: len(one.ids), _LANGUAGE_MODEL.batch_size, random.Random(0))
        fit(model, batches, model.losses, _LANGUAGE_MODEL, seed=0, checkpoint=checkpoint, on_step=lambda *_: None)
    return network
