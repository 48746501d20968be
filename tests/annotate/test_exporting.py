import io
import json
import zipfile
from datetime import timedelta
from pathlib import Path

import pytest
from django.core.management import CommandError
from django.utils import timezone
from openpyxl import load_workbook

from annotate import queries, scores
from annotate.actions import judges
from annotate.actions.ratings import attach_ratings
from annotate.actions.studies import delete_study, set_state
from annotate.exports import TABLES
from annotate.models import Adjudication, Judgment, Study
from causalweb.core.items import DirectionItem
from causalweb.core.stats import Level, Ratings
from causalweb.core.tables import read_table
from causalweb.datasets.actions import create_dataset
from causalweb.datasets.models import Dataset
from causalweb.networks.actions import store_network
from tests.annotate.findings.conftest import judged_study
from tests.annotate.judges import Script, choice, quiz_of
from tests.evaluation.conftest import CHOICES, pairs
from tests.factories import network_of

ENDINGS = [".csv", ".tsv", ".xlsx", ".jsonl"]
HOSTILE = "=1+1 <script>alert(1)</script> & 100% naïve 雨 {first}"


def records(path):
    table = read_table(path)
    return [dict(zip(table.header, row.cells, strict=True)) for row in table.rows]


def tables(study):
    return {name: list(make(study).rows) for name, make in TABLES.items()}


@pytest.fixture
def export(command, tmp_path):
    def run(name, *options, slug="pilot"):
        command("export_study", slug, tmp_path / name, *options)
        return tmp_path / name

    return run


@pytest.mark.parametrize("ending", ENDINGS)
def test_three_judges_by_five_items_are_fifteen_rows(open_study, export, staff_client, ending):
    _, *scripts = open_study(5, 3)
    for script, answer in zip(scripts, "112", strict=True):
        script.answer_all(answer)
    rows = records(export(f"long{ending}"))
    assert [(row["item"], row["judge"], row["label"]) for row in rows] == [
        (f"q{n}", judge, label)
        for n in range(5)
        for judge, label in [("J1", "1"), ("J2", "1"), ("J3", "2")]
    ]
    assert {row["dataset"] for row in rows} == {"quiz-5"}
    assert {row["order_shown"] for row in rows} == {"1 2", "2 1"}
    assert "Name" not in str(rows)
    wide = records(export(f"wide{ending}", "--table", "wide"))
    assert [[row[f"judge J{n}"] for n in "123"] for row in wide] == [["1", "1", "2"]] * 5
    assert staff_client.get(f"/studies/pilot/export/long{ending}").status_code == 200


def test_agreement_reads_both_shapes_alike(open_study, export, command):
    _, *scripts = open_study(4, 3)
    for script, answer in zip(scripts, "112", strict=True):
        script.answer_all(answer)
    long = command("agreement", export("long.csv"))
    wide = command("agreement", export("wide.csv", "--table", "wide"))
    assert (long["items"], long["judges"]) == (wide["items"], wide["judges"]) == (4, 3)
    assert long["alpha"] == wide["alpha"]


def test_users_text_stays_text_in_pages_and_spreadsheets(open_study, export, staff_client):
    dataset = create_dataset("odd", [choice("007", HOSTILE, HOSTILE), choice("null", "NA")])
    texts = dict.fromkeys(["title", "instructions", "completion_code"], HOSTILE)
    study, ann = open_study(judges=1, dataset=dataset, reveal="after", shuffle_items=False, **texts)
    study.judges.update(name=HOSTILE)
    ann.press(ann.next(), answer="1", comment=HOSTILE)
    ann.answer_all()
    pages = [ann.page(suffix) for suffix in ("", "1/", "review/")]
    pages += [
        staff_client.get(f"/studies/pilot/{tab}") for tab in ("", "items/", "judges/", "settings/")
    ]
    for page in pages:
        assert "&lt;script&gt;alert(1)" in page.text
        assert "<script>alert" not in page.text
    for ending in ENDINGS:
        first, second = records(export(f"out{ending}"))
        assert (first["item"], second["item"], first["comment"]) == ("007", "null", HOSTILE)
    cells = [cell for row in load_workbook(export("out.xlsx")).active for cell in row]
    assert {cell.data_type for cell in cells if cell.value == HOSTILE} == {"s"}
    saved = export("out.csv").read_bytes()
    assert saved.startswith(b"\xef\xbb\xbf")
    assert b",=1+1" not in saved


