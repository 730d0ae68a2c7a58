import json
import random
from itertools import pairwise, product

import pytest
import torch
from transformers import AutoConfig, AutoTokenizer, RobertaForSequenceClassification

from claimscan_core import ClaimScanError
from claimscan_core.domain.pairs import Pair, Relation, Wording
from claimscan_core.models.bundle.manifest import JudgeManifest
from claimscan_core.retrieval.judge import Chances
from claimscan_core.retrieval.pair_model import load_judge
from claimscan_core.retrieval.pair_reader import _with_context
from claimscan_core.settings import Settings
from claimscan_core.training.data.pairs import LabelledPair, held_out_claims, read_pairs, reworded
from claimscan_core.training.judging.thresholds import choose_thresholds
from claimscan_core.training.recipe import read_recipe
from claimscan_core.training.train_judge import train_judge
from tests import tiny

RECIPE = """
name = "tiny-judge"
backbone = {backbone}
architecture = {{ whole_layers = 2, window = 32 }}
pairs = "pairs.jsonl"
judge = {{ epochs = 24, rate = 3e-3, head_rate = 3e-3, encoder_dropout = false }}
"""
LABELS = {"jumped": "same", "fell": "opposite", "collapsed": "related"}


@pytest.fixture(scope="module")
def judge_bundle(tmp_path_factory, backbone):
    folder, rng = tmp_path_factory.mktemp("judge"), random.Random(0)
    torch.manual_seed(0)
    config = AutoConfig.from_pretrained(backbone, id2label=dict(enumerate(["contradiction", "entailment", "neutral"])))
    config.initializer_range, config.hidden_dropout_prob = 0.2, 0.0  # Or the first piece learns nothing of the others.
    config.label2id = {label: number for number, label in config.id2label.items()}
    RobertaForSequenceClassification(config).save_pretrained(folder)
    AutoTokenizer.from_pretrained(backbone).save_pretrained(folder)
    with (folder / "pairs.jsonl").open("w") as file:
        for number in range(180):
            subject, verb = rng.choice(tiny.SUBJECTS), rng.choice(list(LABELS))
            ending = f"{number % 9}% {rng.choice(tiny.CHATTER)}"
            texts = {side: f"{subject} {word} {ending}" for side, word in zip("ab", ("rose", verb), strict=True)}
            print(json.dumps(texts | {"label": LABELS[verb]}), file=file)
    (folder / "judge.toml").write_text(RECIPE.format(backbone=json.dumps(str(folder))))
    return train_judge(read_recipe(str(folder / "judge.toml")), folder, folder / "run", lambda *_: None, "cpu")


@pytest.mark.parametrize("runtime", ["auto", "torch"])
def test_a_trained_judge_gives_what_it_was_taught_in_either_order(judge_bundle, runtime):
    assert JudgeManifest.read(judge_bundle).scores["pairs (held out from training)"]["precision"] >= 0.9
    judge = load_judge(Settings(judge=judge_bundle, runtime=runtime, device="cpu"))
    pairs = [Pair(Wording("Rents rose 7% Wow."), Wording(f"Rents {verb} 7% Wow."), 0.9) for verb in LABELS]
    chances = judge._rate(pairs)
    assert [(one.same > 0.5, one.opposite > 0.5) for one in chances] == [(True, False), (False, True), (False, False)]
    assert judge._rate([Pair(pair.other, pair.one, 0.9) for pair in pairs]) == chances


def rated(chance, relation, texts=("a", "b")):
    return LabelledPair(*map(Wording, texts), relation), Chances(chance, 0.0)


def test_the_threshold_for_joining_is_the_least_that_keeps_the_precision():
    right = [rated(1 - at / 100, Relation.SAME) for at in range(1, 21)]
    wrong = [rated(0.7 - at / 100, Relation.APART) for at in range(10)]
    vetoed = [rated(0.999, Relation.APART, ("It cost 3", "It cost 4"))] * 9
    thresholds, report = choose_thresholds(right + wrong + vetoed)
    assert (thresholds.same, thresholds.opposite) == (0.69, 0.5)
    assert (report["precision"], report["recall"]) == (round(20 / 22, 4), 1)


@pytest.mark.parametrize(("wrong_one_in", "joined"), [(8, 0.4), (5, 12 / 96)])
def test_some_precision_is_given_up_to_join_enough_but_not_much(wrong_one_in, joined):
    ranked = [Relation.SAME if at % wrong_one_in else Relation.APART for at in range(1, 120)]
    _, report = choose_thresholds([rated(1 - at / 1000, relation) for at, relation in enumerate(ranked)])
    assert report["precision"] >= 0.85
    assert report["recall"] == pytest.approx(joined, abs=0.01)


def test_claims_are_held_out_a_story_at_a_time():
    stories = [[f"{subject} {verb}" for verb in LABELS] for subject in map("".join, product("abcdef", repeat=2))]
    pairs = [LabelledPair(*map(Wording, two), Relation.APART) for story in stories for two in pairwise(story)]
    claims = held_out_claims(pairs, 0.5)
    assert {len(claims.intersection(story)) for story in stories} == {0, 3}


def test_what_denies_a_claim_is_also_set_against_its_rewording():
    rose, jumped, fell = (Wording(f"Rents {verb}") for verb in ("rose", "jumped", "fell"))
    same, opposite = LabelledPair(rose, jumped, Relation.SAME), LabelledPair(rose, fell, Relation.OPPOSITE)
    assert reworded([same, opposite], random.Random(0)) == [same, (jumped, fell, Relation.OPPOSITE)]


def test_a_claim_is_read_with_the_words_around_it():
    assert _with_context(Wording("he quit", "Asked about Lee, she said he quit.")) == (
        "he quit (Asked about Lee, she said ... .)"
    )
    assert _with_context(Wording("He quit", "He quit! https://t.co/a")) == "He quit"


def test_too_few_pairs_to_choose_thresholds_on_are_refused_before_training(tmp_path):
    (tmp_path / "pairs.jsonl").write_text('{"a": "One", "b": "Other", "label": "different"}\n')
    (tmp_path / "judge.toml").write_text(RECIPE.format(backbone='"nowhere"'))
    with pytest.raises(ClaimScanError, match="too few pairs"):
        train_judge(read_recipe(str(tmp_path / "judge.toml")), tmp_path, tmp_path / "run", lambda *_: None, "cpu")


def test_a_file_without_labels_is_refused(tmp_path):
    (path := tmp_path / "pairs.jsonl").write_text('{"a": "One", "b": "Other"}\n')
    with pytest.raises(ClaimScanError, match='a "label"'):
        read_pairs(path)
