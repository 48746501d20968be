import pytest
from scipy.stats import fisher_exact

from causalweb.core.evaluation.commonsense import REVERSED, RIGHT, WRONG, common_sense
from causalweb.core.items import PairItem


def pairs(tag, label, count):
    return [PairItem(key="k", cause="rain", effect="mud", tags=(tag,), label=label)] * count


def test_the_papers_counts_give_fishers_p():
    right = pairs(RIGHT, "yes", 19) + pairs(RIGHT, "no", 1)
    wrong = pairs(WRONG, "yes", 8) + pairs(WRONG, "no", 12) + pairs(WRONG, None, 3)
    table = common_sense(right + wrong)
    assert table.counts == {RIGHT: 19, WRONG: 8, REVERSED: 0}
    assert (table.shares[WRONG].value, table.shares[WRONG].n) == (0.4, 20)
    assert table.shares[REVERSED].reason == "no items"
    assert table.p_value.value == pytest.approx(fisher_exact([[19, 1], [8, 12]]).pvalue)
