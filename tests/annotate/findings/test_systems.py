import io
from dataclasses import replace
from unittest.mock import patch

import pytest

from annotate.actions.imports import import_study
from annotate.actions.studies import delete_study, update_study
from annotate.models import Judgment
from causalweb.core.items import DirectionItem, PairItem
from causalweb.core.progress import silent
from causalweb.core.systems import Prediction, system_classes
from causalweb.core.systems.answers import Answers
from causalweb.evaluation.actions import remove_system, start_evaluation
from causalweb.evaluation.plans import Plan
from causalweb.networks.actions import delete_network
from causalweb.networks.models import Network
from causalweb.runs.queries import result_url
from causalweb.systems import models, predictions
from causalweb.systems.actions import add_answers
from causalweb.systems.queries import system_for
from tests.annotate.findings.conftest import judged_study

# On the weather network, causal strength answers 1 to the even items and 2 to the odd ones.
ORDERS = [("rain", "mud"), ("mud", "rain")]
ITEMS = [DirectionItem(key=str(n), first=a, second=b) for n, (a, b) in enumerate(ORDERS * 20)]


def study_of(*answers):
    items = ITEMS[: len(answers[0])]
    return judged_study(*answers, items=items, question="direction", systems=["cs"])


@pytest.mark.parametrize(
    ("answers", "sentence"),
    [
        ("12" * 20, "Causal strength agrees with the judges about as well as"),
        ("21" * 20, "Causal strength agrees with the judges less than"),
        ("12" * 5, "too few items to tell whether Causal strength judges like a person"),
    ],
)
def test_the_verdict_is_one_sentence(findings, answers, sentence):
    study_of(answers, answers, answers)
    assert sentence in findings.page("systems")


def test_a_system_is_set_against_each_judge(findings):
    study_of("12" * 20, "12" * 15 + "21" * 5, "12" * 10 + "21" * 10)
    assert [row["raw"]["value"] for row in findings.rows("systems", "system-judge")] == [
        1,
        0.75,
        0.5,
    ]
    [row] = findings.rows("systems", "human-range")
    assert row["scott_pi"]["value"] == pytest.approx(0.5)
    # The judges' pairs have a π of 0.5, 0.5 and 0.
    assert row["chance"]["value"] == pytest.approx(0.718, abs=0.001)
    assert findings.rows("systems", "system-confusion-1")[0] == {
        **{"answer": "first → second", "answer_1": 45, "answer_2": 15}
    }


def test_a_page_stores_nothing(findings):
    study_of("1212", "1212")
    assert findings.rows("systems", "systems")[0]["items"] == 4
    assert not models.Prediction.objects.exists()


def test_many_items_are_scored_by_a_run_and_not_by_the_page(findings, drain, monkeypatch):
    monkeypatch.setattr("annotate.findings.predictions.MOST_IN_A_PAGE", 39)
    study_of("12" * 20, "12" * 20, "12" * 20)
    assert "yet to score 40 of the judged items" in findings.page("systems")
    findings.client.post(f"{findings.root}score/")
    assert result_url(drain()) == f"{findings.root}systems/"
    with patch("causalweb.core.systems.predict") as scoring:
        assert "Causal strength agrees with the judges about as well" in findings.page("systems")
    assert not scoring.called


def upload(study, scores):
    return add_answers(study.dataset, Answers("mine", scores, None))


def test_an_uploaded_system_that_is_replaced_is_scored_afresh(findings):
    study, verdicts = study_of("1" * 40, "1" * 40, "1" * 40), []
    for scores in ((1, 0), (0, 1)):
        for old in study.dataset.uploads.all():
            remove_system(old)
        upload(study, dict.fromkeys(map(str, range(40)), scores))
        verdicts += [
            r["verdict"] for r in findings.rows("systems", "systems") if r["system"] == "mine"
        ]
    assert verdicts == ["level", "below"]


def test_an_uploaded_system_is_surer_where_people_are(findings):
    study = study_of("1" * 40, "1" * 40, "1" * 20 + "2" * 20)
    scores = {str(n): [100 - n, 0] for n in range(40)}
    upload(study, scores)
    assert "goes with a more one-sided vote for mine." in findings.page("systems")


def test_a_system_without_a_threshold_says_yes_as_often_as_people(findings):
    items = [PairItem(key=str(n), cause=a, effect=b) for n, (a, b) in enumerate(ORDERS * 2)]
    judged_study("ynyn", "ynyn", items=items, systems=["cs"])
    assert [row["raw"]["value"] for row in findings.rows("systems", "system-judge")] == [1, 1]
    assert "says yes as often as the judges did" in findings.page("systems")


def test_judgments_made_after_seeing_scores_bring_a_warning(findings):
    study_of("1212", "1212")
    Judgment.objects.filter(judge__number=1).update(blind=False)
    assert "may draw people toward a system" in findings.page("systems")
    assert "may draw people" not in findings.page("systems", blind="on")


def raw_agreements(findings):
    return {r["system"]: r["raw"]["value"] for r in findings.rows("systems", "system-judge")}


def test_the_scores_that_judges_saw_outlast_their_network(findings):
    study = study_of("1212", "1212")
    [seen] = predictions.digests_of(ITEMS[:1])
    predictions.store(study.shown_systems[0].system, {seen: Prediction((0, 1))}, explained=True)
    assert raw_agreements(findings) == {"Causal strength": 0.75}
    study.network = None
    study.save()
    Network.objects.update(name="gone")
    delete_network(Network.objects.get())
    assert raw_agreements(findings) == {"Causal strength": 0}


def test_two_models_of_one_name_never_merge(findings):
    study = study_of("----", "----")
    old = upload(study, dict.fromkeys("0123", (1, 0)))
    study = update_study(study, systems=["mine"])
    for judge in study.judges.all():
        for task in study.tasks.all():
            Judgment.objects.create(task=task, judge=judge, answer="1", blind=True)
    remove_system(old)
    upload(study, dict.fromkeys("0123", (0, 1)))
    assert raw_agreements(findings) == {"mine (as shown)": 1, "mine": 0}

    archive = io.BytesIO(findings.client.get("/api/v1/studies/s/export/archive.zip/").getvalue())
    delete_study(study)
    import_study(archive)
    assert raw_agreements(findings) == {"mine (as shown)": 1, "mine": 0}


def test_a_slow_system_joins_once_it_has_been_evaluated(findings, monkeypatch):
    monkeypatch.setattr(system_classes()["pmi"], "is_slow", True)
    items = [replace(item, label="1") for item in ITEMS[:4]]
    study = judged_study("1212", "1212", items=items, question="direction", systems=["pmi"])
    assert "No system has scores" in findings.page("systems")
    plan = Plan(datasets=[study.dataset], networks=[study.network], systems=["pmi"])
    start_evaluation(plan, watch=silent)
    assert raw_agreements(findings) == {"PMI": 1}


def test_a_slow_system_that_scored_only_a_sample_does_not_join(findings, monkeypatch):
    monkeypatch.setattr(system_classes()["pmi"], "is_slow", True)
    study = judged_study("1212", "1212", items=ITEMS[:4], question="direction")
    predictions.predictions(system_for("pmi", study.dataset, study.network), ITEMS[:1])
    assert "Causal strength" in raw_agreements(findings)
    assert "PMI" not in raw_agreements(findings)
