import pytest
from django.core.management import CommandError

from causalweb.core.progress import silent
from causalweb.datasets.actions import create_dataset, load_practice_datasets
from causalweb.evaluation import actions, queries
from causalweb.evaluation.models import Result
from causalweb.evaluation.serializers import parse_plan
from causalweb.networks.actions import store_network
from causalweb.runs.execution import Cancelled
from causalweb.runs.models import Run
from causalweb.systems.models import Prediction
from tests.claims import claim, network_with
from tests.evaluation.conftest import CHOICES, choice, pairs
from tests.factories import network_of


def test_one_click_runs_every_quick_system_on_the_practice_items(network, evaluate, staff_client):
    load_practice_datasets()
    for kind in ("choice", "direction", "pair"):
        assert f'name="datasets" value="practice-{kind}"' in staff_client.get("/evaluations/").text
        results = evaluate(f"practice-{kind}")
        assert {"cs", "pmi", "p-cause", "chance", "majority", "role-prior"} <= set(results)
        page = staff_client.get(f"/evaluations/runs/{results['cs'].run_id}/")
        assert "A model labelled these items" in page.text


def test_page_admin_api_and_command_give_the_same_figures(
    quiz, evaluate, admin_client, staff_client, command, drain
):
    evaluate("quiz")
    admin_client.post(
        "/admin/datasets/dataset/", {"action": "evaluate", "_selected_action": quiz.pk}
    )
    asked = {"datasets": ["quiz"], "systems": ["cs"]}
    assert staff_client.post("/api/v1/evaluations/", asked, "application/json").status_code == 202
    [result_id] = drain().result["results"]
    printed = command("evaluate", "quiz")

    overall = [result.overall for result in Result.objects.filter(system__name="cs")]
    assert overall == [overall[0]] * 4
    served = staff_client.get(f"/api/v1/evaluations/results/{result_id}/").json()
    assert served["figures"].items() <= printed.items()
    assert [printed[key] for key in ("n", "covered", "ties", "accuracy")] == [5, 4, 2, 0.6]
    assert (served["dataset"]["digest"], served["lambda"], served["seed"]) == (quiz.digest, 0.9, 0)
    assert served["network"]["digest"] == network_of().digest


def test_a_system_runs_once_for_each_network_that_it_reads(quiz, evaluate):
    store_network(network_of({("sun", "mud"): 1}), "dry")
    evaluate("quiz", networks=["starter", "dry"], systems=["cs", "chance"])
    assert [(r.label, r.figures.accuracy.value) for r in queries.leaderboard(quiz).results] == [
        ("Causal strength (starter, λ 0.9)", 0.6),
        ("Chance", 0.5),
        ("Causal strength (dry, λ 0.9)", 0.4),
    ]


def test_tuning_is_recorded_and_runs_of_a_test_set_are_counted(network, evaluate, staff_client):
    create_dataset("dev", [choice("1", "Damage.", "A flood.", "Sun.", "1")], split="development")
    create_dataset("held", CHOICES, split="test")
    result = evaluate("held", systems="cs", tune_on="dev")["cs"]
    page = staff_client.get(result.get_absolute_url())

    assert (str(result.tuned_on), len(result.sweep)) == ("dev", 11)
    assert "has been run 1 time." in page.text
    assert "A vandal" not in page.text
    assert "A vandal" in staff_client.get(result.get_absolute_url(), {"show": "all"}).text

    staff_client.post(f"/evaluations/results/{result.pk}/delete/")
    assert not Result.objects.exists()
    evaluate("held")
    assert "has been run 2 times." in staff_client.get("/evaluations/datasets/held/").text


def test_a_system_that_has_seen_an_item_is_flagged(network, evaluate, staff_client):
    create_dataset("conceptnet-train", pairs(("Rain", "mud", "yes"), ("sun", "tan", "yes")))
    create_dataset("ours", pairs(("rain", "mud", "yes"), ("mud", "rain", "no")))
    results = evaluate("ours")
    assert results["conceptnet"].warnings[0].startswith("1 of the 2 items share")
    assert results["cs"].warnings == []
    assert "has seen items" in staff_client.get("/evaluations/datasets/ours/").text


