import math

import pytest

from causalweb.core.errors import NotFound
from causalweb.core.items import ChoiceItem, DirectionItem
from causalweb.core.network import find_edge
from causalweb.core.systems import Resources, create_system, predict
from causalweb.core.text import default_lexicon
from tests.factories import network_of

TEXTS = ("The storms brought rain.", "Floods and damage")


def system(name):
    return create_system(name, Resources(counts=network_of(), lexicon=default_lexicon()))


def test_equation_7_divides_by_all_terms_of_both_texts():
    pairs = [("storm", "flood"), ("storm", "damage"), ("rain", "flood")]
    total = sum(find_edge(network_of(), *pair).strength for pair in pairs)
    assert system("cs").score([TEXTS]).tolist() == pytest.approx([total / (3 + 2)])


def test_pmi_averages_over_the_pairs_and_counts_below_chance_as_0():
    storm_damage, rain_flood = math.log2(5 * 20 / (7 * 8)), math.log2(6 * 20 / (9 * 8))
    assert system("pmi").score([TEXTS]).tolist() == pytest.approx([(storm_damage + rain_flood) / 6])


@pytest.mark.parametrize("name", ["cs", "pmi"])
def test_an_explanation_adds_up_to_its_score(name):
    nothing, found = system(name).explain([("the", ""), TEXTS])
    scores = [pair.score for pair in found.pairs]

    assert nothing.pairs == ()
    assert found.cause_terms == ("storm", "bring", "rain")
    assert scores == sorted(scores, reverse=True)
    assert system(name).score([("the", ""), TEXTS]).tolist() == pytest.approx([0, sum(scores)])


def test_no_evidence_is_told_apart_from_a_tie():
    def choice(first, second):
        return ChoiceItem(key="1", premise="Mud.", asks_for="cause", first=first, second=second)

    items = [
        choice("Sun.", "Rain."),
        choice("Rain.", "Rains."),
        choice("Sun.", "Wind."),
        DirectionItem(key="2", first="storm", second="damage"),
    ]
    assert [(p.answer, p.covered) for p in predict(system("cs"), items)] == [
        ("2", True),
        (None, True),
        (None, False),
        ("1", True),
    ]


def test_an_unknown_system_is_told_the_known_ones():
    with pytest.raises(NotFound, match=r"Choose from cs, .*pmi"):
        system("magic")
