"""Milliseconds to submit an answer and get the next item, over HTTP on loopback.

python benchmarks/judging.py COPA_DEV_XML [--label-studio PROGRAM] [--sizes N...] [--alone]

COPA's questions are repeated under new ids to make up each size. Each tool starts empty, in a
scratch folder, as its own start command runs it, and wants three answers for an item. PROGRAM is
`label-studio` in an environment of its own. The judges are simulated. causalweb has a server for
each size, on ports from --port up. --alone leaves out the crowd of 50 judges.
"""

import argparse
import json
import os
import random
import re
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from http.client import HTTPConnection
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Any
from urllib.parse import urlencode, urlsplit

import numpy as np
from defusedxml import ElementTree

CAUSALWEB = [sys.executable, "-m", "causalweb"]
WARM_UP, ALONE, CROWD, CROWD_SECONDS = 10, 200, 50, 20

LABEL_STUDIO_OFFLINE = {
    "COLLECT_ANALYTICS": "false",
    "LATEST_VERSION_CHECK": "false",
    "SENTRY_DSN": "",
    "FRONTEND_SENTRY_DSN": "",
}
LABEL_STUDIO_FORM = """<View>
  <Text name="premise" value="$premise"/><Header value="$question"/>
  <Text name="first" value="$choice1"/><Text name="second" value="$choice2"/>
  <Choices name="answer" toName="premise"><Choice value="1"/><Choice value="2"/></Choices>
</View>"""

Question = dict[str, Any]
# A judge who holds an item. Each step answers it and gets the next.
Judge = Iterator[None]
Way = Callable[[int, str, dict[str, str]], Judge]
Invite = Callable[[Way, str], list[Judge]]


class Client:
    def __init__(self, port: int, token: str = "", **headers: str) -> None:
        self._connection = HTTPConnection("127.0.0.1", port, timeout=3600)
        self._headers = headers | ({"Authorization": f"Token {token}"} if token else {})

    def api(self, path: str, body: object = None) -> Any:
        return json.loads(self._ask(path, body and json.dumps(body), "application/json")[1])

    def page(self, path: str, form: dict[str, str] | None = None) -> tuple[str, str]:
        return self._ask(path, form and urlencode(form), "application/x-www-form-urlencoded")

    def _ask(self, path: str, body: Any, kind: str) -> tuple[str, str]:
        """The path and the text of the reply, after any redirects."""
        headers = self._headers | {"Content-Type": kind}
        self._connection.request("POST" if body else "GET", path, body and body.encode(), headers)
        reply = self._connection.getresponse()
        text = reply.read().decode()
        if reply.status >= 400:
            sys.exit(f"{path} answered {reply.status}: {text[:300]}")
        if reply.status == 302:
            return self.page(reply.headers["Location"])
        return reply.headers.get("Content-Location", path), text


def by_api(port: int, slug: str, invitation: dict[str, str]) -> Judge:
    client, root = Client(port, invitation["token"]), f"/api/v1/studies/{slug}"
    while True:
        sheet = client.api(f"{root}/next/")
        yield
        client.api(f"{root}/judgments/", {"assignment": sheet["assignment"], "answer": "1"})


def by_api_at_once(port: int, slug: str, invitation: dict[str, str]) -> Judge:
    client, root = Client(port, invitation["token"]), f"/api/v1/studies/{slug}"
    sheet = client.api(f"{root}/next/")
    while True:
        yield
        answer = {"assignment": sheet["assignment"], "answer": "1", "with_next": True}
        sheet = client.api(f"{root}/judgments/", answer)["next"]


def by_page(port: int, slug: str, invitation: dict[str, str]) -> Judge:
    """As the page's script sends it."""
    client = Client(port, Prefer="return=representation")
    path, html = client.page(urlsplit(invitation["link"]).path, {"begin": "1"})
    while True:
        [assignment] = re.findall(r'name="assignment" value="(\d+)"', html)
        yield
        path, html = client.page(path, {"assignment": assignment, "answer": "1"})


def by_label_studio(client: Client, project: int) -> Judge:
    result = {"from_name": "answer", "to_name": "premise", "type": "choices"}
    answer = {"result": [result | {"value": {"choices": ["1"]}}]}
    while True:
        task = client.api(f"/api/projects/{project}/next")
        yield
        client.api(f"/api/tasks/{task['id']}/annotations/", answer)


def alone(*judges: Judge) -> list[list[float]]:
    """Each judge's times, with no pause. They take turns, so a slow spell falls on all alike."""
    turns = [[_since(time.perf_counter(), j) for j in judges] for _ in range(WARM_UP + ALONE)]
    return np.transpose(turns[WARM_UP:]).tolist()


def crowd(judges: Sequence[Judge]) -> list[float]:
    """Each answers once a second. Time runs from when an answer was due, so a backlog counts."""

    def work(judge: Judge, first_due: float) -> list[float]:
        times = []
        for due in first_due + np.arange(CROWD_SECONDS):
            time.sleep(max(due - time.perf_counter(), 0))
            times.append(_since(due, judge))
        return times

    for judge in judges:
        next(judge)
    start, draw = time.perf_counter(), random.Random(0)
    with ThreadPoolExecutor(len(judges)) as pool:
        each = pool.map(work, judges, [start + draw.random() for _ in judges])
        return [taken for times in each for taken in times]