@pytest.fixture
def eventful(open_study):
    """With training, checks, a change, a skip, a late answer, an exclusion and an adjudication."""
    easy = create_dataset("easy", [choice(f"e{n}", "Easy.") for n in range(2)])
    settings = {"training": 1, "checks": 1, "gold_dataset": easy, "reveal": "after"}
    study, ann, bob, cy, dee = open_study(4, 4, per_item=2, **settings)
    dee.answer_all("2")
    judges.exclude(dee.judge, "Always 2")
    ann.answer(ann.next())
    late = ann.next()
    study.assignments.update(served_at=timezone.now() - timedelta(hours=1))
    changed = bob.answer_all()[1]
    bob.answer(changed, "2", revision=1)
    cy.answer_all()
    ann.answer(late)
    ann.press(ann.next(), do="skip", comment="Unclear")
    ann.skip(ann.next())  # where there are checks, it comes back once
    Adjudication.objects.create(
        question=study.question,
        task=study.tasks.filter(role="item")[0],
        answer="2",
        settled_by="me",
    )
    set_state(study, "closed")
    return study


def test_history_has_everything_that_was_put_to_a_judge(eventful, export):
    rows = records(export("history.csv", "--table", "history"))
    assert {row["role"] for row in rows} == {"item", "training", "check"}
    assert {row["status"] for row in rows} == {"answered", "replaced", "skipped"}
    assert {row["dataset"] for row in rows if row["role"] != "item"} == {"easy"}
    answers = [row for row in rows if (row["role"], row["status"]) == ("item", "answered")]
    assert [sum(row[name] == "True" for row in answers) for name in ("surplus", "excluded")] == [
        1,
        4,
    ]
    long = records(export("long.csv"))
    assert [
        {name: row[name] for name in long[0]} for row in rows if row["counted"] == "True"
    ] == long


def test_every_count_leaves_out_surplus_answers_and_excluded_judges(
    eventful, command, staff_client, tmp_path
):
    assert queries.current_judgments(eventful).count() == 13
    assert queries.totals(eventful).answers == 8
    assert queries.with_counts(queries.studies()).get().answer_count == 8
    assert command("export_study", "pilot", tmp_path / "long.csv")["judgments"] == 8
    page = staff_client.get("/studies/pilot/findings/").text
    assert "gave 8 judgments" in page
    assert "already full are left out (1 in all)" in page
    staff_client.post("/studies/pilot/findings/freeze/", {"name": "frozen"})
    votes = Dataset.objects.get(name="frozen").items.values_list("votes", flat=True)
    assert sum(sum(each.values()) for each in votes) == 8


