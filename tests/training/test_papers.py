"""The papers' recipes run, and learn the toy language."""

import csv
import gzip
import json
import random

import numpy as np
import pytest
import torch

from benchmarks.papers import folds, sentences, span_heads, spans, ulmfit
from benchmarks.papers.awd_lstm import PAD, AwdLstm, Classifier
from claimscan_core.models.bundle.manifest import Architecture
from tests import tiny
from tests.helpers import lines


def write_curt(file, count, rng):
    with file.open("w", newline="") as stream:
        rows = csv.writer(stream)
        rows.writerow(["tokens", "span_start_index", "span_end_index"])
        for _ in range(count):
            before, stated = rng.choice(tiny.CHATTER).split(), tiny.claim(rng).split()
            tokens = [f" {word}" for word in before + stated + rng.choice(tiny.CHATTER).split()]
            rows.writerow([tokens, [len(before)], [len(before) + 2]])


@pytest.fixture
def options(tmp_path, backbone, data, monkeypatch):
    rng = random.Random(0)
    for name in ("spans", "sentences", "imho"):
        (tmp_path / name).mkdir()
    write_curt(tmp_path / "spans/curt-train.csv", 160, rng)
    write_curt(tmp_path / "spans/curt-dev.csv", 20, rng)
    rows = [
        {"text": tiny.claim(rng) if at % 3 else rng.choice(tiny.CHATTER), "label": int(at % 3 > 0), "fold": at % 2}
        for at in range(128)
    ]
    (tmp_path / "sentences/mt.jsonl").write_text(lines(*rows))
    comments = (data / "comments.jsonl").read_bytes()
    (tmp_path / "imho/comments.jsonl.gz").write_bytes(gzip.compress(comments))
    (tmp_path / "imho/control.jsonl.gz").write_bytes(gzip.compress(comments.replace(b"IMO ", b"")))
    monkeypatch.setattr(span_heads, "brown_tagger", lambda: lambda words: [len(word) for word in words])
    for module in (spans, sentences):
        monkeypatch.setattr(module, "SHAPE", Architecture(window=32))
    return {"encoder": str(backbone), "data": tmp_path, "runs": tmp_path / "runs", "rate": 5e-3, "layers": 1}


def column(printed, number):
    return [float(row.split("|")[number].split()[0]) for row in printed.splitlines()[2:]]


@pytest.mark.slow
def test_every_span_head_learns_and_a_second_run_only_reads(options, capsys, monkeypatch):
    spans.main(seeds=1, epochs=10, **options)
    table = capsys.readouterr().out
    assert [score > 0.9 for score in column(table, 2)] == [True] * len(spans.HEADS)
    monkeypatch.delattr(spans, "fit")
    spans.main(seeds=1, epochs=10, **options)
    assert capsys.readouterr().out == table


@pytest.mark.slow
def test_every_classifier_learns(options, capsys):
    sentences.main(["mt"], epochs=5, **options)
    assert [score > 90 for score in column(capsys.readouterr().out, 5)] == [True] * len(sentences.SYSTEMS)
    assert len(json.loads(next(options["runs"].rglob("mt-imho-0.json")).read_text())) == 64


def test_ulmfit_learns_after_every_kind_of_tuning(options, capsys, monkeypatch):
    monkeypatch.setattr(ulmfit, "GENERAL_TEXT", {"sentences/mt.jsonl": "text"})
    ulmfit.main(["mt"], epochs=40, passes=6, data=options["data"], runs=options["runs"])
    assert [score > 90 for score in column(capsys.readouterr().out, 5)] == [True] * len(folds.TUNINGS)


def test_the_lstm_unfreezes_from_the_top_and_pools_no_padding():
    model = Classifier(AwdLstm(9)).eval()
    model.encoder.unfreeze(1)
    learning = {name.rpartition(".")[0] for name, one in model.encoder.named_parameters() if one.requires_grad}
    assert learning == {"layer.2"}
    bare, padded = (model(torch.tensor([ids])).item() for ids in ([1, 5, 6], [1, 5, 6, PAD, PAD]))
    assert bare == pytest.approx(padded, abs=1e-5)


def test_the_scores_and_the_test_of_significance():
    gold, guess = np.array([1, 1, 0, 0], bool), np.array([1, 0, 0, 0], bool)
    assert folds.fold_scores(gold, guess) == pytest.approx([100, 50, 66.67, 83.33, 75, 73.33], abs=0.01)
    first = np.arange(40) < 28  # (|28 - 12| - 1)² / 40 is 5.625.
    assert folds.mcnemar(first, ~first) == pytest.approx(0.0177, abs=1e-4)
    assert folds.mcnemar(first, first) == 1
