from itertools import combinations, permutations
from statistics import fmean

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from sklearn.metrics import f1_score

from causalweb.core import stats

answers = st.frozensets(st.sampled_from("abcd"), min_size=1)
tables = st.lists(st.lists(answers, min_size=1, max_size=4), min_size=1, max_size=6)


def f1(one, other):
    return f1_score(*([member in each for member in "abcd"] for each in (one, other)))


def test_overlap_is_the_mean_f1_of_each_items_pairs():
    items = [[frozenset(each) for each in row.split()] for row in ("ab ab bcd", "a d", "abc")]
    found = stats.overlap(items)
    wanted = fmean(fmean(f1(*pair) for pair in combinations(row, 2)) for row in items[:2])
    assert (found.f1.value, found.exact.value) == pytest.approx((wanted, 1 / 6))
    assert found.f1.n == 2
    expert = stats.overlap_with([(frozenset("ab"), items[0])])
    assert (expert.f1.value, expert.exact.value) == pytest.approx((2.4 / 3, 2 / 3))


@given(tables)
def test_alpha_is_krippendorffs_with_the_hamming_distance(items):
    shared = [row for row in items if len(row) > 1]
    pooled = [answer for row in shared for answer in row]
    assume(len(set(pooled)) > 1)
    observed = sum(len(a ^ b) / (len(row) - 1) for row in shared for a, b in permutations(row, 2))
    expected = fmean(len(a ^ b) for a, b in permutations(pooled, 2))
    found = stats.alpha_of_sets(items)
    assert found.value == pytest.approx(1 - observed / len(pooled) / expected)
    assert found.interval[0] <= found.value <= found.interval[1] <= 1
    assert stats.alpha_of_sets(items[::-1]).interval == pytest.approx(found.interval)


def test_what_cannot_be_measured_says_why():
    same = [[frozenset("a")] * 2] * 3
    assert "every answer is the same" in stats.alpha_of_sets(same).reason
    assert stats.overlap(same).f1.interval[0] < stats.overlap(same).f1.value == 1
    assert stats.overlap([[frozenset("a")]]).f1.reason == "no shared items"
    assert stats.alpha_of_sets([]).reason == "no shared items"
