"""A researcher's own questions: their file, their answers, their columns, and copies of them."""

import json
import random
import re
from decimal import Decimal

import pytest
from django.core.management import CommandError
from django.utils.datastructures import MultiValueDict

from annotate import exports, queries
from annotate.builder import Builder
from annotate.definitions import defined, definition_of
from annotate.models import Assignment, Judgment, Study
from annotate.presets import PRESETS, ask, new_questions, presets_for
from annotate.questions import scheme_of
from causalweb.core.errors import InputError
from causalweb.core.items import DirectionItem, PairItem
from causalweb.datasets.actions import create_dataset, load_practice_datasets
from tests.annotate.judges import as_typed, quiz_of
from tests.annotate.test_questions import archived, imported, long_csv, questions_of

API = "/api/v1/studies/"
SENTENCE = "🌧 Heavy rain left mud on the road."
QUESTIONS = [
    {
        "name": "causal",
        "type": "single",
        "prompt": "Is “{first}” causal?",
        "options": ["Yes", "No"],
    },
    {
        "name": "marks",
        "type": "span",
        "prompt": "Mark them.\nBoth.",
        "depends_on": {"question": "causal", "answers": ["Yes"]},
    },
    {"name": "kinds", "type": "multiple", "prompt": "Which?", "options": ["=1+1", "naïve", "雨"]},
    {
        "name": "often",
        "type": "scale",
        "prompt": "How often?",
        "options": ["Never", "At times", "Always"],
    },
    {"name": "sure", "type": "slider", "prompt": "Sure?", "min": 0, "max": 1, "step": 0.1},
    {
        "name": "comment",
        "type": "text",
        "prompt": "Why not?",
        "required": False,
        "depends_on": {"question": "sure", "max": 0.3},
    },
]
DETAILS = {
    "marks": {"cause": [1, 12], "effect": {"start": 18, "end": 21}},
    "kinds": ["雨", "=1+1"],
    "often": "Always",
    "sure": 0.3,
    "comment": " <b>Hm</b>\r\nyes ",
}


@pytest.fixture
def mud(db):
    return create_dataset(
        "mud", [DirectionItem(key="k", first="rain", second="mud", sentence=SENTENCE)]
    )


@pytest.fixture
def own(open_study, mud):
    return open_study(dataset=mud, judges=2, questions=defined(QUESTIONS))


def as_built(builder):
    """What a browser sends for the builder as it is shown."""
    sent = MultiValueDict({"built": [""], "row": list(builder.values)})
    for field in (field for row in builder.rows for field in row.form):
        if (value := field.value()) is not False:
            values = value if isinstance(value, list) else ["" if value is None else str(value)]
            sent.setlist(field.html_name, [each.replace("\n", "\r\n") for each in values])
    return sent


def rows_of(table):
    return [dict(zip(table.header, row, strict=True)) for row in table.rows]


def test_each_type_is_stored_in_one_spelling_and_has_its_column(own):
    study, ann, bob = own
    sheet = ann.next()
    assert ann.answer(sheet, "Yes", details=DETAILS).status_code == 201
    respelt = DETAILS | {"kinds": ["=1+1", "雨", "雨"], "often": 3.0, "sure": "+.30"}
    assert ann.answer(sheet, "Yes", details=respelt).status_code == 200
    few = {"kinds": ["naïve"], "often": 1, "sure": 0, "comment": " "}
    assert bob.answer(bob.next(), "No", details=few).status_code == 201

    names = ["label", "causal", "marks", "kinds", "often", "sure", "question.comment", "via"]
    first, second = ([row[name] for name in names] for row in rows_of(exports.long_table(study)))
    marks = {
        "cause": {"start": 2, "end": 12, "text": "Heavy rain"},
        "effect": {"start": 18, "end": 21, "text": "mud"},
    }
    assert first == ["Yes", "Yes", marks, ["=1+1", "雨"], 3, 0.3, "<b>Hm</b>\nyes", "api"]
    assert second == ["No", "No", None, ["naïve"], 1, 0, None, "api"]
    assert list(exports.wide_table(study, "sure").rows) == [["k", 0.3, 0, None, "mud"]]
    copy = imported(archived(study))
    assert (questions_of(copy), long_csv(copy)) == (questions_of(study), long_csv(study))


