import subprocess
import sys
from itertools import product
from math import comb

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from statsmodels.stats.contingency_tables import mcnemar

from causalweb.core.stats import auc, fisher_exact, paired_auc_test, paired_test

credits = st.sampled_from([0, 0.5, 1])


@given(st.lists(st.tuples(credits, credits), min_size=1, max_size=10))
def test_the_paired_test_counts_every_way_to_swap_the_systems(items):
    first, second = np.array(items).T
    leads = np.array(list(product([1, -1], repeat=len(items)))) @ (first - second)
    result = paired_test(first, second)
    assert result.p_value.value == pytest.approx((abs(leads) >= abs(leads[0])).mean())
    low, high = result.difference.interval
    assert low <= result.difference.value <= high


@given(st.integers(0, 3000), st.integers(0, 3000))
def test_without_half_points_the_paired_test_is_mcnemars(wins, losses):
    result = paired_test([1] * wins + [0] * losses + [1], [0] * wins + [1] * losses + [1])
    assert result.p_value.value == pytest.approx(mcnemar([[1, wins], [losses, 0]]).pvalue)
    assert (result.first_better, result.second_better) == (wins, losses)
    assert result.difference.value == pytest.approx((wins - losses) / (wins + losses + 1))


def test_twice_as_many_half_point_wins_only_draw_level():
    result = paired_test([1] * 100 + [0] * 50, [0.5] * 100 + [1] * 50)
    assert (result.difference.value, result.p_value.value) == (0, 1)


@given(st.lists(st.integers(0, 60), min_size=4, max_size=4))
def test_fishers_test_sums_the_tables_that_are_no_likelier(counts):
    a, b, c, d = counts
    assume(a + b and c + d and a + c and b + d)
    ways = [comb(a + b, k) * comb(c + d, a + c - k) for k in range(a + c + 1)]
    expected = sum(way for way in ways if way <= ways[a]) / sum(ways)
    assert fisher_exact([[a, b], [c, d]]).value == pytest.approx(expected)


def test_nothing_in_the_core_imports_scipys_statistics_before_it_uses_them():
    packages = ("corpus", "evaluation", "experiments.verb_pairs", "ratings", "stats", "systems")
    code = "".join(f"import causalweb.core.{package}\n" for package in packages)
    code += "import sys; sys.exit('scipy.stats' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_tests_of_nothing_are_undefined():
    assert paired_test([], []).p_value.reason == "no items"
    assert fisher_exact([[3, 0], [4, 0]]).value is None


def test_the_paired_auc_test_is_delongs_on_many_items():
    rng, yes = np.random.default_rng(1), np.arange(500) < 200
    first, second = (rng.integers(0, 6, 500) + lift * yes for lift in (2, 1))
    ours, theirs = (np.sign(s[yes, None] - s[~yes]) / 2 for s in (first, second))
    gap = ours - theirs
    error = np.sqrt(gap.mean(1).var(ddof=1) / 200 + gap.mean(0).var(ddof=1) / 300)
    lead, p_value = paired_auc_test(first, second, yes)
    assert lead.value == pytest.approx(auc(first, yes).value - auc(second, yes).value)
    assert np.ptp(lead.interval) == pytest.approx(2 * 1.96 * error, rel=0.01)
    assert p_value.value < 0.05
    assert paired_auc_test(first, first, yes)[1].value == 1
