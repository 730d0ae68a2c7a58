import numpy as np
import pytest
import torch

from claimscan_core.models.nn.sentence_head import SentenceHead
from claimscan_core.training.fitting.calibration import fit_scaling, rescaled


def sigmoid(logits):
    return 1 / (1 + np.exp(-logits))


@pytest.mark.parametrize(("seed", "scale", "shift"), [(0, 1, 0), (1, 0.5, 0.4), (2, 0.8, -0.6)])
def test_it_finds_the_scaling_that_the_labels_follow(seed, scale, shift):
    rng = np.random.default_rng(seed)
    posts = [rng.normal(-1, 3, rng.integers(0, 4)) for _ in range(4000)]
    corpus = [((rng.random(len(one)) < sigmoid(scale * one + shift)).any(), list(sigmoid(one))) for one in posts]
    assert fit_scaling([corpus]) == pytest.approx((scale, shift), abs=0.11)


def test_a_corpus_of_one_label_changes_nothing():
    assert fit_scaling([[(True, [0.2])] * 100, [(False, [0.9])] * 100, []]) == (1, 0)


def test_a_rescaled_head_gives_the_scaled_logits():
    head, inputs = SentenceHead(4, 8, 0).eval(), (torch.randn(1, 3, 4), torch.tensor([[0, 0, 1]]), 2)
    before = head(*inputs)
    head.rescale(0.5, -1)
    torch.testing.assert_close(head(*inputs), 0.5 * before - 1)
    assert rescaled(before.sigmoid()[0].tolist(), 0.5, -1) == pytest.approx(head(*inputs).sigmoid()[0].tolist(), 1e-5)
