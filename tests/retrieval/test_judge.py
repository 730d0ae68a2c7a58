import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimscan_core.domain.pairs import Pair, Relation, Wording
from claimscan_core.models.bundle.manifest import Thresholds
from claimscan_core.retrieval.judge import Chances, Judge

THRESHOLDS = Thresholds(same=0.9, perhaps=0.2, opposite=0.8)


def pair(one, other, cosine=0.9, lang="en"):
    return Pair(Wording(one, lang=lang), Wording(other, lang=lang), cosine)


def always(same, opposite=0.0):
    return Judge(lambda pairs: [Chances(same, opposite)] * len(pairs), THRESHOLDS)


@pytest.mark.parametrize(
    ("chances", "relation"),
    [((0.95, 0), "same"), ((0.5, 0), "perhaps"), ((0.1, 0.5), "apart"), ((0.1, 0.85), "opposite")],
)
def test_the_models_chances_decide(chances, relation):
    assert always(*chances)([pair("The mayor resigned", "The mayor has quit")]) == [relation]


def test_another_figure_is_asked_about_however_sure_the_model_is():
    assert always(1.0)([pair("It cost 300", "It cost 300 million")]) == [Relation.PERHAPS]


def test_the_model_never_reads_what_is_far_apart_or_in_another_language():
    def refuse(pairs):
        raise AssertionError(pairs)

    pairs = [
        pair("The mayor resigned", "Rents rose", cosine=0.3),
        pair("La vacuna es segura", "La vacuna no es segura", lang="es"),
        pair("Chanjo ni salama!", "CHANJO NI SALAMA", lang="sw"),
    ]
    assert Judge(refuse)(pairs) == [Relation.APART, Relation.PERHAPS, Relation.SAME]


def test_without_a_model_only_copies_are_the_same():
    pairs = [
        pair("Rents rose 4%", "rents rose 4%!"),
        pair("Rents rose", "Rents went up"),
        pair("Rents 4%", "Rents -4%"),
    ]
    assert Judge()(pairs) == [Relation.SAME, Relation.PERHAPS, Relation.PERHAPS]


@pytest.mark.parametrize(
    ("one", "other", "cosine", "relation"),
    [
        ("La vacunación causó 300 muertes", "la #vacunacion causo 300 muertes", 0.9, "same"),
        ("Covid 19 mata", "Covid19 mata", 0.9, "same"),
        ("أعلن الرئيس اللقاح", "اعلن الرئيسُ اللقاح", 0.9, "same"),
        ("Murieron 1 5 niños", "Murieron 15 niños", 0.99, "perhaps"),
        ("El gobierno va a prohibir el efectivo", "El gobierno no va a prohibir el efectivo", 0.99, "perhaps"),
        ("किसान मारा गया", "किसान मरा गया", 0.99, "perhaps"),
        ("El gobierno prohibirá el efectivo", "El gobierno prohíbe pagar en efectivo", 0.7, "perhaps"),
        ("El gobierno prohibirá el efectivo", "Suben los impuestos", 0.7, "apart"),
    ],
)
def test_in_other_languages_only_near_copies_join_and_lookalikes_are_offered(one, other, cosine, relation):
    assert always(1.0)([pair(one, other, cosine, "es")]) == [relation]


@given(st.lists(st.tuples(st.sampled_from(["Rents rose", "Rents fell", "Rents rose!"]), st.floats(0, 1))))
def test_a_pairs_relation_does_not_depend_on_the_others(drawn):
    judge = Judge(lambda pairs: [Chances(one.cosine, 0.0) for one in pairs], THRESHOLDS)
    pairs = [pair("Rents rose", text, cosine) for text, cosine in drawn]
    assert judge(pairs) == [relation for one in pairs for relation in judge([one])]
