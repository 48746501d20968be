import pytest
from django.core.exceptions import PermissionDenied
from django.core.management import CommandError
from django.db import IntegrityError
from django.test import Client

from causalweb.accounts import actions, queries
from causalweb.accounts.models import SignInLink, User
from causalweb.core.errors import NotFound
from tests.accounts.people import PASSWORD, is_staff, sign_in, signed_in_by
from tests.datasets.races import while_uncommitted


def test_an_invited_admin_signs_in_and_invites_the_next(boss_client):
    reply = boss_client.post("/account/staff/", {"name": "first", "is_admin": "on"})
    link = reply.context["invitation"].link
    assert link not in boss_client.get("/account/staff/").text
    reply = signed_in_by(link).post("/api/v1/staff/", {"name": "second@lab.example"})
    assert is_staff(signed_in_by(reply.json()["link"]))
    listed = boss_client.get("/api/v1/staff/").json()["results"]
    assert [member["name"] for member in listed] == ["boss", "first", "second@lab.example"]


@pytest.mark.parametrize(("name", "problem"), [("a b", "no spaces"), ("BOSS", "already")])
def test_a_bad_name_is_explained_beside_the_form(boss_client, name, problem):
    reply = boss_client.post("/account/staff/", {"name": name})
    [refusal] = reply.context["refusals"]
    assert (refusal.field, problem in refusal.message) == ("name", True)
    assert f'value="{name}"' in reply.text


@pytest.mark.parametrize(("name", "other"), [("Bob", "bob"), ("Émile", "éMILE"), ("Groß", "GROSS")])
def test_names_ignore_case(db, command, name, other):
    command("invite_staff", name)
    assert queries.staff_user(other).username == name
    command("remove_staff", other)
    command("invite_staff", other)
    assert User.objects.get().username == name
    with pytest.raises(IntegrityError):
        User.objects.create(username=other)


def test_removal_ends_sessions_links_and_tokens_for_good(boss_client, client, command):
    actions.set_password(actions.invite("colleague").user, PASSWORD)
    browser = signed_in_by(command("signin_link", "colleague")["link"])
    dormant = signed_in_by(command("signin_link", "colleague")["link"])
    link = boss_client.post("/api/v1/staff/colleague/link/").json()["link"]
    token = command("api_token", "colleague")["token"]

    for _ in range(2):
        assert boss_client.post("/account/staff/colleague/remove/").status_code == 302
    assert not is_staff(browser)

    assert is_staff(signed_in_by(command("invite_staff", "colleague")["link"]))
    assert not is_staff(dormant)
    assert sign_in(Client(), "colleague").status_code == 400
    assert not is_staff(signed_in_by(link))
    assert client.get("/api/v1/runs/", HTTP_AUTHORIZATION=f"Token {token}").status_code == 401


@pytest.mark.parametrize("change", ["remove/", "role/"])
def test_an_admins_links_end_with_their_post(boss_client, staff, change):
    leaving = actions.invite("leaving", is_admin=True).user
    theirs = [
        actions.create_signin_link(staff, by=leaving),
        actions.invite("new", by=leaving).link,
        actions.create_signin_link(staff),
    ]
    SignInLink.objects.filter(user=staff).update(by_command=False)  # as release 0.1.0 left them
    others = [actions.create_signin_link(staff), actions.create_signin_link(staff, by=staff)]

    boss_client.post(f"/account/staff/leaving/{change}", {"is_admin": "false"})

    assert [is_staff(signed_in_by(link)) for link in theirs + others] == [0, 0, 0, 1, 1]


def test_a_researcher_makes_a_link_for_nobody_else(staff_client, boss):
    actions.invite("colleague")
    SignInLink.objects.all().delete()
    for root in ("/account/staff/", "/api/v1/staff/"):
        for path in ("", "colleague/link/", "boss/link/", "researcher/role/"):
            reply = staff_client.post(root + path, {"name": "new", "is_admin": path != ""})
            assert reply.status_code == 403
    assert staff_client.delete("/api/v1/staff/boss/").status_code == 403
    assert not SignInLink.objects.exists()

    page = staff_client.get("/account/staff/").text
    assert (page.count("New link for"), page.count('label="Remove')) == (1, 1)
    assert "Make their link" not in page
    assert is_staff(
        signed_in_by(staff_client.post("/api/v1/staff/researcher/link/").json()["link"])
    )


def test_the_last_admin_stays_one(boss_client, staff):
    def make(name, is_admin):
        return boss_client.post(f"/api/v1/staff/{name}/role/", {"is_admin": is_admin})

    assert make("boss", False).status_code == 409
    assert make("researcher", True).json()["is_admin"]
    assert not make("boss", False).json()["is_admin"]


@pytest.mark.parametrize(
    "depose",
    [actions.remove, lambda user, by: actions.set_role(user, is_admin=False, by=by)],
    ids=["remove", "demote"],
)
def test_two_admins_cannot_depose_each_other_at_once(transactional_db, boss, depose):
    other = actions.invite("other", is_admin=True).user
    seen_by_other = [User.objects.get(pk=user.pk) for user in (boss, other)]
    with pytest.raises(PermissionDenied):
        while_uncommitted(
            lambda: depose(other, by=boss), lambda: depose(seen_by_other[0], by=seen_by_other[1])
        )
    assert list(queries.all_staff().filter(is_superuser=True)) == [boss]


def test_a_request_that_began_before_a_removal_leaves_nothing(staff, boss):
    leaving = actions.invite("leaving", is_admin=True).user
    actions.remove(queries.staff_user("leaving"))
    with pytest.raises(PermissionDenied):
        actions.create_signin_link(staff, by=leaving)
    with pytest.raises(PermissionDenied):
        actions.set_password(leaving, PASSWORD)
    with pytest.raises(NotFound):
        actions.create_signin_link(leaving)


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
