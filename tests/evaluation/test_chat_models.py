import pytest
from django.core.management import CommandError
from django.db import connection

from annotate.actions.studies import set_state
from annotate.models import Study
from causalweb.core.items import Kind
from causalweb.core.systems.prompts import DEFAULT_PROMPTS
from causalweb.datasets.actions import create_dataset
from causalweb.evaluation.models import Result
from causalweb.runs.models import Run
from causalweb.systems.actions import add_chat_model
from causalweb.systems.models import ChatModel, Reply
from tests.endpoint import KEY, completion, endpoint, failure, waits
from tests.evaluation.conftest import CHOICES, pairs
from tests.pages import page_at

__all__ = ["endpoint", "waits"]

MODELS, PAGE, START = "/evaluations/models/", "/evaluations/models/lab/", "/evaluations/start/"
PLAN = {"datasets": "quiz", "systems": "lab"}


@pytest.fixture
def lab(quiz, endpoint):
    details = {"model": "tiny", "endpoint": endpoint.url, "key_variable": "LAB_KEY"}
    return add_chat_model("lab", by=None, **details)


def as_shown(added, **changes):
    return {"name": added.name, "model": added.model, "endpoint_of": added.name, **changes}


def test_two_models_stand_side_by_side_with_their_order_bias_and_tokens(
    quiz, endpoint, command, tmp_path
):
    (tmp_path / "prompt.txt").write_text(f"Think.\n{DEFAULT_PROMPTS[Kind.CHOICE]}")
    at = "--endpoint", endpoint.url
    assert command("add_system", "brief", "--model", "m1", *at)["name"] == "brief"
    command("add_system", "first", "--model", "m2", *at, "--prompt", tmp_path / "prompt.txt")
    brief = command("evaluate", "quiz", "--system", "brief")
    endpoint.model = lambda prompt: "I cannot say." if "Mud" in prompt else "A"
    first = command("evaluate", "quiz", "--system", "first")

    # "A song." is as long as "Damage.", and "Joy." as "Sun.", so on those it takes the first.
    assert (brief["accuracy"], brief["covered"], brief["ties"]) == (0.2, 5, 2)
    assert brief["order_bias"] == {"items": 5, "always_first": 2, "always_second": 0}
    assert brief["usage"] == {
        "calls": 10,
        "new_calls": 10,
        "prompt_tokens": 300,
        "completion_tokens": 50,
    }
    assert (first["accuracy"], first["covered"]) == (0.5, 4)
    assert first["order_bias"] == {"items": 4, "always_first": 4, "always_second": 0}
    assert [each["model"] for each in endpoint.requests] == ["m1"] * 10 + ["m2"] * 10
    assert [each.startswith("Think.") for each in endpoint.answered] == [False] * 10 + [True] * 10


def test_probabilities_rank_pair_items(lab, endpoint, command):
    create_dataset("pairs", pairs(("rain", "mud", "yes"), ("sun", "mud", "no")))
    chances = (0.9, 0.1, 0.6, 0.4)  # of A, which is yes and then no
    endpoint.script = [completion("A", chances={"A": a, "B": 1 - a}) for a in chances]
    found = command("evaluate", "pairs", "--system", "lab")
    assert (found["auc"], found["accuracy"]) == (1, 0.5)


def test_a_script_adds_a_model_counts_its_calls_and_removes_it(lab, staff_client):
    def post(route, body):
        return staff_client.post(f"/api/v1/evaluations/{route}/", body, "application/json").json()

    assert (
        post("models", {"name": "b", "model": "m", "endpoint_of": "lab"})["endpoint"]
        == lab.endpoint
    )
    assert post("calls", {"datasets": ["quiz"], "systems": ["b", "cs"]}) == {"b": 10}
    assert staff_client.delete("/api/v1/evaluations/models/b/").status_code == 204
    assert [each["name"] for each in staff_client.get("/api/v1/evaluations/models/").json()] == [
        "lab"
    ]


def test_a_run_starts_only_once_its_calls_have_been_shown(lab, staff_client, drain, endpoint):
    for stale in ({}, {"calls": 4}):
        assert "makes 10 calls to lab" in staff_client.post(START, PLAN | stale).text
    assert not Run.objects.exists()
    staff_client.post(START, PLAN | {"calls": 10})
    assert drain().state == "done"

    assert staff_client.post(START, PLAN).status_code == 302
    assert drain().results.get().usage["new_calls"] == 0
    assert len(endpoint.requests) == 10


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("ending", ["failed", "cancelled"])
def test_a_stopped_run_resumes_and_pays_for_nothing_twice(
    lab, endpoint, waits, staff_client, drain, monkeypatch, ending
):
    def cancel():
        Run.objects.update(cancel_requested=True)
        connection.close()

    monkeypatch.setattr("causalweb.runs.execution._SECONDS_BETWEEN_REPORTS", 0)
    stop = [None, failure(429, retry_after=3600)] if ending == "failed" else [cancel]
    endpoint.script = [None, None, *stop]
    staff_client.post(START, PLAN | {"calls": 10})
    stopped = drain()
    assert (stopped.state, Reply.objects.count()) == (ending, 3)
    assert "makes 7 calls" in staff_client.post(START, PLAN).text

    staff_client.post(f"/runs/{stopped.pk}/again/")
    assert drain().results.get().usage["new_calls"] == 7
    assert len(endpoint.answered) == len(set(endpoint.answered)) == 10


