"""What a browser has seen decides whether its judges are blind. A client stands for a browser."""

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from annotate.actions.judges import add_judges
from annotate.actions.studies import set_state
from annotate.browsers import COOKIE, MOST_REMEMBERED
from annotate.models import Judge
from causalweb.datasets.actions import create_dataset, sample_dataset
from tests.annotate.judges import choice
from tests.explorer.networks import publish

QUESTION = "Open the explorer?"
PAGE = "/explore/starter/terms/mud/"
ROUTE = "/api/v1/networks/starter/terms/mud/causes/"


@pytest.fixture
def network(network):
    return publish(network)


def begin(browser, script):
    browser.get(script.path, follow=True)
    return browser.post(script.path, {"begin": ""}, follow=True)


def is_blind(script):
    return Judge.objects.get(pk=script.judge.pk).is_blind


def see_scores(browser, script):
    script.answer_all()
    script.post("reveal")
    browser.get(f"{script.path}review/")


def go_on(browser, *scripts):
    return browser.post(PAGE, {"unblind": [each.judge.pk for each in scripts]})


def test_no_judge_is_blind_in_a_browser_that_has_seen_scores(open_study, client):
    _, ann, bob, cy, di = open_study(2, 4)
    begin(client, bob)
    bob.answer(bob.next())
    see_scores(client, ann)

    begin(client, cy)
    client.get(bob.path)
    begin(Client(), di)

    assert [is_blind(each) for each in (bob, cy, di)] == [False, False, True]
    bob.answer_all()
    assert list(bob.judge.judgments.order_by("pk").values_list("blind", flat=True)) == [True, False]
    assert "Scores side by side" not in client.get(f"{bob.path}1/").text


def test_scores_in_the_reply_to_an_answer_count(open_study, client):
    _, ann, bob = open_study(2, 2, reveal="before", training=1)
    begin(client, ann)
    ann.answer(ann.next())
    form = {"assignment": ann.judge.assignments.get().pk, "do": "next"}
    reply = client.post(f"{ann.path}1/", form, headers={"Prefer": "return=representation"})
    assert "Scores side by side" in reply.text
    client.get(bob.path)
    assert not is_blind(bob)


def test_the_judges_api_in_such_a_browser_is_not_blind_either(open_study, client):
    _, ann, bob = open_study(1, 2)
    see_scores(client, ann)
    bob.client.cookies = client.cookies
    bob.answer_all()
    assert not bob.judge.judgments.get().blind


def test_the_same_items_in_another_study_count(open_study, client):
    study, ann = open_study(3, 1)
    see_scores(client, ann)
    datasets = {
        "copy": study.dataset,
        "sample": sample_dataset(study.dataset, name="sample", size=1, seed=1),
        "other": create_dataset("other", [choice("q0", "Mud.")]),
    }
    blind = {}
    for slug, dataset in datasets.items():
        _, judge = open_study(judges=1, slug=slug, dataset=dataset)
        begin(client, judge)
        blind[slug] = is_blind(judge)
    assert blind == {"copy": False, "sample": False, "other": True}
    with CaptureQueriesContext(connection) as made:
        client.get(judge.path)
    assert not any("INTERSECT" in query["sql"] for query in made)


def test_scores_in_a_preview_count_but_checking_a_link_does_not(open_study, staff_client):
    study, ann = open_study(2, 1, reveal="after")
    home = staff_client.post(f"{study.get_absolute_url()}preview/").url
    staff_client.post(home, {"begin": ""})
    assert QUESTION not in staff_client.get(PAGE).text
    served = Judge.objects.get(study__preview_of=study).assignments.get()
    staff_client.post(f"{home}1/", {"assignment": served.pk, "answer": "1"}, follow=True)

    staff_client.get(ann.path)
    assert is_blind(ann)
    begin(staff_client, ann)
    assert not is_blind(ann)


