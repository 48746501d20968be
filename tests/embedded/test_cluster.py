import shutil
import stat

import pytest

from causalweb.core.errors import CausalwebError
from causalweb.embedded import cluster
from tests.processes import Launcher, descendants, eventually, living, postgres_in

PROMPT = ("-m", "tests.embedded.sql_prompt")
STARTED_AT = "SELECT pg_postmaster_start_time()"


@pytest.fixture(scope="module")
def used_home(tmp_path_factory):
    """A home that several tests share, since making a cluster takes a second or two."""
    return tmp_path_factory.mktemp("home")


@pytest.fixture
def python(used_home):
    with Launcher(used_home) as launcher:
        yield launcher


def send(user, sql):
    print(sql, file=user.stdin, flush=True)


def answer(user):
    line = user.stdout.readline()
    assert line, user.stderr.read()
    return line.strip()


def ask(user, sql):
    send(user, sql)
    return answer(user)


def finish(user):
    assert user.communicate(timeout=60) == ("", "")
    assert user.returncode == 0


def test_commands_racing_on_a_new_home_share_one_postgres(tmp_path):
    with Launcher(tmp_path / "new") as python:
        users = [python.start(*PROMPT) for _ in range(3)]
        for user in users:
            send(user, STARTED_AT)
        assert len({answer(user) for user in users}) == 1


def test_postgres_outlives_its_starter_and_stops_with_its_last_user(python):
    first, last = python.start(*PROMPT), python.start(*PROMPT)
    started_at = ask(first, STARTED_AT)
    postgres, everything = postgres_in(python.home), descendants(first)
    assert ask(last, STARTED_AT) == started_at

    finish(first)
    assert ask(last, STARTED_AT) == started_at

    finish(last)
    assert not living([postgres])
    eventually(lambda: not living(everything))


def test_postgres_stops_when_its_last_user_is_killed(python):
    user = python.start(*PROMPT)
    ask(user, "SELECT 1")
    everything = descendants(user)
    assert postgres_in(python.home) in everything
    user.kill()
    eventually(lambda: not living(everything))


@pytest.mark.parametrize("keeper_too", [False, True])
def test_a_killed_postgres_comes_back_with_what_was_committed(python, keeper_too):
    user = python.start(*PROMPT)
    ask(user, f"CREATE TABLE kept_{keeper_too} AS SELECT 'rain' AS term; SELECT 1")
    killed = postgres_in(python.home)
    if keeper_too:
        keeper = killed.parent()
        assert keeper in descendants(user)
        keeper.kill()
    killed.kill()
    eventually(lambda: not living([killed]))

    assert ask(user, f"SELECT term FROM kept_{keeper_too}") == "rain"
    restarted = postgres_in(python.home)
    finish(user)
    assert not living([restarted])


def test_a_lock_file_from_before_a_reboot_neither_bars_a_start_nor_harms_its_process(python):
    first = python.start(*PROMPT)
    ask(first, "SELECT 1")
    pid_file = python.home / "postgres" / "postmaster.pid"
    rest = pid_file.read_text().partition("\n")[2]
    finish(first)
    bystander = python.start("-c", "input()")
    pid_file.write_text(f"{bystander.pid}\n{rest}")

    user = python.start(*PROMPT)
    assert ask(user, "SELECT 1") == "1"
    finish(user)
    assert bystander.poll() is None


def test_an_awkward_home_in_a_closed_folder_and_a_foreign_environment(tmp_path):
    closed = tmp_path / "closed"
    closed.mkdir(mode=0o700)
    home = closed / ("a long, 'quoted' náme " * 6) / "home"
    with Launcher(home) as python:
        user = python.start(*PROMPT, LANG="C", PGPORT="1", PGUSER="other", PGDATA=str(tmp_path))
        assert ask(user, "SHOW server_encoding") == "UTF8"
        assert stat.S_IMODE((home / "postgres").stat().st_mode) == 0o700
        assert postgres_in(home).uids().effective != 0
        everything = descendants(user)
        finish(user)
    assert not living(everything)
    assert stat.S_IMODE(closed.stat().st_mode) == 0o700


def test_postgres_stops_when_its_home_is_deleted(tmp_path):
    with Launcher(tmp_path / "home") as python:
        user = python.start(*PROMPT)
        ask(user, "SELECT 1")
        everything = descendants(user)
        shutil.rmtree(python.home)
        eventually(lambda: not living(everything))
        finish(user)


def test_a_postgres_that_cannot_start_says_why(tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "RETRY_SECONDS", 2)
    damaged = cluster.Cluster(tmp_path)
    damaged.start()
    damaged.leave()
    (damaged.files.data / "pg_hba.conf").write_text("nonsense\n")
    with pytest.raises(CausalwebError, match=r"did not start: could not load .*pg_hba\.conf"):
        damaged.start()
    damaged.leave()