def test_running_again_makes_no_more_calls_than_were_shown(lab, staff_client, drain, endpoint):
    staff_client.post(START, PLAN | {"calls": 10})
    first = drain()
    assert "in up to 10 calls" in staff_client.get(first.get_absolute_url()).text
    staff_client.post(PAGE, as_shown(lab, choice_prompt=f"Think. {DEFAULT_PROMPTS[Kind.CHOICE]}"))
    staff_client.post(f"/runs/{first.pk}/again/")
    assert drain().state == "done"

    staff_client.post(START, PLAN)
    free = drain()
    staff_client.post(PAGE, as_shown(lab, choice_prompt=f"Guess. {DEFAULT_PROMPTS[Kind.CHOICE]}"))
    assert "Run again" not in staff_client.get(free.get_absolute_url()).text
    assert "would make 10 calls and not 0" in staff_client.post(f"/runs/{free.pk}/again/").text
    assert drain() is None
    assert len(endpoint.requests) == 20


@pytest.mark.django_db(transaction=True)
def test_any_run_logs_its_calls_before_and_its_tokens_after(lab, command, drain):
    command("create_study", "pilot", "--dataset", "quiz", "--systems", "lab", "--judges", 1)
    log = Run.objects.get(pk=drain().pk).log
    assert log.index("Making 12 calls to lab") < log.index("360 tokens in and 60 out")


def test_replies_serve_another_copy_of_the_items_and_another_release(
    lab, endpoint, command, monkeypatch
):
    command("evaluate", "quiz", "--system", "lab")
    create_dataset("copy", CHOICES[:2])
    monkeypatch.setattr("causalweb.systems.queries.configuring.code_digest", lambda chosen: "later")
    assert command("evaluate", "copy", "--system", "lab", "--seed", 3)["usage"]["new_calls"] == 0
    assert len(endpoint.requests) == 10


def test_a_prompt_is_edited_and_tried_on_three_items(lab, staff_client, drain, endpoint, command):
    before = command("evaluate", "quiz", "--system", "lab")
    prompt = f"Think.\r\n{DEFAULT_PROMPTS[Kind.CHOICE]}"
    sent = as_shown(lab, choice_prompt=prompt, pair_prompt="", dataset="quiz", **{"try": 1})
    staff_client.post(PAGE, sent)
    assert drain().result == {"answers": ["1", None, "1"]}
    shown = page_at(staff_client, PAGE, {"dataset": "quiz"}).text
    assert shown.count("B. It is <b>brief</b>.") == 2
    assert "Read as Sun. Wrong 30 tokens in, 5 out" in shown

    after = command("evaluate", "quiz", "--system", "lab")
    assert (after["usage"]["new_calls"], len(endpoint.requests)) == (4, 20)
    assert before["title"] == "lab" != after["title"]


@pytest.mark.parametrize(
    ("change", "field", "problem"),
    [
        ({"choice_prompt": "Which {one}?"}, "choice_prompt", "choice items lack"),
        ({"model": "large"}, "model", "has replies from tiny"),
        ({"endpoint_of": "", "endpoint": "http://127.0.0.1:9/v1"}, "endpoint", "Only an admin"),
        ({"dataset": "held-out", "try": 1}, "dataset", "is a test set"),
    ],
)
def test_a_refused_edit_keeps_what_was_typed(lab, staff_client, command, change, field, problem):
    command("evaluate", "quiz", "--system", "lab")
    create_dataset("held-out", CHOICES[:1], split="test")
    typed = f"Typed. {DEFAULT_PROMPTS[Kind.DIRECTION]}"
    reply = staff_client.post(PAGE, as_shown(lab, direction_prompt=typed, **change))
    [refusal] = reply.context["refusals"]
    assert (refusal.field, problem in refusal.message, "Typed." in reply.text) == (
        field,
        True,
        True,
    )
    stored = ChatModel.objects.values_list("model", "endpoint", "prompts").get()
    assert stored == ("tiny", lab.endpoint, {})


def test_a_run_that_is_making_its_calls_is_not_started_again(lab, staff_client, command):
    first = staff_client.post(START, PLAN | {"calls": 10}).url
    command("evaluate", "quiz", "--system", "lab", "--subset", "asks-for-effect")
    assert staff_client.post(START, PLAN).url == first
    assert staff_client.post("/api/v1/evaluations/", PLAN).status_code == 202
    assert Run.objects.filter(state="queued").count() == 1


def test_removing_a_model_says_what_goes_with_it_or_prevents_it(lab, staff_client, drain):
    run = staff_client.post(START, PLAN | {"calls": 10}).url
    page = page_at(staff_client, PAGE)
    assert page.link("Evaluate lab on quiz, in up to 10 calls") == run
    assert "Remove this model" not in page.text
    drain()
    assert "With it: 10 stored replies and 1 result." in page_at(staff_client, PAGE).text


