from causalweb.core.stats import Level, Vote, against_expert, majority, most_disputed
from tests.core.stats.tables import by_judge


def test_a_tie_has_no_label_and_is_counted():
    result = majority(by_judge("aab", "ab-", "b--"))
    assert result.votes == (
        Vote("0", "a", {"a": 2, "b": 1}),
        Vote("1", None, {"a": 1, "b": 1}),
        Vote("2", "b", {"b": 1}),
    )
    assert result.ties == 1


def test_the_most_disputed_items_depend_on_the_level():
    ratings = by_judge("1111", "112-", "193-")
    assert most_disputed(ratings, most=1) == (Vote("2", None, {"1": 1, "2": 1, "3": 1}),)
    assert [vote.item for vote in most_disputed(ratings, level=Level.INTERVAL)] == ["1", "2"]


def test_the_majority_against_an_expert_leaves_ties_out():
    """The counts of Grivaz 2012, §3.4.7: 15 items, 2 tied, and 1 where the majority differs."""
    agreed = "c" * 7 + "n" * 5
    ratings = by_judge(*(agreed + rest for rest in ["ccc", "ccc", "cnn", "nnn"]))
    result = against_expert(ratings, {str(i): label for i, label in enumerate(agreed + "ncn")})
    kappa = result.comparison.cohen_kappa
    assert (round(kappa.value, 2), kappa.n, result.ties) == (0.84, 13, 2)
    assert result.dissent == (Vote("12", "c", {"c": 3, "n": 1}),)


def test_the_clearest_dissent_comes_first():
    result = against_expert(by_judge("aaa", "aaa", "baa"), {"0": "b", "1": "z", "9": "a"})
    assert [vote.item for vote in result.dissent] == ["1", "0"]
    assert result.comparison.confusion == {("a", "b"): 1, ("a", "z"): 1}


def test_nothing_to_count():
    assert majority(by_judge()).votes == most_disputed(by_judge()) == ()
    assert against_expert(by_judge("a", "b"), {"0": "a"}).comparison.raw.value is None
