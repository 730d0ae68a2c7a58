import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimscan_core.retrieval.differences import are_copies, changes, quantities_differ
from claimscan_core.retrieval.lexicons import Quantity, lexicon
from claimscan_core.retrieval.terms import terms
from tests.helpers import texts


@pytest.mark.parametrize(
    ("lang", "one", "other"),
    [
        ("en", "It cost 300", "It cost 300 million"),
        ("en", "One child died", "900 children died"),
        ("en", "It cost $5 billion", "It cost £5 billion"),
        ("en", "Growth was -4%", "Growth was 4%"),
        ("en", "Inflation went from 2% to 8%", "Inflation went from 8% to 2%"),
        ("en", "The rate went from 2 to 8 per cent", "The rate went from 8 to 2 per cent"),
        ("en", "3 died and 40 were hurt", "40 died and 3 were hurt"),
        ("en", "They sent F-16 jets", "They sent F-35 jets"),
        ("en", "COVID-19 killed 48", "COVID-19 killed 50"),
        ("en", "Nearly 50% left", "40% left"),
        ("en", "It began around 2019", "It began in 2020"),
        ("en", "It took 3 years", "It took 3 months"),
        ("en", "It took 3 weeks", "It took 14 days"),
        ("en", "In 3 days 40 died", "In 40 days 3 died"),
        ("en", "1/3 of them left", "2/3 of them left"),
        ("en", "One in ten left", "One in 100 left"),
        ("en", "Seven in ten left", "7% left"),
        ("en", "Half of them left", "0.5% of them left"),
        ("en", "A third of them left", "Two thirds of them left"),
        ("es", "Costó 1.000,5 euros", "Costó 1.005 euros"),
        ("ar", "توفي ٣٠٠ شخص", "توفي ٣٠٠ ألف شخص"),
        ("hi", "५ लाख लोग मारे गए", "५ करोड़ लोग मारे गए"),
        ("zh", "死亡三万人", "死亡三千人"),
    ],
)
def test_a_changed_quantity_is_another_claim(lang, one, other):
    assert quantities_differ(one, other, (lang, lang)) and quantities_differ(other, one, (lang, lang))


@pytest.mark.parametrize(
    ("languages", "one", "other"),
    [
        ("en en", "It cost $5bn", "It cost five billion dollars"),
        ("en en", "Two hundred thousand left", "200,000 left"),
        ("en en", "Prices rose 40 per cent", "Prices rose 40%"),
        ("en en", "It cost 1.5 million", "It cost $1,500,000"),
        ("es en", "Costó 2,5 mil millones de dólares", "It cost $2.5 billion"),
        ("es en", "Pesa 1.000,5 kg", "It weighs 1,000.5 kg"),
        ("ar ar", "توفي ٣٠٠ شخص", "توفي 300 شخص"),
        ("ja ja", "3万5000人が死亡", "35,000人が死亡"),
        ("en en", "In 2020, 14 miners died", "14 miners died in 2020"),
        ("en en", "COVID-19 vaccines are open to those aged 16", "At 16 you can have any of the 3 vaccines"),
        ("en en", "Nearly 50% left", "48% left"),
        ("en en", "Seven in ten left", "70% left"),
        ("en en", "Nearly 4 out of 10 left", "38.5% left"),
        ("en en", "Prices fell by half", "Prices fell 50%"),
        ("en en", "Three quarters of them left", "75% of them left"),
        ("en en", "A quarter of a million left", "250,000 left"),
        ("en en", "It pays six grand", "It pays £6,000"),
        ("en en", "The $1.9T bill passed", "The $1.9 trillion bill passed"),
        ("en en", "It works well--95%", "It works in 95%"),
        ("en en", "Half a million left", "500,000 left"),
        ("en en", "Inflation rose from 2% to 8%", "Inflation climbed to 8% from 2%"),
        ("en en", "3 dead and 40 hurt", "There are 40 hurt, 3 dead"),
        ("en en", "One third of them left", "One in three left"),
        ("en en", "2/3 of them left", "Two thirds of them left"),
        ("en en", "A two week ban was ordered", "A 14-day ban was ordered"),
        ("en en", "It took 24 months", "It took two years"),
        ("en en", "In the last 15 months we created 8.3M jobs", "We added 8.3 million jobs over the past 15 months"),
    ],
)
def test_another_spelling_is_the_same_claim(languages, one, other):
    assert not quantities_differ(one, other, tuple(languages.split()))


@given(st.integers(-(10**9), 10**9), st.sampled_from([",", ".", " ", ""]))
def test_a_whole_number_is_read_with_any_separator(number, separator):
    found = lexicon("en").quantities(f"it was {number:,}% up".replace(",", separator))
    assert found == [Quantity(number, "percent", "was", "up")]


@given(texts, st.sampled_from(["en", "ar", "zh", "sw", None]))
def test_no_text_differs_from_itself(text, lang):
    assert are_copies(text, text)
    assert not quantities_differ(text, text, (lang, lang))
    assert changes(text, text) == ([], [])


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("Prices rose 4% today", "Prices never rose 40% today", ["never", "40%"]),
        ("Growth was 4%", "Growth was -4%", ["-"]),
        ("死亡三千人", "死亡三万人", ["万"]),
        ("टीका सुरक्षित है", "टीका सुरक्षित नहीं है", ["नहीं"]),
    ],
)
def test_changes_point_at_the_words(one, other, expected):
    assert [other[span.start : span.end] for span in changes(one, other)[1]] == expected


def test_terms_go_by_the_language():
    assert terms("Las vacunas de la gripe", "es")[0] == terms("vacuna gripe", "es")[0] == ["vacun", "grip"]
    assert terms("疫苗安全 COVID", "zh")[0] == ["疫苗", "苗安", "安全", "covid"]
