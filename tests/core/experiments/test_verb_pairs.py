import pytest

from causalweb.core.errors import InputError
from causalweb.core.experiments import samples
from causalweb.core.experiments.verb_pairs import VerbPair, count_verb_pairs, overlap, trend
from causalweb.core.stats import Estimate
from tests import planted


@pytest.fixture
def count(tmp_path):
    return lambda lines, **options: count_verb_pairs([planted.saved(tmp_path, lines)], **options)


def table(found, min_count=1):
    return [(p.first, p.second, p.causal, p.other, p.q.value) for p in found.ranked(min_count)]


def test_planted_pairs_have_the_q_of_the_formula(count):
    found = count(planted.verbs())
    near_one, near_minus_one = (
        (12 * 35 - 2 * 1) / (12 * 35 + 2 * 1),
        (2 * 6 - 12 * 30) / (2 * 6 + 12 * 30),
    )
    assert table(found) == [
        ("fall", "push", 12, 1, near_one),
        ("sing", "dance", 2, 30, near_minus_one),
    ]
    assert table(found, 10) == table(found)[:1]
    assert found.baseline == pytest.approx((1 - 31 / 36) / (1 + 31 / 36))
    assert found.other.curve() == [(1, 30), (2, 1)]


def test_workers_count_the_same(count):
    assert table(count(planted.verbs(), workers=2)) == table(count(planted.verbs(), workers=1))


def test_a_pair_is_ordered_counts_once_a_sentence_and_has_no_auxiliary(count):
    found = count(["Because she had laughed, he has cried and we cried.", "They were singing."])
    assert found.causal.pairs == {("laugh", "cry"): 1, ("cry", "cry"): 1}
    (example,) = found.causal.examples["laugh", "cry"]
    assert [example.sentence[start:end] for start, end in example.spans] == ["laughed", "cried"]
    assert found.causal.curve() == [(1, 1), (2, 1)]


@pytest.mark.parametrize(("options", "times"), [({"distinct": False}, 3), ({}, 1)])
def test_a_repeat_counts_only_on_request(count, options, times):
    side = count(["He fell because she pushed him."] * 3 + ["We left."], **options).causal
    assert (side.pairs["fall", "push"], side.sentences, side.repeats) == (times, times, 2)


def test_each_side_is_sampled_by_itself(count):
    found = count(planted.verbs(), sample=20)
    assert [(s.sentences, s.found) for s in (found.causal, found.other)] == [(14, 14), (20, 36)]


@pytest.mark.parametrize(
    ("line", "problem"),
    [("He fell and she ran.", "no sentence has"), ("He fell because she ran.", "every sentence")],
)
def test_a_one_sided_corpus_is_refused_before_any_parse(count, monkeypatch, line, problem):
    monkeypatch.delattr(samples, "find_pipeline")
    with pytest.raises(InputError, match=f'corpus.txt: {problem}.* "because"'):
        count([line])


def pair(name, causal, q):
    return VerbPair(name, "go", causal, 1, Estimate(q, (q - 0.15, q + 0.15), 1))


FADING = [
    pair(*row)
    for row in zip("abcde", (10, 19, 20, 49, 50), (0.9, 0.7, -0.5, 0.3, 0.1), strict=True)
]


def test_the_trend_bands_pairs_by_count():
    found = trend(FADING)
    assert [(b.least, b.most, b.pairs, b.above, b.below) for b in found.bands] == [
        (10, 19, 2, 2, 0),
        (20, 49, 2, 1, 1),
        (50, 50, 1, 0, 0),
    ]
    assert found.bands[0].quartiles == pytest.approx((0.75, 0.8, 0.85))
    assert found.correlation.value == -1
    assert trend([]).bands == []


def test_the_overlap_tells_the_top_from_the_merely_ranked():
    found = overlap(FADING, [FADING[4], FADING[0], pair("z", 10, 0.0), FADING[1]], top=3)
    assert (found.top, found.shared, found.ranked, found.correlation.n) == (3, [("a", "go")], 2, 3)