def test_an_answer_that_its_question_does_not_take_is_refused(own):
    _, ann, _ = own
    sheet = ann.next()
    for changes, words in [
        ({"marks": None}, "'marks' is missing"),
        ({"marks": {"cause": [2, 12]}}, "needs its effect"),
        ({"marks": {"cause": [2, 99], "effect": [0, 1]}}, "34 characters"),
        ({"marks": {"cause": [1, 2], "effect": [0, 1]}}, "needs its cause"),
        ({"kinds": []}, "'kinds' is missing"),
        ({"kinds": ["banana"]}, "one of =1+1"),
        ({"kinds": [["雨"]]}, "one of =1+1"),
        ({"often": 4}, "one of 1, 2, 3"),
        ({"often": True}, "one of 1, 2, 3"),
        *(({"sure": bad}, "from 0 to 1, in steps") for bad in (1.1, 0.25, "nan", "1e0", [0], True)),
        ({"sure": 0.4}, "'comment' is not asked for"),
        ({"comment": "x" * 5001}, "limit is 5,000"),
        ({"comment": 7}, "must be text"),
    ]:
        reply = ann.answer(sheet, "Yes", details=DETAILS | changes)
        assert (reply.status_code, words in reply.json()["detail"]) == (400, True), changes
    assert "not asked for" in ann.answer(sheet, "No", details=DETAILS).json()["detail"]
    assert not Judgment.objects.exists()


def test_a_slider_takes_exactly_its_steps_however_they_are_spelt():
    draw = random.Random(1)
    for _ in range(300):
        step, steps = (
            Decimal(draw.choice(["0.01", "0.1", "0.25", "1", "5", "100"])),
            draw.randint(1, 99),
        )
        low = draw.randint(-50, 50) * step
        ends = {"min": float(low), "max": float(low + steps * step), "step": float(step)}
        (scheme := scheme_of("slider", ends)).check()
        value = low + draw.randint(0, steps) * step
        [stored] = {
            scheme.clean(each, "It", {}) for each in (float(value), f"{value:.4f}", str(value))
        }
        assert (Decimal(stored), scheme.cell(stored)) == (value, float(value))
        for wrong in (value + step / 2, low - step, low + (steps + 1) * step):
            with pytest.raises(InputError):
                scheme.clean(float(wrong), "It", {})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_gives_the_same_questions_however_it_was_saved(
    network, mud, command, tmp_path, encoding, staff_client
):
    typed = [{"Name": "often", "TYPE": "Scale", "prompt": "Naïve “{first}”?", "min": 0, "max": 2}]
    text = json.dumps(typed, indent=2, ensure_ascii=False).replace("\n", "\r\n")
    (path := tmp_path / "q.json").write_bytes(text.encode(encoding))
    command("create_study", "a", "--dataset", mud, "--questions", path, "--judges", "A")
    path.write_bytes(staff_client.get("/studies/a/questions.json").getvalue())
    command("create_study", "b", "--dataset", mud, "--questions", path, "--judges", "A")
    settings = {"options": [{"value": "0"}, {"value": "1"}, {"value": "2"}]}
    wanted = [
        {"name": "often", "type": "scale", "prompt": "Naïve “{first}”?", "settings": settings}
    ]
    assert [questions_of(study) for study in Study.objects.all()] == [wanted, wanted]
    assert {(study.preset, study.instructions) for study in Study.objects.all()} == {("", "")}