def _since(start: float, judge: Judge) -> float:
    next(judge)
    return 1000 * (time.perf_counter() - start)


@contextmanager
def causalweb(questions: list[Question], port: int) -> Iterator[Invite]:
    """A server that holds the questions. It yields a way to open a study and get its judges."""

    def command(*arguments: object) -> Any:
        line = [*CAUSALWEB, *map(str, arguments), "--json"]
        return json.loads(subprocess.check_output(line, env=os.environ | environment))

    def invite(way: Way, reveal: str) -> list[Judge]:
        slug = f"{way.__name__}-{reveal}"
        options = ["--dataset", "copa", "--reveal", reveal, "--judges", *range(CROWD + 1)]
        return [way(port, slug, each) for each in command("create_study", slug, *options)["judges"]]

    with TemporaryDirectory() as folder:
        environment = {"CAUSALWEB_HOME": f"{folder}/home", "DATABASE_URL": "", "CAUSALWEB_URL": ""}
        path = Path(folder, "copa.jsonl")
        path.write_text("".join(f"{json.dumps(question)}\n" for question in questions))
        with serving([*CAUSALWEB, "serve", "--port", str(port)], environment, port, "/healthz"):
            command("import_items", path, "--name", "copa")
            yield invite


def measure_causalweb(sets: list[list[Question]], first_port: int, *, with_crowd: bool) -> None:
    cases: list[tuple[str, Way, str]] = [
        ("page", by_page, "end"),
        ("API", by_api_at_once, "end"),
        ("API, with scores", by_api_at_once, "after"),
        ("API, two requests", by_api, "end"),
    ]
    with ExitStack() as stack:
        servers = [stack.enter_context(causalweb(q, first_port + n)) for n, q in enumerate(sets)]
        for name, way, reveal in cases:
            panels = [invite(way, reveal) for invite in servers]
            for questions, times in zip(sets, alone(*(p.pop() for p in panels)), strict=True):
                report(f"causalweb {name}", len(questions), 1, times)
            for questions, panel in zip(sets, panels, strict=True) if with_crowd else ():
                report(f"causalweb {name}", len(questions), CROWD, crowd(panel))


def measure_label_studio(questions: list[Question], folder: Path, port: int, program: Path) -> None:
    token = os.urandom(20).hex()
    line = [str(program), "start", "--no-browser", "--internal-host", "127.0.0.1"]
    line += ["--port", str(port), "--data-dir", str(folder / "label-studio")]
    line += ["--username", "judge@example.org", "--password", token, "--user-token", token]
    with serving([*line, "--enable-legacy-api-token"], LABEL_STUDIO_OFFLINE, port, "/health"):
        client = Client(port, token)
        settings = {"title": "copa", "label_config": LABEL_STUDIO_FORM, "maximum_annotations": 3}
        project = client.api("/api/projects/", settings)["id"]
        for start in range(0, len(questions), 10_000):
            client.api(f"/api/projects/{project}/import", questions[start : start + 10_000])
        name = f"Label Studio {client.api('/api/version/')['release']} API"
        report(name, len(questions), 1, *alone(by_label_studio(client, project)))


@contextmanager
def serving(line: list[str], environment: dict[str, str], port: int, probe: str) -> Iterator[None]:
    socket.create_server(("127.0.0.1", port)).close()  # or the probe could reach another program
    with (
        TemporaryFile("w+") as log,
        subprocess.Popen(line, env=os.environ | environment, stdout=log, stderr=log) as server,
    ):
        try:
            while server.poll() is None:
                with suppress(ConnectionError):
                    Client(port).page(probe)
                    break
                time.sleep(0.2)
            else:
                log.seek(0)
                sys.exit(f"The server ended before it answered.\n{log.read()}")
            yield
        finally:
            server.terminate()


def copa(path: Path, size: int) -> list[Question]:
    """In SuperGLUE's form, which both tools read."""
    parts = {"premise": "p", "choice1": "a1", "choice2": "a2"}
    return [
        {"idx": n, "question": item.get("asks-for"), **{k: item.findtext(parts[k]) for k in parts}}
        for n, item in zip(range(size), cycle(ElementTree.parse(path).getroot()))
    ]


def report(tool: str, items: int, judges: int, times: list[float]) -> None:
    figures = "".join(f"{ms:8.1f}" for ms in np.percentile(times, [50, 95]))
    print(f"{tool:30}{items:8,}{judges:8}{figures}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("copa", type=Path)
    parser.add_argument("--label-studio", type=Path, metavar="PROGRAM")
    parser.add_argument("--sizes", type=int, nargs="+", default=[1000, 100_000], metavar="N")
    parser.add_argument("--alone", action="store_true")
    parser.add_argument("--port", type=int, default=8123)
    options = parser.parse_args()
    print(f"{'ms':30}{'items':>8}{'judges':>8}{'median':>8}{'95%':>8}")
    sets = [copa(options.copa, size) for size in options.sizes]
    measure_causalweb(sets, options.port, with_crowd=not options.alone)
    for questions in sets if options.label_studio else ():
        with TemporaryDirectory() as folder:
            measure_label_studio(questions, Path(folder), options.port, options.label_studio)
    print(f"{os.cpu_count()} cores, load average {os.getloadavg()[0]:.1f}")


if __name__ == "__main__":
    main()
