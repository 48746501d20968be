import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chi2_contingency

from causalweb.core.errors import InputError
from causalweb.core.network import Edge, Role, Weights, find_edge, neighbours, pair_counts
from tests.factories import WEATHER, network_of

letters = st.sampled_from("abcdefg")
edge_counts = st.dictionaries(st.tuples(letters, letters), st.integers(1, 10**6), min_size=1)


def test_equations_1_to_6_by_hand():
    p_pair, p_rain, p_flood = 6 / 20, 9 / 20, 8 / 20
    necessity = p_pair / (p_rain**0.66 * p_flood)
    sufficiency = p_pair / (p_rain * p_flood**0.66)

    edge = find_edge(network_of(), "rain", "flood")

    assert edge.count == 6
    assert edge.necessity == pytest.approx(necessity)
    assert edge.sufficiency == pytest.approx(sufficiency)
    assert edge.strength == pytest.approx(necessity**0.9 * sufficiency**0.1)


@pytest.mark.parametrize("pair", [("mud", "rain"), ("rain", "snow"), ("snow", "flood")])
def test_a_missing_edge_has_no_strength(pair):
    assert find_edge(network_of(), *pair) == Edge(*pair, 0, 0, 0, 0)


def test_the_ends_of_lambda_are_necessity_and_sufficiency():
    necessary = find_edge(network_of(), "rain", "mud", Weights(lambda_=1))
    sufficient = find_edge(network_of(), "rain", "mud", Weights(lambda_=0))
    assert necessary.strength == necessary.necessity != sufficient.strength
    assert sufficient.strength == sufficient.sufficiency


@pytest.mark.parametrize("value", [-0.1, 1.1, math.nan, math.inf])
@pytest.mark.parametrize("name", ["lambda_", "alpha"])
def test_weights_lie_between_0_and_1(name, value):
    with pytest.raises(InputError, match="from 0 to 1"):
        Weights(**{name: value})


def test_neighbours_in_each_role():
    def pairs(term, role):
        return {(e.cause, e.effect): e.count for e in neighbours(network_of(), term, role)}

    assert pairs("flood", Role.EFFECT) == {("rain", "flood"): 6, ("storm", "flood"): 2}
    assert pairs("flood", Role.CAUSE) == {("flood", "damage"): 3, ("flood", "rain"): 1}
    assert pairs("mud", Role.CAUSE) == pairs("snow", Role.CAUSE) == {}


def test_g2_agrees_with_scipy_and_is_signed():
    network = network_of(WEATHER | {("rain", "damage"): 1})
    edges = neighbours(network, "rain", Role.CAUSE)
    g2 = dict(zip((edge.effect for edge in edges), edges.g2, strict=True))

    def expected(table):
        return chi2_contingency(table, correction=False, lambda_="log-likelihood").statistic

    assert g2["flood"] == pytest.approx(expected([[6, 4], [2, 9]]))
    assert g2["damage"] == pytest.approx(-expected([[1, 9], [8, 3]]))


@given(edge_counts, st.lists(st.tuples(letters, letters)))
def test_pair_counts_equal_a_dict_lookup(edges, asked):
    network = network_of(edges)
    causes, effects = (
        np.array([network.vocabulary.id(pair[side]) for pair in asked], dtype=int)
        for side in (0, 1)
    )
    assert pair_counts(network, causes, effects).tolist() == [edges.get(p, 0) for p in asked]


@given(edge_counts)
def test_the_digest_follows_the_content_and_not_its_order(edges):
    first = next(iter(edges))
    assert network_of(edges).digest == network_of(dict(reversed(edges.items()))).digest
    assert network_of(edges).digest != network_of(edges | {first: edges[first] + 1}).digest
