"""The staff of release 0.1.0, through an upgrade and through a backup."""

import pytest
from django.core.management import call_command
from django.db import transaction

from causalweb.accounts import queries
from causalweb.accounts.models import SignInLink, User
from causalweb.accounts.tokens import hashed
from causalweb.backups.actions import back_up, restore
from tests.databases import scratch_database, sql


@pytest.fixture
def store(django_db_blocker, monkeypatch, tmp_path):
    """Put users into the tables of release 0.1.0, each with a token and a link of their name."""

    def put(*names, is_active=True):
        for name in names:
            [(pk,)] = sql(
                "INSERT INTO accounts_user (username, is_active, is_staff, is_superuser, password,"
                " first_name, last_name, email, date_joined)"
                f" VALUES ('{name}', {is_active}, true, false, '', '', '', '', now()) RETURNING id"
            )
            sql(
                "INSERT INTO accounts_apitoken (user_id, token_hash, name, created_at)"
                f" VALUES ({pk}, '{hashed(name)}', 'script', now());"
                "INSERT INTO accounts_signinlink (user_id, token_hash, expires_at)"
                f" VALUES ({pk}, '{hashed(name)}', now() + '1 day')"
            )

    monkeypatch.setattr("causalweb.backups.actions.backup_folder", lambda: tmp_path)
    with django_db_blocker.unblock(), scratch_database():
        call_command("migrate", "accounts", "0001", verbosity=0)
        yield put


def test_namesakes_are_told_apart_and_keep_their_access(store, capsys):
    store("Bob", "bob", "BOB-2", "Émile", "émile")
    with transaction.atomic():
        call_command("migrate", "accounts", verbosity=0)

    owners = [str(queries.owner_of_token(token)) for token in ("Bob", "bob", "BOB-2", "émile")]
    assert owners == ["Bob", "bob-3", "BOB-2", "émile-2"]
    assert "bob had a namesake, and is now bob-3" in capsys.readouterr().err
    assert queries.get_signin_link("bob").user.username == "bob-3"
    assert not User.objects.first().has_password


def test_an_old_backup_restores_without_the_access_of_those_who_had_left(store, tmp_path):
    store("ann", is_active=False)
    store("Ann")
    back_up(tmp_path / "old.zip")
    with scratch_database():
        restore(tmp_path / "old.zip")
        ann, gone = queries.staff_user("ann"), User.objects.get(is_active=False)
        assert (ann.username, gone.username) == ("Ann", "ann-2")
        assert (ann.api_tokens.count(), gone.api_tokens.count()) == (1, 0)
        assert not SignInLink.objects.exists()  # whoever was removed may have made it
