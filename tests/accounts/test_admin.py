"""The Django admin keeps the product's rules."""

import pytest
from django.contrib import admin
from django.contrib.auth.models import Permission

from causalweb.accounts import actions, queries
from causalweb.accounts.models import User
from causalweb.datasets.actions import create_dataset
from causalweb.runs.models import Run
from tests.accounts.people import PASSWORD, is_staff
from tests.annotate.judges import choice

USERS = "/admin/accounts/user/"


def test_only_users_and_datasets_are_in_it():
    assert {model.__name__ for model in admin.site._registry} == {"User", "Dataset"}


def test_it_changes_nothing_of_a_user_but_the_name(boss_client, boss, staff):
    before = list(User.objects.order_by("pk").values())
    for user, flags in ((boss, {}), (staff, {"is_superuser": "on", "password": "x"})):
        sent = {"username": user.username, **flags}
        assert boss_client.post(f"{USERS}{user.pk}/change/", sent).status_code == 302
        assert boss_client.post(f"{USERS}{user.pk}/delete/", {"post": "yes"}).status_code == 403
    assert boss_client.post(f"{USERS}add/", {"username": "new"}).status_code == 403
    boss_client.post(USERS, {"action": "delete_selected", "_selected_action": staff.pk, "post": 1})
    assert list(User.objects.order_by("pk").values()) == before


@pytest.mark.parametrize(("name", "problem"), [("BOSS", "already"), ("..", "Use letters")])
def test_a_new_name_keeps_the_rules_for_names(boss_client, staff, name, problem):
    assert problem in boss_client.post(f"{USERS}{staff.pk}/change/", {"username": name}).text
    boss_client.post(f"{USERS}{staff.pk}/change/", {"username": "Ann"})
    assert queries.staff_user("ann") == staff


def test_no_permission_lets_a_researcher_rename(staff_client, staff, boss):
    staff.user_permissions.set(Permission.objects.all())
    assert staff_client.post(f"{USERS}{boss.pk}/change/", {"username": "x"}).status_code == 403


def test_a_deactivated_persons_access_does_not_revive(staff_client, staff, client):
    token, link = actions.create_api_token(staff, "script"), actions.create_signin_link(staff)
    User.objects.update(is_active=False)
    actions.invite("researcher")
    assert queries.owner_of_token(token) is None
    assert client.post(link).status_code == 404
    assert not is_staff(staff_client)


def test_its_password_pages_are_the_sites_own(client, boss):
    actions.set_password(boss, PASSWORD)
    assert client.get("/admin/", follow=True).context["next"] == "/admin/"
    client.post("/admin/login/", {"username": "boss", "password": PASSWORD})
    assert not is_staff(client)
    assert client.post("/admin/password_change/").url == "/account/password/"


def test_its_sign_out_strands_nobody(boss_client, boss):
    assert "You have no password" in boss_client.post("/admin/logout/", follow=True).text
    actions.set_password(boss, PASSWORD)
    boss_client.force_login(boss)
    boss_client.post("/admin/logout/")
    assert not is_staff(boss_client)


def test_a_test_set_is_not_run_at_one_click(boss_client):
    held_out = create_dataset("held-out", [choice("1")], split="test")
    sent = {"action": "evaluate", "_selected_action": held_out.pk}
    reply = boss_client.post("/admin/datasets/dataset/", sent)
    assert reply.url == "/evaluations/start/?datasets=held-out"
    assert not Run.objects.exists()
