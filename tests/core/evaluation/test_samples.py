from collections import Counter
from dataclasses import replace
from itertools import pairwise

import pytest

from causalweb.core.errors import InputError
from causalweb.core.evaluation import Evaluation
from causalweb.core.evaluation.samples import (
    Strata,
    conceptnet_questions,
    sample_directions,
    sample_edges,
    thinned,
)
from causalweb.core.items import DirectionItem
from causalweb.core.network import find_edge
from causalweb.core.systems import Prediction
from tests.evaluation.conftest import pairs
from tests.factories import edges_of, network_of

GRID = network_of({(f"c{i}", f"e{j}"): 1 + i * j % 11 for i in range(12) for j in range(i + 1)})


def test_edges_are_spread_evenly_over_bands_of_rising_strength():
    items = sample_edges(GRID, by=Strata.STRENGTH, size=20, min_count=3, seed=1)
    edges = {item: find_edge(GRID, item.cause, item.effect) for item in items}
    bands = [
        [edge.strength for item, edge in edges.items() if item.tags == (f"strength-{number}",)]
        for number in range(1, 6)
    ]
    assert list(map(len, bands)) == [4] * 5
    assert all(max(weaker) <= min(stronger) for weaker, stronger in pairwise(bands))
    assert min(edge.count for edge in edges.values()) >= 3
    assert items == sample_edges(GRID, by=Strata.STRENGTH, size=20, min_count=3, seed=1)
    assert items != sample_edges(GRID, by=Strata.STRENGTH, size=20, min_count=3, seed=2)


def test_an_edge_leans_as_its_tag_says():
    items = sample_edges(GRID, by=Strata.LEAN, size=6, min_count=1, seed=0)
    assert set(Counter(item.tags for item in items).values()) == {2}
    for item in items:
        edge = find_edge(GRID, item.cause, item.effect)
        if item.tags != ("lean-neither",):
            assert (edge.necessity > edge.sufficiency) == (item.tags == ("lean-necessary",))
    with pytest.raises(InputError, match="but 100 are needed"):
        sample_edges(GRID, by=Strata.LEAN, size=300, min_count=1, seed=0)


def test_directions_are_balanced_and_only_controls_are_reversed():
    items = [
        DirectionItem(key=str(n), first=f"e{n % 9}", second=f"c{n % 9}", label="2")
        for n in range(18)
    ]
    scores = [(0, 1), (1, 0), (0, 0)] * 6
    scored = Evaluation(items, [Prediction(both) for both in scores])

    drawn = sample_directions(scored, size=3, controls=2, seed=0)

    assert Counter((*item.tags, item.cause[0], int(item.cause[1]) % 3) for item in drawn) == {
        ("network-right", "c", 0): 3,
        ("network-wrong", "c", 1): 3,
        ("reversed", "e", 2): 2,
    }
    assert {item.label for item in drawn} == {None}
    with pytest.raises(InputError, match="3 pairs whose direction it gets right, but 4"):
        sample_directions(scored, size=4, controls=0, seed=0)


def test_a_question_sets_an_assertion_against_what_none_links():
    true = [(f"c{n}", f"e{(n + step) % 30}") for n in range(30) for step in range(20)]
    true += [(f"c{n}", "e0") for n in range(30, 2000)]
    items = [replace(item, tags=("Causes",)) for item in pairs(*((*pair, "yes") for pair in true))]

    questions = conceptnet_questions(items, seed=3)

    assert Counter(item.asks_for for item in questions) == {"effect": 259, "cause": 153}
    assert 170 < sum(item.label == "1" for item in questions) < 240
    for item in questions:
        assert [pair in true for pair in item.pairs()] == [item.label == "1", item.label == "2"]
    assert questions == conceptnet_questions(items[::-1], seed=3)
    with pytest.raises(InputError, match="too few"):
        conceptnet_questions(items[:100], seed=3)


def test_each_thinner_network_is_part_of_the_one_before():
    whole = network_of({("rain", "mud"): 10_000, ("sun", "tan"): 1})
    steps = {share: edges_of(found) for share, found in thinned(whole, [0.2, 1, 0.6], seed=0)}
    assert steps[1] == edges_of(whole)
    assert [steps[s]["rain", "mud"] for s in (0.2, 0.6)] == pytest.approx([2000, 6000], rel=0.05)
    assert steps[0.2].keys() <= steps[0.6].keys()
