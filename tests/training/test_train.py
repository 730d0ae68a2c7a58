import hashlib
import json
import random
from dataclasses import replace
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file

from claimscan_core import ClaimScanError, Scanner, Span
from claimscan_core.models.bundle.manifest import Manifest
from claimscan_core.models.nn.batching import Batcher
from claimscan_core.text.sentences import segment
from claimscan_core.training.data import augmentation
from claimscan_core.training.data.corpora import Example, Reported, is_held_out, read_examples, relabelled
from claimscan_core.training.data.targets import UNKNOWN, make_target
from claimscan_core.training.fitting import loop
from claimscan_core.training.fitting.tagger import tagger_batches
from claimscan_core.training.recipe import Corpus, Schedule, read_recipe
from claimscan_core.training.train import train
from tests.helpers import lines


@pytest.fixture
def recipe(data):
    return read_recipe(str(data / "tiny.toml"))


def test_the_manifest_records_the_recipe_and_held_out_scores(bundle):
    manifest = Manifest.read(bundle)
    assert manifest.training["corpora"]["posts"]["claims"] == 30
    assert manifest.scores["spans (held out from training)"]["token_f1"] > 0.9


@pytest.mark.slow
def test_a_run_that_is_killed_in_each_stage_ends_with_the_same_weights(recipe, data, bundle, tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)
    steps = []

    def die_twice(stage, done, *_):
        steps.append((stage, done))
        if len(steps) in (2, 30):
            raise KeyboardInterrupt

    for _ in range(2):
        with pytest.raises(KeyboardInterrupt):
            train(recipe, data, tmp_path, die_twice, "cpu")
    resumed = train(recipe, data, tmp_path, die_twice, "cpu")

    assert len(steps) == len(set(steps))
    for name in ("adapters.safetensors", "heads.safetensors"):
        assert (resumed / name).read_bytes() == (bundle / name).read_bytes()


def test_the_language_model_stage_trains_the_adapters(bundle):
    parameters = torch.load(bundle.parent / "language-model.pt")["parameters"]
    assert all(value.any() for name, value in parameters.items() if "lora_B" in name)  # They start at zero.


def test_a_stage_can_start_from_a_bundle(recipe, data, bundle, tmp_path):
    still = Schedule(rate=1e-9, head_rate=1e-9)
    later = recipe.model_copy(update={"start_from": str(bundle), "language_model": None, "tagger": still})
    again = train(later, data, tmp_path, lambda *_: None, "cpu")
    torch.testing.assert_close(*(load_file(folder / "adapters.safetensors") for folder in (again, bundle)))


def test_keeping_half_the_change_averages_two_stages(recipe, data, bundle, tmp_path):
    def adapters(share):
        changes = {"start_from": str(bundle), "language_model": None, "tagger": Schedule(), "kept_change": share}
        folder = train(recipe.model_copy(update=changes), data, tmp_path / str(share), lambda *_: None, "cpu")
        return load_file(folder / "adapters.safetensors")

    start, half, whole = load_file(bundle / "adapters.safetensors"), adapters(0.5), adapters(1.0)
    assert not any(torch.equal(start[name], whole[name]) for name in start)
    torch.testing.assert_close(half, {name: (start[name] + whole[name]) / 2 for name in start})


def test_refitting_the_worth_follows_peoples_judgement_and_moves_no_highlight(recipe, data, bundle, tmp_path):
    texts = [json.loads(line)["text"] for line in (data / "spans.jsonl").read_text().splitlines()]
    (judged := tmp_path / "worth.jsonl").write_text(lines(*({"text": text, "checkworthy": 1} for text in texts)))
    changes = {"start_from": str(bundle), "language_model": None, "tagger": Schedule(rate=1e-9, head_rate=1e-9)}
    changes["corpora"] = {"worth": Corpus(path=judged)}

    def highlight(refit):
        later = recipe.model_copy(update=changes | {"refit_worth": refit})
        [scan] = Scanner(train(later, data, tmp_path / str(refit), lambda *_: None, "cpu")).scan(["Taxes rose 40%"])
        return scan.spans[0]

    before, after = highlight(False), highlight(True)
    assert after.worth > before.worth
    assert replace(after, worth=None) == replace(before, worth=None)


def test_checkpoints_of_another_recipe_are_refused(recipe, data, bundle):
    with pytest.raises(ClaimScanError, match="different recipe"):
        train(recipe.model_copy(update={"seed": 2}), data, bundle.parent, lambda *_: None)


def test_a_mistake_in_a_recipe_is_named(data, tmp_path):
    (tmp_path / "bad.toml").write_text((data / "tiny.toml").read_text().replace("epochs =", "epoch ="))
    with pytest.raises(ClaimScanError, match=r"tagger\.epoch"):
        read_recipe(str(tmp_path / "bad.toml"))


def test_the_schedule_is_a_slanted_triangle():
    rates = [loop.slanted_triangle(step, 100, warm_up=0.1) for step in range(101)]
    assert (rates[0], rates[10], rates[100]) == (1 / 32, 1, 1 / 32)
    assert rates[:11] == sorted(rates[:11])
    assert rates[10:] == sorted(rates[10:], reverse=True)


def test_lower_layers_learn_more_slowly():
    names = ["x.encoder.layer.9.a", "x.encoder.layer.11.a", "heads.span.layers.0.a"]
    groups = loop.layer_wise_groups(dict.fromkeys(names), Schedule(rate=1, layer_decay=0.5, head_rate=3))
    assert [group["lr"] for group in groups] == [0.25, 1, 3]


