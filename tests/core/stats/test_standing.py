import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from causalweb.core.stats import Parity, among_people, pairwise
from causalweb.core.stats.standing import range_probability
from tests.core.stats.tables import answer_strings, by_judge, simulated

MARGINS = {"1": 1, "0": -1, "=": 0}


def place(system, people):
    """The system is written like a judge, with "=" for a tie."""
    margins = {str(item): MARGINS[answer] for item, answer in enumerate(system) if answer != "-"}
    return among_people(by_judge(*people), margins, positive="1", negative="0")


def test_the_published_human_range_probability():
    assert round(range_probability([0.56, 0.72, 0.88], 0.30).value, 3) == 0.004


def test_the_human_range_needs_three_judges_who_differ():
    answers = "01" * 10
    assert "three judges" in place(answers, [answers] * 2).range_probability.reason
    assert "equally well" in place(answers, [answers] * 3).range_probability.reason


def test_a_system_without_ties_is_treated_as_one_more_judge():
    *people, system = simulated(np.random.default_rng(0), 60, 4)
    standing, table = place(system, people), pairwise(by_judge(*people, system))
    between = [pair.scott_pi.value for (_, second), pair in table.items() if second != "j3"]
    beside = [table[judge, "j3"].scott_pi.value for judge in standing.with_judges]
    assert [pair.scott_pi.value for pair in standing.with_judges.values()] == pytest.approx(beside)
    assert standing.scott_pi.value == pytest.approx(np.mean(beside))
    found = standing.human_range
    assert (found.lowest, found.highest) == pytest.approx((min(between), max(between)))
    expected = range_probability(between, np.mean(beside)).value
    assert standing.range_probability.value == pytest.approx(expected)


@given(answer_strings("01x-"), st.text("01=-", min_size=25, max_size=25))
def test_the_difference_leaves_each_judge_out_in_turn(people, system):
    gaps = []
    for ours, *answers in zip(system, *people, strict=False):
        given = [answer for answer in answers if answer != "-"]
        if ours != "-" and len(given) > 1:
            credit = {"0": 0.5, "1": 0.5} if ours == "=" else {ours: 1}
            turns = [
                credit.get(other, 0) - (other == left_out)
                for i, left_out in enumerate(given)
                for other in given[:i] + given[i + 1 :]
            ]
            gaps.append(np.mean(turns))
    assume(gaps)
    difference = place(system, people).difference
    assert (difference.value, difference.n) == (pytest.approx(np.mean(gaps)), len(gaps))


def test_a_tie_is_half_an_answer_for_each_label():
    standing = place("1==", ["11x"])
    pair = standing.with_judges["j0"]
    assert pair.confusion == {("1", "1"): 1.5, ("0", "1"): 0.5, ("0", "x"): 0.5, ("1", "x"): 0.5}
    assert (pair.raw.value, standing.ties) == (0.5, 2)


@pytest.mark.parametrize(
    ("items", "skill", "verdict"),
    [
        (600, 0, Parity.BELOW),
        (600, 0.63, Parity.LEVEL),
        (600, 1, Parity.ABOVE),
        (35, 0.63, Parity.TOO_FEW),
        (15, 0, Parity.TOO_FEW),
    ],
)
def test_verdicts(items, skill, verdict):
    skills = np.array([[0.63], [0.63], [0.63], [skill]])
    *people, system = simulated(np.random.default_rng(0), items, 4, skills)
    assert place(system, people).verdict is verdict
    assert ("too few items to tell" in verdict.about("It")) == (verdict is Parity.TOO_FEW)


def test_matching_unanimous_judges_is_level_with_them():
    assert place("01" * 20, ["01" * 20] * 3).verdict is Parity.LEVEL


def test_margins_that_track_how_sure_people_were():
    ratings = by_judge("11100", "11100", "11010", "10010")
    margins = {"0": 9, "1": 2, "2": 0.1, "3": -0.1, "4": -9}
    standing = among_people(ratings, margins, positive="1", negative="0")
    assert standing.margin_correlation.value == 1


def test_a_system_that_scored_none_of_the_items():
    standing = place("--", ["01", "01"])
    assert standing.verdict is Parity.TOO_FEW
    assert standing.difference.value is standing.scott_pi.value is standing.human_range is None
