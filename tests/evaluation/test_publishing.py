"""Published leaderboards and findings, as a visitor gets them."""

import json
from dataclasses import replace

import pytest
from django.core import serializers
from django.test import Client

from annotate.actions.ratings import attach_ratings
from annotate.actions.studies import create_study, delete_study, set_state
from annotate.findings.actions import settle
from annotate.models import Judgment, PublishedFindings
from annotate.presets import new_questions, new_study
from causalweb.core.stats import Level, Ratings
from causalweb.datasets.actions import create_dataset, delete_dataset
from causalweb.evaluation.models import PublishedBoard, PublishedRow
from causalweb.systems.models import System
from tests.evaluation.conftest import choice, pairs
from tests.evaluation.studies import add_judge, study_of
from tests.pages import page_at

BOARD, PUBLISH_BOARD = "/published/leaderboards/exam/", "/evaluations/datasets/exam/publish/"
FINDINGS, PUBLISH_FINDINGS = "/published/findings/s/", "/studies/s/findings/publish/"

GOLD = "12" * 15
ANSWERS = GOLD, "2" + GOLD[1:], GOLD[:-2] + "21"
SUBSETS = {"few": range(9), "half": range(15), "half-and-one": range(16), "most": range(29)}
SUBSETS["firsts"] = range(0, 30, 2)
ITEMS = [
    replace(
        choice(f"SECRET-id-{n}", "Mud, SECRET.", "Rain.", "Sun.", label),
        tags=("SECRET-tag",) * (n < 12) + tuple(tag for tag in SUBSETS if n in SUBSETS[tag]),
        note="SECRET note",
    )
    for n, label in enumerate(GOLD)
]


@pytest.fixture
def exam(network):
    return create_dataset("exam", ITEMS, description="SECRET", source="SECRET", credit="A. Author")


@pytest.fixture
def results(exam, evaluate):
    return evaluate("exam", systems=["cs", "majority"])


@pytest.fixture
def publish(staff_client):
    def post(address):
        assert staff_client.post(address).status_code == 302

    return post


def tables(address=BOARD):
    """The name and the n of each row, as a visitor sees them."""
    found = page_at(Client(), address).find_all(".results")
    return [sorted((row[0].split()[0], int(row[2])) for row in table.rows) for table in found]


def table_names(address=FINDINGS):
    found = page_at(Client(), address).find_all(".result")
    return {table.attributes["id"].partition(".")[2] for table in found}


def test_nothing_is_public_until_it_is_published(exam, results, client, staff_client):
    study_of(exam, *ANSWERS)
    for address in (PUBLISH_BOARD, PUBLISH_FINDINGS):
        assert "not public" in page_at(staff_client, address).text
    missing = client.get("/published/leaderboards/none/")
    for address in (BOARD, FINDINGS):
        assert (client.get(address).status_code, client.get(address).text) == (404, missing.text)
    assert "Nothing is published" in client.get("/published/").text


def test_only_staff_publish_and_withdraw(results, publish, client):
    route = "/api/v1/evaluations/datasets/exam/publication/"
    assert "signin" in client.post(PUBLISH_BOARD).url
    assert client.post(route).status_code == 401
    assert client.get(BOARD).status_code == 404
    publish(PUBLISH_BOARD)
    assert "signin" in client.post(PUBLISH_BOARD, {"withdraw": ""}).url
    assert client.delete(route).status_code == 401
    assert (client.post(BOARD).status_code, client.get(BOARD).status_code) == (405, 200)


def test_pages_and_routes_publish_and_withdraw(exam, results, staff_client, client, settings):
    settings.PRIVATE = True
    study_of(exam, *ANSWERS)
    for public, page, route in (
        (BOARD, PUBLISH_BOARD, "/api/v1/evaluations/datasets/exam/publication/"),
        (FINDINGS, PUBLISH_FINDINGS, "/api/v1/studies/s/findings/publication/"),
    ):
        staff_client.post(page)
        assert staff_client.post(route).json()["url"] == settings.PUBLIC_URL + public
        assert client.get("/published/").text.count(public) == 1
        assert "no-store" in client.get(public)["Cache-Control"]
        assert staff_client.delete(route).status_code == 204
        assert client.get(public).status_code == 404
        staff_client.post(page)
        for _ in range(2):
            assert staff_client.post(page, {"withdraw": ""}).status_code == 302
        assert client.get(public).status_code == 404


