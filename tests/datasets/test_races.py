"""Real threads, each with its own connection and transaction."""

import pytest

from causalweb.core.errors import Conflict
from causalweb.datasets import actions, imports, queries
from causalweb.datasets.models import Dataset, Item
from tests.datasets.conftest import PUBLISHED
from tests.datasets.races import while_uncommitted
from tests.datasets.test_api import API, post_file

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def ways(command, staff_client, write, publisher, drain, monkeypatch):
    """Each way to import the same items, as a function of their name."""
    path = write(PUBLISHED, "data/mini/mini.txt")

    def by_page(name):
        with path.open("rb") as file:
            preview = staff_client.post("/datasets/-/upload/", {"files": file}).url
        assert staff_client.post(preview, {"name": name}).status_code == 302

    def by_api(name):
        assert post_file(staff_client, PUBLISHED.decode(), name=name).status_code == 200

    def by_run(name):
        monkeypatch.setattr(imports, "QUICK_BYTES", 1)
        assert post_file(staff_client, PUBLISHED.decode(), name=name).status_code == 202
        assert drain().result["created"] is False

    def by_catalog(name):
        assert staff_client.post(f"{API}-/catalog/mini/", {"name": name}).status_code == 200

    return {
        "function": lambda name: imports.import_files(name, [path]),
        "command": lambda name: command("import_items", path, "--name", name),
        "page": by_page,
        "api": by_api,
        "run": by_run,
        "catalog": by_catalog,
    }


@pytest.mark.parametrize("way", ["command", "page", "api", "run", "catalog"])
def test_the_same_items_under_two_names_at_once_are_stored_once(ways, way):
    while_uncommitted(lambda: ways["function"]("first"), lambda: ways[way]("second"))
    assert list(Dataset.objects.values_list("name", "aliases")) == [("first", ["second"])]
    assert Item.objects.count() == 1


def test_an_import_stores_the_items_anew_if_their_dataset_is_being_deleted(ways):
    ways["function"]("old")
    old = queries.get_dataset("old")
    imported = while_uncommitted(
        lambda: actions.delete_dataset(old), lambda: ways["function"]("new")
    )
    assert (imported["name"], imported["created"]) == ("new", True)
    assert Item.objects.count() == 1


@pytest.mark.parametrize(
    "write_to",
    [
        lambda dataset: actions.add_alias(dataset, "other"),
        lambda dataset: actions.move_alias(dataset, "other"),
        lambda dataset: actions.sample_dataset(dataset, name="other", size=2, seed=0),
        lambda dataset: actions.create_dataset("pairs", queries.core_items(dataset.items.all())),
    ],
)
def test_a_write_to_a_dataset_that_is_being_deleted_is_a_conflict(pairs, write_to):
    with pytest.raises(Conflict, match="just deleted the dataset 'pairs'"):
        while_uncommitted(
            lambda: actions.delete_dataset(queries.get_dataset("pairs")), lambda: write_to(pairs)
        )
    assert not Dataset.objects.exists()
