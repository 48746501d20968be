import pytest
from django.core.management import CommandError
from django.test import Client

from causalweb.accounts import actions


def signed_in_by(link):
    client = Client()
    client.post(link)
    return client


def is_staff(client):
    return client.get("/runs/").status_code == 200


def test_an_invited_colleague_signs_in_and_invites_the_next(staff_client):
    link = staff_client.post("/account/staff/", {"name": "first"}).context["invitation"].link
    assert link not in staff_client.get("/account/staff/").text
    reply = signed_in_by(link).post("/api/v1/staff/", {"name": "second@lab.example"})
    assert is_staff(signed_in_by(reply.json()["link"]))
    listed = staff_client.get("/api/v1/staff/").json()["results"]
    assert [member["name"] for member in listed] == ["first", "researcher", "second@lab.example"]


@pytest.mark.parametrize(("name", "problem"), [("a b", "no spaces"), ("researcher", "already")])
def test_a_bad_name_is_explained_beside_the_form(staff_client, name, problem):
    page = staff_client.post("/account/staff/", {"name": name}).text
    assert problem in page
    assert f'value="{name}"' in page


def test_removal_ends_sessions_links_and_tokens_for_good(staff_client, client, command):
    browser = signed_in_by(command("invite_staff", "colleague")["link"])
    dormant = signed_in_by(command("signin_link", "colleague")["link"])
    link = staff_client.post("/api/v1/staff/colleague/link/").json()["link"]
    token = command("api_token", "colleague")["token"]

    staff_client.post("/account/staff/colleague/remove/")
    assert not is_staff(browser)

    assert is_staff(signed_in_by(command("invite_staff", "colleague")["link"]))
    assert not is_staff(dormant)
    assert not is_staff(signed_in_by(link))
    assert client.get("/api/v1/runs/", HTTP_AUTHORIZATION=f"Token {token}").status_code == 401


def test_only_an_admin_acts_on_an_admin(staff_client):
    actions.ensure_admin()
    for reply in (
        staff_client.post("/api/v1/staff/", {"name": "boss", "is_admin": True}),
        staff_client.post("/account/staff/admin/link/"),
        staff_client.delete("/api/v1/staff/admin/"),
    ):
        assert reply.status_code == 403


def test_nobody_removes_themselves_or_the_only_admin(staff_client, command):
    assert staff_client.delete("/api/v1/staff/researcher/").status_code == 409
    actions.ensure_admin()
    with pytest.raises(CommandError, match="only admin"):
        command("remove_staff", "admin")
    command("invite_staff", "boss", "--admin")
    assert command("remove_staff", "admin") == {"removed": "admin"}
    assert actions.ensure_admin().username == "boss"


def test_a_visitor_invites_nobody(client, django_user_model):
    assert client.post("/account/staff/", {"name": "me"}).status_code == 302
    assert client.post("/api/v1/staff/", {"name": "me"}).status_code == 401
    assert not django_user_model.objects.exists()
