"""An admin opens a link that she made for a colleague, and is then removed."""

import pytest
from django.core.exceptions import PermissionDenied
from django.test import Client

from causalweb.accounts import actions, queries
from tests.accounts.people import PASSWORD, is_staff, sign_in, signed_in_by


@pytest.fixture
def eve(boss):
    return actions.invite("eve", is_admin=True).user


def opened(name, by=None):
    return signed_in_by(actions.create_signin_link(queries.staff_user(name), by=by))


def works(token):
    return Client().get("/api/v1/runs/", HTTP_AUTHORIZATION=f"Token {token}").status_code == 200


def test_all_that_she_made_in_the_account_ends(boss_client, eve, staff):
    opened("researcher")
    hers = opened("researcher", by=eve)
    hers.post("/account/password/", {"new_password1": PASSWORD, "new_password2": PASSWORD})
    token = hers.post("/account/", {"name": "mine"}).context["new_token"]
    link = hers.post("/api/v1/staff/researcher/link/").json()["link"]
    assert (sign_in(Client()).status_code, works(token)) == (302, True)

    page = boss_client.post("/account/staff/eve/remove/", follow=True).text

    assert "Make a new link for each" in page
    assert not any([is_staff(hers), works(token), is_staff(signed_in_by(link))])
    assert sign_in(Client()).status_code == 400
    assert is_staff(opened("researcher"))


def test_an_invitation_stands_unless_a_second_link_has_opened_the_account(eve, command):
    browsers = [signed_in_by(actions.invite(name, by=eve).link) for name in ("ann", "bob")]
    opened("bob", by=queries.staff_user("bob"))
    assert "signed in as 'bob'," in command("remove_staff", "eve")["warning"]
    assert list(map(is_staff, browsers)) == [True, False]


def test_what_she_opened_as_another_admin_ends_too(boss_client, boss, eve, staff):
    untouched = signed_in_by(actions.invite("ann", by=boss).link)
    opened("researcher")
    as_boss, as_researcher = opened("boss", by=eve), opened("researcher", by=boss)

    page = boss_client.post("/account/staff/eve/remove/", follow=True).text

    assert "Set a password before you sign out" in page
    browsers = [as_boss, as_researcher, boss_client, untouched]
    assert list(map(is_staff, browsers)) == [False, False, True, True]


@pytest.mark.parametrize("by_token", [True, False])
def test_a_script_that_removes_her_keeps_its_own_way_in(boss_client, boss, eve, by_token):
    opened("boss", by=eve)
    token, other = (actions.create_api_token(boss, name) for name in ("script", "other"))
    client = Client(HTTP_AUTHORIZATION=f"Token {token}") if by_token else boss_client
    assert client.delete("/api/v1/staff/eve/").status_code == 204
    assert (works(token), works(other), is_staff(boss_client)) == (by_token, False, not by_token)


def test_a_researcher_cannot_shut_an_admin_out_by_removing_her(boss_client, boss, eve, staff):
    opened("boss", by=eve)
    actions.set_role(eve, is_admin=False)
    with pytest.raises(PermissionDenied):
        actions.remove(eve, by=staff)
    assert actions.remove(eve) == [boss]
