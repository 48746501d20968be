import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from statsmodels.stats.contingency_tables import Table2x2

from causalweb.core.stats.association import yules_q


def from_odds(odds):
    return (odds - 1) / (odds + 1)


@given(st.tuples(*[st.integers(1, 10**6)] * 4))
def test_q_and_its_interval_are_those_of_the_odds_ratio(cells):
    table, q = np.reshape(cells, (2, 2)), yules_q(*cells)
    low, high = map(from_odds, Table2x2(table + 0.5).oddsratio_confint())
    assert q.value == pytest.approx(from_odds(Table2x2(table).oddsratio), abs=1e-9)
    assert q.interval == pytest.approx((low, high), abs=1e-9)


def test_an_empty_cell_gives_an_end_of_the_scale_with_room_for_doubt():
    only, never = yules_q(3, 97, 0, 100), yules_q(0, 100, 3, 97)
    assert (only.value, only.interval[1], never.value, never.interval[0]) == (1, 1, -1, -1)
    assert only.interval[0] < 0 < never.interval[1]


def test_an_empty_row_or_column_has_no_q():
    assert yules_q(5, 0, 7, 0).value is None
