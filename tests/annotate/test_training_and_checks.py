import pytest

from annotate import queries
from annotate.actions import judges
from annotate.models import Assignment
from causalweb.core.errors import InputError
from causalweb.datasets.actions import create_dataset
from tests.annotate.judges import choice


def next_check(script):
    while Assignment.objects.get(pk=(sheet := script.next())["assignment"]).task.role != "check":
        script.answer(sheet)
    return sheet


def failed_checks(script):
    return queries.by_judge([script.judge])[0].failed_checks


def test_training_comes_first_with_feedback_and_counts_for_nothing(open_study):
    study, ann = open_study(5, 1, training=2, reveal="after")
    first = ann.next()
    assert (first["is_training"], first["expected"]) == (True, None)
    assert "The expected answer is: <strong>Rain." in ann.press(first, answer="2").text
    assert ann.answer(first, "1", revision=1).status_code == 409
    assert [sheet["is_training"] for sheet in ann.answer_all()] == [True, False, False, False]
    assert queries.current_judgments(study).count() == 3
    assert queries.current_judgments(study).filter(blind=True).count() == 1


def test_checks_are_spread_among_the_items_and_give_no_feedback(open_study):
    easy = create_dataset("easy", [choice(f"e{n}", "Easy.") for n in range(3)])
    _, ann = open_study(9, 1, checks=3, check_every=3, gold_dataset=easy)
    sheets = ann.answer_all()
    places = [n for n, sheet in enumerate(sheets) if sheet["item"]["premise"] == "Easy."]
    assert [place // 4 for place in places] == [0, 1, 2]
    assert {sheet["expected"] for sheet in ann.get("assignments").json()["results"]} == {None}


def test_one_failed_check_posted_three_times_is_one_failure(open_study):
    _, ann = open_study(8, 1, checks=2, check_every=2, stop_after=2)
    check = next_check(ann)
    assert [ann.answer(check, "2").status_code for _ in range(3)] == [201, 200, 200]
    assert failed_checks(ann) == 1
    assert ann.next() is not None


def test_a_stopped_judge_has_no_way_back_in(open_study):
    _, ann = open_study(8, 1, checks=2, check_every=2, stop_after=1, completion_code="C0DE")
    check = next_check(ann)
    closing = ann.press(check, answer="2").text
    assert "has ended" in closing
    assert "C0DE" not in closing
    assert ann.page(f"{check['number']}/").text == closing
    assert ann.press(check, answer="1", revision=1).text == closing
    assert ann.answer(check, "1", revision=1).status_code == 409
    assert ann.next() is None
    assert failed_checks(ann) == 1

    judges.restore(ann.judge)
    assert ann.answer_all()
    assert ann.get("me").json()["completion_code"] == "C0DE"


def test_training_needs_labelled_items_to_spare(open_study):
    with pytest.raises(InputError, match="too few to spare"):
        open_study(3, training=2, checks=1)


def test_notes_on_training_and_checks_are_listed_after_those_on_items(open_study):
    study, ann = open_study(3, 1, training=1, checks=1)
    for sheet in ann.answer_all():
        ann.post("notes", assignment=sheet["assignment"], comment="Hm")
    rows = queries.by_item(queries.item_tasks(study, noted=True))
    assert [(row.role, len(row.notes)) for row in rows] == [
        ("item", 1),
        ("training", 1),
        ("check", 1),
    ]
    assert queries.item_tasks(study).count() == 1


def is_check(sheet):
    return Assignment.objects.get(pk=sheet["assignment"]).task.role == "check"


def work(script, *, skips):
    """Go on until nothing is left, and give all that the judge can tell from doing so."""
    told = []
    while sheet := script.next():
        reply = script.skip(sheet) if skips(sheet) else script.answer(sheet)
        told.append((sheet["number"], reply.status_code, *script.standing("answered", "code")))
    return told


def test_training_cannot_be_skipped(open_study):
    _, ann = open_study(3, 1, training=1)
    first = ann.next()
    assert ann.skip(first).status_code == 409
    assert "cannot be skipped" in ann.press(first, do="skip").text
    assert ann.next() == first


@pytest.mark.parametrize("settings", [{}, {"checks": 2}, {"checks": 2, "cap": 4}, {"cap": 8}])
def test_answering_one_and_skipping_the_rest_earns_no_code_until_they_are_answered(
    crowd_of, settings
):
    ann = crowd_of(8, **{**settings, "reveal": "end"}).join("ann")
    work(ann, skips=lambda sheet: sheet["number"] > 1)
    [left] = ann.standing("to_answer")
    page = ann.page().text
    assert "You have not finished" in page
    assert f" {left} " in page
    assert "C0DE" not in page + ann.get("me").text
    assert queries.by_judge([ann.judge.study.judges.get()])[0].status == "started"
    assert (ann.post("reveal").status_code, ann.post("finish").status_code) == (409, 409)
    ann.client.post(ann.path, {"skipped": ""})
    assert len(ann.answer_all()) >= left
    assert ann.standing() == ("finished", "C0DE")
    assert ann.judge.study.judges.get().checked == settings.get("checks", 0)


@pytest.mark.parametrize("checks", [0, 2])
def test_a_judge_may_leave_an_item_or_two_but_not_three(crowd_of, checks):
    crowd = crowd_of(9, per_item=None, checks=checks, check_every=4)
    for leaves, outcome in [(2, "finished"), (3, "")]:
        script, left = crowd.join(f"leaves-{leaves}"), set()

        def skips(sheet, left=left, leaves=leaves):
            if len(left) < leaves and not is_check(sheet):
                left.add(sheet["number"])
            return sheet["number"] in left

        work(script, skips=skips)
        assert script.standing("outcome") == (outcome,)


def test_a_check_that_is_skipped_twice_still_stands_before_the_code(crowd_of):
    ann = crowd_of(8, checks=1).join("ann")
    work(ann, skips=is_check)
    assert ann.standing("completion_code", "to_answer") == ("", 1)


@pytest.mark.parametrize("cap", [None, 3])
def test_a_skipped_check_and_a_skipped_item_are_followed_by_the_same(crowd_of, cap):
    crowd = crowd_of(5, per_item=9, cap=cap, checks=2, check_every=2)
    told, roles = set(), set()
    for name in "abcdef":
        script = crowd.join(name)
        once = {2}

        def skips(sheet, once=once):
            if is_due := sheet["number"] in once:
                roles.add(is_check(sheet))
                once.clear()
            return is_due

        told.add(tuple(work(script, skips=skips)))
    assert roles == {True, False}
    [told] = told
    assert told[-1] == (2, 201, (cap or 3) + 2, "C0DE")
