"""A recipe's last step: fits the worth exactly, since it is too small a part of the joint loss to settle there."""

import random
from collections.abc import Sequence
from dataclasses import replace

from claimscan_core.models.bundle.manifest import Decoding
from claimscan_core.models.decoding import decode
from claimscan_core.models.nn.batching import Batcher
from claimscan_core.models.nn.network import ClaimNetwork
from claimscan_core.models.runtime.torch import TorchRuntime
from claimscan_core.text.sentences import segment
from claimscan_core.training.data.corpora import Example
from claimscan_core.training.fitting.traits import claim_states, learn_worth

_MOST_GRADED_POSTS = 1000


def refit_worth(
    network: ClaimNetwork, batcher: Batcher, examples: Sequence[Example], decoding: Decoding, rng: random.Random
) -> None:
    """Learn from the posts that have one worth, which goes to their highlight of most worth, and from graded claims."""
    judged = [one for one in examples if one.worth is not None]
    documents = [segment(one.text) for one in judged]
    claims = [
        (one.text, replace(max(spans, key=lambda span: span.worth or 0), worth=one.worth))
        for one, document, scores in zip(
            judged, documents, TorchRuntime(network, batcher).predict(documents), strict=True
        )
        if (spans := decode(document, scores, decoding).spans)
    ]
    graded = [one for one in examples if any(span.worth is not None for span in one.spans or ())]
    for one in rng.sample(graded, min(len(graded), _MOST_GRADED_POSTS)):
        claims += [(one.text, span) for span in one.spans or () if span.worth is not None]
    if claims:
        learn_worth(network, claim_states(network, batcher, claims), [span.worth or 0 for _, span in claims])
