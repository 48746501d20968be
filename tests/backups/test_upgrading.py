from zipfile import ZipFile

import pytest
from django.core.management import call_command
from django.db import ProgrammingError, connection

from causalweb.accounts.models import User
from causalweb.backups.actions import restore
from causalweb.web.setup import NewerDatabase, prepare
from tests.databases import contents, scratch_database, sql


@pytest.fixture
def older(filled, monkeypatch, tmp_path):
    """A database from before studies were added."""
    monkeypatch.setattr("causalweb.web.setup._steps", {})
    monkeypatch.setitem(connection.settings_dict, "ENGINE", "causalweb.embedded")
    sql(f"DROP TABLE {', '.join(name for name in contents() if 'annotate_' in name)} CASCADE")
    sql("DELETE FROM django_migrations WHERE app = 'annotate'")
    for backup in tmp_path.glob("*.zip"):
        backup.unlink()


def test_an_upgrade_begins_with_a_backup_that_the_new_release_can_restore(older, tmp_path):
    prepare()
    prepare()
    assert "annotate_study" in contents()
    [backup] = tmp_path.glob("before-upgrade-*.zip")
    with ZipFile(backup) as archive:
        assert "tables/annotate_study.tsv" not in archive.namelist()
    with scratch_database():
        restore(backup)
        assert contents()["annotate_study"] == []
        assert User.objects.get().username == "researcher"


def test_an_upgrade_that_fails_changes_nothing(older):
    sql("CREATE TABLE annotate_judgment ()")
    before = contents()
    with pytest.raises(ProgrammingError, match="already exists"):
        prepare()
    assert contents() == before


@pytest.mark.parametrize(
    "trace",
    [
        "INSERT INTO web_setupstep VALUES ('release 99.0', now())",
        "INSERT INTO django_migrations (app, name, applied) VALUES ('web', '9999_later', now())",
    ],
    ids=["release", "migration"],
)
def test_a_newer_database_is_refused_before_any_query(filled, client, trace):
    sql(trace)
    connection.close()
    with pytest.raises(NewerDatabase, match="Nothing was changed"):
        call_command("flush", interactive=False)
    reply = client.get("/healthz")
    assert reply.status_code == 503
    assert "newer release" in reply.text