def test_unsound_questions_are_refused_with_their_cause(network, command, tmp_path):
    text = {"name": "why", "type": "text", "prompt": "Why?"}
    pick = text | {"name": "pick", "type": "single", "options": ["a", "b"]}
    slider = text | {"name": "sure", "type": "slider", "min": 0, "max": 10}
    dataset = create_dataset("pairs", [PairItem(key="k", cause="rain", effect="mud")])
    for questions, words in [
        ('[\n{"name": "a",}\n]', "line 2: this is not JSON"),
        ("[" * 100_000, "not JSON"),
        ({"version": 2, "questions": [text]}, "later release"),
        (text, "a list of 1 to 30"),
        ([], "a list of 1 to 30"),
        (["Why?"], "must be an object"),
        ([text | {"type": "likert"}], "'likert' is none of"),
        ([text | {"type": "label"}], "'label' is none of"),
        ([text | {"name": "a b"}], "name: "),
        ([text | {"prompt": "\0"}], "prompt: "),
        ([text, text | {"name": "WHY"}], "a name of its own"),
        (
            [pick, text | {"requird": False}],
            "Question 2: 'requird' is no setting. Did you mean 'req",
        ),
        ([text | {"options": ["a"]}], "takes no options"),
        ([pick | {"min": 1}], "takes no min"),
        ([pick | {"options": ["a", "a"]}], "same value"),
        ([pick | {"options": ["Not so", "not  so"]}], "same value, 'not so'"),
        ([pick | {"options": [{"value": "{first}"}, "b"]}], "each item's 'first'"),
        ([slider | {"unknown": "5"}], "takes no unknown"),
        ([pick | {"options": ["a", ""]}], "needs a value"),
        ([pick | {"graded": True}], "answer yes or no"),
        ([pick | {"unknown": "c"}], "one of its values"),
        ([text, pick | {"shuffled": True}], "Only a first question"),
        ([text | {"type": "slider", "min": 0}], "needs max"),
        ([slider | {"min": 10}], "less than its end"),
        ([slider | {"step": 3}], "Steps of 3"),
        ([slider | {"step": 0}], "Steps of 0"),
        ([slider | {"max": "inf"}], "max|inf"),
        ([slider | {"type": "scale", "max": 100}], "use a slider"),
        ([slider | {"type": "scale", "options": ["low", "high"]}], "give low and high"),
        ([pick | {"type": "scale", "options": [3, 2, 1]}], "must rise"),
        ([text | {"required": False}], "always asked"),
        ([pick, text | {"depends_on": {"question": "why"}}], "before it are 'pick'"),
        ([pick, text | {"depends_on": {"question": "pick", "answers": ["c"]}}], "values are a, b"),
        ([pick, text | {"depends_on": {"question": "pick", "min": 1}}], "Only a slider"),
        ([slider, text | {"depends_on": {"question": "sure", "min": 11}}], "never be asked"),
        (
            [slider, text | {"depends_on": {"question": "sure", "min": 1.2, "max": 1.8}}],
            "never be asked",
        ),
        ([text | {"prompt": "{premise}?"}], "'premise', which not all items of pairs have"),
        ([text | {"type": "span"}], "each item's 'sentence'"),
    ]:
        path = tmp_path / "q.json"
        path.write_text(questions if isinstance(questions, str) else json.dumps(questions))
        with pytest.raises(CommandError, match=words):
            command("create_study", "s", "--dataset", dataset, "--questions", path, "--judges", "A")
    assert not Study.objects.exists()


@pytest.mark.parametrize(
    "questions",
    [defined(QUESTIONS), *(p.questions for p in PRESETS.values())],
    ids=["own", *PRESETS],
)
def test_the_builder_and_a_file_give_back_what_they_were_given(questions):
    study = Study()
    study.questions = new_questions(questions)
    sent = as_built(Builder.of(study.questions))
    assert not ask(study, Builder.posted(sent).questions)
    assert not ask(study, defined([definition_of(question) for question in study.questions]))


def test_a_copy_has_the_questions_and_settings_but_no_judge(own, command, staff_client):
    study, ann, _ = own
    changed = {"per_item": 7, "consent": "May we?", "full_code": "FULL", "reveal": "after"}
    assert staff_client.patch(f"{API}pilot/", changed, "application/json").status_code == 200
    ann.post("consent")
    ann.answer(ann.next(), "Yes", details=DETAILS)

    command("create_study", "a", "--copy", "pilot", "--judges", "A", "--models", "M")
    assert queries.get_study("a").judges.get(is_model=True).name == "M"
    staff_client.post(API, {"slug": "b", "dataset": "mud", "copy_of": "pilot"}, "application/json")
    address = "/studies/-/new/?copy=pilot"
    shown = staff_client.get(address).context
    staff_client.post(
        address, as_typed(shown["form"], slug="c") | dict(as_built(shown["builder"]).lists())
    )

    def design(slug):
        found = staff_client.get(f"{API}{slug}/").json()
        return {k: v for k, v in found.items() if k not in ("slug", "state", "created_at")}

    assert design("a") == design("b") == design("c") == design("pilot")
    assert not any(queries.has_answers(each) for each in Study.objects.exclude(pk=study.pk))
    with pytest.raises(CommandError, match="asks about direction items"):
        command("create_study", "d", "--copy", "pilot", "--dataset", quiz_of(1), "--judges", "A")


def test_changing_a_study_before_its_first_answer_loses_no_note(open_study, staff_client):
    def change(**settings):
        return staff_client.patch(f"{API}pilot/", settings, "application/json")

    def notes():
        rows = rows_of(exports.notes_table(study))
        return [(row["item"], row["status"], row["flagged"], row["comment"]) for row in rows]

    study, ann = open_study(judges=1, reveal="before")
    ann.post("skips", assignment=ann.next()["assignment"])
    sheet = ann.next()
    ann.post("notes", assignment=sheet["assignment"], flagged=True, comment="Odd")
    before = notes()
    assert sorted(row[1:] for row in before) == [("leased", True, "Odd"), ("skipped", False, "")]

    assert change(instructions="New", reveal="end", systems=["pmi"]).status_code == 200
    assert ann.next()["assignment"] == sheet["assignment"]
    assert "fixed: seed" in change(seed=5).json()["detail"]
    rating = {"name": "n", "type": "scale", "prompt": "How odd?", "min": 1, "max": 3}
    assert change(questions=[rating]).json()["preset"] == ""
    assert notes() == before

    assert ann.answer(sheet).status_code == 404  # it answers a question that has gone
    assert ann.answer(ann.next(), "3").status_code == 201
    assert Assignment.objects.get(status="answered").order == ["1", "2", "3"]
    assert not Judgment.objects.get().blind
    assert "fixed: questions" in change(questions=[rating | {"max": 5}]).json()["detail"]


