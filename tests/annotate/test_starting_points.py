"""Each page that leads to a study hands over what it knows."""

import html
import re

import pytest

from annotate import queries
from annotate.actions.judges import add_judges
from annotate.actions.studies import set_state, update_study
from causalweb.core.items import DirectionItem
from causalweb.datasets.actions import create_dataset
from causalweb.evaluation.actions import delete_results
from causalweb.evaluation.models import Result
from causalweb.networks.actions import store_network
from causalweb.systems.predictions import predictions
from tests.annotate.judges import Script, as_typed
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
    result = drain().results.get(system__name="cs")
    reply = staff_client.post(f"{result.get_absolute_url()}?show=wrong", {"name": "hard"})
    assert accept(reply.url) == ("choice", 1, "mine", [result.reference])


def test_a_study_shows_exactly_the_settings_that_were_compared(accept, staff_client, drain):
    results = []
    for network, lambda_ in (("starter", 0.1), ("mine", 0.9)):
        asked = {"datasets": "quiz", "networks": network, "systems": "cs", "lambda": lambda_}
        staff_client.post("/evaluations/start/", asked)
        results.append(drain().results.get())
    compared = f"/evaluations/compare/?results={results[0].pk}&results={results[1].pk}&show=all"
    accept(staff_client.post(compared, {"name": "both"}).url)
    expected = [(r.label, predictions(r.system, CHOICES[:1])[0].scores) for r in results]
    assert expected[0][1] != expected[1][1]

    delete_results(Result.objects.all())
    shown = {"reveal": "before", "shuffle_items": False, "shuffle_options": False}
    study = update_study(queries.get_study("s"), **shown)
    set_state(study, "open")

    [judge] = map(Script, add_judges(study, ["Ann"]))
    assert expected == [
        (each["title"], tuple(option["score"] for option in each["alternatives"]))
        for each in judge.next()["scores"]
    ]
    assert "the study" in staff_client.delete("/api/v1/networks/mine/").json()["detail"]


def test_judges_are_not_shown_the_result_that_read_gold_labels(accept, staff_client, drain):
    staff_client.post("/evaluations/start/", {"datasets": "quiz", "systems": "majority"})
    asked = {"slug": "s", "dataset": "quiz", "systems": [drain().results.get().reference]}
    reply = staff_client.post("/api/v1/studies/", asked, "application/json")
    assert (reply.status_code, "No system called 'majority@" in reply.text) == (400, True)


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
