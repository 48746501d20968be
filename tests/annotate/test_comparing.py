"""Scores side by side, as the judge reads them."""

import html

import pytest
from django.utils.html import strip_tags

from causalweb.core.items import DirectionItem
from causalweb.datasets.actions import create_dataset
from causalweb.evaluation.actions import add_answers
from tests.annotate.judges import choice, quiz_of
from tests.annotate.test_answering import TESTS
from tests.evaluation.conftest import pairs

IN_ORDER = {"judges": 1, "reveal": "after", "shuffle_items": False}


def words(page):
    return " ".join(html.unescape(strip_tags(page.text)).split())


@pytest.mark.parametrize(
    ("item", "answer", "summary"),
    [
        (choice("k"), "1", "Both systems agreed with you."),
        (choice("k"), "2", "Both systems picked “Rain”."),
        (choice("k", second="Rains."), "1", "Both systems gave both answers the same score."),
        (choice("k", "A song."), "1", "Both systems found no evidence."),
        (choice("k", first="Sun."), "2", "Causal strength agreed with you. PMI found no evidence."),
    ],
)
def test_the_outcome_is_said_in_words(open_study, item, answer, summary):
    _, ann = open_study(dataset=create_dataset("one", [item]), **IN_ORDER)
    assert summary in words(ann.press(ann.next(), answer=answer))


def test_a_system_does_not_differ_from_an_answer_that_it_cannot_give(open_study):
    dataset = create_dataset("clauses", [DirectionItem(key="1", first="rain", second="mud")])
    _, ann = open_study(dataset=dataset, preset="carma", **IN_ORDER)
    ann.answer(ann.next(), "none", details=TESTS)
    shown = words(ann.page("1/"))
    assert "Both systems picked “rain → mud”." in shown
    assert "Differs" not in shown


def test_a_pairs_score_stands_among_those_of_the_other_items(open_study):
    rows = [("rain", "flood", "yes"), ("storm", "flood", "no"), *[("sun", "song", "no")] * 2]
    _, ann = open_study(dataset=create_dataset("pairs", pairs(*rows)), systems=["cs"], **IN_ORDER)
    assert "Above 75% of the items" in words(ann.press(ann.next(), answer="yes"))
    ann.answer_all("no")
    assert "Above" not in words(ann.page("3/"))
    assert "No (3×): 0 2 with no evidence" in words(ann.page("review/"))


def test_the_review_can_keep_to_where_a_system_differs(open_study):
    _, ann = open_study(3, **IN_ORDER)
    ann.answer(ann.next(), "2")
    ann.answer_all("1")
    shown = words(ann.page("review/?differs"))
    assert "Causal strength 2 of 3 picks agree with you" in shown
    assert [f"Flood {n}." in shown for n in range(3)] == [True, False, False]


def test_term_pairs_lead_to_the_network_only_once_answers_are_final(open_study, network):
    network.published = True
    network.save()
    _, ann = open_study(1, **IN_ORDER)
    _, bob = open_study(1, 1, slug="ended", reveal="end")
    ann.answer_all()
    bob.answer_all()
    bob.post("reveal")
    assert "<span>rain → flood</span>" in ann.page("1/").text
    assert "rain → flood</a>" in bob.page("1/").text


def test_an_uploaded_system_does_not_answer_a_check_that_shares_an_items_id(open_study, tmp_path):
    (path := tmp_path / "mine.txt").write_text("q0 1 0\n")
    add_answers(quiz := quiz_of(1), path)
    checks = {"checks": 1, "gold_dataset": create_dataset("easy", [choice("q0", "Easy.")])}
    _, ann = open_study(judges=1, dataset=quiz, systems=["mine"], **checks)
    ann.answer_all()
    ann.post("reveal")
    sheets = ann.get("assignments").json()["results"]
    assert {s["item"]["premise"]: len(s["scores"]) for s in sheets} == {"Flood 0.": 1, "Easy.": 0}
