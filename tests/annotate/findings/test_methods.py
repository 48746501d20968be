"""The methods paragraph, of studies that simulated judges really went through."""

from annotate.actions import judges
from annotate.actions.studies import update_study
from causalweb.core.items import DirectionItem
from causalweb.core.progress import silent
from causalweb.datasets.actions import create_dataset
from causalweb.evaluation.actions import start_evaluation
from causalweb.evaluation.plans import Plan
from causalweb.networks.actions import store_network
from tests.annotate.findings.conftest import judged_study
from tests.annotate.judges import choice, quiz_of
from tests.factories import WEATHER, network_of


def paragraph(findings):
    return findings.client.get(f"{findings.api_root}methods/").json()["texts"][-1]["text"]


def test_it_says_what_happened_and_not_what_was_planned(open_study, findings):
    easy = create_dataset("easy", [choice(f"e{n}", "Easy.") for n in range(9)])
    plan = {"training": 1, "checks": 8, "check_every": 1, "stop_after": 5, "gold_dataset": easy}
    study, ann, bob, idle = open_study(5, slug="s", shuffle_items=False, seed=7, **plan)
    for script, answer, sheets in ((ann, "1", 6), (bob, "2", 3)):
        for _ in range(sheets):
            script.answer(script.next(), answer)
    update_study(study, cap=1)
    judges.exclude(idle.judge, "Never came")
    text = paragraph(findings)
    for sentence in (
        "Judges were asked “Which is the more plausible cause?” about 3 of the 5 items of quiz-5",
        "The order of options was shuffled, with seed 7.",
        "Each judge trained on 1 item, with feedback.",
        "met 3 attention checks, and failed 1.",
        "were shown no system's scores.",
        "Each item has 1 to 2 judgments, and each judge gave 1 to 3 judgments.",
    ):
        assert sentence in text
    assert not [word for word in ("consent", "excluded", "stopped", "blind") if word in text]


def test_it_counts_the_judges_who_asked_for_the_scores(open_study, findings):
    _, ann, bob, _ = open_study(2, slug="s", consent="Do you?", systems=["pmi"])
    for script in (ann, bob):
        script.post("consent")
        first, _ = script.answer_all()
    bob.answer(first, "2", revision=1)
    ann.post("reveal")
    text = paragraph(findings)
    assert "2 judges gave consent first." in text
    assert "PMI (network starter) were shown to 1 of the 2 judges only after their last" in text
    assert "Judges changed 1 answer" in text


def test_it_names_the_network_that_the_scores_came_from(open_study, findings):
    quiz, other = quiz_of(2), store_network(network_of(WEATHER | {("sun", "tan"): 2}), "other")
    plan = Plan(datasets=[quiz], networks=[other], systems=["pmi"])
    result = start_evaluation(plan, watch=silent).results.get()
    _, ann = open_study(2, 1, slug="s", dataset=quiz, systems=[result.reference], reveal="after")
    ann.answer_all()
    assert "The scores of PMI (other) were shown" in paragraph(findings)
    assert "from the network starter" not in findings.page("systems")


def test_it_claims_no_sentence_that_items_lack_and_no_alpha_that_is_undefined(findings):
    items = [DirectionItem(key=str(n), first="rain", second="mud") for n in range(2)]
    judged_study("1-", "-2", items=items, question="direction", show_sentence=True)
    text = paragraph(findings)
    assert "Items were shown without a sentence." in text
    assert "Krippendorff's α is undefined: no shared items." in text
    assert "We measured" not in text
