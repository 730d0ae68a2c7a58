"""ULMFiT's networks (Howard and Ruder, 2018): an AWD-LSTM (Merity et al., 2018), under either of two heads."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.func import functional_call
from torch.nn.functional import cross_entropy, dropout, dropout1d, embedding, linear

PAD, START, UNKNOWN = range(3)
_WORD = re.compile(r"\w+|[^\w\s]")
_WIDTHS = (128, 192, 192, 128)
"""Those of the embeddings and of the three layers. The paper's are 400, 1150, 1150 and 400."""
_WORDS_DROPPED, _WEIGHTS_DROPPED, _FEATURES_DROPPED = 0.02, 0.2, 0.1
_ACTIVATION_COST, _CHANGE_COST = 2.0, 1.0


class Vocabulary:
    """Numbers the commonest words of some texts, in lower case."""

    def __init__(self, texts: Iterable[str], size: int) -> None:
        counts = Counter(word for text in texts for word in _WORD.findall(text.lower()))
        self._numbers = {word: at for at, (word, _) in enumerate(counts.most_common(size), start=UNKNOWN + 1)}
        self.size = UNKNOWN + 1 + len(self._numbers)

    def __call__(self, text: str) -> list[int]:
        """Return the numbers of a text's words, after that of its start."""
        return [START, *(self._numbers.get(word, UNKNOWN) for word in _WORD.findall(text.lower()))]


class AwdLstm(nn.Module):
    """Its parts are named as a transformer's are, so that `fit` gives each layer a rate of its own."""

    def __init__(self, words: int) -> None:
        super().__init__()
        self.embeddings = nn.Embedding(words, _WIDTHS[0])
        nn.init.uniform_(self.embeddings.weight, -0.1, 0.1)
        self.layer = nn.ModuleList(nn.LSTM(*widths, batch_first=True) for widths in pairwise(_WIDTHS))

    def forward(self, ids: Tensor) -> Tensor:
        """Map (texts, words) numbers to (texts, words, width) states."""
        kept = dropout(torch.ones(len(self.embeddings.weight), 1), _WORDS_DROPPED, self.training)
        states = embedding(ids, self.embeddings.weight) * kept[ids]
        for layer in self.layer:
            states = dropout1d(states.mT, _FEATURES_DROPPED, self.training).mT  # The same ones at every word.
            recurrent = dropout(layer.get_parameter("weight_hh_l0"), _WEIGHTS_DROPPED, self.training)
            states = functional_call(layer, {"weight_hh_l0": recurrent}, (states,))[0]
        return states.float()

    def unfreeze(self, layers: int) -> None:
        """Let only so many of the top layers learn. The embeddings go with the lowest."""
        for depth, layer in enumerate(reversed(self.layer)):
            layer.requires_grad_(depth < layers)
        self.embeddings.requires_grad_(layers >= len(self.layer))


class LanguageModel(nn.Module):
    """Predicts each next word, through the embeddings' own weights."""

    def __init__(self, words: int) -> None:
        super().__init__()
        self.encoder, self.bias = AwdLstm(words), nn.Parameter(torch.zeros(words))

    def losses(self, ids: Tensor) -> Iterator[Tensor]:
        """Yield the cross-entropy, plus the costs that keep the states small and steady."""
        states = self.encoder(ids[:, :-1])
        logits = linear(states.flatten(0, 1), self.encoder.embeddings.weight, self.bias)
        costs = _ACTIVATION_COST * states.square().mean() + _CHANGE_COST * states.diff(dim=1).square().mean()
        yield cross_entropy(logits, ids[:, 1:].flatten()) + costs


class Classifier(nn.Module):
    """Reads a text's last, greatest and mean states together, which the paper calls concat pooling."""

    def __init__(self, encoder: AwdLstm) -> None:
        super().__init__()
        self.encoder, pooled = encoder, 3 * _WIDTHS[-1]
        self.head = nn.Sequential(
            nn.LayerNorm(pooled), nn.Dropout(0.2), nn.Linear(pooled, 50), nn.ReLU(), nn.Dropout(0.1), nn.Linear(50, 1)
        )

    def forward(self, ids: Tensor) -> Tensor:
        """Return a logit for each text."""
        states, real = self.encoder(ids), (ids != PAD)[..., None]
        lengths = real.sum(dim=1)
        last = states[torch.arange(len(ids)), lengths[:, 0] - 1]
        greatest, mean = states.masked_fill(~real, -1).amax(dim=1), (states * real).sum(dim=1) / lengths
        logits: Tensor = self.head(torch.cat([last, greatest, mean], dim=-1))
        return logits[:, 0]
