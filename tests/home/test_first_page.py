from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from annotate.actions.judges import add_judges
from annotate.actions.studies import create_study, load_practice_studies, set_state
from annotate.presets import new_study
from causalweb.core.progress import silent
from causalweb.datasets.actions import load_practice_datasets
from causalweb.evaluation.actions import start_evaluation
from causalweb.evaluation.serializers import parse_plan
from causalweb.networks.actions import store_network
from causalweb.runs.models import Run
from tests.annotate.judges import Script, quiz_of
from tests.explorer.networks import publish
from tests.factories import network_of
from tests.pages import page_at


@pytest.fixture
def network(db):
    return publish(store_network(network_of(), "starter"))


def listed(client, section):
    return [row.text for row in page_at(client, "/").find(f"#{section}").find_all("li")]


def next_step(client):
    steps = page_at(client, "/").find(".first-steps").find_all("li")
    return [step.find("a").attributes["href"] for step in steps if "Next step" in step.text]


def evaluate(dataset):
    start_evaluation(parse_plan({"datasets": [dataset.name], "systems": ["cs"]}), watch=silent)


def run(title, state, *, days_ago=0):
    ended_at = timezone.now() - timedelta(days=days_ago)
    return Run.objects.create(kind="harvest", title=title, state=state, ended_at=ended_at)


def test_visitors_get_the_explorer_and_staff_reach_it_at_once(client, staff_client, network):
    assert page_at(client, "/").find("h1").text == "What causes what?"
    page = page_at(staff_client, "/")
    assert page.find("h1").text == "Your work"
    assert page.link("Explore") == "/explore/starter/"
    assert page.find(".search").attributes["action"] == "/explore/starter/search/"
    elsewhere = page_at(staff_client, "/runs/").link("Explore")
    assert staff_client.get(elsewhere).url == "/explore/starter/"


def test_it_needs_no_network(staff_client):
    assert (
        "Nothing to explore yet"
        in staff_client.get(page_at(staff_client, "/").link("Explore")).text
    )


def test_each_step_leads_to_the_next(staff_client, network):
    load_practice_datasets()
    load_practice_studies()
    assert next_step(staff_client) == ["/datasets/#catalog"]
    dataset = quiz_of(4)
    assert next_step(staff_client) == ["/studies/-/new/"]
    study = create_study(new_study("pilot", dataset, per_item=2))
    assert next_step(staff_client) == ["/studies/pilot/"]

    set_state(study, "open")
    Script(*add_judges(study, ["Ann"])).answer_all()
    assert listed(staff_client, "studies") == ["pilot Open 4 of 8 answers · 1 judge"]
    assert next_step(staff_client) == ["/evaluations/"]

    evaluate(dataset)
    assert next_step(staff_client) == []
    [result] = listed(staff_client, "results")
    assert "% on 4 items · Causal strength" in result


def test_it_shows_active_runs_and_failures_that_are_recent_and_not_tried_again(staff_client):
    run("Old", "failed", days_ago=4), run("Mended", "failed"), run("Mended", "done")
    run("Broken", "failed"), run("Waiting", "queued"), run("Dropped", "cancelled")
    assert listed(staff_client, "runs") == ["Waiting Queued", "Broken Failed"]


def test_it_is_asked_for_again_only_while_a_run_is_active(staff_client, client):
    assert "hx-get" not in staff_client.get("/").text
    run("Waiting", "queued")
    address = page_at(staff_client, "/").find("#under-way").attributes["hx-get"]
    assert "Waiting" in staff_client.get(address).text
    signed_out = client.get(address)
    assert (signed_out["HX-Refresh"], signed_out.text) == ("true", "")


def test_more_work_takes_no_more_queries(staff_client, network):
    def queries_after(*sizes):
        for size in sizes:
            set_state(create_study(new_study(f"of-{size}", dataset := quiz_of(size))), "open")
            evaluate(dataset)
            run(f"Of {size}", "queued"), run(f"Of {size} too", "failed")
        with CaptureQueriesContext(connection) as queries:
            staff_client.get("/")
        return len(queries)

    assert queries_after(2) == queries_after(3, 4) <= 15


def test_experiments_are_under_evaluate(staff_client):
    links = page_at(staff_client, "/experiments/").find(".masthead").find("nav").find_all("a")
    assert "Experiments" not in [link.text for link in links]
    assert [link.text for link in links if "aria-current" in link.attributes] == ["Evaluate"]
