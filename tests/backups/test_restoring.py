import json
from zipfile import ZipFile

import pytest
from django.core.management import CommandError
from django.db import connection

from causalweb.accounts.models import User
from causalweb.backups.actions import back_up, restore
from causalweb.core.errors import Conflict, InputError
from tests.databases import contents, scratch_database, sql


@pytest.fixture
def backup(filled, tmp_path):
    back_up(tmp_path / "backup.zip")
    return tmp_path / "backup.zip"


def rewrite(path, member, change):
    with ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    with ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, change(content) if name == member else content)


def test_every_row_comes_back_and_no_id_comes_round_again(filled, command, tmp_path):
    before = contents()
    written = command("backup", tmp_path)
    with scratch_database():
        assert command("restore", written["file"])["rows"] == written["rows"]
        assert contents() == before
        assert User.objects.create(username="next").pk == 3


def test_a_backup_is_private_and_overwrites_nothing(backup):
    assert backup.stat().st_mode & 0o077 == 0
    with pytest.raises(Conflict, match="never overwrites"):
        back_up(backup)


def test_a_backup_holds_hashes_of_passwords_and_no_sessions_or_tries(backup):
    with ZipFile(backup) as archive:
        assert b"pbkdf2_sha256$" in archive.read("tables/accounts_user.tsv")
        assert not [name for name in archive.namelist() if "session" in name or "try" in name]


def test_a_backup_is_of_one_moment(filled, tmp_path):
    def write_meanwhile(step, done=0, total=None):
        User.objects.create(username=f"late {done}")

    manifest = back_up(tmp_path / "backup.zip", write_meanwhile)
    assert {table.name: table.rows for table in manifest.tables}["accounts_user"] == 1


def test_an_empty_database_is_not_taken_for_a_backup(empty, command):
    with pytest.raises(CommandError, match="The database is empty"):
        command("backup", "unused.zip")


def test_data_is_replaced_only_on_request_and_is_backed_up_first(backup):
    User.objects.create(username="later")
    sql("CREATE TABLE not_ours AS SELECT 1")
    with pytest.raises(Conflict, match="--replace"):
        restore(backup)
    replaced = restore(backup, replace=True).replaced
    assert not User.objects.filter(username="later").exists()
    assert sql("TABLE not_ours") == [(1,)]
    with ZipFile(replaced) as archive:
        assert b"later" in archive.read("tables/accounts_user.tsv")


def test_a_database_in_use_is_not_replaced(backup):
    server = connection.copy()
    server.ensure_connection()
    with pytest.raises(Conflict, match="in use"):
        restore(backup, replace=True)
    server.close()


def manifest_with(**changes):
    def change(content):
        return json.dumps(json.loads(content) | changes)

    return lambda path: rewrite(path, "manifest.json", change)


@pytest.mark.parametrize(
    ("damage", "problem"),
    [
        (lambda path: path.write_bytes(path.read_bytes()[:-100]), "damaged or cut off"),
        (lambda path: path.write_bytes(b"\0" * 99 + path.read_bytes()[99:]), "damaged"),
        (
            lambda path: rewrite(path, "tables/accounts_user.tsv", lambda rows: rows * 2),
            "do not fit",
        ),
        (manifest_with(version=2), "newer release"),
        (manifest_with(release="99.0"), r"newer release of causalweb \(99"),
        (manifest_with(migrations=[["web", "9999_later"]]), "web.9999_later"),
    ],
    ids=["cut off", "overwritten", "bad rows", "newer format", "newer release", "newer tables"],
)
def test_a_bad_file_changes_nothing(backup, damage, problem):
    before = contents()
    damage(backup)
    with pytest.raises(InputError, match=problem):
        restore(backup, replace=True)
    assert contents() == before
