"""Each type of question, as the first and as a later one."""

import csv
from io import BytesIO, StringIO
from zipfile import ZipFile

import pytest
from scipy.stats import spearmanr

from annotate.models import Judgment
from causalweb.core.items import DirectionItem, PairItem
from causalweb.core.systems.answers import Answers
from causalweb.datasets.models import Dataset
from causalweb.systems.actions import add_answers
from tests.annotate.findings.conftest import asked, judged_study, own_study, pairs
from tests.annotate.judges import choice

TRICKY = "=1+1 <script>& 5%"
SENTENCE = "Heavy rain makes deep mud."
RAIN, HEAVY_RAIN, MUD = [6, 10], [0, 10], [22, 25]


def marks(cause, effect=MUD):
    return {"cause": cause, "effect": effect}


POINTS = [{"value": "1", "text": TRICKY}, "2", "3"]
KINDS = {
    "single": (asked("q", "single", TRICKY, *POINTS), "1", "2"),
    "multiple": (asked("q", "multiple", TRICKY, *POINTS), ["1"], ["1", "2"]),
    "scale": (asked("q", "scale", TRICKY, *POINTS), 1, 2),
    "slider": (asked("q", "slider", TRICKY, min=1, max=2), 1, 2),
    "text": (asked("q", "text", TRICKY), "1", TRICKY),
    "span": (asked("q", "span", TRICKY), marks(RAIN), marks(HEAVY_RAIN)),
}


def segments(count):
    parts = {"first": "rain", "second": "mud", "sentence": SENTENCE, "label": "1"}
    return [DirectionItem(key=str(n), **parts) for n in range(count)]


@pytest.mark.parametrize("kind", KINDS)
def test_any_type_can_come_first(findings, kind):
    question, a, b = KINDS[kind]
    judges = [a, b, a, b], [a, a, a, b], [b, b, a, None], [a, b, b, b], [b, a, a, a]
    study = own_study([question], segments(4), *judges)
    for number, role in enumerate(("excluded", "is_expert", "is_model"), 3):
        study.judges.filter(number=number).update(**{role: True})
    assert "2 judges gave 8 judgments of 4 items." in findings.text()
    parts = findings.client.get(f"{findings.api_root}agreement/").json()["parts"]
    assert ("systems" in parts) == (kind in ("scale", "slider"))
    pages = [findings.page(part) for part in parts]
    for page in (*pages, findings.file("report.html").decode().partition("</main>")[0]):
        assert "<script>&" not in page
        assert "own labels" not in page
        assert "Freeze" not in page
    assert "J5 (model)" in findings.page("models")
    archive = ZipFile(BytesIO(findings.file("tables.zip")))
    assert f"“{TRICKY}”" in archive.read("methods.txt").decode()
    for name in archive.namelist():
        text = archive.read(name).decode("utf-8-sig")
        if name.endswith(".csv"):
            assert not any(c.startswith("=") for row in csv.reader(StringIO(text)) for c in row)
        assert not (name.endswith(".tex") and "& 5%" in text)

    is_single, root = kind == "single", findings.api_root
    assert findings.client.get(f"{findings.root}queue/").status_code == (200 if is_single else 302)
    ruling = findings.client.post(f"{root}settle/", {"item": "0", "answer": "1"})
    for reply in (findings.client.get(f"{root}queue/"), ruling):
        assert reply.status_code == (200 if is_single else 400)
    assert "do not label the items" in findings.client.post(f"{root}freeze/", {"name": "f"}).text
    assert Dataset.objects.count() == 1


def test_a_scale_is_ordinal_and_a_slider_interval(findings):
    """Krippendorff's published example, as the answers to both."""
    table = "123321412---", "1233224125-3", "-3332342251-", "12332441251-"
    judges = [[None if n == "-" else (n, n) for n in row] for row in table]
    questions = [asked("points", "scale", "", *"12345"), asked("2", "slider", min=0, max=5)]
    own_study(questions, pairs(12), *judges)
    alphas = [findings.figures(question=name)["alpha"]["value"] for name in ("points", "2")]
    assert alphas == pytest.approx([0.815, 0.849], abs=0.0005)
    assert findings.rows("consensus", "consensus")[1]["mean"] == 2.25
    methods = findings.text("methods", question="2")
    assert methods == findings.text("methods")
    assert "ordinal level, which was 0.815" in methods
    assert "interval level, which was 0.849" in methods
    names = ZipFile(BytesIO(findings.file("tables.zip", question="2"))).namelist()
    assert {"agreement.csv", "2.agreement.csv"} < set(names)
    assert findings.client.get(findings.root, {"question": "none"}).status_code == 404


def test_a_system_is_ranked_by_the_score_that_the_prompt_is_about(findings):
    prompts = {"first": "{first}?", "second": "{premise} {second}?", "both": "{first}, {second}?"}
    questions = [asked(name, "slider", prompt, min=0, max=9) for name, prompt in prompts.items()]
    ratings = [1, 4, 2, 8, 5, 7]
    first, second = [1, 2, 3, 4, 5, 6], [9, 1, 5, 2, 3, 7]
    items = [choice(str(n)) for n in range(6)]
    study = own_study(questions, items, [(n, n, n) for n in ratings])
    scores = dict(zip("012345", zip(first, second, strict=True), strict=True))
    add_answers(study.dataset, Answers("mine", scores, None))
    lead = [a - b for a, b in zip(first, second, strict=True)]
    for name, used, words in (
        ("first", first, "its score for the first alternative"),
        ("second", second, "its score for the second alternative"),
        ("both", lead, "its score for the first alternative, minus that for the second"),
    ):
        row = findings.rows("systems", "scores", question=name)[-1]
        assert row["rho"]["value"] == pytest.approx(spearmanr(used, ratings).statistic)
        assert row["rho"]["interval"]
        assert row["score"].startswith(words)


