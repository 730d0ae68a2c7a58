"""The bundles in the package. Their figures are measured by benchmarks/accuracy.py."""

import pytest

from claimscan_core import Scanner
from claimscan_core.models.bundle.manifest import SHIPPED, Manifest, shipped_names
from claimscan_core.models.runtime.int8.session import Int8Runtime
from claimscan_core.training.fitting.adapting import Adaptation, adaptation_for
from claimscan_core.training.recipe import Recipe, read_recipe

WORKING_MODELS = ["default", "fast", pytest.param("multilingual", marks=pytest.mark.slow)]


def found(scanner, text):
    return [(text[span.start : span.end], span.kind) for span in scanner.scan([text])[0].spans]


@pytest.mark.parametrize("name", WORKING_MODELS)
def test_each_claim_gets_its_own_highlight_and_chatter_none(name):
    scanner = Scanner(name, device="cpu")
    assert isinstance(scanner._runtime, Int8Runtime)
    assert found(scanner, "Wow. Taxes rose 40% last year. Vaccines cause autism. Unbelievable!") == [
        ("Taxes rose 40% last year", "number"),
        ("Vaccines cause autism", "cause"),
    ]
    assert [words for words, _ in found(scanner, "The earth is flat.")] == ["The earth is flat"]
    assert found(scanner, "Lovely walk with the dog today") == []
    claim, chatter = "The vaccine has killed 40,000 people in Canada since March", "I hope you all have a lovely day! "
    assert [words for words, _ in found(scanner, f"{chatter * 40}{claim}.")] == [claim], "beyond the first window"
    french = "Les impôts ont augmenté de 40 % l'année dernière"
    assert found(scanner, f"Incroyable ! {french}.") == [(french, "number")] * (name == "multilingual")


@pytest.mark.parametrize("name", WORKING_MODELS)
def test_the_plain_ways_to_deny_or_suppose_a_claim_are_told_from_asserting_it(name):
    claim, scanner = "the governor sold the city's hospital to a casino", Scanner(name, device="cpu")
    stances = {
        "It is a myth that {}.": "denies",
        "It is a lie that {}.": "denies",
        "If {}, voters will never forgive her.": "supposes",
        "Is it true that {}?": "supposes",
        "It is a fact that {}.": "asserts",
    }
    scans = scanner.scan(form.format(claim) for form in stances)
    assert [[(scan.text[span.start : span.end], span.stance) for span in scan.spans] for scan in scans] == [
        [(claim, stance)] for stance in stances.values()
    ]
    [whole], [leaning] = (scan.spans for scan in scanner.scan(["Vaccines cause autism.", "He cut it by half in 2019."]))
    assert (whole.alone, whole.topic, leaning.alone) == (True, "health", False)


@pytest.mark.slow
def test_the_papers_tagger_marks_what_a_tweet_argues_and_gives_no_kinds():
    [(words, kind)] = found(Scanner("curt", device="cpu"), "@friend Garlic cures the coronavirus https://t.co/a")
    assert (words, kind) == ("Garlic cures the coronavirus", None)


@pytest.mark.parametrize("name", shipped_names())
def test_it_came_from_the_shipped_recipe(name):
    manifest, recipe = Manifest.read(SHIPPED / name), read_recipe(name)
    recorded = {key: getattr(manifest, key) for key in ("name", "backbone", "languages")}
    assert Recipe.model_validate(manifest.training | recorded | {"architecture": recipe.architecture}) == recipe


def test_the_bundles_are_small():
    assert sum(path.stat().st_size for path in SHIPPED.rglob("*")) < 44e6


def test_retrain_takes_a_lower_rate_only_for_whole_layers():
    assert adaptation_for(Manifest.read(SHIPPED / "default")).rate >= Adaptation.rate
    assert adaptation_for(Manifest.read(SHIPPED / "fast")).rate == read_recipe("fast").tagger.rate < Adaptation.rate
