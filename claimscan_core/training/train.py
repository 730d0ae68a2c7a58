"""Runs a recipe from the backbone to a finished bundle."""

import random
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import cast

import torch

from claimscan_core.models.bundle.backbone import fetch_backbone, weights_digest
from claimscan_core.models.bundle.manifest import Manifest, find_bundle
from claimscan_core.models.bundle.weights import load_weights, save_bundle
from claimscan_core.models.nn.batching import Batcher
from claimscan_core.models.nn.network import ClaimNetwork
from claimscan_core.models.nn.parts_of_speech import PartsOfSpeech
from claimscan_core.models.runtime.device import choose_device
from claimscan_core.training.data.brown import unigram_tags
from claimscan_core.training.data.corpora import Example, Reported, is_held_out, read_examples, relabelled
from claimscan_core.training.fitting.distilling import teach
from claimscan_core.training.fitting.language_model import MaskedLanguageModel, opinion_batches
from claimscan_core.training.fitting.loop import WeightChange, fit
from claimscan_core.training.fitting.tagger import tagger_batches, tagger_losses
from claimscan_core.training.fitting.tuning import choose_least_doubt, tune
from claimscan_core.training.fitting.worth import refit_worth
from claimscan_core.training.recipe import Recipe, claim_folder, find_file

OnProgress = Callable[[str, int, int, float], None]
"""Called with the stage's name, its steps done, its steps in all, and the last loss."""


def train(recipe: Recipe, data: Path, run: Path, on_progress: OnProgress, device: str = "auto") -> Path:
    """Train in the folder `run`, going on from its checkpoints, and return the bundle's folder."""
    learned, held_out = _split_corpora(recipe, data)
    claim_folder(run, recipe)
    bundle = run / "bundle"
    if bundle.exists():
        return bundle

    torch.manual_seed(recipe.seed)
    backbone = fetch_backbone(recipe.backbone)
    network = _new_network(recipe, backbone)
    if recipe.start_from:
        load_weights(find_bundle(recipe.start_from), network, more_heads=True)
    network.to(chosen := choose_device(device))
    batcher = Batcher(backbone, network.shape)

    if stage := recipe.language_model:
        model = MaskedLanguageModel(network, batcher, backbone).to(chosen)
        opinions = opinion_batches(stage, data, batcher, random.Random(recipe.seed))
        report = partial(on_progress, "IMHO language model")
        fit(
            model, opinions, model.losses, stage, seed=recipe.seed, checkpoint=run / "language-model.pt", on_step=report
        )

    lessons = tagger_batches(recipe, learned, batcher, random.Random(recipe.seed))
    if recipe.teacher:
        teacher = find_bundle(recipe.teacher)
        reading = partial(on_progress, "The teacher's scores")
        lessons = teach(lessons, teacher, device, run / "teacher", lambda done, total: reading(done, total, 0.0))
    losses = partial(tagger_losses, network, batcher)
    report = partial(on_progress, "Span and sentence heads")
    change = WeightChange(network)
    fit(network, lessons, losses, recipe.tagger, seed=recipe.seed, checkpoint=run / "tagger.pt", on_step=report)
    change.keep(recipe.kept_change)

    weights = {name: corpus.span_weight for name, corpus in recipe.corpora.items() if not corpus.marked_only}
    decoding, reports = tune(network, batcher, {name: held_out.get(name, []) for name in weights}, weights)
    if network.shape.aspects:
        least_doubt, reports["stances"] = choose_least_doubt(network, batcher, list(chain(*held_out.values())))
        decoding = replace(decoding, least_doubt=least_doubt)
    if recipe.refit_worth and network.shape.starts:
        refit_worth(network, batcher, list(chain(*learned.values())), decoding, random.Random(recipe.seed))
    manifest = Manifest(
        name=recipe.name,
        backbone=recipe.backbone,
        backbone_sha256=weights_digest(backbone),
        architecture=network.shape,
        decoding=decoding,
        languages=recipe.languages,
        training=recipe.model_dump(mode="json", exclude=set(Manifest.__dataclass_fields__), exclude_none=True),
        scores={f"{name} (held out from training)": scores for name, scores in reports.items()},
    )
    save_bundle(bundle, manifest, network)
    return bundle


def _new_network(recipe: Recipe, backbone: Path) -> ClaimNetwork:
    tags = unigram_tags() if recipe.parts_of_speech else {}
    network = ClaimNetwork(backbone, replace(recipe.architecture, tagged_words=len(tags)))
    if tags:
        cast(PartsOfSpeech, network.heads["speech"]).fill(tags)
    return network


def _split_corpora(recipe: Recipe, data: Path) -> tuple[dict[str, list[Example]], dict[str, list[Example]]]:
    learned, held_out = {}, {}
    reported = Reported(example for path in recipe.reported for example in read_examples(data / path))
    for name, corpus in recipe.corpora.items():
        examples = read_examples(find_file(corpus.path, data))
        if corpus.labels:
            examples = relabelled(examples, find_file(corpus.labels, data))
        examples = [example for example in examples if example not in reported]
        share = recipe.held_out if corpus.held_out is None else corpus.held_out
        learned[name] = [example for example in examples if not is_held_out(example, share)]
        if not corpus.unlabelled:
            held_out[name] = [example for example in examples if is_held_out(example, share)]
    return learned, held_out