def test_only_an_admin_sets_an_endpoint_or_its_key(lab, staff, staff_client):
    elsewhere = {"name": "new", "model": "m", "endpoint": "http://127.0.0.1:9/v1"}
    other_key = elsewhere | {"endpoint": lab.endpoint, "key_variable": "OTHER_KEY"}
    assert [staff_client.post(MODELS, each).status_code for each in (elsewhere, other_key)] == [
        400
    ] * 2
    staff_client.post(MODELS, {"name": "beside", "model": "m", "endpoint_of": "lab"})
    staff.is_superuser = True
    staff.save()
    assert [staff_client.post(MODELS, elsewhere).status_code for _ in "12"] == [302, 302]
    assert list(ChatModel.objects.values_list("name", "key_variable")) == [
        ("beside", "LAB_KEY"),
        ("lab", "LAB_KEY"),
        ("new", ""),
    ]


@pytest.mark.parametrize("name", ["lab", "cs", "mine"])
def test_a_name_stands_for_one_system(lab, command, tmp_path, name):
    (path := tmp_path / "mine.csv").write_text(
        "id,answer\n" + "".join(f"{i.key},2\n" for i in CHOICES)
    )
    command("evaluate", "quiz", "--answers", path)
    with pytest.raises(CommandError, match="already a system"):
        command("add_system", name, "--model", "other")
    with pytest.raises(CommandError, match="another system"):
        command("evaluate", "quiz", "--answers", path, "--system", "lab")


def test_a_visitor_causes_no_call_and_nor_does_any_page(lab, client, staff_client, drain, endpoint):
    text = {"cause": "rain", "effect": "mud", "system": "lab"}
    for address in (MODELS, PAGE, f"{PAGE}remove/", START):
        assert client.post(address, as_shown(lab, **PLAN)).url.startswith("/account/")
    for visitor in (client, staff_client):
        for route in ("score", "slow-scores"):
            reply = visitor.post(f"/api/v1/networks/starter/{route}/", text, "application/json")
            assert reply.status_code >= 400
    staff_client.get(PAGE, {"dataset": "quiz"})
    staff_client.post(START, {"datasets": "quiz"})
    assert (drain().state, endpoint.requests) == ("done", [])


def test_a_judge_sees_its_reason_even_once_it_is_removed(
    lab, command, drain, endpoint, client, staff_client, capsys
):
    options = "--dataset", "quiz", "--systems", "lab", "--reveal", "before", "--judges", 1
    [judge] = command("create_study", "pilot", *options)["judges"]
    assert "will make 12 calls" in capsys.readouterr().err
    assert "takes 12 more calls" in staff_client.get("/studies/pilot/").text
    with pytest.raises(CommandError, match="while it is used by the run"):
        command("remove_system", "lab")
    drain()
    command("evaluate", "quiz", "--system", "lab")
    assert command("remove_system", "lab") == {"name": "lab", "results": 1}
    set_state(Study.objects.get(), "open")

    sheet = client.post(judge["link"]).url
    assert "“It is <b>brief</b>.”" in page_at(client, sheet).text
    assert (Result.objects.count(), Reply.objects.count(), len(endpoint.requests)) == (0, 0, 12)


def test_the_key_is_in_no_row_and_no_log(lab, endpoint, waits, command, caplog):
    caplog.set_level("DEBUG")
    endpoint.script = [completion(f"A. {KEY}"), failure(404, f"No {KEY}")]
    with pytest.raises(CommandError, match=r"No \[key\]"):
        command("evaluate", "quiz", "--system", "lab")
    with connection.cursor() as cursor:
        cursor.execute("SELECT schema_to_xml('public', false, false, '')::text")
        [everything] = cursor.fetchone()
    assert "A. [key]" in everything
    assert KEY not in everything + caplog.text


def test_a_files_reasons_are_shown_with_its_answers(quiz, command, tmp_path, staff_client, client):
    rows = "".join(f"{item.key},2,It <i>fits</i> {item.key}.\n" for item in CHOICES)
    for title in ("explanation", "Reason"):
        (path := tmp_path / "mine.csv").write_text(f"id,answer,{title}\n{rows}")
        found = command("evaluate", "quiz", "--answers", path, "--system", "mine")
        assert ("reason" in found["columns"]) == (title == "Reason")
    cards = page_at(staff_client, "/evaluations/items/0/", {"results": found["id"]}).text
    assert cards.index("It <i>fits</i> right.") > cards.index("Rain. → Mud.")
    assert cards.count("fits") == 1

    create_dataset("two", CHOICES[:2])
    options = "--dataset", "two", "--systems", "mine", "--reveal", "before", "--judges", 1
    [judge] = command("create_study", "pilot", *options)["judges"]
    sheet = page_at(client, client.post(judge["link"]).url).text
    assert (sheet.count("It <i>fits</i>"), "Nothing found" in sheet) == (1, False)
