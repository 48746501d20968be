import logging
from datetime import timedelta

import pytest
from django.core.management import CommandError
from django.utils import timezone

from causalweb.accounts import actions
from causalweb.accounts.models import ApiToken, SignInLink
from causalweb.accounts.tokens import RedactingFormatter
from tests.accounts.people import PASSWORD, is_staff, sign_in


def test_a_link_works_once_and_a_preview_does_not_use_it_up(client, staff, command):
    link = command("signin_link", staff.username)["link"]

    assert client.get(link).status_code == 200
    assert not is_staff(client)
    client.post(link)
    assert "That link no longer works. You are signed in" in client.get(link, follow=True).text

    client.post("/account/signout/")
    assert "has been used" in client.post(link).text
    assert not is_staff(client)


def test_an_expired_link_is_refused(client, staff):
    link = actions.create_signin_link(staff)
    SignInLink.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert client.post(link).status_code == 404


def test_a_deactivated_user_gets_in_by_neither_link_nor_token(client, staff):
    link, token = actions.create_signin_link(staff), actions.create_api_token(staff, "script")
    staff.is_active = False
    staff.save()
    assert client.post(link).status_code == 404
    assert client.get("/api/v1/runs/", HTTP_AUTHORIZATION=f"Token {token}").status_code == 401


def test_an_unknown_user_is_told_who_the_staff_are(staff, command):
    with pytest.raises(CommandError, match="The staff are: researcher"):
        command("signin_link", "nobody")


def test_the_admin_is_made_once_and_has_no_password(db):
    admin = actions.ensure_admin()
    assert admin == actions.ensure_admin()
    assert admin.is_superuser
    assert not admin.has_usable_password()


def test_a_token_works_until_it_is_revoked(client, staff_client):
    token = staff_client.post("/account/", {"name": "script"}).context["new_token"]
    assert client.get("/api/v1/runs/", HTTP_AUTHORIZATION=f"Token {token}").status_code == 200
    assert token not in staff_client.get("/account/").text

    staff_client.post(f"/account/tokens/{ApiToken.objects.get().pk}/revoke/")
    assert client.get("/api/v1/runs/", HTTP_AUTHORIZATION=f"Token {token}").status_code == 401


def test_nobody_revokes_another_users_token(staff_client, command):
    command("api_token", actions.ensure_admin().username)
    staff_client.post(f"/account/tokens/{ApiToken.objects.get().pk}/revoke/")
    assert ApiToken.objects.exists()


def test_tokens_reach_neither_the_database_nor_the_log(staff):
    link = actions.create_signin_link(staff)
    secret = link.split("_")[-1].strip("/")
    assert secret not in str(list(SignInLink.objects.values()))
    assert secret not in RedactingFormatter().format(logging.makeLogRecord({"msg": link}))


@pytest.mark.parametrize("address", ["/runs/", "/account/", "/admin/"])
def test_a_stranger_is_sent_to_sign_in(client, db, address):
    assert "causalweb signin_link" in client.get(address, follow=True).text


@pytest.mark.parametrize(
    ("asked", "reached"),
    [
        ("/runs/?page=1", "/runs/?page=1"),
        ("/explore/é/", "/explore/%C3%A9/"),
        ("https://other.example/", "/"),
        ("//other.example/", "/"),
    ],
)
def test_signing_in_returns_to_the_page_asked_for_on_this_site(client, staff, asked, reached):
    actions.set_password(staff, PASSWORD)
    page = client.get("/account/signin/", {"next": asked})
    assert client.post(actions.create_signin_link(staff)).url == reached
    assert not client.cookies["causalweb_next"].value
    assert sign_in(client, next=asked).url == reached
    assert "other.example" not in page.text


def test_a_form_sent_while_signed_out_leads_back_to_its_page(client, db):
    reply = client.post("/runs/1/cancel/", HTTP_REFERER="http://testserver/runs/1/")
    assert reply.url == "/account/signin/?next=http%3A//testserver/runs/1/"


def test_anothers_link_asks_before_switching(staff_client):
    link = actions.invite("colleague").link

    page = staff_client.get(link).text
    assert "Switch to colleague" in page
    assert "You have no password" in page
    assert "data-submit-on-load" not in page
    assert "Switch to colleague" in staff_client.post(link, follow=True).text
    assert SignInLink.objects.exists()

    staff_client.post(link, {"switch": ""})
    assert "<h1>colleague</h1>" in staff_client.get("/account/").text
