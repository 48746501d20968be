from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection
from django.db.models import F
from django.test import Client

from causalweb.accounts import actions
from causalweb.accounts.models import PasswordTry
from tests.accounts.people import PASSWORD, is_staff, sign_in, signed_in_by

NEW = "storms cause floods"
TOO_MANY = "Too many wrong passwords"


@pytest.fixture
def staff(staff):
    actions.set_password(staff, PASSWORD)
    return staff


def set_password(client, new=NEW, **more):
    return client.post("/account/password/", {"new_password1": new, "new_password2": new, **more})


def refusals(reply):
    return {refusal.field: refusal.message for refusal in reply.context["refusals"]}


def lock(name="researcher"):
    return [sign_in(Client(), name, "wrong") for _ in range(actions.MAX_TRIES + 1)]


def test_an_invited_person_is_offered_a_password_and_comes_back_with_it(client, db):
    first_page = client.post(actions.invite("Ann").link, follow=True)
    assert '<a href="/account/password/">Set a password</a>' in first_page.text
    assert "you will need a new link to get back in" in client.get("/account/").text

    assert set_password(client).url == "/account/"
    page = client.get("/account/").text
    assert "Your password is set" in page
    assert "need a new link" not in page

    client.post("/account/signout/")
    assert not is_staff(client)
    sign_in(client, "aNN", NEW)
    assert is_staff(client)


@pytest.mark.parametrize("weak", ["mud", "password123", "8105429376", "researcher1"])
def test_a_weak_password_is_refused_beside_its_field(staff_client, weak):
    assert list(refusals(set_password(staff_client, weak, old_password=PASSWORD))) == [
        "new_password1"
    ]


def test_a_change_takes_the_old_password_and_signs_other_browsers_out(staff_client, client):
    sign_in(client)
    assert list(refusals(set_password(staff_client, old_password="wrong"))) == ["old_password"]
    assert is_staff(client)
    set_password(staff_client, old_password=PASSWORD)
    assert (is_staff(staff_client), is_staff(client)) == (True, False)


def test_a_change_ends_the_links_that_other_browsers_made(staff, staff_client):
    own, by_command = actions.create_signin_link(staff, by=staff), actions.create_signin_link(staff)
    set_password(staff_client, old_password=PASSWORD)
    assert [is_staff(signed_in_by(link)) for link in (own, by_command)] == [False, True]


def test_a_fresh_link_replaces_a_forgotten_password_once(staff):
    lock()
    client = signed_in_by(actions.create_signin_link(staff))
    assert "Forgot your password?" in client.get("/account/").text
    assert set_password(client).status_code == 302
    assert set_password(client, "mud follows rain").status_code == 400
    assert sign_in(Client(), password=NEW).status_code == 302


def test_neither_ones_own_link_nor_an_old_one_replaces_a_password(staff, monkeypatch):
    own = signed_in_by(actions.create_signin_link(staff, by=staff))
    monkeypatch.setattr("causalweb.accounts.signin.RESET_MINUTES", 0)
    old = signed_in_by(actions.create_signin_link(staff))
    assert [set_password(client).status_code for client in (own, old)] == [400, 400]


def test_tries_are_limited_for_a_while_and_for_one_name(staff, boss, client):
    actions.set_password(boss, PASSWORD)
    assert [TOO_MANY in reply.text for reply in lock("RESEARCHER")][-2:] == [False, True]
    locked = sign_in(client)
    assert (locked.status_code, "in 15 minutes" in refusals(locked)[""]) == (429, True)
    assert not is_staff(client)
    assert sign_in(Client(), "boss").status_code == 302

    PasswordTry.objects.update(made_at=F("made_at") - actions.TRY_LIFETIME)
    assert sign_in(client).status_code == 302
    assert not PasswordTry.objects.exists()


def test_refusals_do_not_tell_whether_a_name_exists(staff, boss):
    known, without_password, unknown = (
        [(reply.status_code, refusals(reply)) for reply in lock(name)]
        for name in ("researcher", "boss", "nobody")
    )
    assert known == without_password == unknown
    assert "nobody" not in str(list(PasswordTry.objects.values()))


def test_a_refusal_keeps_the_name_and_the_page_but_not_the_password(client, db):
    page = client.post("/account/signin/?next=/runs/", {"username": "ann", "password": NEW}).text
    assert ('value="ann"' in page, 'value="/runs/"' in page, NEW in page) == (True, True, False)


def test_guesses_at_the_current_password_count_too(staff_client):
    for _ in range(actions.MAX_TRIES):
        set_password(staff_client, old_password="wrong")
    assert TOO_MANY in set_password(staff_client, old_password=PASSWORD).text


def test_tries_made_at_once_do_not_pass_the_limit(transactional_db, staff):
    def is_checked(_):
        try:
            return TOO_MANY not in sign_in(Client(), password="wrong").text
        finally:
            connection.close()

    with ThreadPoolExecutor(8) as pool:
        assert 0 < sum(pool.map(is_checked, range(24))) <= actions.MAX_TRIES
