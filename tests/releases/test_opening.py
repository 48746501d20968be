"""What each release wrote must open in every later one. `make.py` stores a release's files."""

import csv
import io
import json
from pathlib import Path
from zipfile import ZipFile

import pytest
from django.test import Client

from annotate.models import Study
from causalweb import __version__
from causalweb.backups.actions import restore
from causalweb.core.claims import load_patterns
from causalweb.core.evaluation import Evaluation
from causalweb.core.items import digest, read_items
from causalweb.core.network import read_network
from causalweb.core.ratings import read_ratings
from causalweb.core.systems.answers import read_answers
from causalweb.core.text import load_cues
from causalweb.datasets.queries import core_items
from causalweb.evaluation.models import Result
from causalweb.networks.counts import load_network
from causalweb.networks.models import Network, Statement
from causalweb.systems.models import ChatModel
from causalweb.systems.predictions import known_predictions
from causalweb.systems.queries import uploads
from causalweb.web.setup import prepare
from tests.databases import scratch_database
from tests.factories import edges_of

RELEASES = {path.parent.name: path.parent for path in Path(__file__).parent.glob("*/facts.json")}


@pytest.fixture(params=RELEASES)
def folder(request):
    return RELEASES[request.param]


FIRST = RELEASES["0.1.0"]
only_first = pytest.mark.parametrize("folder", [FIRST], ids=["0.1.0"])
after_first = pytest.mark.parametrize(
    "folder", sorted(set(RELEASES.values()) - {FIRST}), ids=lambda path: path.name
)


@pytest.fixture
def facts(folder):
    return json.loads((folder / "facts.json").read_text())


def edges_in(tsv):
    rows = (line.split("\t") for line in tsv.decode().splitlines())
    return {(cause, effect): int(count) for cause, effect, count in rows}


def assert_same_judgments(exported, folder):
    """A later release may add columns."""
    old, new = (
        list(csv.DictReader(io.StringIO(table.decode("utf-8-sig"), newline="")))
        for table in ((folder / "judgments.csv").read_bytes(), exported)
    )
    assert len(old) == 60
    assert [{column: row[column] for column in old[0]} for row in new] == old


def assert_checked_links(client, network):
    """As `tests/furnishing.py` leaves them: candle is hidden, and lightning has been judged."""
    causes = client.get(f"/api/v1/networks/{network}/concepts/fire/causes/").json()["results"]
    assert [(cause["concept"], cause["documents"]) for cause in causes] == [("lightning", 4)]
    link = client.get(f"/api/v1/networks/{network}/links/lightning/fire/").json()
    assert link["judges"][0]["answers"][0]["yes"] == 3
    assert len(client.get(f"/api/v1/networks/{network}/corrections/").json()["results"]) == 1


def assert_own_questions(study):
    asked = [(question.name, question.type) for question in study.questions]
    assert asked == [("kind", "single"), ("why", "text")]


def test_this_release_has_stored_its_files():
    assert __version__ in RELEASES, "Run: python -m tests.releases.make"


def test_the_database(folder, facts, django_db_blocker):
    staff, judge = (
        Client(headers={"Authorization": f"Token {facts['tokens'][who]}"})
        for who in ("staff", "judge")
    )
    with django_db_blocker.unblock(), scratch_database():
        restore(folder / "backup.zip")
        export = staff.get("/api/v1/studies/study/export/long.csv/")
        assert_same_judgments(export.getvalue(), folder)
        edges = staff.get("/api/v1/networks/practice/edges.tsv").getvalue()
        assert edges_in(edges) == edges_in((folder / "network.tsv").read_bytes())
        board = staff.get("/api/v1/evaluations/datasets/practice-choice/").json()
        assert {result["system"] for result in board["results"]} == {"cs", "theirs"}

        assignment = judge.get("/api/v1/studies/study/next/").json()["assignment"]
        answer = {"assignment": assignment, "answer": "1"}
        assert judge.post("/api/v1/studies/study/judgments/", answer).status_code == 201


