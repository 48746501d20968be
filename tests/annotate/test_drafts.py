"""Notes and forms that are saved while they are filled in."""

import json

import pytest

from annotate.actions import notes
from annotate.actions.studies import set_state
from annotate.models import Assignment, Judge, Judgment
from tests.annotate.asking import asking, judge_of
from tests.annotate.judges import quiz_of
from tests.annotate.test_answering import history
from tests.annotate.test_comparing import words


@pytest.fixture
def ann(network):
    return judge_of(quiz_of(2), asking("kind", "single", "a", "b"), asking("why", "text"))


class Tab:
    """An item's form in a browser, which posts all its fields and the state that it was shown."""

    def __init__(self, script, number=1):
        script.next()
        self.script, self.sheet = script, {"number": number}
        context = script.page(f"{number}/").context
        self.sheet["assignment"] = context["sheet"].assignment.pk
        self.revision = getattr(context["sheet"].judgment, "revision", "")
        self.shown = self.fields = context["shown"]

    def press(self, do, why=None, **fields):
        fields |= {} if why is None else {"details.why": why}
        self.fields = self.fields | {name: [value] for name, value in fields.items()}
        shown = json.dumps(self.shown)
        reply = self.script.press(
            self.sheet, do=do, revision=self.revision, shown=shown, **self.fields
        )
        if do == "save" and reply.status_code == 200:
            self.shown = self.fields
        return reply


def stored(number=1):
    return Assignment.objects.get(number=number)


def test_a_half_filled_form_is_kept_until_it_is_answered(ann):
    reply = Tab(ann).press("save", why="So far", flagged="on", comment="Hm")
    assert reply.json()["saved"] == "Draft saved. It is not an answer yet."
    assert ">So far</textarea>" in ann.page("1/").text
    assert "Item 1, which has no answer" in words(Tab(ann).press("review", answer="a"))
    assert history() == []
    Tab(ann).press("answer")
    assert Judgment.objects.values_list("answer", "details").get() == ("a", {"why": "So far"})
    assert (stored().draft, stored().flagged, stored().comment) == ({}, True, "Hm")


@pytest.mark.parametrize("way", ["back", "next", "review", "leave"])
def test_leaving_a_changed_answer_saves_it_if_it_is_complete(ann, way):
    Tab(ann).press("answer", answer="a", why="One")
    Tab(ann).press(way, answer="b", why="")
    assert history() == [("a", 1, True)]
    assert "Unfinished change" in ann.page("review/").text
    assert "where your earlier answer counts" in ann.page("review/?final").text
    tab = Tab(ann)
    tab.press("save", why="Two")
    tab.press(way)
    assert (history(), stored().draft) == ([("a", 1, False), ("b", 2, True)], {})


def test_a_change_that_is_undone_leaves_no_draft(ann):
    Tab(ann).press("answer", answer="a", why="One")
    tab = Tab(ann)
    assert "earlier answer still counts" in tab.press("save", answer="b").json()["saved"]
    assert tab.press("save", answer="a").json()["saved"] == "Answer saved."


def test_a_late_draft_does_not_cover_an_answer(ann):
    late = Tab(ann)
    Tab(ann).press("answer", answer="a", why="One")
    assert late.press("save", answer="b", comment="Late").status_code == 409
    assert (stored().draft, stored().comment) == ({}, "Late")
    left = late.press("back")
    assert ("another tab" in left.text, "Replace it" in left.text) == (True, False)
    assert history() == [("a", 1, True)]


def test_a_stale_tab_undoes_nothing_that_it_did_not_touch_and_no_comment(ann):
    stale = Tab(ann)
    Tab(ann).press("save", why="Later", flagged="on", comment="From the phone")
    reply = stale.press("save", answer="b", comment="From the desk")
    assert reply.json()["texts"]["comment"] == stored().comment == "From the phone\nFrom the desk"
    assert stored().flagged
    assert stored().draft == {"answer": ["b"], "details.why": ["Later"]}


def test_a_draft_that_waited_on_a_device_undoes_no_later_one(ann):
    waiting = Tab(ann)
    Tab(ann).press("save", answer="b", why="Later")
    waiting.press("save", answer="a", why="Earlier", late="")
    assert stored().draft == {"answer": ["b"], "details.why": ["Later\nEarlier"]}


def test_a_save_whose_reply_was_lost_is_not_taken_for_another_tabs(ann):
    tab = Tab(ann)
    states = [tab.shown, tab.shown | {"comment": ["Tpyo"], "flagged": ["on"]}]
    tab.press("save", comment="Tpyo", flagged="on")
    ann.press(tab.sheet, do="save", comment="Typo", shown=list(map(json.dumps, states)))
    assert (stored().comment, stored().flagged) == ("Typo", False)


def test_a_refusal_keeps_what_was_entered(ann, monkeypatch):
    assert Tab(ann).press("answer", why="No kind").status_code == 400
    assert stored().draft["details.why"] == ["No kind"]
    monkeypatch.setattr(notes, "MAX_COMMENTS", 0)
    page = Tab(ann).press("back", comment="One too many", flagged="on", why="Edited")
    assert (page.status_code, ">One too many</textarea>" in page.text) == (409, True)
    assert (stored().flagged, stored().draft["details.why"]) == (True, ["Edited"])


def test_drafts_are_bounded_and_a_visitors_more_tightly(ann, monkeypatch):
    long = "x" * (notes.MAX_VISITOR_DRAFT_LENGTH + 1)
    assert Tab(ann).press("save", why=long).status_code == 200
    assert Tab(ann).press("save", why=long * 10).status_code == 400
    Judge.objects.update(expires_at="2999-01-01T00:00Z")
    monkeypatch.setattr(notes, "MAX_VISITOR_COMMENTS", 1)
    assert Tab(ann).press("save", why=f"{long}!").status_code == 400
    Tab(ann).press("skip")
    assert Tab(ann, 2).press("save", why="Another").status_code == 409
    assert (stored().draft["details.why"], stored(2).draft) == ([long], {})


@pytest.mark.parametrize(
    "fields", [{"shown": "["}, {"shown": '{"a": 1}'}, {"details.why": "\0"}, {"comment": "\0"}]
)
def test_a_damaged_form_is_refused(ann, fields):
    sheet = ann.next()
    assert [ann.press(sheet, do=do, **fields).status_code for do in ("save", "back")] == [400, 400]


def test_a_closed_study_shows_the_answer_that_counts_and_takes_no_draft(ann):
    Tab(ann).press("answer", answer="a", why="Counts")
    tab = Tab(ann)
    tab.press("save", why="Does not")
    set_state(ann.judge.study, "closed")
    assert tab.press("save", why="Nor this").status_code == 409
    assert ">Counts</textarea>" in tab.press("answer").text


def test_answers_become_final_only_when_that_is_confirmed(open_study):
    _, bob = open_study(1, 1)
    bob.answer_all()
    review = f"{bob.path}review/"
    assert "Make your answers final?" in bob.client.post(review, follow=True).text
    assert Judge.objects.get().saw_scores_at is None
    assert "agree with you" in bob.client.post(review, {"confirmed": "on"}, follow=True).text
