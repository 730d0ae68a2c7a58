"""The IMHO stage: the encoder's adapters learn to fill the gaps in opinion sentences."""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy
from transformers import AutoModelForMaskedLM

from claimscan_core.errors import ClaimScanError
from claimscan_core.formats.platforms.reddit_dump import read_comments
from claimscan_core.models.nn.batching import Batcher
from claimscan_core.models.nn.encoder import load_pretrained
from claimscan_core.models.nn.network import ClaimNetwork
from claimscan_core.models.pieces import Pieces
from claimscan_core.text.sentences import segment
from claimscan_core.training.data.imho import mine
from claimscan_core.training.fitting.loop import shuffled_batches
from claimscan_core.training.recipe import LanguageModelStage

_CHOSEN_SHARE = 0.15


class MaskedLanguageModel(nn.Module):
    """A network's encoder under the backbone's own word-predicting head."""

    def __init__(self, network: ClaimNetwork, batcher: Batcher, backbone: Path) -> None:
        super().__init__()
        self.network, self.batcher = network, batcher
        pretrained, report = load_pretrained(AutoModelForMaskedLM, backbone, output_loading_info=True)
        # The head learns only what the backbone lacks, as sentence encoders do.
        for name, parameter in pretrained.named_parameters():
            parameter.requires_grad = name in report["missing_keys"]
        self.head = nn.Sequential(*(part for part in pretrained.children() if part is not pretrained.base_model))

    def losses(self, sentences: Sequence[Pieces]) -> Iterator[Tensor]:
        """Yield BERT's loss, in which 80% of the chosen pieces are masked, 10% are swapped and 10% are left."""
        batch = self.batcher.collate(sentences)
        tokenizer = self.batcher.tokenizer
        draws = torch.rand(batch.ids.shape).masked_fill(
            torch.isin(batch.ids, torch.tensor(tokenizer.all_special_ids)), 1
        )
        chosen = (draws < _CHOSEN_SHARE) | (draws == draws.min())
        ids = batch.ids.where(draws >= 0.9 * _CHOSEN_SHARE, torch.randint(len(tokenizer), batch.ids.shape))
        ids = ids.masked_fill(draws < 0.8 * _CHOSEN_SHARE, tokenizer.mask_token_id)

        device = next(self.network.parameters()).device
        states = self.network.encode(ids.to(device), batch.attention.to(device))
        # Only the chosen pieces meet the vocabulary, which costs half as much as the whole encoder.
        yield cross_entropy(self.head(states[chosen]), batch.ids[chosen].to(device))


def opinion_batches(stage: LanguageModelStage, data: Path, batcher: Batcher, rng: random.Random) -> list[list[Pieces]]:
    """Mine the stage's comments, and lay out every epoch's batches."""
    path = data / stage.comments
    try:
        with path.open("rb") as stream:
            sentences = list(mine(read_comments(stream), stage.per_subreddit))
    except OSError as error:
        raise ClaimScanError(f"Cannot read {path}: {error.strerror}. Check the path and --data.") from error
    if not sentences:
        raise ClaimScanError(f"No comment in {path} says IMO or IMHO. Give the recipe a larger dump.")
    rng.shuffle(sentences)
    pieces = [batcher.split(segment(sentence)) for sentence in sentences[: stage.sentences]]
    epochs = (shuffled_batches(pieces, lambda post: len(post.ids), stage.batch_size, rng) for _ in range(stage.epochs))
    return [batch for epoch in epochs for batch in epoch]