def test_agreement_on_each_export_gives_the_pages_figures(db, command, staff_client, tmp_path):
    items = [DirectionItem(key=f"k{n}", first="rain", second="mud") for n in range(8)]
    answers = "1212xx1?", "1212x212", "12?1xx12", "2121212x", "1212xx22", "xx11221x"
    study = judged_study(*answers, items=items, question="carma")
    study.judges.filter(number=4).update(excluded=True)
    study.judges.filter(number=5).update(is_expert=True)
    Judgment.objects.filter(judge__number=6, task__item__position__lt=2).update(surplus=True)
    reply = staff_client.get("/api/v1/studies/s/findings/agreement/").json()
    assert "4 judges gave 28 judgments" in reply["texts"][0]["text"]
    [page] = reply["tables"]["agreement"]["rows"]

    def download(name):
        (tmp_path / name).write_bytes(staff_client.get(f"/studies/s/export/{name}").getvalue())
        return tmp_path / name

    archived = Path(zipfile.ZipFile(download("archive.zip")).extract("judgments.csv", tmp_path))
    for path in (
        archived,
        *(download(t + e) for t in ("long", "wide", "history") for e in ENDINGS),
    ):
        found = command("agreement", path)
        assert (found["judges"], found["judgments"]) == (4, 28)
        for key, interval in found["intervals"].items():
            assert [found[key], *interval] == pytest.approx(
                [page[key]["value"], *page[key]["interval"]]
            )
    assert sum(row["dont_know"] == "True" for row in records(archived)) == 2
    assert "".join(row["gold_expert"][0] for row in records(download("wide.csv"))) == "1212nn22"


def test_the_judges_table_has_the_figures_of_the_studys_page(eventful, export, staff_client):
    shown = staff_client.get("/studies/pilot/").context["judges"]
    rows = records(export("judges.csv", "--table", "judges"))
    assert [
        [row["judge"], *(float(row[name]) for name in ("answered", "skipped", "failed_checks"))]
        for row in rows
    ] == [[r.judge.pseudonym, r.judge.answered, r.skipped, r.failed_checks] for r in shown]
    medians = [float(row["median_seconds"] or 0) for row in rows]
    assert medians == [row.median_seconds or 0 for row in shown]


def test_an_archive_restores_the_study_where_nothing_of_it_is(eventful, export, command):
    def kept(study):
        items = sorted(scores.items_of(study.tasks.all()), key=lambda item: item.key)
        shown = [
            {name: (shown.title, found) for name, (shown, found) in own.items()}
            for own in scores.scores_of(study, items, make=False, keep=False)
        ]
        assert any(shown)
        settled = Adjudication.objects.values_list("task__item__key", "answer").get()
        return tables(study), queries.totals(study), shown, settled

    before, alpha = kept(eventful), command("agreement", export("a.csv"))["alpha"]
    archive = export("pilot.zip")
    assert b"Name 0" not in zipfile.ZipFile(archive).read("study.json")
    delete_study(eventful)
    Dataset.objects.all().delete()
    assert command("import_study", archive)["judgments"] == 8
    restored = queries.get_study("pilot")
    assert kept(restored) == before
    assert command("agreement", export("b.csv"))["alpha"] == alpha

    set_state(restored, "open")
    judges.exclude(restored.judges.get(number=3), "To free places")
    [eve] = map(Script, judges.add_judges(restored, ["Eve"]))
    eve.answer_all()
    assert queries.totals(restored).answers == 8


def test_an_archive_gives_the_same_findings_without_the_studys_network(
    open_study, network, export, command, staff_client
):
    def findings():
        parts = "agreement", "consensus", "systems"
        replies = [staff_client.get(f"/api/v1/studies/pilot/findings/{part}/") for part in parts]
        return [reply.json()["tables"] for reply in replies]

    study, *scripts = open_study(dataset=create_dataset("quiz", CHOICES))
    for script, answer in zip(scripts, "112", strict=True):
        script.answer_all(answer)
    Adjudication.objects.create(
        question=study.question, task=study.tasks.first(), answer="2", settled_by="me"
    )
    set_state(study, "closed")
    before, archive = findings(), export("pilot.zip")
    delete_study(study)
    Dataset.objects.all().delete()
    network.delete()
    store_network(network_of({("sun", "mud"): 9}), "starter")
    assert "network is not in this installation" in command("import_study", archive)["warnings"][0]
    assert findings() == before