def test_nothing_that_was_planted_is_published(exam, results, publish, staff, network):
    staff.username = "SECRET-staff"
    staff.save()
    cs = results["cs"].system
    extra = {"endpoint": "http://SECRET.example", "key_variable": "SECRET", "prompts": "SECRET"}
    System.objects.filter(pk=cs.pk).update(settings=cs.settings | extra, description="SECRET")
    study = new_study("s", exam, per_item=None, reveal="never", seed=987654, consent="SECRET")
    why = {"name": "why", "type": "text", "prompt": "Why?", "settings": {}}
    study.questions += new_questions([why])
    study.questions[1].position, study.completion_code = 1, "SECRET"
    study = create_study(study)
    kinds = {}, {}, {}, {"is_expert": True}, {"is_model": True}, {"excluded": True}
    for number, (answers, kind) in enumerate(zip(ANSWERS * 2, kinds, strict=True)):
        ids = {"name": f"SECRET {number}", "platform_session": "SECRET"}
        add_judge(study, answers, exclusion_reason="SECRET", **ids, **kind)
    Judgment.objects.update(details={"why": "SECRET reason"})
    settle(study, "SECRET-id-0", answer="2", note="SECRET ruling", user=staff)
    set_state(study, "closed")
    publish(PUBLISH_BOARD)
    publish(PUBLISH_FINDINGS)

    shown = {"agreement", "exclusions", "labels", "benchmark", "expert", "models", "systems"}
    assert shown <= table_names()
    copies = [*PublishedRow.objects.all(), *PublishedFindings.objects.all()]
    pages = [Client().get(address).text for address in (BOARD, FINDINGS, "/published/")]
    for text in (*pages, serializers.serialize("json", copies)):
        for secret in ("SECRET", "Mud", exam.digest[:12], "987654", "J1", "firsts", "/studies/"):
            assert secret not in text
    for address in (BOARD, FINDINGS):
        page = page_at(Client(), address)
        assert "A. Author" in page.text
        assert {a.attributes["href"] for a in page.find_all("a")} == {"#main", "/", "/published/"}
        assert not page.find_all("form")
    assert "/evaluations/" not in pages[0]


def test_the_pages_are_the_same_under_other_labels_with_the_same_totals(network, evaluate, publish):
    pages = []
    for name, step in (("one", 1), ("two", -1)):
        items = [replace(item, label=g) for item, g in zip(ITEMS, GOLD[::step], strict=True)]
        dataset = create_dataset(name, items)
        evaluate(name, systems=["cs"])
        study = study_of(dataset, *(each[::step] for each in ANSWERS), slug="s", title="S")
        publish(f"/evaluations/datasets/{name}/publish/")
        publish(PUBLISH_FINDINGS)
        board = page_at(Client(), f"/published/leaderboards/{name}/")
        pages.append((board.rows, page_at(Client(), FINDINGS).rows))
        delete_study(study)
    assert pages[0] == pages[1]


def test_the_figures_are_those_that_staff_see(exam, results, publish, staff_client):
    study_of(exam, *ANSWERS)
    publish(PUBLISH_BOARD)
    publish(PUBLISH_FINDINGS)
    seen = page_at(staff_client, "/evaluations/datasets/exam/").find(".results").rows
    assert page_at(Client(), BOARD).rows == [row[1:7] for row in seen]
    public = page_at(Client(), FINDINGS)
    for part, name in (("agreement",) * 2, ("consensus", "benchmark"), ("systems",) * 2):
        own = page_at(staff_client, f"/studies/s/findings/{part}/").find(f"#table-{name}")
        assert own.text.startswith(public.find(f"#table-choice.{name}").text)


def test_a_visitor_only_reads_the_copy(exam, results, publish, django_assert_num_queries):
    study_of(exam, *ANSWERS)
    publish(PUBLISH_BOARD)
    publish(PUBLISH_FINDINGS)
    for address, queries in ((BOARD, 2), (FINDINGS, 1)):
        plain = Client().get(address).text
        with django_assert_num_queries(queries):
            asked = Client().get(address, {"tag": "few", "blind": 1, "seed": 2, "run": 1})
        assert asked.text == plain


def test_a_later_result_waits_and_a_deleted_one_goes(results, evaluate, publish, staff_client):
    publish(PUBLISH_BOARD)
    evaluate("exam", systems=["chance"])
    assert tables() == [[("Causal", 30), ("Majority", 30)]]
    staff_client.post(f"/evaluations/results/{results['cs'].pk}/delete/")
    assert tables() == [[("Majority", 30)]]
    publish(PUBLISH_BOARD)
    assert tables() == [[("Chance", 30), ("Majority", 30)]]


def test_a_study_that_is_not_closed_is_not_published(exam, results, publish, staff_client):
    study = study_of(exam, *ANSWERS)
    for state in ("open", "paused"):
        set_state(study, state)
        publish(PUBLISH_BOARD)
        assert tables() == [[("Causal", 30), ("Majority", 30)]]
        assert "The people of s, which is not closed" in staff_client.get(PUBLISH_BOARD).text
        assert staff_client.post(PUBLISH_FINDINGS).status_code == 409
        assert Client().get(FINDINGS).status_code == 404


@pytest.mark.parametrize("is_deleted", [False, True])
def test_reopening_or_deleting_a_study_withdraws_it(results, publish, is_deleted):
    study = study_of(create_dataset("sample", ITEMS[:12]), GOLD[:12])
    publish(PUBLISH_BOARD)
    publish(PUBLISH_FINDINGS)
    assert tables()[1] == [("Causal", 12), ("Consensus", 12), ("Majority", 12), ("Mean", 12)]
    if is_deleted:
        delete_study(study)
    else:
        set_state(study, "open")
        set_state(study, "closed")
    assert tables() == [[("Causal", 30), ("Majority", 30)]]
    assert Client().get(FINDINGS).status_code == 404


