import numpy as np
import pytest

from causalweb.core.stats import Ratings, consensus, dawid_skene, majority
from causalweb.core.tables import read_table
from tests.core.stats.tables import by_judge


def test_the_anaesthetists_get_dawid_and_skenes_estimates(data):
    table = read_table(data / "ratings/dawid-skene1979-anesthesia.csv")
    rows = [row.cells for row in table.rows]
    # Observer 1 rates patient 7 as 1, 1, 2 in this copy, and as 1, 2, 2 in other transcriptions.
    rows[rows.index(("7", "1", "1")) + 1] = ("7", "1", "2")
    fit = dawid_skene(Ratings.from_rows(rows))
    assert fit.converged
    assert [round(share, 2) for share in fit.prevalence.values()] == [0.40, 0.42, 0.11, 0.07]
    assert [item.label for item in fit.items[:6]] == list("142222")
    assert np.reshape(list(fit.error_rates["1"].values()), (4, 4)).round(2).tolist() == [
        [0.89, 0.11, 0, 0],
        [0.07, 0.88, 0.05, 0],
        [0, 0.34, 0.66, 0],
        [0, 0, 0.56, 0.44],
    ]


def test_it_finds_the_careless_judges_and_beats_the_majority():
    rng, skills = np.random.default_rng(0), np.array([0.95, 0.9, 0.85, 0.5, 0.5, 0.5, 0.5])
    truth = rng.integers(2, size=2000)
    answers = np.where(rng.random((7, 2000)) < skills[:, None], truth, 1 - truth)
    ratings = by_judge(*("".join(map(str, row)) for row in answers))
    fit = dawid_skene(ratings)
    assert [r.value for r in fit.reliability.values()] == pytest.approx(skills, abs=0.03)
    weighed, counted = (
        np.mean([item.label == str(truth[int(item.item)]) for item in items])
        for items in (fit.items, majority(ratings).votes)
    )
    assert weighed > 0.96 > 0.9 > counted


def test_an_item_that_nothing_decides_has_no_label():
    fit = dawid_skene(by_judge("aba", "abb", "ab-"))
    assert [item.label for item in fit.items] == ["a", "b", None]


@pytest.mark.parametrize(
    ("answers", "reason"),
    [
        ([], "no item has three judges"),
        (["ab", "ba"], "no item has three judges"),
        (["aa"] * 3, "every answer is the same"),
        (["abcdefghijklmnopqrstu"] * 3, "more than 20 labels"),
    ],
)
def test_a_model_that_cannot_be_fitted_says_why(answers, reason):
    fit = dawid_skene(by_judge(*answers))
    assert fit.reason.startswith(reason)
    assert not fit.items


def weak_judges():
    rng = np.random.default_rng(0)
    truth = rng.integers(2, size=200)
    answers = np.where(rng.random((3, 200)) < 0.6, truth, 1 - truth)
    return by_judge(*("".join(map(str, row)) for row in answers))


def test_it_settles_for_judges_who_agree_little():
    assert dawid_skene(weak_judges()).converged


def test_estimates_that_have_not_settled_are_not_given(monkeypatch):
    monkeypatch.setattr(consensus, "MAX_WORK", 0)
    fit = dawid_skene(weak_judges())
    assert (fit.items, fit.converged) == ((), False)
    assert "settle" in fit.reason
