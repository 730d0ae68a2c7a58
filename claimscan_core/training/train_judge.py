"""Runs a judge's recipe from the backbone to a finished bundle."""

import random
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from claimscan_core.domain.pairs import Relation
from claimscan_core.errors import ClaimScanError
from claimscan_core.models.bundle.backbone import fetch_backbone, weights_digest
from claimscan_core.models.bundle.manifest import JudgeManifest
from claimscan_core.models.bundle.weights import save_bundle
from claimscan_core.models.nn.batching import pad_pieces
from claimscan_core.models.nn.pair_network import PairNetwork
from claimscan_core.models.runtime.device import choose_device
from claimscan_core.models.runtime.torch import TorchSummaries
from claimscan_core.retrieval.pair_model import PairModel
from claimscan_core.retrieval.pair_reader import PairReader
from claimscan_core.training.data.pairs import LabelledPair, held_out_claims, read_pairs, reworded
from claimscan_core.training.fitting.loop import OnStep, fit, shuffled_batches
from claimscan_core.training.judging.thresholds import choose_thresholds
from claimscan_core.training.recipe import JudgeRecipe, claim_folder, find_file
from claimscan_core.training.train import OnProgress

_CLASSES = (Relation.SAME, Relation.OPPOSITE, Relation.APART)
_Lesson = tuple[list[int], int]


def train_judge(recipe: JudgeRecipe, data: Path, run: Path, on_progress: OnProgress, device: str = "auto") -> Path:
    """Train in the folder `run`, going on from its checkpoints, and return the bundle's folder."""
    learned, unseen = _split_pairs(recipe, data)
    claim_folder(run, recipe)
    if (bundle := run / "bundle").exists():
        return bundle
    backbone = fetch_backbone(recipe.backbone)
    reader = PairReader(backbone, recipe.architecture.window)
    torch.manual_seed(recipe.seed)
    network = PairNetwork(backbone, recipe.architecture).to(choose_device(device))
    _fit(network, reader, learned, recipe, run / "judge.pt", partial(on_progress, "The judge"))

    heads = {name: weights.cpu().numpy() for name, weights in network.heads.state_dict().items()}
    chances = PairModel(reader, TorchSummaries(network, "first"), heads)(unseen)
    thresholds, report = choose_thresholds(list(zip(unseen, chances, strict=True)))
    manifest = JudgeManifest(
        name=recipe.name,
        backbone=recipe.backbone,
        backbone_sha256=weights_digest(backbone),
        architecture=recipe.architecture,
        thresholds=thresholds,
        training=recipe.model_dump(mode="json", exclude=set(JudgeManifest.__dataclass_fields__)),
        scores={"pairs (held out from training)": report},
    )
    save_bundle(bundle, manifest, network)
    return bundle


def _split_pairs(recipe: JudgeRecipe, data: Path) -> tuple[list[LabelledPair], list[LabelledPair]]:
    """Return the pairs to learn from, and those on which the thresholds are chosen. The two share no claim."""
    pairs = read_pairs(data / recipe.pairs)
    more = [pair for path in recipe.more_pairs for pair in read_pairs(find_file(path, data))]
    claims = held_out_claims(pairs, recipe.held_out)
    unseen = [pair for pair in pairs if claims.issuperset((pair.one.text, pair.other.text))]
    if not any(pair.relation == Relation.SAME for pair in unseen):
        raise ClaimScanError(
            f"{recipe.pairs} has too few pairs of the same claim to choose thresholds on. Add more, or raise held_out."
        )
    return [pair for pair in pairs + more if claims.isdisjoint((pair.one.text, pair.other.text))], unseen


def _fit(
    network: PairNetwork,
    reader: PairReader,
    examples: Sequence[LabelledPair],
    recipe: JudgeRecipe,
    checkpoint: Path,
    on_step: OnStep,
) -> None:
    """Each epoch shows every pair once, with its claims in random order. Every second one shows them reworded."""
    rng, schedule, device = random.Random(recipe.seed), recipe.judge, next(network.parameters()).device
    batches: list[list[_Lesson]] = []
    for epoch in range(schedule.epochs):
        pairs = reworded(examples, rng) if epoch % 2 else examples
        lessons = [(rng.choice(reader.both_orders(*pair[:2])), _CLASSES.index(pair.relation)) for pair in pairs]
        batches += shuffled_batches(lessons, lambda lesson: len(lesson[0]) // 8, schedule.batch_size, rng)

    def losses(batch: Sequence[_Lesson]) -> Iterator[Tensor]:
        ids, attention = pad_pieces([pieces for pieces, _ in batch], network.encoder.config.pad_token_id)
        labels = torch.tensor([label for _, label in batch], device=device)
        yield cross_entropy(network(ids.to(device), attention.to(device)).float(), labels, label_smoothing=0.03)

    fit(network, batches, losses, schedule, seed=recipe.seed, checkpoint=checkpoint, on_step=on_step)
