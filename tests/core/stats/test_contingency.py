import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from statsmodels.stats.contingency_tables import Table2x2

from causalweb.core.stats.contingency import yules_q


def from_odds(odds):
    return (odds - 1) / (odds + 1)


@given(st.tuples(*[st.integers(1, 10**6)] * 4))
def test_q_is_that_of_the_odds_ratio_and_its_interval_holds_garts(cells):
    table, q = np.reshape(cells, (2, 2)), yules_q(*cells)
    low, high = map(from_odds, Table2x2(table + 0.5).oddsratio_confint())
    assert q.value == pytest.approx(from_odds(Table2x2(table).oddsratio), abs=1e-9)
    assert q.interval[0] - 1e-9 <= low < high <= q.interval[1] + 1e-9


def test_only_the_end_that_rests_on_a_small_count_is_lengthened():
    for cells, lengthened in (((40, 960, 30, 970), False), ((50, 950, 1, 999), True)):
        low, high = map(from_odds, Table2x2(np.reshape(cells, (2, 2)) + 0.5).oddsratio_confint())
        assert yules_q(*cells).interval[0] == pytest.approx(low)
        assert (yules_q(*cells).interval[1] > high + 1e-9) == lengthened


def test_an_empty_cell_gives_an_end_of_the_scale_with_room_for_doubt():
    only, never = yules_q(3, 97, 0, 100), yules_q(0, 100, 3, 97)
    assert (only.value, only.interval[1], never.value, never.interval[0]) == (1, 1, -1, -1)
    assert only.interval[0] < 0 < never.interval[1]


def test_an_empty_row_or_column_has_no_q():
    assert yules_q(5, 0, 7, 0).value is None
