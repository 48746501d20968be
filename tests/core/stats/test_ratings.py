import pytest

from causalweb.core.errors import InputError
from causalweb.core.stats import Ratings, agreement, pairwise
from tests.core.stats.tables import by_judge


def test_the_last_of_repeated_answers_counts():
    rows = [("a", "ann", "no"), ("a", "bo", "yes"), ("a", "ann", "yes"), ("a", "ann", None)]
    ratings = Ratings.from_rows([*rows, ("b", "ann", "no"), ("b", "bo", "no"), ("b", "bo", "no")])
    assert ratings.rows()[:2] == [("a", "ann", "yes"), ("a", "bo", "yes")]
    assert (len(ratings), ratings.repeats, ratings.missing) == (4, 2, 1)
    assert pairwise(ratings)["ann", "bo"].cohen_kappa.value == 1
    assert "set aside: 2. Where a judge" in agreement(ratings).warnings[1]


def test_labels_that_are_numbers_come_in_their_order():
    ratings = Ratings.from_rows((label, "ann", label) for label in ["10", "9", "-1.5"])
    assert ratings.labels == ("-1.5", "9", "10")


@pytest.mark.parametrize("label", [1, float("nan")])
def test_a_label_is_a_string(label):
    with pytest.raises(TypeError, match="are strings"):
        Ratings.from_rows([("a", "ann", label)])


def test_too_many_labels_are_refused():
    with pytest.raises(InputError, match="1,002 different labels"):
        Ratings.from_rows((str(i), "ann", str(i)) for i in range(1002))


def test_numbered_names_are_in_the_order_of_their_numbers():
    ratings = Ratings.from_rows(("i", judge, "a") for judge in ("J10", "J2", "J1"))
    assert ratings.judges == ("J1", "J2", "J10")


def test_a_circle_holds_the_judges_who_share_items():
    ratings = by_judge("ab---", "--aba", "ab---", "--ab-")
    assert ratings.circle(2) == [1, 3]
    assert ratings.circle(2, around="j2") == [0, 2]


def test_some_judges_alone_are_as_if_nobody_else_had_answered():
    two = by_judge("ab-", "cca", "b--").of_judges("j0", "j2")
    assert (two.judges, two.labels, len(two.items)) == (("j0", "j2"), ("a", "b"), 2)
    assert [row[1:] for row in two.rows()] == [("j0", "a"), ("j2", "b"), ("j0", "b")]
