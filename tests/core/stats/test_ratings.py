import pytest

from causalweb.core.errors import InputError
from causalweb.core.stats import Ratings, agreement, pairwise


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