def test_every_page_and_table_names_the_release_that_was_judged(open_study, export, staff_client):
    for release in ("conceptnet-4", "conceptnet-5"):
        dataset = create_dataset(release, pairs((release[-1], "mud", "yes")))
        _, ann = open_study(judges=1, slug=release[-1], dataset=dataset)
        ann.post("notes", assignment=ann.answer_all("yes")[0]["assignment"], flagged=True)
    for tab in ("", "items/", "judges/", "settings/", "export/", "findings/"):
        page = staff_client.get(f"/studies/4/{tab}").text
        assert ("conceptnet-4" in page, '">conceptnet-5</a>' in page) == (True, False)
    for table in TABLES:
        [row] = records(export("out.csv", "--table", table, slug="4"))
        assert row["dataset"] == "conceptnet-4"


def test_importing_twice_needs_a_new_name_and_copies_no_item(
    eventful, export, command, staff_client
):
    archive = export("pilot.zip")
    with pytest.raises(CommandError, match="already a study"):
        command("import_study", archive)
    sent = {"file": archive.open("rb"), "slug": "copy"}
    assert staff_client.post("/studies/-/import/", sent).url == "/studies/copy/"
    assert Dataset.objects.count() == 2


def test_labels_never_cross_to_a_namesake_with_other_items(open_study, export, command):
    study, ann = open_study(2, 1)
    ann.answer_all()
    archive = export("pilot.zip")
    Dataset.objects.update(name="moved", digest="another")
    create_dataset("quiz-2", [choice(f"q{n}", first="A storm.", second="Rain.") for n in range(2)])
    assert command("import_study", archive, "--name", "copy")["dataset"].startswith("quiz-2-")
    assert [row[-1] for row in tables(queries.get_study("copy"))["long"]] == [
        row[-1] for row in tables(study)["long"]
    ]


def test_ratings_from_elsewhere_export_and_import_too(db, export, command, staff_client):
    ratings = Ratings.from_rows([("q0", "a", "5"), ("q1", "b", "7")])
    attach_ratings("pilot", quiz_of(2), ratings, Level.INTERVAL)
    command("import_study", export("pilot.zip"), "--name", "copy")
    assert [row["label"] for row in records(export("copy.csv", slug="copy"))] == ["5", "7"]
    for tab in ("", "items/", "judges/", "export/"):
        assert staff_client.get(f"/studies/copy/{tab}").status_code == 200


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda document: document.update(version=4), "later release"),
        (lambda document: document.update(format="other"), "not a study's archive"),
        (lambda document: document.pop("judges"), "damaged"),
        (lambda document: document["judgments"][0].update(task=999), "damaged"),
        (lambda document: document["judgments"].extend(document["judgments"]), "damaged"),
        (lambda document: document["judgments"][0].update(answer="banana"), "banana"),
        (lambda document: document["adjudications"][0].update(answer="mango"), "mango"),
    ],
)
def test_a_damaged_archive_is_refused_whole(open_study, export, command, spoil, words):
    study, ann = open_study(1, 1)
    ann.answer_all()
    Adjudication.objects.create(
        question=study.question, task=study.tasks.get(), answer="2", settled_by="me"
    )
    archive = export("pilot.zip")
    document = json.loads(zipfile.ZipFile(archive).read("study.json"))
    spoil(document)
    with zipfile.ZipFile(archive, "w") as spoilt:
        spoilt.writestr("study.json", json.dumps(document))
    with pytest.raises(CommandError, match=words):
        command("import_study", archive, "--name", "copy")
    assert Study.objects.count() == 1


def test_other_files_and_endings_get_one_clear_message(open_study, export, command, staff_client):
    open_study()
    archive = export("pilot.zip")
    archive.write_bytes(archive.read_bytes()[:200])
    for path, words in [
        (archive, "cut off"),
        (export("a.csv"), "not a study"),
        ("gone", "no such"),
    ]:
        with pytest.raises(CommandError, match=words):
            command("import_study", path)
    with pytest.raises(CommandError, match=r"end its name with \.csv"):
        export("out.doc")
    sent = {"file": io.BytesIO(b"text")}
    assert staff_client.post("/api/v1/studies/-/import/", sent).status_code == 400