def test_the_scores_that_were_stored(folder, facts, django_db_blocker):
    staff = Client(headers={"Authorization": f"Token {facts['tokens']['staff']}"})

    def scores_in(archive):
        document = json.loads(ZipFile(archive).read("study.json"))
        keys = [task["key"] for task in document["tasks"]]
        return {(keys[s["item"]], s["system"]): s["prediction"] for s in document["scores"]}

    with django_db_blocker.unblock(), scratch_database():
        restore(folder / "backup.zip")
        assert len(scores_in(folder / "study.zip")) > 50
        again = io.BytesIO(staff.get("/api/v1/studies/study/export/archive.zip/").getvalue())
        assert scores_in(again) == scores_in(folder / "study.zip")
        for result in Result.objects.all():
            items = list(core_items(result.dataset.items.all()))
            assert Evaluation(items, known_predictions(result.system, items)).figures.covered == (
                result.figures.covered
            )
            counts = staff.get("/api/v1/evaluations/compare/", {"results": result.pk}).json()[
                "counts"
            ]
            points = counts["right"] + (counts["tie"] + counts["no-evidence"]) / 2
            assert points / counts["all"] == pytest.approx(result.figures.accuracy.value)
        [theirs] = uploads(result.dataset)
        assert known_predictions(theirs, items)[1].scores == (2, 1)


@only_first
def test_an_upgrade_keeps_the_old_starter_beside_the_new(folder, django_db_blocker, new_starter):
    with django_db_blocker.unblock(), scratch_database():
        restore(folder / "backup.zip")
        old, studies = Network.objects.get(name="starter"), list(Study.objects.values("network"))
        prepare()
        assert Network.objects.get(name="starter").digest == new_starter.digest
        assert Network.objects.get(pk=old.pk).name == "starter-0.1.0"
        assert load_network(old).digest == old.digest
        assert list(Study.objects.values("network")) == studies
        assert set(Statement.objects.values_list("document", "title", "url")) == {("", "", "")}


def test_a_study(folder, db, command, tmp_path):
    command("import_study", folder / "study.zip")
    command("export_study", "study", tmp_path / "again.csv")
    assert_same_judgments((tmp_path / "again.csv").read_bytes(), folder)


@pytest.mark.parametrize("name", ["network.cwn", "network.parquet", "network.tsv"])
def test_a_network(folder, facts, name):
    edges = edges_of(read_network(folder / name))
    assert len(edges) == facts["edges"]
    assert edges == edges_in((folder / "network.tsv").read_bytes())


def test_items(folder, facts):
    for name, expected in facts["item_digests"].items():
        assert digest(read_items(folder / name).items) == expected


@pytest.mark.parametrize("name", ["judgments.csv", "judgments.jsonl", "judgments.xlsx"])
def test_judgments(folder, name):
    assert len(read_ratings(folder / name)) == 60


def test_answers(folder):
    items = read_items(folder / "items.csv").items
    assert read_answers(folder / "answers.csv", items).system.scores["2"] == (2, 1)


def test_cues(folder):
    assert len(load_cues(folder / "own.cues").cues) == 2


@after_first
def test_links_passwords_and_published_pages_in_the_database(folder, facts, django_db_blocker):
    browser = Client()
    with django_db_blocker.unblock(), scratch_database():
        restore(folder / "backup.zip")
        assert "theirs" in browser.get("/published/leaderboards/practice-choice/").text
        browser.post("/account/signin/", {"username": "admin", "password": facts["password"]})
        assert_checked_links(browser, "fires")
        assert ChatModel.objects.get().model == "small"
        assert_own_questions(Study.objects.get(slug="own"))


@after_first
def test_a_network_with_links(folder, command, staff_client):
    command("import_network", folder / "links.cwn", "--name", "again")
    assert_checked_links(staff_client, "again")


@after_first
def test_questions(folder, db, command):
    command("import_study", folder / "own-questions.zip")
    assert_own_questions(study := Study.objects.get())
    asked = ("--dataset", study.dataset.name, "--questions", folder / "questions.json")
    command("create_study", "again", *asked, "--judges", "one", "--reveal", "never")
    assert_own_questions(Study.objects.get(slug="again"))


@after_first
def test_patterns(folder):
    assert len(load_patterns(folder / "own.patterns").patterns) == len(load_patterns().patterns) + 1
