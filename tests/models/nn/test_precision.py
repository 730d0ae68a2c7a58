import pytest
import torch

from claimscan_core.models.bundle.weights import load_bundle
from claimscan_core.models.nn.precision import in_int8, mixed_precision, packed_weights
from claimscan_core.text.sentences import segment

pytestmark = pytest.mark.skipif(not torch.cpu.get_capabilities().get("avx2"), reason="weights are packed on x86 only")


def test_an_outlying_channel_or_a_tiny_row_costs_the_others_nothing():
    torch.manual_seed(0)
    weight, bias, rows = torch.randn(40, 200), torch.randn(40), torch.randn(30, 200)
    weight[:, 7], rows[:, 7] = 0, 1000
    rows[3] *= 1e-6
    errors = (in_int8(weight, bias)(rows) - bias - rows @ weight.T).norm(dim=1) / (rows @ weight.T).norm(dim=1)
    assert errors.max() < 0.05


def test_packed_weights_give_the_same_gradients(bundle):
    _, network, batcher = load_bundle(bundle)
    batch = batcher.collate([batcher.split(segment("Wow. Taxes rose 40%. I love my dog."))])

    def gradients():
        network.eval().zero_grad()
        with mixed_precision(torch.device("cpu")):
            pieces, _ = network(batch)
        pieces.square().mean().backward()
        return torch.cat([value.grad.flatten() for name, value in network.named_parameters() if "lora" in name])

    exact = gradients()
    with packed_weights(network):
        packed = gradients()
    assert 0 < (packed - exact).norm() < 0.1 * exact.norm()
    assert torch.equal(gradients(), exact)