@pytest.mark.parametrize("page", ["results/{}/", "items/1/?results={}", "items.csv?results={}"])
def test_an_evaluations_items_count_but_its_leaderboard_does_not(
    open_study, staff_client, drain, page
):
    study, ann = open_study(2, 1)
    staff_client.post("/evaluations/start/", {"datasets": study.dataset.name, "systems": "cs"})
    result = drain().results.first()
    staff_client.get(f"/evaluations/datasets/{study.dataset.name}/")
    begin(staff_client, ann)
    assert is_blind(ann)
    assert staff_client.get(f"/evaluations/{page.format(result.pk)}").status_code == 200
    staff_client.get(ann.path)
    assert not is_blind(ann)


def test_a_blind_judge_is_asked_at_every_door_of_the_explorer(open_study):
    study, ann, bob = open_study(2, 2)
    browser = Client(enforce_csrf_checks=True)
    browser.get(ann.path)
    for address in ("/", PAGE, "/explore/starter/try/?cause=rain&effect=mud"):
        reply = browser.get(address)
        assert QUESTION in reply.text
        assert "no-store" in reply["Cache-Control"]
    assert browser.get(PAGE, headers={"HX-Request": "true"})["HX-Refresh"] == "true"
    assert "open Explore" in browser.get(ROUTE).json()["detail"]
    assert go_on(browser, ann).status_code == 403
    set_state(study, "paused")
    assert browser.get(ROUTE).status_code == 403
    assert is_blind(ann)

    form = {"unblind": ann.judge.pk, "csrfmiddlewaretoken": browser.cookies["csrftoken"].value}
    for _ in range(2):  # a double click
        assert browser.post(f"{PAGE}?sort=count", form).url == f"{PAGE}?sort=count"
    assert browser.get(ROUTE).status_code == 200
    browser.get(bob.path)
    assert not is_blind(ann)
    assert not is_blind(bob)
    set_state(study, "open")
    assert len(ann.answer_all()) == 2


def test_going_on_holds_for_the_judges_who_were_asked_about_and_no_other(open_study, client):
    _, ann, bob, stranger = open_study(2, 3)
    _, cy = open_study(3, 1, slug="second", title="The second")
    for judge in (ann, bob, cy):
        begin(client, judge)
    assert "all 3 judges" in client.get(PAGE).text
    go_on(client, ann, bob, stranger)
    assert [is_blind(each) for each in (ann, bob, cy, stranger)] == [False, False, True, True]
    assert "The second" in client.get(PAGE).text


def test_a_finished_judge_is_not_asked_but_changes_no_answer_blind(open_study, client):
    _, ann = open_study(1, 1, reveal="never")
    begin(client, ann)
    [sheet] = ann.answer_all()
    assert QUESTION not in client.get(PAGE).text
    assert is_blind(ann)
    client.get(f"{ann.path}1/")
    ann.answer(sheet, "2", revision=1)
    assert list(ann.judge.judgments.order_by("pk").values_list("blind", flat=True)) == [True, False]


def test_nobody_is_asked_who_has_no_blindness_to_lose(open_study, client, settings):
    begin(client, open_study(1, 1, slug="practice", is_practice=True)[1])
    assert QUESTION not in client.get(PAGE).text
    _, ann = open_study(2, 1)
    begin(client, ann)
    settings.PRIVATE = True
    assert client.get(PAGE).url.startswith("/account/")
    assert is_blind(ann)


def test_the_cookie_is_small_signed_and_costs_nobody_else_a_query(open_study, client):
    study, ann = open_study(1, 1)
    for invitation in add_judges(study, [""] * (MOST_REMEMBERED + 1)):
        client.get(f"{invitation.path}1/")
    client.get(ann.path)
    cookie = client.cookies[COOKIE]
    assert len(cookie.value) < 500
    assert cookie["httponly"]
    assert COOKIE not in client.get(ann.path).cookies

    client.cookies[COOKIE] = cookie.value[:-1]
    for browser in (client, Client()):
        with CaptureQueriesContext(connection) as made:
            assert QUESTION not in browser.get(PAGE).text
        assert not any("annotate_judge" in query["sql"] for query in made)
