"""A deletion says what it does, before and after, and leaves no link to what is gone."""

from urllib.parse import urljoin, urlsplit

import pytest

from causalweb.core.items import DirectionItem, PairItem
from causalweb.datasets.actions import create_dataset, delete_dataset
from causalweb.evaluation.models import PublishedBoard, Result
from causalweb.evaluation.paper.sections import Workbench
from causalweb.evaluation.queries import times_run
from causalweb.experiments.models import Training
from causalweb.networks.actions import store_network
from causalweb.runs.models import Run
from causalweb.systems.actions import add_chat_model
from causalweb.systems.models import System
from tests.endpoint import endpoint
from tests.evaluation.conftest import CHOICES, pairs
from tests.evaluation.studies import study_of
from tests.evaluation.test_publishing import ITEMS
from tests.factories import WEATHER, network_of
from tests.pages import page_at, parsed

__all__ = ["endpoint"]

_WALKED = ("/evaluations/", "/datasets/", "/runs/", "/published/")


@pytest.fixture
def add_answers(command, tmp_path):
    def add(dataset):
        rows = "".join(f"{item.key},1\n" for item in dataset.items.all())
        (tmp_path / "mine.csv").write_text(f"id,answer\n{rows}")
        command("evaluate", dataset.name, "--answers", tmp_path / "mine.csv")
        return System.objects.get(name="mine")

    return add


def question_at(client, address):
    [button] = page_at(client, address).find_all(".danger")
    return button.attributes["data-confirm"]


def dead_links(client):
    """Follows every link of these apps' pages. Of a page's many queries, one stands for all."""
    waiting, seen, dead = [(start, "") for start in _WALKED], set(), []
    while waiting:
        address, source = waiting.pop()
        path = urlsplit(address).path
        if (key := address if path == "/studies/-/new/" else path) in seen:
            continue
        seen.add(key)
        reply = client.get(address, follow=True)
        if reply.status_code != 200:
            dead.append((source, address))
        elif path.startswith(_WALKED) and reply["Content-Type"].startswith("text/html"):
            links = parsed(reply.text).find("main").find_all("a")
            waiting += [(urljoin(address, link.attributes["href"]), address) for link in links]
    return dead


def test_an_earlier_result_is_announced_before_and_after(quiz, evaluate, staff_client):
    earlier, middle, latest = (evaluate("quiz", systems=["cs", "pmi"]) for _ in range(3))
    assert "back" not in question_at(staff_client, earlier["cs"].get_absolute_url())

    run = f"/evaluations/runs/{latest['cs'].run_id}/"
    several = "come back to the leaderboard: Causal strength, PMI."
    one = "comes back to the leaderboard: Causal strength (starter, λ 0.9), with 60.0%, from "
    for page, sentence in ((run, several), (middle["cs"].get_absolute_url(), one)):
        assert sentence in question_at(staff_client, page)
        assert sentence in staff_client.post(f"{page}delete/", follow=True).text
    assert "deleted already" in staff_client.post(f"{page}delete/", follow=True).text


def test_no_deletion_lowers_or_hides_the_count_of_a_test_set(network, evaluate, staff_client):
    held = create_dataset("held", CHOICES, split="test")
    run = f"/evaluations/runs/{evaluate('held', systems='cs')['cs'].run_id}/"
    assert "with 1 result? The count of runs on the test set stays" in question_at(
        staff_client, run
    )
    staff_client.post(f"{run}delete/")
    assert "has been run 1 time." in staff_client.get("/evaluations/datasets/held/").text

    delete_dataset(held)
    assert times_run(create_dataset("renamed", CHOICES, split="test")) == 1


def test_a_dataset_lists_all_that_use_it(quiz, evaluate, staff_client):
    evaluate("quiz")
    users = [*Result.objects.all(), study_of(quiz, "121212")]
    listed = page_at(staff_client, "/datasets/quiz/").find("#deleting")
    assert len(users) > 8
    assert {a.attributes["href"] for a in listed.find_all("a")} == {
        user.get_absolute_url() for user in users
    }
    assert not listed.find_all("button")


