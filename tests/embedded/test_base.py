import pytest
from django.db import connection

pytestmark = [
    pytest.mark.django_db,
    pytest.mark.skipif(
        connection.settings_dict["ENGINE"] != "causalweb.embedded", reason="DATABASE_URL is set."
    ),
]


def ask(query):
    with connection.cursor() as cursor:
        cursor.execute(query)
        return cursor.fetchone()[0]


def test_text_is_utf8_with_letter_case_beyond_ascii():
    assert ask("SHOW server_encoding") == "UTF8"
    assert ask("SELECT lower('ÉRUPTION')") == "éruption"


def test_commits_are_durable():
    assert (ask("SHOW fsync"), ask("SHOW synchronous_commit")) == ("on", "on")


def test_nothing_listens_on_the_network():
    assert ask("SHOW listen_addresses") == ""
