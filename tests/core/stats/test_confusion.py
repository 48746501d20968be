from causalweb.core.stats import Ratings
from causalweb.core.stats.confusion import REST, answer_pairs, label_groups
from tests.core.stats.tables import by_judge


def test_every_two_answers_to_an_item_count_in_both_orders():
    ratings = by_judge("aab", "ab-", "ab-")
    pairs = answer_pairs(ratings, label_groups(ratings))
    assert pairs == {("a", "a"): 6, ("a", "b"): 2, ("b", "a"): 2, ("b", "b"): 2}


def test_a_fine_scale_is_cut_into_bands():
    groups = label_groups(Ratings.from_rows((str(n), "ann", str(n)) for n in range(101)))
    assert [groups[n] for n in ("0", "19", "20", "100")] == [
        *("0 to <20", "0 to <20", "20 to <40", "80 to 100")
    ]


def test_rare_words_are_pooled():
    groups = label_groups(by_judge("abcdefghijkl", "--cdefghijkl"))
    assert [label for label, group in groups.items() if group == REST] == ["a", "b"]
