"""The bundles in the package. Their figures are measured with `claimscan evaluate`; see docs/model-card.md."""

import pytest

from claimscan_core import Scanner
from claimscan_core.models.bundle.manifest import SHIPPED, Manifest
from claimscan_core.models.runtime.int8.session import Int8Runtime
from claimscan_core.training.adapting import Plan, plan_for
from claimscan_core.training.recipe import read_recipe


@pytest.fixture(scope="module", params=["default", "fast"])
def name(request):
    return request.param


@pytest.fixture(scope="module")
def shipped(name):
    return Scanner(name, device="cpu")


def test_it_tells_a_claim_from_chatter(shipped):
    claim, chatter = shipped.scan(["Wow. Taxes rose 40% last year. Unbelievable!", "Lovely walk with the dog today"])
    assert [claim.text[span.start : span.end] for span in claim.spans] == ["Taxes rose 40% last year"]
    assert claim.claim_score > 0.5 > chatter.claim_score
    assert not chatter.spans


def test_it_finds_a_claim_beyond_the_encoders_window(shipped):
    text = "Good morning, my friends! I hope that you all have a lovely day. " * 45
    (scan,) = shipped.scan([text + "The vaccine has killed 40,000 people in Canada since March."])
    assert "killed 40,000 people" in scan.text[scan.spans[-1].start : scan.spans[-1].end]


def test_it_runs_in_int8(shipped):
    assert isinstance(shipped._runtime, Int8Runtime)


def test_it_came_from_the_shipped_recipe_and_is_small(name):
    manifest, recipe = Manifest.read(SHIPPED / name), read_recipe(name)
    assert manifest.architecture == recipe.architecture
    assert manifest.training["corpora"].keys() == recipe.corpora.keys()
    assert sum(path.stat().st_size for path in SHIPPED.rglob("*")) < 30e6


def test_retrain_takes_a_lower_rate_only_for_whole_layers():
    assert plan_for(Manifest.read(SHIPPED / "default")).rate == Plan.rate > read_recipe("default").tagger.rate
    assert plan_for(Manifest.read(SHIPPED / "fast")).rate == read_recipe("fast").tagger.rate < Plan.rate
