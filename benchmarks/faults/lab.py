"""A scratch installation for the scripts beside this one, reached only as its users reach it."""

import argparse
import csv
import io
import itertools
import json
import os
import random
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib import resources
from pathlib import Path
from typing import Any, TypeVar

import psutil
import requests

T = TypeVar("T")

CAUSALWEB = [sys.executable, "-m", "causalweb"]
PRACTICE_TEXT = (resources.files("causalweb.networks") / "data" / "practice.txt").read_bytes()


def arguments(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--port", type=int, default=8900)
    return parser


def check(holds: object, problem: object) -> None:
    if not holds:
        raise SystemExit(f"FAILED: {problem}")


def eventually(condition: Callable[[], T | None], what: str, seconds: float = 300) -> T:
    """The condition's first true value. A request that fails counts as false."""
    deadline = time.monotonic() + seconds
    while True:
        with suppress(requests.RequestException):
            if value := condition():
                return value
        check(time.monotonic() < deadline, f"waited {seconds} s for {what}")
        time.sleep(0.5)


def machine() -> str:
    return f"{os.cpu_count()} cores, load average {os.getloadavg()[0]:.1f}"


class Client(requests.Session):
    """`api` gives any reply, and `ask` the JSON of a good one."""

    def __init__(self, url: str, token: str = "") -> None:
        super().__init__()
        self.url, self.trust_env = url, False  # no proxy
        if token:
            self.headers["Authorization"] = f"Token {token}"

    def api(self, method: str, route: str, **options: Any) -> requests.Response:
        return self.request(method, f"{self.url}/api/v1/{route}", timeout=300, **options)

    def ask(self, method: str, route: str, **options: Any) -> Any:
        reply = self.api(method, route, **options)
        reply.raise_for_status()
        return reply.json() if reply.content else None

    def ended(self, run: dict[str, Any]) -> dict[str, Any]:
        def poll() -> dict[str, Any] | None:
            now = self.ask("GET", f"runs/{run['id']}/")
            return None if now["state"] in ("queued", "running") else now

        return eventually(poll, f"the end of {run['title']!r}", 1800)


class Lab:
    def __init__(self, folder: Path, port: int, **settings: str) -> None:
        self.folder, self.home, self.log = folder, folder / "home", folder / "server.log"
        self.port, self.url = port, f"http://127.0.0.1:{port}"
        ours = ("CAUSALWEB_", "DATABASE_URL")
        inherited = {name: text for name, text in os.environ.items() if not name.startswith(ours)}
        self.environment = {**inherited, "CAUSALWEB_HOME": str(self.home), **settings}
        self.token = ""

    def start(self, *, prefix: Sequence[str] = ()) -> None:
        command = [*prefix, *CAUSALWEB, "serve", "--no-link", "--port", str(self.port)]
        with self.log.open("ab") as log:
            self.server = psutil.Popen(command, env=self.environment, stdout=log, stderr=log)
        self.wait_until_healthy()
        self.token = self.token or self.command("api_token", "admin")["token"]

    def wait_until_healthy(self) -> None:
        def is_healthy() -> bool:
            check(self.server.poll() is None, f"the server ended:\n{self.log.read_text()[-2000:]}")
            return Client(self.url).get(f"{self.url}/healthz", timeout=300).ok

        eventually(is_healthy, "the server")

    def stop(self) -> None:
        if self.server.poll() is None:
            self.server.terminate()
            self.server.wait()

    def worker(self) -> psutil.Process:
        return self._child("worker")

    def pages(self) -> psutil.Process:
        return self._child("causalweb.server.pages")

    def _child(self, argument: str) -> psutil.Process:
        def find() -> psutil.Process | None:
            for child in self.server.children():
                with suppress(psutil.NoSuchProcess):
                    if argument in child.cmdline():
                        return child
            return None

        return eventually(find, argument)

    def postgres(self) -> psutil.Process:
        lock = self.home / "postgres" / "postmaster.pid"
        return psutil.Process(int(lock.read_bytes().split()[0]))

    def attempt(self, *words: object) -> subprocess.CompletedProcess[str]:
        command = [*CAUSALWEB, *map(str, words)]
        return subprocess.run(command, env=self.environment, capture_output=True, text=True)

    def command(self, *words: object) -> Any:
        ended = self.attempt(*words, "--json")
        check(ended.returncode == 0, f"{words}: {ended.stderr}")
        return json.loads(ended.stdout)

    def staff(self) -> Client:
        return Client(self.url, self.token)

    def make_dataset(self, name: str, *, items: int) -> None:
        """Two-choice items of random words."""
        words, draw = PRACTICE_TEXT.decode().split(), random.Random(0)
        path = self.folder / f"{name}.csv"
        with path.open("w", newline="", encoding="utf-8") as file:
            table = csv.writer(file)
            table.writerow(["premise", "asks_for", "first", "second", "label"])
            for _ in range(items):
                premise, *options = (" ".join(draw.sample(words, 6)) for _ in range(3))
                table.writerow([premise, "cause", *options, draw.choice("12")])
        self.command("import_items", path, "--name", name)

    def open_study(self, slug: str, *, items: int, judges: int) -> list[dict[str, str]]:
        """A study, and a dataset of the same name, in which every judge may answer every item."""
        self.make_dataset(slug, items=items)
        return self.open_study_of(slug, slug, judges=judges, per_item=judges)

    def open_study_of(
        self, dataset: str, slug: str, *, judges: int, per_item: int
    ) -> list[dict[str, str]]:
        names = [f"judge{number}" for number in range(judges)]
        options = ["--dataset", dataset, "--per-item", per_item, "--reveal", "after"]
        return self.command("create_study", slug, *options, "--judges", *names)["judges"]

    def check_log(self) -> None:
        before, found, after = self.log.read_text().partition("Traceback")
        check(not found, f"the log has:\n{before[-200:]}{found}{after[:6000]}")


@contextmanager
def scratch_lab(port: int, **settings: str) -> Iterator[Lab]:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the server is stopped too
    with tempfile.TemporaryDirectory(prefix="causalweb-") as folder:
        lab = Lab(Path(folder), port, **settings)
        try:
            yield lab
        finally:
            if hasattr(lab, "server"):
                lab.stop()


class Judge:
    """A simulated judge on the API, who remembers what the server has acknowledged."""

    def __init__(self, client: Client, study: str, pseudonym: str) -> None:
        self.client, self.study, self.pseudonym = client, study, pseudonym
        self.acknowledged: set[tuple[str, str, float]] = set()
        # Sent as the time taken, so that a lost answer and one that was given again differ.
        self._serials = itertools.count(1)

    def answer(self) -> bool:
        """False if no item is left for this judge."""
        if not (sheet := self.client.ask("GET", f"studies/{self.study}/next/")):
            return False
        answer, serial = random.choice(sheet["choices"])["value"], next(self._serials)
        judgment = {"assignment": sheet["assignment"], "answer": answer, "seconds": serial}
        reply = self.client.api("POST", f"studies/{self.study}/judgments/", json=judgment)
        reply.raise_for_status()
        if reply.status_code == 201:
            self.acknowledged.add((self.pseudonym, answer, serial))
        return True


def exported(staff: Client, study: str, table: str) -> list[dict[str, str]]:
    export = staff.api("GET", f"studies/{study}/export/{table}.csv/")
    export.raise_for_status()
    return list(csv.DictReader(io.StringIO(export.content.decode("utf-8-sig"))))


def check_judgments(staff: Client, judges: Sequence[Judge]) -> int:
    """How many judgments were acknowledged, all of which must be in the study's export."""
    acknowledged = set().union(*(judge.acknowledged for judge in judges))
    rows = exported(staff, judges[0].study, "long")
    lost = acknowledged - {(row["judge"], row["label"], float(row["seconds"])) for row in rows}
    check(acknowledged and not lost, f"of {len(acknowledged)} judgments, these are lost: {lost}")
    return len(acknowledged)
