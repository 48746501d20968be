import signal
import socket
from urllib.parse import quote

import pytest

from causalweb import __version__
from causalweb.embedded.cluster import Cluster
from tests.processes import CAUSALWEB, descendants, living, refusal

SQL = "from django.db import connection; cursor = connection.cursor(); cursor.execute({!r})"


def shell(code):
    return (*CAUSALWEB, "shell", "--no-imports", "-c", code)


@pytest.mark.parametrize("program", [CAUSALWEB, ["manage.py"]], ids=["module", "manage.py"])
def test_version_is_ours(python, program):
    assert python.run(*program, "--version").stdout == f"causalweb {__version__}\n"


def test_help_lists_our_commands_alone(python):
    listing = python.run(*CAUSALWEB, "--help").stdout
    assert "Start the database" in listing
    assert "makemigrations" not in listing


def test_a_command_that_needs_no_database_makes_none(python_in_new_home):
    assert python_in_new_home.run(*CAUSALWEB, "check").returncode == 0
    assert not (python_in_new_home.home / "postgres").exists()


def test_an_expected_failure_is_one_line(python):
    code = "from causalweb.core.errors import NotFound; raise NotFound('No such network.')"
    assert refusal(python.run(*shell(code))) == "Error: No such network."


def test_a_home_that_cannot_be_made_is_one_line(python, tmp_path):
    (tmp_path / "file").touch()
    result = python.run(*CAUSALWEB, "migrate", CAUSALWEB_HOME=str(tmp_path / "file" / "home"))
    assert "CAUSALWEB_HOME" in refusal(result)


def test_an_unreachable_database_is_one_line_without_its_password(python_in_new_home):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        port = closed.getsockname()[1]
        url = f"postgres://lab:hunter2@127.0.0.1:{port}/causalweb"
        message = refusal(python_in_new_home.run(*CAUSALWEB, "--port", 0, DATABASE_URL=url))
    assert str(port) in message
    assert "DATABASE_URL" in message
    assert "hunter2" not in message


def test_database_url_is_used_in_place_of_the_embedded_database(python_in_new_home, used_home):
    external = Cluster(used_home)
    external.start()
    url = f"postgres://causalweb@{quote(external.address()['host'], safe='')}:5432/postgres"
    code = SQL.format("SELECT current_database()") + "; print(*cursor.fetchone())"
    try:
        result = python_in_new_home.run(*shell(code), DATABASE_URL=url)
    finally:
        external.leave()
    assert (result.stdout, result.stderr) == ("postgres\n", "")
    assert not (python_in_new_home.home / "postgres").exists()


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM], ids=["Ctrl-C", "SIGTERM"])
def test_a_stopped_command_takes_the_database_with_it(python, stop):
    command = python.start(*shell(SQL.format("SELECT 1") + "; print(flush=True); input()"))
    command.stdout.readline()
    started = descendants(command)
    assert started
    command.send_signal(stop)
    assert command.wait(30) == 128 + stop
    assert not living(started)
    assert command.communicate() == ("", "")


def test_output_that_cannot_hold_a_letter_gets_its_escape(python):
    code = "print('λ → é')"
    result = python.run(*shell(code), PYTHONIOENCODING="ascii")
    assert (result.stdout, result.stderr) == ("\\u03bb \\u2192 \\xe9\n", "")