def test_a_slider_with_more_values_than_labels_is_rounded_and_says_so(findings, monkeypatch):
    monkeypatch.setattr("annotate.findings.queries.MAX_LABELS", 3)
    own_study([asked("q", "slider", min=0, max=1, step=0.1)], pairs(2), [0.1, 0.4], [0.2, 0.9])
    assert [row["mean"] for row in findings.rows("consensus", "consensus")] == [0, 0.75]
    assert "Ratings are rounded" in findings.text()


def test_ticks_are_compared_option_by_option_and_over_all(findings):
    options = [{"value": "a", "text": "Yes: in NATO"}, {"value": "b", "text": "Yes: not"}, "c"]
    question = asked("q", "multiple", "", *options)
    own_study([question], pairs(2), [["a"], ["b"]], [["a", "b"], ["b"]])
    rows = findings.rows("agreement", "options")
    assert [(row["option"], row["ticked"], row["alpha"]["value"]) for row in rows] == [
        *(("Yes: in NATO", 2, 1), ("Yes: not", 3, 0), ("c", 0, None))
    ]
    overall = findings.figures()
    assert (overall["alpha"]["value"], overall["raw"]["value"]) == pytest.approx((4 / 7, 0.5))
    decided = findings.rows("consensus", "consensus")[0]
    assert (decided["consensus"], decided["tied"]) == ("Yes: in NATO", "Yes: not")


def test_marks_overlap_by_their_words(findings):
    items = [PairItem(key=k, cause="rain", effect="mud", sentence=SENTENCE) for k in "ab"]
    sloppy = marks([7, 10], [22, 26])
    own_study([asked("q", "span")], items, [marks(RAIN)] * 2, [marks(HEAVY_RAIN), sloppy])
    found = findings.figures()
    values = [found[key]["value"] for key in ("cause_f1", "cause_exact", "effect_exact")]
    assert values == pytest.approx([(2 / 3 + 1) / 2, 0.5, 1])
    assert '<mark class="cause" title="cause">Heavy rain</mark>' in findings.page()
    assert findings.rows("agreement", "answers")[1]["cause_text"] == "Heavy rain"


def test_texts_are_listed_by_item_in_pages_and_downloaded_whole(findings):
    questions = [asked("rating", "slider", min=0, max=99), asked("why", "text")]
    own_study(questions, pairs(21), [(n, f"Reason {n}.") for n in range(21)])
    first, last = (findings.page(question="why", page=n) for n in (1, 2))
    assert (first.count("Reason "), last.count("Reason ")) == (20, 1)
    assert "J1 · rating: 20" in last
    assert findings.file("agreement/answers.csv", question="why").count(b"Reason ") == 21
    assert findings.file("report.html").partition(b"</main>")[0].count(b"Reason ") == 21
    elsewhere = findings.client.get(f"{findings.root}systems/?question=why")
    assert elsewhere.url == f"{findings.root}?question=why"


def test_a_blank_is_no_label_and_the_page_counts_who_was_asked(findings):
    condition = {"question": "rating", "max": 4}
    questions = [
        asked("rating", "slider", "Is {cause} likely?", min=0, max=9, low="No", high="Sure"),
        asked("fault", "single", "", "a", "b", required=False, depends_on=condition),
        asked("never", "text", required=False),
    ]
    own_study(questions, pairs(3), [(1, "a"), (2, "b"), 9], [(1, "a"), 3, 8], [7, (0, "b"), 9])
    assert findings.figures(question="fault")["alpha"]["value"] == 1
    counts = "It was asked in 5 of 9 judgments, and answered in 4."
    assert counts in findings.page(question="fault")
    assert "asked in 9 of 9 judgments, and answered in 0" in findings.page(question="never")
    methods = findings.text("methods", question="never")
    for sentence in (
        "“Is [cause] likely?” (a slider from 0, “No”, to 9, “Sure”, in steps of 1)",
        "(one of “a” or “b”; optional; asked only if the question “rating” was answered with at "
        "most 4)",
        counts,
    ):
        assert sentence in methods
    Judgment.objects.filter(judge__number=2).update(blind=False)
    assert findings.text(question="fault").startswith("1 of the 4 judgments was not blind")


def test_systems_are_not_set_against_claims_of_preventing(findings):
    relations = ["causes", "needed", "prevents"]
    items = [
        PairItem(
            key=each, cause="rain", effect="mud", relation=each, sentence=SENTENCE, tags=(each,)
        )
        for each in relations
    ]
    judged_study("yyn", "yny", items=items, question="claim", systems=["cs"])
    assert [row["items"] for row in findings.rows("systems", "systems")] == [2]
    assert "leaves out 1 claim of preventing" in findings.page("systems", tag="prevents")
    assert "shown with their sentences" in findings.text("methods")
