"""How a judge's part ends, what they take back to their platform, and what staff see of it."""

import csv
import io
from zipfile import ZipFile

import pytest
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

from annotate import exports, queries
from annotate.actions import judges
from annotate.actions.studies import set_state, update_study
from annotate.models import Judge
from annotate.standings import standing_of
from tests.annotate.judges import CODES, quiz_of


def codes_in(script):
    told = script.page().text + script.get("me").text
    return [code for name, code in CODES.items() if name.endswith("_code") and code in told]


def outcomes(client, address="/studies/pilot/judges/outcomes.csv"):
    table = client.get(address).getvalue().decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(table)))


def test_each_outcome_has_its_code_and_address_and_staff_download_them(crowd_of, staff_client):
    crowd = crowd_of(5, per_item=4, cap=4, checks=1, stop_after=1)
    full, finished, stopped, ended = map(crowd.join, ["full", "=finished()", "stopped", "ended"])
    finished.answer_all(), stopped.answer_all("2"), ended.answer(ended.next())
    update_study(crowd.study, max_judges=2)
    crowd.wait(6)
    ended.next(), full.next()
    judges.add_judges(crowd.study, ["GPT"], is_model=True)
    set_state(crowd.study, "closed")
    expected = [("full", "FU11"), ("finished", "C0DE"), ("stopped", "ST0P"), ("ended", "3NDED")]
    rows = outcomes(staff_client)
    assert rows == outcomes(staff_client, "/api/v1/studies/pilot/judges/outcomes.csv/")
    assert [(row["outcome"], row["code"]) for row in rows] == expected
    assert [rows[1][name] for name in ("participant", "study_id", "session_id")] == [
        "'=finished()",
        "study-1",
        "of-=finished()",
    ]
    listed = staff_client.get("/api/v1/studies/pilot/judges/").json()["results"]
    assert [(row["outcome"], row["code"]) for row in listed[:4]] == expected
    for script, (outcome, code) in zip([full, finished, stopped, ended], expected, strict=True):
        assert codes_in(script) == [code]
        address = f"https://platform.example/?cc={code}"
        assert script.standing("outcome", "return_url") == (outcome, address)
        assert f'href="{address}"' in script.page().text
    assert crowd.ask(participant="late").json()["code"] == "FU11"


def test_a_code_that_was_given_stands_whatever_becomes_of_the_study(crowd_of, staff_client):
    crowd = crowd_of(6, cap=2)
    finished, told, untold = map(crowd.join, ["finished", "told", "untold"])
    finished.answer_all(), told.answer(told.next()), untold.answer(untold.next())
    held = told.next()
    set_state(crowd.study, "closed")
    assert codes_in(told) == ["3NDED"]
    update_study(crowd.study, cap=3)
    for state in ("paused", "open"):
        set_state(crowd.study, state)
        assert [codes_in(script) for script in (finished, told)] == [["C0DE"], ["3NDED"]]
    assert (finished.next(), told.next(), told.answer(held).status_code) == (None, None, 409)
    assert (len(untold.answer_all()), codes_in(untold)) == (2, ["C0DE"])

    judges.exclude(finished.judge, "Too fast")
    assert [outcomes(staff_client)[0][name] for name in ("code", "excluded")] == ["C0DE", "True"]
    assert "Let them go on" in staff_client.get("/studies/pilot/judges/").text
    staff_client.post("/studies/pilot/judges/2/", {"do": "restore"})
    assert (len(told.answer_all()), codes_in(told)) == (2, ["C0DE"])


def test_without_codes_a_judge_goes_on_when_there_is_more_to_do(open_study):
    study, ann = open_study(3, 1, cap=2)
    ann.answer(ann.next())
    set_state(study, "closed")
    assert "ended early" in ann.page().text
    set_state(study, "open")
    assert (len(ann.answer_all()), ann.standing()) == (1, ("finished", ""))
    update_study(study, cap=3)
    assert len(ann.answer_all()) == 1


def test_a_judge_without_a_code_to_lose_may_compare_despite_skips(open_study, staff_client):
    _, ann = open_study(2, 1)
    ann.answer(ann.next()), ann.skip(ann.next())
    assert ann.post("reveal").status_code == 204
    assert ann.standing("outcome") == ("ended",)
    for page in ("/studies/pilot/", "/studies/pilot/judges/"):
        assert "Not blind" in staff_client.get(page).text


@pytest.mark.parametrize("settings", [{"cap": 2}, {"per_item": None}, {}])
def test_a_close_just_after_the_last_answer_costs_no_code(crowd_of, staff_client, settings):
    crowd = crowd_of(2, **settings)
    ann = crowd.join("ann")
    ann.answer(ann.next()), ann.answer(ann.next())
    set_state(crowd.study, "closed")
    assert outcomes(staff_client)[0]["code"] == "C0DE"
    assert codes_in(ann) == ["C0DE"]


def test_the_platforms_ids_are_for_staff_and_can_be_forgotten(crowd_of, staff_client):
    crowd = crowd_of(1)
    crowd.join("5a1b").answer_all()
    assert "of-5a1b" in staff_client.get("/studies/pilot/judges/").text
    files = [exports.download(crowd.study, f"{name}.csv").getvalue() for name in exports.TABLES]
    archive = ZipFile(io.BytesIO(exports.download(crowd.study, "archive.zip").getvalue()))
    files += map(archive.read, archive.namelist())
    assert not [each for each in files if b"5a1b" in each or b"study-1" in each]
    staff_client.post("/studies/pilot/judges/1/", {"do": "remove"})
    stored = str(list(Judge.objects.values()))
    assert ("5a1b" in stored, "study-1" in stored) == (False, False)
    assert outcomes(staff_client)[0]["outcome"] == "finished"


def test_an_upgrade_keeps_earned_codes_and_names_that_differ_in_case(db):
    executor = MigrationExecutor(connection)
    [latest] = executor.loader.graph.leaf_nodes("annotate")
    old = executor.migrate([("annotate", "0005_own_questions_and_crowds")]).apps.get_model
    rows = {"Bob": {"finished_at": timezone.now()}, "bob": {}, "Bot": {"excluded": True}}
    for state in ("open", "closed"):
        settings = {"slug": state, "state": state, "size": 9, "completion_code": "C0DE"}
        study = old("annotate.Study").objects.create(dataset_id=quiz_of(9).pk, **settings)
        for number, (name, row) in enumerate(rows.items(), 1):
            study.judges.create(number=number, name=name, answered=1, **row)
    connection.check_constraints()
    MigrationExecutor(connection).migrate([latest])
    codes = {
        state: [standing_of(each).completion_code for each in queries.get_study(state).judges.all()]
        for state in ("open", "closed")
    }
    assert codes == {"open": ["C0DE", "", ""], "closed": ["C0DE", "C0DE", ""]}


def test_a_part_that_ends_with_an_item_in_hand_leads_straight_to_its_code(crowd_of):
    crowd = crowd_of(5, training=1, max_judges=1)
    slow = crowd.join("slow")
    training = slow.next()
    crowd.wait(6)
    quick = crowd.join("quick")
    assert "FU11" in slow.press(training, answer="1").text

    quick.answer(quick.next())
    quick.answer(answered := quick.next())
    held = quick.next()
    set_state(crowd.study, "closed")
    assert "3NDED" in quick.press(held, answer="1", comment="Odd.").text
    assert "3NDED" in quick.page(f"{held['number']}/").text
    # A comment that stayed in its box would have every button refused.
    refused = quick.press(answered, do="next", comment="Too late.").text
    assert ("The study is closed" in refused, "Too late." in refused) == (True, False)