def test_a_dataset_names_its_classifier_its_system_and_its_answers(
    network, add_answers, staff_client
):
    examples = create_dataset("conceptnet-train", pairs(("rain", "mud", "yes"), ("a", "b", "no")))
    Training.objects.create(dataset=examples, recipe={}, trials=[])
    add_answers(examples).results.all().delete()

    before = question_at(staff_client, "/datasets/conceptnet-train/")
    after = staff_client.post("/datasets/conceptnet-train/delete/", follow=True).text
    for words in ("2 items and 1 classifier", "cannot run without it", "The uploaded answers"):
        assert (words in before, words in after) == (True, True), words


def test_answers_say_what_goes_with_them_and_a_study_keeps_them(network, add_answers, staff_client):
    exam, board = create_dataset("exam", ITEMS), "/evaluations/datasets/exam/"
    system = add_answers(exam)
    staff_client.post(f"{board}publish/")
    study_of(exam, systems=["mine"])

    assert "with 1 result and 1 published row? A study that shows" in question_at(
        staff_client, board
    )
    staff_client.post(f"{board}systems/{system.pk}/remove/")
    assert (Result.objects.count(), PublishedBoard.objects.count()) == (0, 0)


def test_no_page_links_to_what_has_been_deleted(
    quiz, offline, endpoint, add_answers, staff_client, drain, monkeypatch
):
    def post(address, form=None):
        assert staff_client.post(address, form).status_code == 302, address
        return drain()

    store_network(network_of(WEATHER | {("sun", "tan"): 4}, groups={"if": WEATHER}), "sunny")
    semeval = DirectionItem(key="1", first="rain", second="mud", label="1", tags=("single-word",))
    benchmarks = {"semeval": create_dataset("semeval", [semeval])}
    monkeypatch.setattr(Workbench, "benchmark", lambda bench, key: benchmarks.get(key))
    judged = PairItem(key="1", cause="rain", effect="mud", label="yes", tags=("network-right",))
    create_dataset("judged", [judged])
    add_chat_model("lab", by=None, model="tiny", endpoint=endpoint.url)
    post(
        "/evaluations/models/lab/",
        {"name": "lab", "model": "tiny", "endpoint_of": "lab", "try": 1, "dataset": "quiz"},
    )
    post("/evaluations/start/", {"datasets": "quiz", "systems": "lab", "calls": 4})
    for name in ("edges", "kept"):
        post(
            "/evaluations/edge-sample/",
            {"network": "sunny", "name": name, "size": 5, "min_count": 1},
        )
    paper = post("/evaluations/paper/", {"network": "sunny", "questions": "quiz"})
    answers = add_answers(quiz)
    assert set(Run.objects.values_list("state", flat=True)) == {"done"}

    report = f"/evaluations/paper/{paper.pk}/"
    assert "source deleted" not in page_at(staff_client, report).text
    post(f"/evaluations/results/{paper.results.first().pk}/delete/")
    post("/evaluations/models/lab/remove/")
    post(f"/evaluations/datasets/quiz/systems/{answers.pk}/remove/")
    post("/datasets/edges/delete/")
    post("/datasets/judged/delete/")
    assert dead_links(staff_client) == []

    assert "keeps its figures" in question_at(staff_client, f"/evaluations/runs/{paper.pk}/")
    post(f"/evaluations/runs/{paper.pk}/delete/")
    assert staff_client.delete("/api/v1/networks/sunny/").status_code == 204
    assert "60.0%" in page_at(staff_client, report).text
    assert dead_links(staff_client) == []

    post(f"{report}delete/")
    post("/datasets/quiz/delete/")
    assert staff_client.get(report).status_code == 404
    assert dead_links(staff_client) == []
