import logging
from datetime import timedelta

import pytest
from django.core.management import CommandError
from django.utils import timezone

from causalweb.accounts import actions
from causalweb.accounts.models import ApiToken, SignInLink
from causalweb.accounts.tokens import RedactingFormatter


def is_signed_in(client):
    return client.get("/account/").status_code == 200


def test_a_link_works_once_and_a_preview_does_not_use_it_up(client, staff, command):
    link = command("signin_link", staff.username)["link"]

    assert client.get(link).status_code == 200
    assert not is_signed_in(client)
    client.post(link)
    assert is_signed_in(client)

    client.post("/account/signout/")
    assert "has been used" in client.post(link).text
    assert not is_signed_in(client)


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
