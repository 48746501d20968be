import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError

from causalweb.datasets.actions import create_dataset
from causalweb.evaluation.models import Result
from causalweb.runs.models import Run
from causalweb.systems import queries as systems
from causalweb.systems.models import Prediction, System
from tests.evaluation.conftest import CHOICES
from tests.uploads import preview_of, send

PAGE, ROUTE = "/evaluations/datasets/quiz/", "/api/v1/evaluations/datasets/quiz/answers/"
PERFECT = "id,answer\n" + "".join(f"{item.key},{item.label or 1}\n" for item in CHOICES)


def upload(text=PERFECT):
    return SimpleUploadedFile("My model.csv", text.encode())


def test_a_file_becomes_a_system_on_the_leaderboard_and_for_judges(
    network, quiz, staff_client, drain
):
    send(staff_client, PAGE, {"file": upload()})
    [result] = drain().results.all()

    assert (result.system.name, result.figures.accuracy.value, result.network) == (
        "My-model",
        1,
        None,
    )
    assert "My-model" in [info.name for info in systems.available(quiz)]
    assert staff_client.get("/evaluations/items/0/", {"results": result.pk}).status_code == 200


def test_wrong_ids_are_named_and_nothing_is_kept(quiz, staff_client, command, tmp_path):
    text = PERFECT.replace("silent,", "tie,").replace("wrong,", "odd,")
    faults = "Missing ids: 'wrong', 'silent'. Repeated ids: 'tie'. Unknown ids: 'odd'."
    (path := tmp_path / "answers.csv").write_text(text)

    refusal = send(staff_client, PAGE, {"file": upload(text)}).context["problem"]
    assert refusal.startswith("My model.csv: ")
    assert faults in refusal
    assert faults in staff_client.post(ROUTE, {"file": upload(text)}).json()["detail"]
    with pytest.raises(CommandError, match=faults):
        command("evaluate", "quiz", "--answers", path)
    assert not System.objects.exists()
    assert not Run.objects.exists()


def test_a_name_never_comes_to_mean_other_answers(quiz, staff_client):
    other = PERFECT.replace("tie,2", "tie,1")
    names = [
        staff_client.post(ROUTE, {"file": upload(text)}).json()["name"]
        for text in (PERFECT, PERFECT, other)
    ]
    assert names[0] == names[1] != names[2]
    for name in ("My-model", "cs"):
        assert staff_client.post(ROUTE, {"file": upload(other), "name": name}).status_code == 409


def accuracies(client):
    board = client.get("/api/v1/evaluations/datasets/quiz/").json()["results"]
    return [r["figures"]["accuracy"] for r in board if r["system"] == "My-model"]


def test_wrong_answers_can_be_replaced(quiz, staff_client, drain, command, tmp_path):
    wrong = PERFECT.replace("tie,2", "tie,1")
    staff_client.post(ROUTE, {"file": upload(wrong)})
    busy = staff_client.post(ROUTE, {"file": upload(), "replace": True})
    assert (busy.status_code, "the run 'Evaluate My-model" in busy.json()["detail"]) == (409, True)
    drain()
    assert accuracies(staff_client) == [0.8]

    staff_client.post(preview_of(staff_client, PAGE, PERFECT, "My model.csv"), {"replace": "on"})
    drain()
    assert accuracies(staff_client) == [1]

    (path := tmp_path / "again.csv").write_text(wrong)
    for _ in range(2):
        command("evaluate", "quiz", "--answers", path, "--system", "My-model", "--replace")
    assert accuracies(staff_client) == [0.8]
    assert System.objects.count() == 1


@pytest.mark.parametrize("way", ["page", "route", "command"])
def test_removed_answers_return_with_no_later_run(
    quiz, staff_client, drain, command, evaluate, way
):
    staff_client.post(ROUTE, {"file": upload()})
    system = drain().results.get().system
    if way == "page":
        for _ in range(2):
            assert staff_client.post(f"{PAGE}systems/{system.pk}/remove/").url == PAGE
    elif way == "route":
        route = "/api/v1/evaluations/datasets/quiz/systems"
        replies = [staff_client.delete(f"{route}/{name}/") for name in ("cs", system, system)]
        assert [reply.status_code for reply in replies] == [404, 204, 404]
    else:
        assert command("remove_system", "My-model") == {"name": "My-model", "results": 1}
    assert (Result.objects.count(), Prediction.objects.count()) == (0, 0)
    assert "My-model" not in evaluate("quiz")


def test_a_name_that_two_datasets_have_is_not_guessed_at(quiz, command, tmp_path):
    create_dataset("other", CHOICES[:1])
    for name, text in (("quiz", PERFECT), ("other", "right 1 0\n")):
        (path := tmp_path / "mine.txt").write_text(text)
        command("evaluate", name, "--answers", path)
    with pytest.raises(CommandError, match="uploaded for quiz, other"):
        command("remove_system", "mine")
    command("remove_system", "mine", "--dataset", "other")
    assert System.objects.get().dataset == quiz


def test_answers_may_cover_one_subset(quiz, command, tmp_path):
    (path := tmp_path / "part.txt").write_text("also-right 1 0\n")
    assert command("evaluate", "quiz", "--answers", path, "--subset", "asks-for-effect")["n"] == 1
    with pytest.raises(CommandError, match="answers only the subset 'asks-for-effect'"):
        command("evaluate", "quiz", "--system", "part")


def test_answers_to_unlabelled_items_are_kept_for_judges(network, staff_client):
    create_dataset("quiz", CHOICES[-1:])
    reply = staff_client.post(ROUTE, {"file": upload("unlabelled 0 1\n")})
    assert (reply.status_code, reply.json()["run"]) == (201, None)
    assert "Remove My-model" in staff_client.get(PAGE).text


GOLD_AND_GUESS = "id,label,guess\n" + "".join(f"{i.key},{i.label or 1},2\n" for i in CHOICES)


def test_the_page_asks_before_it_scores_the_gold_labels(network, quiz, staff_client, drain):
    url = preview_of(staff_client, PAGE, GOLD_AND_GUESS, "mine.csv")
    asked = staff_client.post(url).context["problem"]
    assert asked.startswith("mine.csv: 'label' equals the gold labels")
    assert "--" not in asked
    assert not System.objects.exists()
    staff_client.post(url, {"shape": "answers", "id": "id", "answer": "guess"})
    assert drain().state == "done"
    assert {tuple(found.scores) for found in Prediction.objects.all()} == {(0, 1)}


def test_the_command_and_the_route_say_what_they_read(quiz, command, staff_client, tmp_path):
    (path := tmp_path / "mine.csv").write_text(GOLD_AND_GUESS)
    with pytest.raises(CommandError, match=r"equals the gold labels.*Use --column answer=COLUMN"):
        command("evaluate", "quiz", "--answers", path)
    result = command("evaluate", "quiz", "--answers", path, "--column", "answer=guess")
    reply = staff_client.post(ROUTE, {"file": upload(GOLD_AND_GUESS), "columns.answer": "guess"})
    assert result["columns"] == reply.json()["columns"] == {"id": "id", "answer": "guess"}


@pytest.mark.parametrize(("split", "is_shown"), [("development", True), ("test", False)])
def test_a_preview_shows_no_rows_of_a_test_set(db, staff_client, split, is_shown):
    create_dataset("quiz", CHOICES, split=split)
    text = PERFECT.replace("\n", ",Kept back\n").replace("Kept back", "note", 1)
    page = staff_client.get(preview_of(staff_client, PAGE, text, "mine.csv")).text
    assert ("Kept back" in page) == is_shown