@pytest.mark.parametrize(
    ("form", "message"),
    [
        ({"datasets": "nothing"}, "There is no dataset"),
        ({"datasets": "blank"}, "has no gold labels"),
        ({"systems": "magic"}, "No system is called"),
        ({"subset": "rare"}, "Its tags: asks-for-cause, asks-for-effect"),
        ({"lambda": "1.5"}, "from 0 to 1"),
        ({"alpha": "2"}, "from 0 to 1"),
        ({"seed": "x"}, "not a whole number"),
        ({"networks": "nothing"}, "There is no network"),
        ({"tune_on": "held"}, "it is a test set"),
        ({"tune_on": "quiz"}, "the items that chose them"),
    ],
)
def test_a_bad_plan_is_refused_before_it_is_queued(quiz, staff_client, form, message):
    create_dataset("blank", CHOICES[-1:])
    create_dataset("held", CHOICES[:2], split="test")
    reply = staff_client.post("/evaluations/start/", {"datasets": "quiz", **form})
    assert reply.status_code in (400, 404)
    [refusal] = reply.context["refusals"]
    assert (refusal.field, message in refusal.message) == (*form, True)
    assert not Run.objects.exists()


def test_a_run_that_stops_midway_leaves_no_result(quiz):
    def cancel_at_the_last(step, done=0, total=None):
        if "Without the premise" in step:
            raise Cancelled

    plan = parse_plan({"datasets": ["quiz"]})
    with pytest.raises(Cancelled):
        actions.start_evaluation(plan, watch=cancel_at_the_last)
    assert (Result.objects.count(), queries.times_run(quiz)) == (0, 0)
    assert Prediction.objects.filter(system__name="cs").count() == quiz.labelled
    assert actions.start_evaluation(plan, watch=silent).results.exists()


@pytest.mark.parametrize(
    ("route", "asked"),
    [
        ("", {"datasets": ["quiz"], "networks": ["dry"]}),
        ("disagreements/", {"dataset": "quiz", "network": "dry", "systems": ["cs", "pmi"]}),
        ("paper/", {"questions": "quiz", "network": "dry"}),
    ],
)
def test_what_a_queued_run_needs_is_not_deleted(quiz, staff_client, route, asked):
    store_network(network_of({("sun", "mud"): 1}), "dry")
    run = staff_client.post(f"/api/v1/evaluations/{route}", asked | {"name": "new"}).json()
    addresses = ("/api/v1/datasets/quiz/", "/api/v1/networks/dry/")
    for reply in map(staff_client.delete, addresses):
        assert (reply.status_code, run["title"] in reply.json()["detail"]) == (409, True)

    staff_client.post(f"/api/v1/runs/{run['id']}/cancel/")
    assert [reply.status_code for reply in map(staff_client.delete, addresses)] == [204, 204]


def test_a_benchmark_that_cannot_be_had_says_where_to_put_it(network, offline, staff_client, drain):
    staff_client.post("/evaluations/benchmarks/copa-dev/")
    assert "copa-dev.xml could not be downloaded" in drain().error


def test_the_command_words_a_refusal(quiz, command):
    with pytest.raises(CommandError, match="No system is called 'magic'"):
        command("evaluate", "quiz", "--system", "magic")


@pytest.mark.parametrize(
    "arguments",
    [["evaluate", "quiz"], ["reproduce_paper"], ["score", "Rain.", "A flood."]],
    ids=lambda arguments: arguments[0],
)
def test_a_network_without_word_pairs_is_refused(quiz, command, arguments):
    store_network(network_with([claim("rain", "flood")], {}), "links")
    with pytest.raises(CommandError, match="needs word pairs, and links has only claims"):
        command(*arguments, "--network", "links")
