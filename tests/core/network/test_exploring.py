"""Floors, rankings, chains and search, each against a plain way to get the same answer."""

import math
from collections import Counter
from itertools import pairwise, permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chi2_contingency

from causalweb.core.network import Edges, Role, Weights, neighbours
from causalweb.core.network.chains import find_chains
from causalweb.core.network.floors import Floor, floored
from causalweb.core.network.ranking import Figure, Lean, leaning, one_way, ranked
from causalweb.core.network.search import completions, near_spellings, sister_forms
from tests.factories import network_of

tables = st.dictionaries(
    st.sampled_from(list(permutations("abcdefg", 2))), st.integers(1, 40), min_size=12
)
words = st.text("abé", min_size=1, max_size=6)


def all_edges(table, weights=None):
    network = network_of(table)
    cells = network.counts.tocoo()
    return Edges(network, cells.row, cells.col, cells.data, weights or Weights())


def pairs(edges):
    return [(edge.cause, edge.effect) for edge in edges]


def totals(table):
    causes, effects = Counter(), Counter()
    for (cause, effect), count in table.items():
        causes[cause] += count
        effects[effect] += count
    return causes, effects


@given(tables, st.integers(1, 20), st.sampled_from([0.5, 3, 11]))
def test_a_floor_admits_what_scipy_finds_above_chance(table, min_count, min_g2):
    (causes, effects), total = totals(table), sum(table.values())

    def passes(cause, effect, n):
        cells = (
            [n, causes[cause] - n],
            [effects[effect] - n, total - causes[cause] - effects[effect] + n],
        )
        test = chi2_contingency(cells, correction=False, lambda_="log-likelihood")
        return n >= min_count and n > test.expected_freq[0, 0] and test.statistic >= min_g2

    admitted = Floor(min_count=min_count, min_g2=min_g2).admit(all_edges(table))
    assert set(pairs(admitted)) == {pair for pair, n in table.items() if passes(*pair, n)}


@given(tables, st.integers(1, 30), st.sampled_from([1, 1000]))
def test_a_fitted_floor_never_empties_a_list(table, keep, scale):
    edges = all_edges({pair: count * scale for pair, count in table.items()})
    floor, passing = floored(edges, None, keep=keep)
    assert pairs(passing) == pairs(floor.admit(edges))
    assert len(passing) >= min(keep, 3)


def test_a_fitted_floor_rises_with_the_evidence_and_falls_for_a_longer_list():
    table = {(f"sure{n}", "flood"): 10 + 5 * n for n in range(20)} | {("use", "make"): 10**5}
    table |= {(f"rare{n}", "flood"): 3 for n in range(20)}
    edges = neighbours(network_of(table), "flood", Role.EFFECT)

    def admitted(keep):
        return {edge.cause for edge in floored(edges, None, keep=keep)[1]}

    assert admitted(5) == {f"sure{n}" for n in range(15, 20)}
    assert admitted(30) == {f"sure{n}" for n in range(20)}
    assert len(admitted(100)) == 40


@given(tables, st.sampled_from(Figure))
def test_ranked_is_a_sort(table, figure):
    edges = all_edges(table)
    expected = sorted(edges, key=lambda edge: (-getattr(edge, figure), -edge.count))
    assert pairs(ranked(edges, figure)) == pairs(expected)


@given(tables, st.sampled_from(Lean), st.floats(0, 0.9))
def test_the_lean_orders_by_necessity_over_sufficiency_whatever_alpha(table, lean, alpha):
    edges, power = all_edges(table, Weights(alpha=alpha)), 1 if lean is Lean.NECESSARY else -1

    def ratios(chosen):
        return [(edge.necessity / edge.sufficiency) ** power for edge in chosen]

    expected = sorted((ratio for ratio in ratios(edges) if ratio > 1 + 1e-9), reverse=True)
    assert ratios(leaning(edges, lean, limit=99, per_term=99)) == pytest.approx(expected)


@given(tables, st.sampled_from(Lean), st.integers(1, 8), st.integers(1, 3))
def test_a_cap_skips_only_the_rows_that_would_pass_it(table, lean, limit, cap):
    edges, expected = all_edges(table), []
    for pair in pairs(leaning(edges, lean, limit=99, per_term=99)):
        if all(sum(kept[end] == pair[end] for kept in expected) < cap for end in (0, 1)):
            expected.append(pair)
    assert pairs(leaning(edges, lean, limit=limit, per_term=cap)) == expected[:limit]


