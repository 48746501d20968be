import pytest

from annotate.actions.studies import set_state
from annotate.models import Judgment
from causalweb.core.items import DirectionItem
from causalweb.datasets.actions import create_dataset

TESTS = {"it_is_because": "yes", "because": "yes", "so": "no", "counterfactual": "unknown"}


def history():
    return list(Judgment.objects.order_by("pk").values_list("answer", "revision", "is_current"))


def test_asking_again_gives_the_same_item(open_study):
    _, ann = open_study(judges=1)
    assert ann.next() == ann.next()


def test_a_value_means_the_same_in_either_order(open_study):
    _, ann = open_study(12, 1)
    offered = {tuple(map(tuple, map(dict.values, s["choices"]))) for s in ann.answer_all()}
    assert offered == {(("1", "Rain."), ("2", "A storm.")), (("2", "A storm."), ("1", "Rain."))}


def test_a_repeated_submit_is_one_judgment(open_study):
    _, ann = open_study(judges=1, reveal="after")
    sheet = ann.next()
    first, second = ann.answer(sheet), ann.answer(sheet)
    assert (first.status_code, second.status_code) == (201, 200)
    assert first.json() == second.json()
    assert history() == [("1", 1, True)]


def test_a_change_keeps_history_and_a_stale_one_is_refused(open_study):
    _, ann = open_study(judges=1)
    sheet = ann.next()
    ann.answer(sheet, "1")
    assert ann.answer(sheet, "2").status_code == 409
    changed = ann.answer(sheet, "2", revision=1)
    assert (changed.status_code, changed.json()["revision"]) == (201, 2)
    assert ann.answer(sheet, "2", revision=1).status_code == 200
    assert ann.answer(sheet, "1", revision=1).status_code == 409
    assert history() == [("1", 1, False), ("2", 2, True)]
    assert ann.get("me").json()["answered"] == 1


def test_a_stale_tab_is_shown_the_conflict_and_wipes_out_no_note(open_study):
    study, ann = open_study(judges=1)
    sheet = ann.next()
    ann.press(sheet, answer="1", comment="Hard one", flagged="on")
    stale = ann.press(sheet, answer="2", comment="")
    assert stale.status_code == 409
    assert "another tab" in stale.text
    assert "Replace it with: A storm." in stale.text
    assert history() == [("1", 1, True)]
    assert study.assignments.filter(comment="Hard one", flagged=True).count() == 1


@pytest.mark.parametrize("answer", ["banana", "", None, "3", ["1"], "1\0"])
def test_an_answer_that_was_not_offered_is_refused(open_study, answer):
    _, ann = open_study(judges=1)
    sheet = ann.next()
    assert ann.answer(sheet, answer).status_code == 400
    assert ann.press(sheet, **{"answer": answer} if answer == "banana" else {}).status_code == 400
    assert ann.next() == sheet
    assert ann.get("me").json()["answered"] == 0


@pytest.mark.parametrize("assignment", [0, 10**30])
def test_an_assignment_that_is_not_there_is_not_found(open_study, assignment):
    _, ann = open_study(judges=1)
    assert ann.answer({"assignment": assignment}).status_code == 404


def test_nobody_answers_for_another_judge(open_study):
    _, ann, bob = open_study(judges=2)
    assert bob.answer(ann.next()).status_code == 404


def test_the_last_answer_leads_to_a_completion_page(open_study):
    _, ann = open_study(1, 1, completion_code="C0DE")
    sheet = ann.next()
    assert "C0DE" not in ann.page().text + ann.get("me").text
    end = ann.press(sheet, answer="1", seconds="2.5").text
    assert "You have finished" in end
    assert "C0DE" in end
    assert Judgment.objects.get().seconds == 2.5


def test_skipping_everything_earns_no_code(open_study):
    _, ann = open_study(1, 1, completion_code="C0DE")
    assert "C0DE" not in ann.press(ann.next(), do="skip").text


def test_a_pause_takes_the_answer_in_hand_and_a_close_does_not(open_study):
    study, ann, bob = open_study(judges=2)
    anns, bobs = ann.next(), bob.next()
    set_state(study, "paused")
    assert "paused" in ann.press(anns, answer="1").text
    assert ann.get("next").status_code == 409
    set_state(study, "closed")
    assert bob.answer(bobs).status_code == 409
    assert bob.next() is None
    assert len(history()) == 1


def test_opening_a_link_takes_no_item_until_the_judge_starts(open_study):
    study, ann = open_study(judges=1)
    assert "What to do" in ann.page().text
    assert not study.assignments.exists()
    assert "Flood" in ann.client.post(ann.path, follow=True).text


def test_carma_needs_every_test_that_it_asks(open_study):
    dataset = create_dataset("clauses", [DirectionItem(key="1", first="rain", second="mud")])
    _, ann = open_study(judges=1, dataset=dataset, preset="carma", optional_details=["chain"])
    sheet = ann.next()
    assert [detail["value"] for detail in sheet["details"]] == [*TESTS, "chain"]
    assert "chain" in ann.answer(sheet, "none", details=TESTS).json()["detail"]
    assert ann.answer(sheet, details=TESTS | {"chain": "no", "odd": "no"}).status_code == 400
    fields = {f"details.{name}": value for name, value in (TESTS | {"chain": "no"}).items()}
    assert ann.press(sheet, answer="none", **fields).status_code == 200
    assert Judgment.objects.get().details == TESTS | {"chain": "no"}


def test_an_answer_can_bring_the_next_item_with_it(open_study):
    _, ann = open_study(2, 1)
    first = ann.next()
    second = ann.answer(first, with_next=True).json()["next"]
    assert second["number"] == 2
    assert second == ann.next() == ann.answer(first, with_next=True).json()["next"]
    assert ann.answer(second, with_next=True).json()["next"] is None
    assert ann.get("me").json()["answered"] == 2


def test_an_answer_brings_no_item_unasked_or_during_a_pause(open_study):
    study, ann, bob = open_study(3, 2)
    assert ann.answer(ann.next()).json()["next"] is None
    sheet = bob.next()
    set_state(study, "paused")
    reply = bob.answer(sheet, with_next=True)
    assert (reply.status_code, reply.json()["next"]) == (201, None)
    assert study.assignments.count() == 2


@pytest.mark.parametrize(("reveal", "number"), [("end", 2), ("after", 1)])
def test_the_pages_script_gets_the_page_that_a_redirect_would_lead_to(open_study, reveal, number):
    _, ann = open_study(3, 1, reveal=reveal)
    form = {"assignment": ann.next()["assignment"], "answer": "1"}
    reply = ann.client.post(f"{ann.path}1/", form, headers={"Prefer": "return=representation"})
    assert reply["Content-Location"] == f"{ann.path}{number}/"
    assert reply.text == ann.page(f"{number}/").text