def test_reopening_says_what_it_withdraws(exam, results, publish, staff_client):
    study = study_of(exam, *ANSWERS)
    assert "Reopen the study?" not in staff_client.get(study.get_absolute_url()).text
    publish(PUBLISH_BOARD)
    publish(PUBLISH_FINDINGS)
    lost = "its published findings and its people on the published leaderboard of exam."
    assert f"Reopen the study? That withdraws {lost}" in staff_client.get("/studies/s/").text
    reply = staff_client.post("/studies/s/state/", {"state": "closed"}, follow=True)
    assert "withdrew" not in reply.text
    reply = staff_client.post("/studies/s/state/", {"state": "open"}, follow=True)
    assert f"Reopening the study withdrew {lost}" in reply.text


def test_a_visitor_finds_what_is_published(results, publish, client):
    publish(PUBLISH_BOARD)
    assert 'href="/published/"' in client.get("/networks/").text
    assert f'href="{BOARD}"' in client.get("/published/").text


def test_a_chart_explains_only_the_marks_that_it_has(exam, evaluate, publish, client):
    evaluate("exam", systems=["cs"])
    study_of(exam, *ANSWERS)
    publish(PUBLISH_BOARD)
    assert "intervals. Squares are people. The dotted" in client.get(BOARD).text
    evaluate("exam", systems=["majority"])
    publish(PUBLISH_BOARD)
    assert "Diamonds are controls. Squares" in client.get(BOARD).text


def test_a_deleted_dataset_takes_its_page_along(exam, publish):
    study_of(create_dataset("sample", ITEMS[:12]), GOLD[:12])
    publish(PUBLISH_BOARD)
    delete_dataset(exam)
    assert not PublishedBoard.objects.exists()


@pytest.mark.parametrize(
    ("subset", "reason"),
    [
        ("few", "fewer than 10 labelled items"),
        ("firsts", "the same label"),
        ("most", "differs in fewer than 10 items"),
        ("half-and-one", "differs in fewer than 10 items"),
    ],
)
def test_a_subset_that_singles_items_out_is_refused(
    exam, evaluate, publish, staff_client, subset, reason
):
    for each in ("half", subset):
        evaluate("exam", systems=["cs"], subset=each)
    publish(f"{PUBLISH_BOARD}?subset=half")
    reply = staff_client.post(f"{PUBLISH_BOARD}?subset={subset}")
    assert reply.status_code == 409
    assert reason in reply.text
    assert tables(f"{BOARD}?subset=half") == [[("Causal", 15)]]
    assert Client().get(BOARD, {"subset": subset}).status_code == 404


@pytest.mark.parametrize(("size", "status"), [(29, 409), (20, 302), (30, 302)])
def test_a_dataset_that_differs_in_a_few_items_from_a_published_one_is_refused(
    results, evaluate, publish, staff_client, size, status
):
    publish(PUBLISH_BOARD)
    create_dataset("part", ITEMS[:size])
    evaluate("part", systems=["cs"])
    assert staff_client.post("/evaluations/datasets/part/publish/").status_code == status


def test_no_two_tables_of_systems_single_an_item_out(exam, evaluate, publish):
    evaluate("exam", systems=["cs"])
    for count in (29, 14, 13, 3):
        study_of(exam, GOLD[:count].ljust(30, "-"), slug=f"s{count}")
    publish(PUBLISH_BOARD)
    assert tables() == [
        [("Causal", 30), ("Consensus", 29), ("Mean", 29)],
        [("Causal", 14), ("Consensus", 14), ("Mean", 14)],
        [("Consensus", 13), ("Mean", 13)],
    ]


def test_the_findings_of_a_few_items_have_agreement_alone(exam, publish):
    study_of(exam, *[GOLD[:9].ljust(30, "-")] * 2)
    publish(PUBLISH_FINDINGS)
    assert table_names() == {"agreement"}


def test_counts_that_would_tell_every_label_are_left_out(network, publish):
    study_of(create_dataset("causal", pairs(*[("rain", "mud", "yes")] * 12)), *["y" * 12] * 2)
    publish(PUBLISH_FINDINGS)
    assert "systems" in table_names()
    assert table_names().isdisjoint({"labels", "benchmark"})


def test_no_label_of_another_tool_is_published(exam, publish):
    rows = [(item.key, who, f"SECRET {item.label}") for item in ITEMS for who in ("SECRET", "Bo")]
    attach_ratings("s", exam, Ratings.from_rows(rows), Level.NOMINAL)
    publish(PUBLISH_FINDINGS)
    assert table_names() == {"agreement"}
    assert "SECRET" not in json.dumps(PublishedFindings.objects.get().document)


def test_a_title_stays_text(exam, publish, client):
    study_of(exam, *ANSWERS, title="<script>1</script>")
    publish(PUBLISH_FINDINGS)
    assert "<script>1" not in client.get(FINDINGS).text + client.get("/published/").text
