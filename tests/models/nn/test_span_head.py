import pytest
import torch

from claimscan_core.models.nn.span_head import PositionalTransformer


def unit(vector):
    return vector / vector.norm()


def attend(attention, window, centre):
    query = window[centre] @ attention.query
    weights = torch.stack([query @ (state @ key) for state, key in zip(window, attention.keys, strict=True)]).softmax(0)
    return sum(weight * state for weight, state in zip(weights, window, strict=True))


def one_window_at_a_time(head, states):
    """The published formulas, for one post without padding."""
    states, centre, logits = head.project(states), head.left, []
    for token in range(len(states)):
        window = [states[min(max(at, 0), len(states) - 1)] for at in range(token - head.left, token + head.right + 1)]
        for layer in head.layers:
            inputs = [*window[:centre], unit(attend(layer.attention, window, centre)), *window[centre + 1 :]]
            parts = zip(window, inputs, layer.weights, layer.biases, strict=True)
            window = [unit(state + given @ weight + bias) for state, given, weight, bias in parts]
        logits.append(head.output(unit(attend(head.attention, window, centre) + window[centre])))
    return torch.stack(logits)


@pytest.mark.parametrize(("width", "left", "right", "layers"), [(5, 7, 7, 3), (8, 1, 4, 1), (3, 2, 0, 2)])
def test_a_padded_batch_equals_the_formulas(width, left, right, layers):
    torch.manual_seed(width)
    head = PositionalTransformer(12, width, left, right, layers, outputs=2).double().eval()
    for layer in head.layers:
        torch.nn.init.normal_(layer.biases)
    lengths = torch.tensor([20, 3, 9])
    states = torch.randn(3, 20, 12, dtype=torch.double)
    for post, length in enumerate(lengths):
        states[post, length:] = torch.nan  # Any use of padding would show.

    logits = head(states, lengths)

    for post, length in enumerate(lengths):
        torch.testing.assert_close(logits[post, :length], one_window_at_a_time(head, states[post, :length]))


def test_a_token_sees_only_its_window():
    torch.manual_seed(0)
    head = PositionalTransformer(12, left=2, right=3).eval()
    states = torch.randn(1, 20, 12, requires_grad=True)
    head(states, torch.tensor([20]))[0, 10, 0].backward()
    assert states.grad[0].abs().sum(dim=1).nonzero().flatten().tolist() == [8, 9, 10, 11, 12, 13]
