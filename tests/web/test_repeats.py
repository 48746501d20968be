"""A form that is sent twice is done once. test_every_form.py sends each of them so."""

from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy

import pytest
from django.contrib.sessions.models import Session
from django.core.cache import cache
from django.db import connection
from django.http import HttpResponseRedirect
from django.test import Client

from causalweb.accounts import actions
from causalweb.runs.models import Run
from causalweb.web.repeats import RepeatMiddleware
from tests.pages import page_at, parsed


def token_on(client, address):
    return page_at(client, address).having("name", "csrfmiddlewaretoken")[0].attributes["value"]


@pytest.fixture
def make_token(staff_client):
    """Loads the page, and gives a function that sends its form."""

    def load():
        values = {"csrfmiddlewaretoken": token_on(staff_client, "/account/"), "name": "script"}
        return lambda client=staff_client, **changes: client.post("/account/", values | changes)

    return load


def shown_token(reply):
    return parsed(reply.text).having("data-copy")[0].attributes["data-copy"]


def test_clicks_that_arrive_together_get_one_token(
    transactional_db, staff, staff_client, make_token
):
    send = make_token()

    def click(_):
        client = Client()
        client.cookies = deepcopy(staff_client.cookies)
        try:
            return shown_token(send(client))
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as threads:
        [token] = set(threads.map(click, range(4)))
    assert staff.api_tokens.count() == 1
    assert token not in str([session.get_decoded() for session in Session.objects.all()])


def test_other_values_or_a_later_page_are_a_new_wish(staff, make_token):
    send = make_token()
    replies = [send(), send(name="another"), make_token()(name="another")]
    assert len(set(map(shown_token, replies))) == staff.api_tokens.count() == 3


def test_a_repeat_after_a_restart_does_nothing_and_says_so(staff, make_token):
    send = make_token()
    send()
    cache.clear()
    again = send()
    assert (again.status_code, staff.api_tokens.count()) == (409, 1)
    assert "done before" in again.text


def test_after_another_form_the_sender_is_asked(staff_client):
    token = {"csrfmiddlewaretoken": token_on(staff_client, "/networks/-/harvest/")}
    values = token | {"corpus": "simple-wikipedia", "name": "simple"}
    first, second = (staff_client.post("/networks/-/harvest/", values) for _ in range(2))
    assert first["Location"] == second["Location"] == Run.objects.get().get_absolute_url()
    staff_client.post(f"{first['Location']}cancel/", token)
    assert "send it once more" in staff_client.post("/networks/-/harvest/", values).text
    assert Run.objects.count() == 1
    staff_client.post("/networks/-/harvest/", values)
    assert sorted(Run.objects.values_list("state", flat=True)) == ["cancelled", "queued"]


def while_a_token_is_made(monkeypatch, meanwhile):
    create = actions.create_api_token

    def slowly(*args, **options):
        monkeypatch.undo()
        token = create(*args, **options)
        meanwhile()
        return token

    monkeypatch.setattr(actions, "create_api_token", slowly)


def test_a_slow_form_forgets_none_that_another_tab_sent(staff, make_token, monkeypatch):
    slow, quick = make_token(), make_token()
    while_a_token_is_made(monkeypatch, quick)
    slow()
    assert (quick().status_code, staff.api_tokens.count()) == (409, 2)


def test_a_form_that_outlasts_its_session_succeeds_and_revives_none(make_token, monkeypatch):
    send = make_token()
    while_a_token_is_made(monkeypatch, Session.objects.all().delete)
    assert shown_token(send())
    assert not Session.objects.exists()


def test_someone_who_has_been_removed_is_not_shown_the_reply_again(staff, make_token):
    send = make_token()
    send()
    actions.remove(staff)
    assert send()["Location"].startswith("/account/signin/")


def test_a_link_that_a_form_leads_to_stays_out_of_the_session(rf, staff, staff_client):
    request = rf.post("/preview/", {"csrfmiddlewaretoken": "page"})
    request.user, request.session = staff, staff_client.session
    RepeatMiddleware(lambda _: HttpResponseRedirect("/judge/secret/"))(request)
    stored = Session.objects.get().get_decoded()
    assert (len(stored["forms_sent"]), "secret" in str(stored)) == (1, False)
