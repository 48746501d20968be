"""What a judge may see, and when."""

import re

import pytest

from annotate import scores
from annotate.actions.judges import add_judges
from annotate.actions.studies import create_study, set_state, update_study
from annotate.models import Judgment
from annotate.presets import new_study
from causalweb.core.errors import Conflict
from causalweb.core.items import DirectionItem
from causalweb.core.systems.builtin.term_pairs import PointwiseMutualInformation
from causalweb.datasets.actions import create_dataset
from tests.annotate.judges import Script, choice, quiz_of


def blindness():
    return list(Judgment.objects.order_by("pk").values_list("blind", flat=True))


def everything_shown(script):
    replies = [script.get(route) for route in ("me", "next", "assignments")]
    return "".join(r.text for r in (*replies, *map(script.page, ["", "1/", "review/"])))


def clauses(name, label, hint):
    hidden = {"label": label, "note": hint, "tags": (hint,), "votes": {hint: 1}}
    shown = {"first": "rain", "second": "flood", "sentence": "A day of rain, then a flood."}
    return create_dataset(name, [DirectionItem(key="k", **shown, **hidden)])


@pytest.mark.parametrize("reveal", ["end", "never"])
def test_a_judge_reads_no_gold_no_other_answer_and_no_unrevealed_score(open_study, reveal):
    """Two studies that differ in all of these must look the same."""
    shown = []
    for slug, label, systems in [("aaa", "1", ["cs"]), ("bbb", "2", ["pmi", "p-cause"])]:
        settings = {"dataset": clauses(slug, label, f"secret {slug}"), "systems": systems}
        _, ann, bob = open_study(judges=2, slug=slug, title="Same", reveal=reveal, **settings)
        other = bob.next()
        bob.answer(other, label)
        bob.post("notes", assignment=other["assignment"], comment=f"secret {slug}")
        sheet = ann.next()
        text = everything_shown(ann) + ann.answer(sheet).text + everything_shown(ann)
        shown.append(re.sub(r'"assignment"(:| value=")\d+', "", text.replace(ann.path, "")))
    assert "secret" not in shown[0]
    assert shown[0] == shown[1]


def test_a_study_without_sentences_gives_none(open_study):
    _, ann = open_study(judges=1, dataset=clauses("d", "1", "x"), preset="direction-alone")
    assert "A day of" not in everything_shown(ann)


def test_only_answers_before_the_first_score_are_blind(open_study):
    _, ann = open_study(3, 1, reveal="after")
    sheet = ann.next()
    assert sheet["scores"] is None
    assert [each["system"] for each in ann.answer(sheet).json()["scores"]] == ["cs", "pmi"]
    assert ann.next()["scores"] is None
    ann.answer_all()
    assert blindness() == [True, False, False]


def test_scores_shown_before_make_no_answer_blind(open_study):
    _, ann = open_study(2, 1, reveal="before")
    assert all(sheet["scores"] for sheet in ann.answer_all())
    assert "Scores side by side" in ann.page("1/").text
    assert blindness() == [False, False]


def test_scores_at_the_end_wait_for_it_and_make_answers_final(open_study):
    _, ann = open_study(2, 1, reveal="end")
    first = ann.next()
    assert ann.answer(first).json()["scores"] is None
    assert ann.post("reveal").status_code == 409
    ann.answer_all("2")
    assert ann.post("reveal").status_code == 204
    assert all(sheet["scores"] for sheet in ann.get("assignments").json()["results"])
    assert "1 of 2" in ann.page("review/").text
    assert ann.answer(first, "2", revision=1).status_code == 409
    assert blindness() == [True, True]


def test_scores_that_are_never_revealed_cannot_be_asked_for(open_study):
    _, ann = open_study(1, 1, reveal="never")
    ann.answer_all()
    assert ann.post("reveal").status_code == 409


def test_a_pick_a_tie_and_no_evidence_are_told_apart(open_study):
    items = [choice("pick"), choice("tie", second="Rains."), choice("none", "A song.")]
    dataset = create_dataset("three", items)
    _, ann = open_study(judges=1, dataset=dataset, reveal="before", shuffle_items=False)
    pick, tie, none = (sheet["scores"][0] for sheet in ann.answer_all())
    assert [each["outcome"] for each in (pick, tie, none)] == ["pick", "tie", "no-evidence"]
    [pair] = next(each for each in pick["alternatives"] if each["value"] == "1")["pairs"]
    assert (pick["answer"], pair["cause"], pair["effect"], pair["count"]) == (
        "1",
        "rain",
        "flood",
        6,
    )
    for number, words in enumerate(["Agrees", "A tie", "No evidence"], 1):
        assert words in ann.page(f"{number}/").text


def test_every_judge_sees_the_score_that_the_first_saw(open_study, monkeypatch):
    _, ann, bob = open_study(1, 2, reveal="before", shuffle_options=False)
    first = ann.next()["scores"]
    monkeypatch.setattr(PointwiseMutualInformation, "weigh", lambda self, edges: edges.p_pair)
    assert bob.next()["scores"] == first


def test_a_slow_system_scores_ahead_and_never_while_a_judge_waits(
    network, monkeypatch, drain, staff_client
):
    monkeypatch.setattr(PointwiseMutualInformation, "is_slow", True)
    study = create_study(new_study("slow", quiz_of(3), reveal="before"))
    assert "No worker is up" in staff_client.get(study.get_absolute_url()).text
    with pytest.raises(Conflict, match="pmi are not ready"):
        set_state(study, "open")
    assert drain().state == "done"
    study = update_study(study, instructions="Other words.")
    assert not scores.unscored(study)
    set_state(study, "open")
    monkeypatch.delattr(PointwiseMutualInformation, "weigh")
    [ann] = map(Script, add_judges(study, ["Ann"]))
    assert [each["outcome"] for each in ann.next()["scores"]] == ["pick", "pick"]


def test_asking_for_the_scores_too_early_is_refused_above_the_answers(open_study):
    _, ann = open_study(2, 1)
    ann.answer(ann.next())
    page = ann.client.post(f"{ann.path}review/", {"confirmed": "on"}).text
    assert "when you have no items left" in page.partition('id="desk"')[2]
    assert "Go on judging" in page
    assert "Make your answers final?" not in ann.page("review/?final").text
