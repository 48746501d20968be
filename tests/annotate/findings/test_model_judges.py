"""Who counts as a person, and how their judgments came."""

import pytest
from django.utils import timezone

from annotate.models import Judgment
from tests.annotate.findings.conftest import asked, judged_study, own_study, pairs


def test_a_model_changes_nothing_that_is_said_of_people(findings):
    study = judged_study("ynyn-", "ynyy-", "nnyny", "nyny-", systems=["cs"])
    models = study.judges.filter(number__gt=2)
    models.update(is_model=True, unblinded_at=timezone.now())
    models.filter(number=3).update(is_expert=True)
    models.filter(number=4).update(excluded=True)
    Judgment.objects.filter(judge__in=models).update(via="api", blind=False, surplus=True)

    def said():
        parts = ("agreement", "consensus", "systems", "methods")
        replies = (findings.client.get(f"{findings.api_root}{part}/").json() for part in parts)
        return [(reply["texts"], reply["tables"]) for reply in replies]

    [row] = findings.rows("models", "models")
    assert (row["model"], row["items"]) == ("J3 (model)", 3)
    assert row["raw"]["value"] == pytest.approx(2 / 3)
    with_models = said()
    Judgment.objects.filter(judge__in=models).delete()
    models.delete()
    assert said() == with_models
    assert "Models" not in findings.page()


def test_a_models_ratings_are_set_against_peoples_means(findings):
    ratings = [0, 2, 4, 6, 8], [2, 2, 6, 8, 8], [2, 1, 5, 7, 9]
    study = own_study([asked("q", "slider", min=0, max=9)], pairs(5), *ratings)
    study.judges.filter(number=3).update(is_model=True)
    [row] = findings.rows("models", "models")
    assert (row["rho"]["value"], row["distance"], row["difference"]) == pytest.approx(
        (0.9, 0.6, 0.2)
    )


def test_the_methods_count_the_judgments_that_came_through_the_api(findings):
    judged_study("yn", "yn", "yy")
    Judgment.objects.filter(judge__number=1).update(via="page")
    assert "API" not in findings.text("methods")
    Judgment.objects.filter(judge__number=2).update(via="api")
    text = findings.text("methods")
    assert "2 of the 6 judgments came through the API" in text
    assert "for 2 the way is not recorded" in text


def test_a_judge_who_opened_the_explorer_is_not_said_to_have_been_shown_scores(findings):
    judged_study("yn", "yn").judges.filter(number=1).update(unblinded_at=timezone.now())
    Judgment.objects.filter(judge__number=1).update(blind=False)
    assert "or could have seen them elsewhere, as in the explorer." in findings.text()
    assert "1 of the 2 judges could have seen scores." in findings.text("methods")
