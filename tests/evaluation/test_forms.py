"""Forms that are sent from two tabs, are refused, or are opened again by their run."""

import pytest

from causalweb.datasets.actions import create_dataset
from causalweb.datasets.models import Dataset
from causalweb.evaluation.models import Result
from causalweb.evaluation.queries import times_run
from causalweb.networks.actions import store_network
from causalweb.runs.actions import cancel
from causalweb.runs.kinds import KINDS
from causalweb.runs.models import Run
from tests.claims import claim, network_with
from tests.evaluation.conftest import CHOICES, choice
from tests.pages import page_at

BOARD = "/evaluations/datasets/quiz/"
PLAN = {"datasets": ["quiz"], "networks": ["said"], "systems": ["cs", "pmi"], "tune_on": "dev"}
PLAN |= {
    "lambda": "0.0",
    "alpha": "0.5",
    "subset": "asks-for-cause",
    "seed": "3",
    "drop_shared": "on",
}
FORMS = {
    "start/": PLAN,
    "paper/": {"network": "said", "questions": "quiz", "seed": "3"},
    "disagreements/": {"dataset": "quiz", "systems": ["cs", "pmi"], "network": "said", "name": "x"},
    "edge-sample/": {
        "by": "lean",
        "network": "said",
        "size": "9",
        "min_count": "2",
        "seed": "3",
        "name": "x",
    },
    "claim-sample/": {
        "network": "said",
        "relation": "causes",
        "size": "9",
        "seed": "3",
        "name": "x",
    },
}


@pytest.fixture
def said(quiz):
    create_dataset("dev", [choice("1", "Damage.", "A flood.", "Sun.", "1")])
    claims = [claim("rain", "flood")]
    return store_network(network_with(claims), "said", said=claims)


def filled_in(page):
    """What the page's own form would send."""
    sent = page.find("main").sent
    del sent["csrfmiddlewaretoken"]
    return sent


def test_a_test_set_started_from_two_tabs_is_used_once(network, staff_client, admin_client, drain):
    held = create_dataset("held", CHOICES, split="test")
    plan = {"datasets": "held", "systems": "cs"}
    first = staff_client.post("/evaluations/start/", plan)
    second = admin_client.post("/evaluations/start/", plan, follow=True)
    assert second.request["PATH_INFO"] == first.url
    assert "under way already" in second.text
    drain()
    assert times_run(held) == 1
    assert "items, run 1 time" in staff_client.get("/evaluations/start/").text


@pytest.mark.parametrize("address", [*FORMS, "benchmarks/copa-dev/"])
def test_the_same_run_is_queued_once_unless_it_was_cancelled(said, staff_client, address):
    def start():
        return staff_client.post(f"/evaluations/{address}", FORMS.get(address)).url

    first = start()
    assert start() == first
    cancel(Run.objects.get())
    assert start() != first


def test_a_sample_that_is_made_already_is_no_failure(said, staff_client, drain):
    address, form = "/evaluations/claim-sample/", FORMS["claim-sample/"] | {"size": 1}
    run = staff_client.post(address, form).url
    drain()
    assert staff_client.post(address, form).url == run
    assert "Run again" not in staff_client.get(run).text

    staff_client.post("/datasets/x/delete/")
    assert "Run again" in staff_client.get(run).text
    create_dataset("x", CHOICES)
    assert "See the result" not in staff_client.get(run).text
    assert staff_client.post(address, form).status_code == 409


@pytest.mark.parametrize(("address", "form"), FORMS.items())
def test_a_run_opens_its_form_as_it_was_sent(said, staff_client, address, form):
    staff_client.post(f"/evaluations/{address}", form)
    run = Run.objects.get()
    page = page_at(staff_client, KINDS[run.kind].form_url(run))
    shown = {k: v for k, v in filled_in(page).items() if k != "offers_networks"}
    assert shown == {k: v if isinstance(v, list) else [v] for k, v in form.items()}


@pytest.mark.parametrize(
    ("address", "change"),
    [
        ("paper/", {"questions": "nothing"}),
        ("paper/", {"judgments": "quiz"}),
        ("disagreements/", {"systems": ["cs"]}),
        ("disagreements/", {"name": "quiz"}),
        ("edge-sample/", {"network": "nothing"}),
        ("edge-sample/", {"name": "a b"}),
        ("claim-sample/", {"network": "starter"}),
        ("claim-sample/", {"size": "0"}),
    ],
)
def test_a_refusal_names_its_field_and_keeps_the_rest(said, staff_client, address, change):
    reply = staff_client.post(f"/evaluations/{address}", FORMS[address] | change)
    assert [refusal.field for refusal in reply.context["refusals"]] == list(change)
    assert reply.context["entered"]["network"] == change.get("network", "said")
    assert not Run.objects.exists()


@pytest.mark.parametrize(("count", "words"), [(0, "none"), (1, "1"), (13, "13")])
def test_too_few_or_too_many_ticks_are_refused_and_kept(quiz, evaluate, staff_client, count, words):
    for seed in (0, 1):
        evaluate("quiz", seed=seed)
    ticked = [str(pk) for pk in Result.objects.values_list("pk", flat=True)[:count]]
    addresses = [f"{BOARD}?compare=1" + "".join(f"&results={pk}" for pk in ticked)]
    if ticked:
        addresses.append(staff_client.get("/evaluations/compare/", {"results": ticked}).url)

    for address in addresses:
        page = page_at(staff_client, address, status=400)
        boxes = [box.attributes for box in page.find(".results").find_all("input")]
        assert f"Tick 2 to 12 systems. You have ticked {words}." in page.find(".error").text
        assert {box["value"] for box in boxes if "checked" in box} == set(ticked)


def test_a_comparison_of_nothing_leads_to_the_leaderboards(quiz, evaluate, staff_client):
    evaluate("quiz", systems="cs")
    assert page_at(staff_client, "/evaluations/compare/").link("quiz") == BOARD
    page = page_at(staff_client, "/evaluations/compare/?results=0&results=-1", status=404)
    assert (page.link("quiz"), "may have been deleted" in page.text) == (BOARD, True)


def test_items_go_to_a_study_under_a_name_that_is_free(quiz, evaluate, staff_client):
    create_dataset("quiz-wrong", CHOICES[:1])
    address = evaluate("quiz", systems="cs")["cs"].get_absolute_url() + "?show=wrong"
    [refusal] = staff_client.post(address, {"name": "quiz-wrong"}).context["refusals"]
    assert refusal.field == "name"

    reply = staff_client.post(address, filled_in(page_at(staff_client, address)), follow=True)
    assert "The items are saved as the dataset quiz-wrong-2." in reply.text
    assert Dataset.objects.get(name="quiz-wrong-2").size == 1
