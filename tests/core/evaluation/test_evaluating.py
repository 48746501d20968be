from dataclasses import replace
from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st

from causalweb.core.errors import InputError
from causalweb.core.evaluation import evaluate, tune
from causalweb.core.items import Kind
from causalweb.core.network import Weights
from causalweb.core.systems import Resources, create_system, system_classes
from causalweb.core.text import default_lexicon
from tests.evaluation.conftest import CHOICES, choice, pairs
from tests.factories import WEATHER, network_of

QUICK = [
    name
    for name, system in system_classes().items()
    if Kind.CHOICE in system.kinds and not (system.is_slow or system.missing())
]
TEXTS = st.lists(st.sampled_from(["rain", "flood", "mud", "storm", "damage", "song"]), min_size=1)
TEXTS = TEXTS.map(" ".join)
ITEMS = st.builds(
    choice, st.just("1"), *[TEXTS] * 3, st.sampled_from("12"), st.sampled_from(["cause", "effect"])
)


def system(name, weights=Weights(), edges=WEATHER):  # noqa: B008
    training = pairs(("rain", "flood", "yes"))
    resources = Resources(counts=network_of(edges), lexicon=default_lexicon(), training=training)
    return create_system(name, resources, weights)


def test_a_tie_earns_half_and_an_unlabelled_item_is_left_out():
    scored = evaluate(system("cs"), CHOICES)
    figures = scored.figures
    assert (figures.n, figures.covered, figures.ties) == (5, 4, 2)
    assert (figures.accuracy.value, figures.accuracy_covered.value) == (0.6, 0.625)
    assert {tag: found.accuracy.value for tag, found in scored.by_tag().items()} == {
        "asks-for-cause": 0.5,
        "asks-for-effect": 1,
    }


@pytest.mark.parametrize("name", QUICK)
@given(items=st.lists(ITEMS, min_size=1, max_size=4), drop_shared=st.booleans())
def test_swapping_the_alternatives_changes_no_accuracy(name, items, drop_shared):
    swapped = [
        replace(item, first=item.second, second=item.first, label="21"[item.label == "2"])
        for item in items
    ]
    scoring = partial(evaluate, system(name), drop_shared=drop_shared)
    assert scoring(items).figures == scoring(swapped).figures


def test_a_shared_term_is_dropped_in_any_inflection():
    item = choice("1", "A flood.", "Floods and rain.", "Rain and a storm.", "2")
    [kept], [dropped] = (
        evaluate(system("cs"), [item], drop_shared=drop).predictions for drop in (False, True)
    )
    assert all(kept.scores)
    assert dropped.scores == (0, 0)


def tuned(items, **options):
    def evaluate_at(weights):
        return evaluate(system("cs", weights, **options), items)

    return tune(evaluate_at, Weights(), choose_threshold=items[0].kind == "pair")


def test_tuning_finds_the_lambda_that_the_items_need():
    # Rain is the commoner cause, so only necessity forgives it.
    edges = {("rain", "flood"): 8, ("rain", "mud"): 32, ("dam", "flood"): 1, ("dam", "lake"): 1}
    for label, lambda_ in (("1", 0.9), ("2", 0.8)):
        tuning = tuned([choice("1", "A flood.", "Rain.", "A dam.", label)], edges=edges)
        assert tuning.weights.lambda_ == lambda_
        assert tuning.sweep[lambda_].accuracy.value == 1
        assert len(tuning.sweep) == 11


def test_pairs_have_an_accuracy_only_with_a_threshold():
    items = pairs(("rain", "mud", "yes"), ("flood", "rain", "yes"), ("mud", "storm", "no"))
    untuned = evaluate(system("cs"), items).figures
    assert (untuned.auc.value, untuned.accuracy.value) == (1, None)
    threshold = tuned(items).threshold
    assert evaluate(system("cs"), items, threshold=threshold).figures.accuracy.value == 1
    with pytest.raises(InputError, match="every item is positive"):
        tuned(items[:2])
