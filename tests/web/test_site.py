import gzip

import psycopg2
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.db import OperationalError

from causalweb.core.errors import NotFound
from causalweb.web import setup, uploads
from causalweb.web.downloads import table_download
from causalweb.web.space import is_lack_of_space
from causalweb.web.tags import plotly_url


def test_healthz_follows_the_database(client, db, monkeypatch):
    def refuse():
        raise OperationalError

    assert client.get("/healthz").status_code == 200
    with monkeypatch.context() as patch:
        patch.setattr("django.db.connection.cursor", refuse)
        assert client.get("/healthz").status_code == 503


@pytest.mark.parametrize(
    ("said", "is_full"),
    [("No space left on device", True), ("could not write init file", True), ("refused", False)],
)
def test_a_connection_that_fails_on_a_full_disk_is_told_from_others(said, is_full):
    assert is_lack_of_space(psycopg2.OperationalError(f"FATAL: {said}")) == is_full


def test_pages_allow_no_inline_or_foreign_script(client):
    policy = client.get("/account/signin/")["Content-Security-Policy"]
    assert "default-src 'self'" in policy.split("; ")
    assert "script-src" not in policy


def test_a_failure_is_a_page_or_json_as_the_address_says(client):
    assert "<h1>Not found</h1>" in client.get("/nowhere/").text
    assert client.get("/api/v1/nowhere/").json() == {"detail": "There is nothing at this address."}


def test_an_unknown_host_is_told_of_the_setting(client):
    assert "CAUSALWEB_URL" in client.get("/healthz", HTTP_HOST="other.example").text


def test_plotly_comes_compressed_and_cached(client):
    reply = client.get(plotly_url(), headers={"Accept-Encoding": "gzip"})
    assert "immutable" in reply["Cache-Control"]
    assert b"plotly.js" in gzip.decompress(reply.content)[:100]


def test_a_downloads_name_cannot_break_its_header():
    reply = table_download('a"\r\n/b.csv', ["term"], [["rain"]])
    assert reply["Content-Disposition"] == 'attachment; filename="a-b.csv"'


def test_uploads_are_kept_by_key_until_discarded():
    key = uploads.keep([SimpleUploadedFile("a.txt", b"1"), SimpleUploadedFile("a.txt", b"2")])
    first, second = uploads.paths(key)
    assert {first.read_bytes(), second.read_bytes()} == {b"1", b"2"}
    assert uploads.without_folders(f"{first}: bad") == "a.txt: bad"

    uploads.discard(key)
    for gone in (key, ".."):
        with pytest.raises(NotFound):
            uploads.paths(gone)


def test_a_setup_step_runs_once(db, monkeypatch):
    calls = []
    monkeypatch.setattr(setup, "_steps", {"example": lambda: calls.append(1)})
    setup.prepare()
    setup.prepare()
    assert calls == [1]


def test_migrations_match_the_models(db, capsys):
    call_command("makemigrations", "--check", "--dry-run")
    assert "No changes" in capsys.readouterr().out


def test_the_api_description_is_valid_and_complete(capsys):
    call_command("spectacular", "--validate", "--fail-on-warn")
    assert "/api/v1/runs/" in capsys.readouterr().out
