import time
from dataclasses import replace

import pytest
from django.test import Client

from annotate.findings import actions
from annotate.models import Adjudication, Judgment
from causalweb.accounts.models import User
from causalweb.core.errors import Conflict
from causalweb.core.items import DirectionItem
from tests.annotate.findings.conftest import asked, judged_study, own_study, pairs
from tests.annotate.test_at_once import PATIENCE, halfway, in_thread, waiting


@pytest.fixture
def colleague(db):
    client = Client()
    client.force_login(User.objects.create(username="bo", is_staff=True))
    return client


def send(client, action, query="", **data):
    address = f"/api/v1/studies/s/findings/{action}/{query}"
    return client.post(address, {"item": "0", **data}, content_type="application/json")


def queue(findings, **options):
    return findings.client.get(f"{findings.api_root}queue/", options).json()["results"]


def test_anothers_ruling_is_replaced_only_by_someone_who_saw_it(findings, colleague):
    judged_study("y", "n")
    for answer in ("no", "yes", "yes"):
        assert send(findings.client, "settle", answer=answer, note="Mine").status_code == 200
    for action, seen in (("settle", {}), ("settle", {"revision": 1}), ("reopen", {})):
        refusal = send(colleague, action, answer="no", **seen)
        assert refusal.status_code == 409
        assert "researcher has settled this item as 'yes'" in refusal.text
    assert send(colleague, "settle", answer="no", revision=2).json()["revision"] == 3
    for _ in range(2):
        assert send(findings.client, "reopen", revision=3).status_code == 204
    [dispute] = queue(findings)
    assert (dispute["adjudication"], dispute["revision"]) == (None, 4)
    assert [(each["settled_by"], each["answer"]) for each in dispute["history"]] == [
        *(("researcher", "no"), ("researcher", "yes"), ("bo", "no"), ("researcher", ""))
    ]
    assert findings.rows("consensus", "consensus")[0]["consensus"] is None
    assert findings.rows("consensus", "rulings")[-1]["answer"] == "(reopened)"
    assert send(colleague, "settle", answer="yes").status_code == 200


def test_a_page_that_is_refused_keeps_what_was_typed(findings):
    judged_study("y", "n")
    send(findings.client, "settle", answer="no")  # two people may share an account
    typed = {"item": "0", "revision": 0, "note": "Kept"}
    for answer, status, words in (("yes", 409, "Replace their ruling"), ("x", 400, "one of yes")):
        reply = findings.client.post(f"{findings.root}settle/", typed | {"answer": answer})
        assert reply.status_code == status
        assert words in reply.text
        assert 'value="Kept"' in reply.text
    assert Adjudication.objects.get().answer == "no"


@pytest.mark.django_db(transaction=True)
def test_two_rulings_at_once_take_turns():
    study = judged_study("y", "n")

    def ruling(name, answer):
        user = User(username=name)
        return lambda: actions.settle(study, "0", answer=answer, note="", user=user, revision=0)

    with halfway(ruling("ann", "yes"), Adjudication, "save"):
        second = in_thread(ruling("bo", "no"))
        while not (waiting() or second.done()):
            time.sleep(0.01)
    assert isinstance(second.exception(PATIENCE), Conflict)
    assert Adjudication.objects.get().settled_by == "ann"


def test_no_filter_shows_a_settled_item_without_its_votes(findings):
    items = [DirectionItem(key=str(n), first="rain", second="mud") for n in range(4)]
    items[0] = replace(items[0], tags=("own",))
    study = judged_study("11-?", "22-?", "--1-", items=items, question="carma")
    study.judges.filter(number=3).update(excluded=True)
    Judgment.objects.filter(task__item__key="1").update(blind=False)
    for key in "0123":
        send(findings.client, "settle", item=key, answer="1")
    for options, keys in (
        *(({}, "01"), ({"tag": "own"}, "0"), ({"blind": 1}, "0")),
        *(({"excluded": 1}, "012"), ({"unknown": 1}, "013")),
    ):
        listed = queue(findings, settled=1, **options)
        assert "".join(each["item"] for each in listed) == keys
        for each in listed:
            assert each["dont_know"] + sum(option["votes"] for option in each["options"])
        page = findings.page("queue", **options)
        assert f"See the {len(keys)} settled" in page
        assert f"The filters leave out {4 - len(keys)} settled" in page


def test_each_question_has_its_own_rulings(findings):
    questions = [asked(name, "single", "", "a", "b") for name in ("one", "two")]
    own_study(questions, pairs(1), [("a", "a")], [("b", "b")])
    assert send(findings.client, "settle", "?question=two", answer="b").status_code == 200
    assert (len(queue(findings)), queue(findings, question="two")) == (1, [])
    assert send(findings.client, "reopen", question="two").status_code == 204
    assert len(queue(findings, question="two")) == 1
