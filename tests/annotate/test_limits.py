"""What one judge, or the visitors of a practice study, can make the database keep."""

from datetime import timedelta

import pytest
from django.db.models import F
from django.test import Client

from annotate.actions import judges, judging, notes
from annotate.models import Judge, Judgment, Study
from tests.annotate.judges import Script


@pytest.fixture
def practice(open_study):
    study, named = open_study(12, 1, per_item=None)
    Study.objects.update(is_practice=True)
    named.answer(named.next())
    return study


def visit(study):
    visitor = Script(judges.admit_visitor(study))
    visitor.answer(visitor.next())
    return visitor


def wait(**time):
    Judge.objects.update(expires_at=F("expires_at") - timedelta(**time))


def start():
    return Client().post("/api/v1/studies/pilot/practise/")


def test_an_answer_has_so_many_revisions_and_keeps_the_last(open_study):
    _, ann = open_study(judges=1)
    sheet = ann.next()
    for revision in range(judging.MAX_REVISIONS):
        assert ann.answer(sheet, "12"[revision % 2], revision=revision).status_code == 201
    refused = ann.answer(sheet, "1", revision=20)
    assert (refused.status_code, "20 revisions" in refused.json()["detail"]) == (409, True)
    assert ann.answer(sheet, "2", revision=19).status_code == 200
    assert (Judgment.objects.count(), Judgment.objects.get(is_current=True).answer) == (20, "2")


def test_a_comment_too_many_is_refused_and_its_answer_is_kept(open_study, monkeypatch):
    monkeypatch.setattr(notes, "MAX_COMMENTS", 1)
    study, ann = open_study(judges=1)
    ann.press(first := ann.next(), answer="1", comment="One")
    page = ann.press(second := ann.next(), answer="2", comment="Two")
    assert (page.status_code, "comment is not saved" in page.text) == (409, True)
    assert list(Judgment.objects.order_by("pk").values_list("answer", flat=True)) == ["1", "2"]
    for sheet, comment in [(first, "Edited"), (second, ""), (first, ""), (second, "Two")]:
        assert ann.post("notes", assignment=sheet["assignment"], comment=comment).status_code == 204
    assert study.assignments.exclude(comment="").get().comment == "Two"


def test_a_visitor_has_fewer_comments(practice):
    visitor = Script(judges.admit_visitor(practice))
    replies = [
        visitor.post("notes", assignment=sheet["assignment"], comment="Hm").status_code
        for sheet in visitor.answer_all()
    ]
    assert replies == [204] * 10 + [409] * 2


def test_a_visitors_practice_expires_and_nobody_elses_answers_do(practice, open_study):
    _, ann = open_study(judges=1, slug="real")
    ann.answer(ann.next())
    visitor = visit(practice)
    wait(days=6)
    assert visitor.get("me").status_code == 200
    wait(days=1)
    assert (visitor.get("me").status_code, visitor.page().status_code) == (401, 404)
    assert start().status_code == 201
    assert not Judge.objects.filter(pk=visitor.judge.pk).exists()
    assert list(Judgment.objects.values_list("judge__name", flat=True)) == ["Name 0"] * 2


def test_a_full_practice_study_makes_room_after_an_hour(practice, monkeypatch):
    monkeypatch.setattr(judges, "MAX_VISITORS", 2)
    first, second = visit(practice), visit(practice)
    for refused in (start(), Client().post("/studies/pilot/practise/")):
        assert (refused.status_code, "is full" in refused.text) == (409, True)
    wait(hours=1)
    assert start().status_code == 201
    assert [each.get("me").status_code for each in (first, second)] == [401, 200]
    assert practice.judges.count() == 3
