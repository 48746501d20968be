from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from annotate.models import Study
from causalweb.core.errors import Conflict, InputError, NotFound
from causalweb.core.items import ChoiceItem, DirectionItem, PairItem
from causalweb.datasets import actions, queries
from causalweb.datasets.models import Dataset, Item

PAIR = PairItem(key="007", cause='a "b" \\ 雨', effect="null", tags=("x,y", "{z}"), votes={"no": 2})
CHOICE = ChoiceItem(key="1", premise="wet", asks_for="cause", first="rain", second="sun", label="1")
DIRECTION = DirectionItem(
    key="2", first="fire", second="ash", sentence="fire, ash", spans=((0, 4), (6, 9)), note="clear"
)


def keys(items):
    return [item.key for item in items]


@pytest.mark.parametrize("item", [PAIR, CHOICE, DIRECTION])
def test_an_item_comes_back_as_it_went_in(item):
    dataset = actions.create_dataset("one", [item])
    assert (dataset.kind, dataset.items.get().to_core()) == (item.kind, item)


def test_items_keep_their_order_across_batches(monkeypatch):
    monkeypatch.setattr(actions, "_BATCH", 2)
    dataset = actions.create_dataset("d", (PairItem(key=k, cause="a", effect="b") for k in "edcba"))
    assert list(dataset.items.values_list("position", "key")) == list(enumerate("edcba"))


def test_a_name_keeps_its_items(pairs):
    assert actions.create_dataset("pairs", queries.core_items(pairs.items.all())) == pairs
    with pytest.raises(Conflict, match="'pairs' is taken"):
        actions.create_dataset("pairs", [PAIR])
    actions.add_alias(pairs, "twin")
    with pytest.raises(Conflict, match="'twin' is taken"):
        actions.create_dataset("twin", [PAIR])
    assert Item.objects.count() == 20


@pytest.mark.django_db(transaction=True)
def test_two_who_store_the_same_at_once_get_one_dataset():
    def create(_):
        try:
            return actions.create_dataset("raced", [PAIR]).pk
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(create, range(4)))) == 1


@pytest.mark.parametrize(
    ("name", "items", "message"),
    [
        ("d", [], "at least one item"),
        ("d", [PAIR, CHOICE], "not choice and pair"),
        ("d", [PAIR, PAIR], "2 items have the id '007'"),
        ("a/b", [PAIR], "cannot be a name"),
    ],
)
def test_what_is_no_dataset_is_refused(name, items, message):
    with pytest.raises(InputError, match=message):
        actions.create_dataset(name, items)


def test_a_cancelled_import_leaves_nothing(monkeypatch):
    def cancel_midway(step, done=0, total=None):
        if done:
            raise KeyboardInterrupt

    monkeypatch.setattr(actions, "_BATCH", 1)
    with pytest.raises(KeyboardInterrupt):
        actions.create_dataset(
            "d", [PAIR, PairItem(key="2", cause="a", effect="b")], progress=cancel_midway
        )
    assert not Dataset.objects.exists()
    assert not Item.objects.exists()


def test_filters_and_counts(pairs):
    assert keys(queries.select_items(pairs, tag="fifth", label="no")) == ["p5", "p15"]
    assert keys(queries.select_items(pairs, q="EFFECT 19")) == ["p19"]
    assert keys(queries.select_items(pairs, q="p3")) == ["p3"]
    assert not queries.select_items(pairs, q="%")
    assert not queries.select_items(pairs, label="none")
    assert queries.tag_counts(pairs) == {"fifth": 4}
    assert queries.label_counts(pairs) == {"no": 10, "yes": 10}
    with pytest.raises(NotFound, match=r"no dataset 'pears'.*: pairs"):
        queries.get_dataset("pears")


def test_a_sample_follows_its_seed_and_keeps_its_parents_terms(pairs):
    def draw(name, size, seed, **filters):
        return actions.sample_dataset(pairs, name=name, size=size, seed=seed, **filters)

    sample = draw("a", 5, 1)
    assert (sample.size, sample.licence, sample.split) == (5, "CC0", "development")
    assert draw("b", 5, 1).digest == sample.digest != draw("c", 5, 2).digest
    assert set(keys(sample.items.all())) < set(keys(draw("d", 9, 1).items.all()))
    assert keys(draw("e", 2, 1, tag="fifth", label="no").items.all()) == ["p5", "p15"]
    with pytest.raises(InputError, match="5 cannot be drawn from 4 items"):
        draw("f", 5, 1, tag="fifth")


def test_a_dataset_in_use_stays(pairs):
    study = Study.objects.create(slug="study", title="A study", dataset=pairs)
    with pytest.raises(Conflict, match="used by the study 'A study'"):
        actions.delete_dataset(pairs)
    study.delete()
    actions.delete_dataset(pairs)
    assert not Item.objects.exists()


def test_the_practice_datasets_are_balanced_and_marked():
    actions.load_practice_datasets()
    for kind in ("choice", "direction", "pair"):
        dataset = queries.get_dataset(f"practice-{kind}")
        assert (dataset.kind, dataset.model_labelled) == (kind, True)
        assert list(Counter(item.label for item in dataset.items.all()).values()) == [15, 15]
    assert all(i.content["spans"] for i in queries.get_dataset("practice-direction").items.all())
