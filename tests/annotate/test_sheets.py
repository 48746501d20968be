"""What a judge is shown of an item, whatever the type of its questions."""

import pytest

from annotate.models import Assignment, Judgment
from causalweb.core.items import DirectionItem, PairItem
from causalweb.datasets.actions import create_dataset
from tests.annotate.asking import FIRSTS, asking, judge_of
from tests.annotate.judges import quiz_of
from tests.annotate.test_comparing import words

SEGMENTS = DirectionItem(
    key="k", first="rain", second="mud", sentence="Mud? mud of rain.", spans=((12, 16), (5, 8))
)


@pytest.mark.parametrize(("question", "one", "other"), FIRSTS.values(), ids=FIRSTS)
def test_any_type_can_come_first(network, question, one, other):
    ann = judge_of(quiz_of(1), question, reveal="after")
    sheet = ann.next()
    is_listed = "causes: FirstRain. SecondA storm." in words(ann.page("1/"))
    assert is_listed == (question["type"] != "span")
    ann.press(sheet, answer=one)
    stale = ann.press(sheet, answer=other)
    assert (stale.status_code, "Replace it with" in stale.text) == (409, True)
    page = ann.press(sheet, answer=other, revision=1)
    assert [row.text for row in page.context["rows"]] == ["Rain.", "A storm."]
    assert "Both systems picked “Rain”." in words(page)
    review = words(ann.page("review/"))
    assert f"You {page.context['sheet'].yours} Causal strength" in review
    assert "Scored 1 item 0 with no evidence" in review
    assert not {"Agrees", "Differs", "Your answer "} & {*words(page).split(), *review.split()}
    assert Judgment.objects.count() == 2


@pytest.mark.parametrize("order", [[], ["2"], ["2", "gone"]])
def test_an_order_of_other_options_gives_way_to_the_questions_own(open_study, order):
    _, ann = open_study(1, 1, reveal="before")
    ann.next()
    Assignment.objects.update(order=order)
    assert [choice["value"] for choice in ann.next()["choices"]] == ["1", "2"]
    assert [row.text for row in ann.page("1/").context["rows"]] == ["Rain.", "A storm."]


@pytest.mark.parametrize(
    ("types", "marks", "lists"),
    [(["scale"], True, True), (["scale", "span"], False, True), (["span"], False, False)],
)
def test_segments_are_shown_but_never_in_a_text_to_mark(network, types, marks, lists):
    ann = judge_of(create_dataset("one", [SEGMENTS]), *(FIRSTS[each][0] for each in types))
    ann.next()
    page = ann.page("1/").text
    assert ("<mark>rain</mark>" in page, ">rain</dd>" in page) == (marks, lists)


def test_a_claim_is_shown_with_its_sentence_and_its_own_verb(network):
    item = PairItem(key="k", cause="rain", effect="flood", relation="prevents", sentence="Odd.")
    question = asking("right", "single", "yes", "no", graded=True)
    ann = judge_of(create_dataset("claims", [item]), question, reveal="after")
    page = words(ann.press(ann.next(), answer="yes"))
    assert "Odd. rain prevents flood" in page
    assert "Does “rain” cause “flood”?" in page
    assert "rain prevents flood" in words(ann.page("review/"))


def test_a_training_item_has_no_skip_and_a_check_is_like_any_item(open_study):
    _, ann = open_study(1, 1, training=1, checks=1, gold_dataset=quiz_of(2))
    skips = []
    while sheet := ann.next():
        skips.append('value="skip"' in ann.page(f"{sheet['number']}/").text)
        ann.answer(sheet)
    assert skips == [False, True, True]


def test_a_skipped_item_says_why_it_is_back_and_has_its_draft(network):
    question = asking("right", "single", "1", "2", graded=True)
    ann = judge_of(quiz_of(1), question, FIRSTS["text"][0], checks=1, gold_dataset=quiz_of(2))
    ann.press(ann.next(), do="skip", **{"details.reason": "Unsure"})
    page = ann.press(ann.next(), answer="1", **{"details.reason": "Sure"})
    assert ("it has come back" in page.text, ">Unsure</textarea>" in page.text) == (True, True)


def test_a_script_is_told_how_to_answer_each_question(network):
    after = {"question": "odds", "min": 1}
    follow_up = asking("sure", "scale", 1, 2, 3, required=False, after=after)
    ann = judge_of(quiz_of(1), FIRSTS["slider"][0], follow_up)
    sheet = ann.next()
    keys = ["name", "type", "required", "min", "max", "step", "depends_on"]
    assert [[each[key] for key in keys] for each in (sheet, *sheet["details"])] == [
        ["odds", "slider", True, 0, 1, 0.5, None],
        ["sure", "scale", False, 1, 3, 1, {**after, "answers": [], "max": None}],
    ]
    assert ann.answer(sheet, 1, details={"sure": 2}).json()["details"] == {"sure": "2"}
    assert ann.get("assignments").json()["results"][0]["details"][0]["answer"] == "2"