@given(tables)
def test_one_way_edges_have_twice_the_count_of_their_reverse(table):
    edges = all_edges(table)
    expected = {pair for pair, n in table.items() if n >= 2 * table.get(pair[::-1], 0)}
    assert set(pairs(one_way(edges, among=edges))) == expected


@given(tables, st.integers(1, 15), st.integers(1, 6))
def test_chains_are_the_strongest_of_all_paths(table, min_count, limit):
    table = {("a", "c"): 1, ("c", "b"): 1} | table
    (causes, effects), expected = totals(table), []

    def scores(path):
        return [table[c, e] / math.sqrt(causes[c] * effects[e]) for c, e in pairwise(path)]

    for steps in range(3):
        least, used, kept = min_count if steps else 1, Counter(), []
        paths = [("a", *middle, "b") for middle in permutations("cdefg", steps)]
        paths = [p for p in paths if all(table.get(link, 0) >= least for link in pairwise(p))]
        for path in sorted(paths, key=lambda p: (-min(scores(p)), -math.prod(scores(p)))):
            if all(used[term] < 2 for term in path[1:-1]):
                used.update(path[1:-1])
                kept.append(path)
        expected += kept[:limit]

    floor = Floor(min_count=min_count)
    found = find_chains(network_of(table), "a", "b", limit=limit, floor=floor).results
    assert [len(chain.terms) for chain in found] == [len(path) for path in expected]
    assert [chain.score for chain in found] == pytest.approx([min(scores(p)) for p in expected])
    for chain in found:
        assert chain.counts == tuple(table[link] for link in pairwise(chain.terms))


def test_a_hub_is_held_down_despite_its_larger_counts():
    table = {("sugar", "diabetes"): 5, ("diabetes", "blindness"): 5}
    table |= {
        ("sugar", "make"): 20,
        ("make", "blindness"): 20,
        ("use", "make"): 900,
        ("make", "use"): 900,
    }
    found = find_chains(network_of(table), "sugar", "blindness", limit=2, floor=Floor()).results
    assert [chain.terms[1] for chain in found] == ["diabetes", "make"]


def network_with(counts):
    return network_of({(word, "#########"): count for word, count in counts.items()})


@given(
    st.dictionaries(words, st.integers(1, 5), min_size=1), st.text("abé", min_size=1, max_size=2)
)
def test_completions_are_the_commonest_terms_with_the_prefix(counts, prefix):
    expected = sorted((w for w in counts if w.startswith(prefix)), key=lambda w: (-counts[w], w))
    assert completions(network_with(counts), prefix, limit=4) == expected[:4]


def slips(a, b):
    """Letters dropped, added, changed or swapped."""
    if not a or not b:
        return len(a + b)
    ways = [slips(a[1:], b) + 1, slips(a, b[1:]) + 1, slips(a[1:], b[1:]) + (a[0] != b[0])]
    return min([*ways, *([slips(a[2:], b[2:]) + 1] if a[:2] == b[1::-1] else [])])


@given(st.dictionaries(words, st.integers(1, 5), min_size=1, max_size=6), words)
def test_near_spellings_are_the_nearest_and_then_the_commonest(counts, typed):
    ordered = sorted((slips(typed, word), -count, word) for word, count in counts.items())
    expected = [word for far, _, word in ordered if far <= (1 if len(typed) <= 4 else 2)]
    assert near_spellings(network_with(counts), typed, limit=3) == expected[:3]


def test_a_people_is_offered_only_as_a_close_spelling():
    network = network_with({"smoking": 1, "hmong": 1})
    assert near_spellings(network, "smokng", limit=3) == ["smoking"]
    assert near_spellings(network, "hmnog", limit=3) == ["hmong"]


@pytest.mark.parametrize(
    ("verb", "noun"), [("flood", "flooding"), ("hope", "hoping"), ("hop", "hopping")]
)
def test_sister_forms_find_each_other(verb, noun):
    network = network_with(
        dict.fromkeys(["flood", "flooding", "hope", "hoping", "hop", "hopping"], 1)
    )
    assert (sister_forms(network, verb), sister_forms(network, noun)) == ([noun], [verb])