def test_labels_spread_over_words_and_sentences():
    document = segment(text := "Wow. Taxes rose rents fell.")
    placed = make_target(document, Example(text, True, (Span(3, 15, kind="quote"), Span(16, 27))))
    assert (placed.words, placed.sentences) == ([0, 0, 1, 1, 1, 1, 0], [0, 1])
    assert placed.starts == [UNKNOWN, UNKNOWN, 1, 0, 1, 0, UNKNOWN]
    assert [(claim.words, claim.traits.kinds[:1]) for claim in placed.claims] == [(range(2, 4), [1]), (range(4, 6), [])]
    assert make_target(document, Example(text, False)).sentences == [0, 0]
    assert make_target(document, Example(text, True)).words == [UNKNOWN] * 7


def test_joined_and_cut_posts_keep_their_claims(data):
    def said(examples):
        return [(one.text[span.start : span.end], span.kind) for one in examples for span in one.spans]

    examples, rng = read_examples(data / "spans.jsonl"), random.Random(0)
    joined = list(augmentation.joined(examples, rng))
    cut = [part for example in examples for part in augmentation.excerpts(example, rng)]
    assert len(joined) < len(examples) < len(cut)
    assert said(joined) == said(cut) == said(examples)


def test_a_reported_post_or_a_sentence_of_one_is_never_learned():
    reported = Reported([Example("Good evening. Taxes rose by 40% last year.", None)])
    texts = ["GOOD EVENING! Taxes rose", "Taxes rose by 40% last year", "Rents rose by 40% last year"]
    assert [Example(text, True) in reported for text in texts] == [True, True, False]


def test_the_authors_recipe_tunes_the_whole_encoder_and_carries_parts_of_speech(recipe, data, tmp_path, monkeypatch):
    monkeypatch.setattr("claimscan_core.training.train.unigram_tags", lambda: {"rose": "VBD", "dog": "NN"})
    authors = read_recipe("curt-authors")
    tiny_sizes = {
        "backbone": recipe.backbone,
        "architecture": replace(authors.architecture, window=32),
        "tagger": authors.tagger.model_copy(update={"epochs": 6, "rate": 2e-3, "head_rate": 2e-2}),
        "corpora": {"curt": authors.corpora["curt"].model_copy(update={"path": Path("spans.jsonl")})},
        "reported": [],
    }
    paper = train(authors.model_copy(update=tiny_sizes), data, tmp_path, lambda *_: None, "cpu")
    words = "embeddings.word_embeddings.weight"
    before = load_file(Path(recipe.backbone, "model.safetensors"))[f"roberta.{words}"]
    assert (load_file(paper / "adapters.safetensors")[words] - before).abs().max() > 0.01
    (scan,) = Scanner(paper).scan(["Wow. Taxes rose 40%"])
    assert [(span.start, span.end, span.kind) for span in scan.spans] == [(5, 19, None)]
    assert [sentence.score > 0.5 for sentence in scan.sentences] == [False, True]
    assert Manifest.read(paper).architecture.tagged_words == 2


def test_copies_are_held_out_together():
    names = [f"Post {first}{second}" for first in "abcdefghij" for second in "abcdefghij"]
    sides = [is_held_out(Example(name, True), 0.5) for name in names]
    assert sides == [is_held_out(Example(f"{name.upper()}!", False), 0.5) for name in names]
    assert 30 < sum(sides) < 70


def test_a_models_output_is_no_label(tmp_path):
    (tmp_path / "a.jsonl").write_text(lines({"text": "a b", "spans": [{"start": 0, "end": 1}], "source": "model"}))
    assert read_examples(tmp_path / "a.jsonl") == [Example("a b", None)]


def test_labels_find_their_posts_by_a_digest(tmp_path):
    posts, span = (
        [Example("Wow.", False), Example("If rents fell", True)],
        {"start": 3, "end": 13, "stance": "supposes"},
    )
    digests = hashlib.sha256(b"If rents fell").hexdigest()[:16], "of no post"
    (path := tmp_path / "labels.jsonl").write_text(lines(*({"sha256": one, "spans": [span]} for one in digests)))
    assert relabelled(posts, path) == [Example("If rents fell", True, (Span(**span),))]
    path.write_text(lines({"text": "Wow."}))
    with pytest.raises(ClaimScanError, match='a "sha256"'):
        relabelled(posts, path)


def test_a_student_learns_from_its_teacher_what_no_label_says(recipe, data, bundle, tmp_path):
    texts = [json.loads(line)["text"] for line in (data / "spans.jsonl").read_text().splitlines()]
    (tmp_path / "unlabelled.jsonl").write_text(lines(*({"text": text} for text in texts)))
    changes = {
        "teacher": str(bundle),
        "language_model": None,
        "architecture": replace(recipe.architecture, whole_layers=1),
        "corpora": {"posts": Corpus(path=tmp_path / "unlabelled.jsonl", unlabelled=True)},
    }
    student = train(recipe.model_copy(update=changes), data, tmp_path, lambda *_: None, "cpu")
    assert {name[:2] for name in load_file(student / "adapters.safetensors")} == {"0."}
    (scan,) = Scanner(student).scan(["Wow. Taxes rose 40%"])
    assert [(span.start, span.end, span.kind) for span in scan.spans] == [(5, 19, "number")]


def test_a_partial_corpus_says_nothing_of_its_other_sentences(recipe, backbone):
    examples = [Example(text, True, (Span(5, 15),)) for text in ("Wow. Taxes rose.", "Wow. Taxes rose. " * 9)]
    corpora = {"one": Corpus(path="", partial=True, longest=20, span_weight=0.5)}
    only = recipe.model_copy(update={"corpora": corpora, "tagger": Schedule()})
    [[lesson]] = tagger_batches(only, {"one": examples}, Batcher(backbone, recipe.architecture), random.Random(0))
    assert (lesson.target.sentences, lesson.target.span_weight) == ([UNKNOWN, 1], 0.5)
