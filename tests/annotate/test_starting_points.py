"""Each page that leads to a study hands over what it knows."""

import html
import re

import pytest

from annotate import queries
from causalweb.core.items import DirectionItem
from causalweb.datasets.actions import create_dataset
from causalweb.networks.actions import store_network
from tests.annotate.judges import as_typed
from tests.evaluation.conftest import CHOICES
from tests.factories import WEATHER, network_of


@pytest.fixture
def accept(network, staff_client):
    """Make the study that the form at an address offers. There is a second network, `mine`."""
    store_network(network_of(WEATHER | {("sun", "tan"): 2}), "mine")
    create_dataset("quiz", CHOICES)

    def make(address):
        staff_client.post(address, as_typed(staff_client.get(address).context["form"], slug="s"))
        study = queries.get_study("s")
        return study.question.name, study.size, study.network.name, study.systems

    return make


def test_from_a_datasets_page(accept, staff_client):
    [address] = re.findall(
        r'href="(/studies/-/new/[^"]+)', staff_client.get("/datasets/quiz/").text
    )
    assert accept(html.unescape(address)) == ("choice", 6, "starter", ["cs", "pmi"])


def test_from_a_selection_of_an_evaluations_items(accept, staff_client, drain):
    staff_client.post("/evaluations/start/", {"datasets": "quiz", "networks": "mine"})
    result = drain().results.get(system="cs")
    reply = staff_client.post(f"{result.get_absolute_url()}?show=wrong", {"name": "hard"})
    assert accept(reply.url) == ("choice", 1, "mine", ["cs"])


def test_from_sampled_edges(accept, staff_client, drain):
    form = {"name": "edges", "network": "mine", "size": 5, "min_count": 1}
    staff_client.post("/evaluations/edge-sample/", form)
    address = staff_client.get(drain().get_absolute_url()).context["result_url"]
    question, size, network, systems = accept(address)
    assert (question, size, network, set(systems)) == (
        "necessity",
        5,
        "mine",
        {"p-cause", "p-effect"},
    )


def test_from_sampled_directions(accept, staff_client):
    ways = [("rain", "mud"), ("damage", "storm"), ("sun", "tan")]
    create_dataset("ways", [DirectionItem(key=a, first=a, second=b, label="1") for a, b in ways])
    form = {"dataset": "ways", "network": "mine", "name": "sample", "size": 1, "controls": 1}
    address = staff_client.post("/evaluations/direction-sample/", form).url
    assert accept(address) == ("commonsense", 3, "mine", ["cs", "pmi"])
