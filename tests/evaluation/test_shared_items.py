"""Datasets that hold the same items, under whatever ids."""

from dataclasses import replace

import pytest

from causalweb.core.errors import Conflict, InputError
from causalweb.datasets.actions import create_dataset, delete_dataset, sample_dataset
from causalweb.evaluation.actions import delete_results
from causalweb.evaluation.plans import Plan
from causalweb.evaluation.publishing import publish
from causalweb.evaluation.queries import leaderboard, times_run
from tests.evaluation.conftest import choice, pairs

ITEMS = [choice(f"q{n}", f"Mud {n}.", "Rain.", "Sun.", "12"[n % 2]) for n in range(30)]
SCORED = [("rain", "flood", "yes"), ("sun", "mud", "no")]


def renumbered(items):
    return [replace(item, key=str(n), premise=item.premise.upper()) for n, item in enumerate(items)]


def test_nothing_is_tuned_on_an_item_that_is_scored(network, evaluate):
    own = [("storm", "damage", "yes"), ("song", "joy", "no")]
    create_dataset("held", pairs(*SCORED))
    create_dataset("clean", pairs(*own))
    create_dataset("mixed", pairs(("Rain", "flood!", "yes"), *own))
    clean, mixed = (evaluate("held", systems="cs", tune_on=n)["cs"] for n in ("clean", "mixed"))
    assert (mixed.sweep, mixed.threshold, mixed.warnings) == (clean.sweep, clean.threshold, [])


def test_a_copy_of_the_scored_items_leaves_nothing_to_tune_on(network):
    held, copy = create_dataset("held", pairs(*SCORED)), create_dataset("c", pairs(*SCORED[::-1]))
    with pytest.raises(InputError, match="shares a cause and effect with held"):
        Plan(datasets=[held], networks=[network], tune_on=copy).checked()


def test_a_test_set_and_its_samples_and_copies_share_their_uses(network, evaluate):
    exam = create_dataset("exam", ITEMS, split="test")
    others = [choice(f"o{n}", f"Rust {n}.", "Rain.", "Sun.", "1") for n in range(4)]
    other = create_dataset("other", [*others, ITEMS[0]], split="test")
    evaluate("exam", systems="chance")
    sample = sample_dataset(exam, name="sample", size=5, seed=0)
    assert times_run(sample) == 1
    create_dataset("copy", renumbered(ITEMS))
    evaluate("sample", systems="chance"), evaluate("copy", "exam", systems="chance")
    assert [times_run(each) for each in (exam, sample, other)] == [3, 3, 0]
    delete_results(sample.results.all())
    delete_dataset(sample)
    assert times_run(exam) == 3


def test_a_renumbered_copy_cannot_single_out_an_item_in_public(network, evaluate):
    exam, nearly = create_dataset("exam", ITEMS), create_dataset("nearly", renumbered(ITEMS[1:]))
    copy = create_dataset("copy", renumbered(ITEMS))
    evaluate("exam", "nearly", "copy", systems="cs")
    publish(leaderboard(exam)), publish(leaderboard(copy))
    with pytest.raises(Conflict, match="differs in fewer than 10 items"):
        publish(leaderboard(nearly))