def test_a_sample_with_no_labels_is_trained_and_checked_on_the_practice_items(
    network, staff_client
):
    load_practice_datasets()
    create_dataset("sample", [PairItem(key="k", cause="rain", effect="mud")])
    address = "/studies/-/new/?dataset=sample&preset=commonsense"
    form = staff_client.get(address).context["form"]
    page = staff_client.post(address, as_typed(form, slug="s", training=31)).text
    assert re.search("Ask for 30 in all, or import", page)
    staff_client.post(address, as_typed(form, slug="s", training=2, checks=2))
    study = queries.get_study("s")
    assert (study.gold_dataset.name, study.size, study.tasks.count()) == ("practice-pair", 1, 5)
    staff_client.patch(f"{API}s/", {"training": 0, "checks": 0}, "application/json")
    copy = {"slug": "copy", "dataset": "sample", "copy_of": "s"}
    assert staff_client.post(API, copy, "application/json").json()["gold_dataset"] is None


def test_claims_need_their_sentences_and_so_do_their_checks(network, staff_client):
    def refusal(dataset, **settings):
        study = {"slug": "s", "dataset": dataset, "preset": "claim", **settings}
        return staff_client.post(API, study, "application/json").json().get("detail", "")

    load_practice_datasets()
    claim = {"key": "k", "cause": "rain", "effect": "mud"}
    bare = create_dataset("bare", [PairItem(**claim, relation="causes")])
    assert PRESETS["claim"] not in presets_for(bare)
    assert "needs each item's 'sentence'" in refusal("bare")
    create_dataset("claims", [PairItem(**claim, sentence=SENTENCE)])
    assert "Instead, import such a dataset" in refusal("claims", checks=1)
    create_dataset("gold", [PairItem(**claim, sentence=SENTENCE, label="yes")])
    assert "Instead, draw them from 'gold'." in refusal("claims", checks=1)
    assert refusal("claims", checks=1, gold_dataset="gold") == ""


def test_an_option_without_a_text_quotes_the_item_and_its_order_can_be_read(open_study, mud):
    options = [{"value": "{first}"}, "not at all"]
    study, ann = open_study(
        dataset=mud, judges=1, questions=defined([QUESTIONS[0] | {"options": options}])
    )
    sheet = ann.next()
    assert [choice["text"] for choice in sheet["choices"]] == ["rain", "not at all"]
    ann.answer(sheet, "not at all")
    assert rows_of(exports.long_table(study))[0]["order_shown"] == ["{first}", "not at all"]


def test_settings_that_can_never_act_are_refused(open_study, staff_client):
    def change(**settings):
        reply = staff_client.patch(f"{API}pilot/", settings, "application/json")
        return reply.json().get("detail", "")

    study, _ = open_study(judges=1, checks=2, stop_after=2)
    assert "never fail 3" in change(stop_after=3)
    assert "never fail 2" in change(checks=1)
    assert "Nothing would be drawn" in change(checks=0, stop_after=None, gold_dataset="quiz-5")
    assert "valid URL" in change(full_url="javascript:alert(1)")
    Study.objects.update(stop_after=9)  # as an earlier release allowed
    assert change(title="Still editable") == ""
    with pytest.raises(InputError, match="0 attention checks"):
        open_study(slug="other", dataset=study.dataset, stop_after=1)
    assert change(max_judges=2, cap=2) == ""
    [warning] = staff_client.get(f"{API}pilot/progress/").json()["warnings"]
    assert "wants 9 answers, but 2 participants can give 4" in warning


def test_notes_on_training_checks_and_skips_reach_items_and_the_export(open_study, staff_client):
    study, ann = open_study(4, 1, training=1, checks=1)
    while sheet := ann.next():
        ann.post("notes", assignment=sheet["assignment"], comment=f"Note {sheet['number']}")
        if sheet["is_training"]:
            ann.answer(sheet)
        else:
            ann.post("skips", assignment=sheet["assignment"])
    rows = rows_of(exports.notes_table(study))
    assert sorted(row["role"] for row in rows) == ["check", "item", "item", "training"]
    page = staff_client.get("/studies/pilot/items/?noted=1").text
    assert sorted(re.findall(r"Note \d", page)) == sorted(row["comment"] for row in rows)
    assert (">Training<" in page, ">Check<" in page) == (True, True)
