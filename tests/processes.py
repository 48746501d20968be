"""Real processes for tests: start them, follow what they start, and leave none behind."""

import os
import re
import subprocess
import sys
import time
from contextlib import suppress

import psutil

from tests.conftest import REPOSITORY

CAUSALWEB = ("-m", "causalweb")


def refusal(result):
    """The one line with which a command failed."""
    assert result.returncode == 1
    assert result.stdout == ""
    assert len(result.stderr.splitlines()) == 1, result.stderr
    return result.stderr.strip()


def eventually(condition, seconds=30):
    """The condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Still not so after {seconds} s."
        time.sleep(0.05)
    return value


def living(processes):
    alive = []
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                alive.append(process)
    return alive


def descendants(process):
    return psutil.Process(process.pid).children(recursive=True)


def postgres_in(home):
    return psutil.Process(int((home / "postgres" / "postmaster.pid").read_bytes().split()[0]))


def serve(python, *options, program=CAUSALWEB, **environment):
    """The running server, and the address and sign-in link that it printed."""
    server = python.start(*program, "--port", 0, *options, **environment)
    greeting = ""
    while "Ctrl-C" not in greeting:
        line = server.stdout.readline()
        assert line, server.stderr.read()
        greeting += line
    address, link = re.findall(r"https?://\S+", greeting)
    return server, address, link


class Launcher:
    """Runs Python on one home, free of the settings of whoever runs the tests."""

    def __init__(self, home):
        self.home = home
        self._started = []

    def environment(self, **more):
        ours = ("CAUSALWEB_", "DATABASE_URL", "DJANGO_")
        inherited = {name: text for name, text in os.environ.items() if not name.startswith(ours)}
        return {**inherited, "CAUSALWEB_HOME": str(self.home), **more}

    def start(self, *arguments, **environment):
        process = subprocess.Popen(
            [sys.executable, *map(str, arguments)],
            cwd=REPOSITORY,
            env=self.environment(**environment),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )
        self._started.append(process)
        return process

    def run(self, *arguments, **environment):
        process = self.start(*arguments, **environment)
        output = process.communicate(timeout=120)
        return subprocess.CompletedProcess(arguments, process.returncode, *output)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        for process in self._started:
            if process.returncode is None:
                process.terminate()
                process.communicate(timeout=60)
