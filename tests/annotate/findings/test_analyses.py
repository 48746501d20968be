"""The analyses that the paper and the thesis made of their own judges."""

import pytest
from scipy.stats import fisher_exact

from annotate.models import Judgment
from causalweb.core.evaluation.commonsense import REVERSED, RIGHT, WRONG, common_sense
from causalweb.core.items import DirectionItem, PairItem
from causalweb.datasets.queries import core_items, get_dataset
from causalweb.evaluation.paper.reproduction import judged_samples
from tests.annotate.findings.conftest import judged_study, pairs

SEGMENTS = [DirectionItem(key=str(n), first="rain", second="mud") for n in range(8)]


def test_table_6_with_the_papers_counts(findings):
    tags = [RIGHT] * 20 + [WRONG] * 20 + [REVERSED] * 2
    items = [PairItem(key=str(n), cause="a", effect="b", tags=(t,)) for n, t in enumerate(tags)]
    two = "y" * 19 + "n" + "y" * 8 + "n" * 14
    judged_study(two, two, "n" * 42, items=items, question="commonsense")
    page = findings.page("table-6")
    assert "People call 19 of 20 pairs common sense" in page
    assert "and 8 of 20 where it got it wrong" in page
    assert "they accept 0 of 2." in page
    p_value = findings.rows("table-6", "table-6")[0]["p_value"]["value"]
    assert p_value == pytest.approx(fisher_exact([[19, 1], [8, 12]]).pvalue)
    findings.client.post(f"{findings.root}freeze/", {"name": "frozen"})
    assert common_sense(core_items(get_dataset("frozen").items.all())).p_value.value == p_value


def test_characteristics_against_the_causal_answer(findings):
    judged_study("1212xxx?", "1212xxx?", items=SEGMENTS, question="carma")
    Judgment.objects.update(details={"so": "no", "because": "yes", "counterfactual": "unknown"})
    Judgment.objects.filter(answer__in="12").update(details={"so": "yes", "because": "yes"})
    _, because, so, counterfactual = findings.rows("characteristics", "characteristics")
    assert [so[k] for k in ("causal_yes", "causal_no", "other_yes", "other_no")] == [8, 0, 0, 6]
    assert so["p_value"]["value"] == pytest.approx(fisher_exact([[8, 0], [0, 6]]).pvalue)
    assert because["p_value"]["value"] is counterfactual["p_value"]["value"] is None
    assert "Of the 4 characteristics, 1 held more often" in findings.page("characteristics")


def test_the_majority_against_the_expert_leaves_ties_out(findings):
    study = judged_study("1212xx11", "1212xx12", "1212xx22", items=SEGMENTS, question="carma")
    assert "needs a judge who is marked as the expert" in findings.page("consensus")
    study.judges.filter(number=3).update(is_expert=True)
    page = findings.page("consensus")
    assert "differs from the expert on 1 of 7 items" in page
    assert "That leaves out 1 tied item." in page
    assert findings.rows("consensus", "expert")[0]["cohen_kappa"]["value"] == pytest.approx(26 / 33)


def test_the_lean_beside_the_frequency_control(findings):
    # As cause over as effect: 9/3, 7/8, 4/8 and 4/1. In all: 10/3, 7/12, 12/8 and 12/10.
    edges = ["rain mud", "storms flood", "flood damage", "flood rain", "mud rain", "song joy"]
    items = [PairItem(key=e, cause=e.split()[0], effect=e.split()[1]) for e in edges]
    judged_study("NSSNNN", "NSSNNN", items=items, question="necessity")
    lean, control = findings.rows("lean", "lean")
    assert (lean["auc"]["value"], control["auc"]["value"], lean["edges"]) == (1, 0.75, 4)
    assert "are left out (2)" in findings.page("lean")


def test_the_lean_needs_both_answers(findings):
    judged_study("Nx", question="necessity")
    assert "undefined until people call one edge necessary" in findings.page("lean")


@pytest.mark.parametrize(
    ("question", "answers", "parts", "disputes_labels"),
    [
        ("pair", "yn", ["systems"], True),
        ("commonsense", "yn", ["systems", "table-6"], False),
        ("necessity", "NS", ["lean"], False),
    ],
)
def test_a_section_appears_only_for_its_question(
    findings, question, answers, parts, disputes_labels
):
    judged_study(answers, answers, items=pairs(2, label="yes", tags=(RIGHT,)), question=question)
    found = findings.client.get(f"{findings.api_root}consensus/").json()
    assert found["parts"] == ["agreement", "consensus", *parts, "methods"]
    assert ("benchmark" in found["tables"]) == disputes_labels
    assert ("People call" in findings.file("report.html").decode()) == ("table-6" in parts)
    findings.client.post(f"{findings.root}freeze/", {"name": "frozen"})
    assert judged_samples().filter(name="frozen").exists() == ("table-6" in parts)


def test_people_who_saw_no_sentence_do_not_call_its_label_wrong(findings):
    items = [DirectionItem(key="0", first="rain", second="mud", label="1")]
    judged_study("2", "2", items=items, question="direction", show_sentence=False)
    assert "on 0 of 1 item, and differs from it on 1." in findings.page("consensus")
