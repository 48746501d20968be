"""The first start, and the first one after an upgrade."""

import json

import pytest

from annotate.actions.ratings import attach_ratings
from annotate.models import Study
from causalweb.core.errors import CausalwebError
from causalweb.core.stats import Level, Ratings
from causalweb.datasets.actions import create_dataset
from causalweb.datasets.models import Dataset
from causalweb.evaluation.paper.reproduction import start_reproduction
from causalweb.evaluation.samples import start_edge_sample
from causalweb.networks import actions, starter
from causalweb.networks.models import Network
from causalweb.web.setup import prepare
from tests.evaluation.conftest import offline, pairs  # noqa: F401
from tests.factories import network_of

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("new_starter")]
SAMPLE = {"by": "strength", "size": 6, "min_count": 1, "seed": 0}


@pytest.fixture
def old():
    network = actions.store_network(network_of(), "starter")
    actions.change_network(network, published=True)
    return network


def rated():
    dataset = create_dataset("items", pairs(("rain", "mud", None), ("mud", "rain", None)))
    ratings = Ratings.from_rows([(item, judge, "yes") for item in "01" for judge in "ab"])
    return attach_ratings("rated", dataset, ratings, Level.NOMINAL)


def test_a_new_database_gets_one_starter_and_a_practice_network_with_claims():
    prepare()
    found = Network.objects.values_list("name", "claims", "published")
    assert list(found) == [("starter", 1, True), ("practice", 1, True)]


def test_a_start_without_the_pipeline_goes_on_and_says_so(monkeypatch):
    def fail(*arguments):
        raise CausalwebError("Install it with: this command")

    monkeypatch.setattr(actions, "find_pipeline", fail)
    prepare()
    assert "no claims" in Network.objects.get(name="practice").warning


def test_the_old_starter_takes_a_free_name(old, new_starter):
    actions.store_network(network_of({("a", "b"): 1}), "starter-0.1.0")
    actions.change_network(old, published=False)
    starter.load_starter()
    starter.load_starter()

    assert Network.objects.get(pk=old.pk).name == "starter-0.1.0-2"
    new = Network.objects.get(name="starter")
    assert (new.digest, new.published, Network.objects.count()) == (new_starter.digest, False, 3)


@pytest.mark.usefixtures("offline")
def test_runs_and_their_results_keep_the_old_starter(old, staff, drain):
    start_reproduction(network=old)
    paper = drain()
    start_edge_sample(network=old, name="edges", user=staff, **SAMPLE)

    starter.load_starter()

    sample = drain()
    assert (sample.error, sample.arguments["network"]) == ("", "starter-0.1.0")
    assert old.digest[:12] in Dataset.objects.get(name="edges").source
    paper.refresh_from_db()
    assert paper.result["network"] == {"name": "starter-0.1.0", "digest": old.digest}
    result = json.dumps(paper.result)
    assert '"/networks/starter-0.1.0/"' in result
    assert "/starter/" not in result


def test_ratings_and_their_archive_keep_the_old_starter(old, command, tmp_path, staff_client):
    rated()
    command("export_study", "rated", tmp_path / "rated.zip")
    starter.load_starter()
    Study.objects.update(slug="first")
    command("import_study", tmp_path / "rated.zip")

    assert [study.network for study in Study.objects.all()] == [old, old]
    page = staff_client.get("/studies/rated/findings/systems/").text
    assert "Scores come from the network starter-0.1.0" in page
