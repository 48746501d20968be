"""Studies as a lab runs them: by commands and a real server, with simulated judges."""

import json
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPException
from urllib.request import ProxyHandler, Request, build_opener

from causalweb.core.tables import read_table
from tests.processes import CAUSALWEB, descendants, eventually, living, serve

NOT_UTF_8 = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
COMMENT = "naïve 雨"
ITEMS, PER_ITEM, JUDGES = 30, 10, 50


def command(python, *arguments, **environment):
    result = python.run(*CAUSALWEB, *arguments, "--json", **environment)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


class Site:
    """Judges' requests wait while it is down, and are then sent again, as the page does it."""

    def __init__(self, python):
        self._python, self.acknowledged = python, []
        self.start()

    def start(self):
        self.server, self.address, _ = serve(self._python, "--no-worker")

    def kill(self):
        self.address, started = None, descendants(self.server)
        self.server.kill()
        eventually(lambda: not living(started))

    def ask(self, judge, route, **body):
        headers = {"Authorization": f"Token {judge['token']}", "Content-Type": "application/json"}
        while True:
            address = eventually(lambda: self.address, 120)
            data = json.dumps(body).encode() if body else None
            request = Request(f"{address}api/v1/studies/crowd/{route}/", data, headers)
            try:
                with build_opener(ProxyHandler({})).open(request, timeout=120) as reply:
                    return json.loads(reply.read() or "null")
            except (OSError, HTTPException):
                if self.address == address:
                    raise
                time.sleep(0.1)

    def answer_all(self, judge):
        while sheet := self.ask(judge, "next"):
            answer = sheet["choices"][0]["value"]
            self.ask(judge, "judgments", assignment=sheet["assignment"], answer=answer)
            self.acknowledged.append((judge["pseudonym"], sheet["item"]["premise"], answer))


def test_fifty_judges_lose_nothing_to_a_killed_server_nor_to_an_archive(python, tmp_path):
    site = Site(python)
    options = [
        "--dataset",
        "practice-choice",
        "--per-item",
        PER_ITEM,
        "--judges",
        *range(JUDGES + 1),
    ]
    witness, *judges = command(python, "create_study", "crowd", *options)["judges"]
    held = site.ask(witness, "next")
    site.ask(witness, "notes", assignment=held["assignment"], comment=COMMENT)

    with ThreadPoolExecutor(JUDGES) as pool:
        working = pool.map(site.answer_all, judges)
        eventually(lambda: len(site.acknowledged) >= 100, 120)
        site.kill()
        assert len(site.acknowledged) < ITEMS * PER_ITEM - 1
        site.start()
        assert len(list(working)) == JUDGES
    assert site.ask(witness, "next") == held | {"comment": COMMENT}
    site.answer_all(witness)

    command(python, "export_study", "crowd", here := tmp_path / "here.csv", **NOT_UTF_8)
    table = read_table(here)
    rows = [dict(zip(table.header, row.cells, strict=True)) for row in table.rows]
    stored = [(row["judge"], json.loads(row["content"])["premise"], row["label"]) for row in rows]
    assert sorted(stored) == sorted(site.acknowledged)
    assert list(Counter(row["item"] for row in rows).values()) == [PER_ITEM] * ITEMS
    assert {row["comment"] for row in rows} == {"", COMMENT}

    command(python, "export_study", "crowd", archive := tmp_path / "crowd.zip", **NOT_UTF_8)
    command(python, "import_study", archive, "--name", "moved")
    command(python, "export_study", "moved", there := tmp_path / "there.csv")
    assert there.read_bytes() == here.read_bytes()
