"""`kill -9` of the server, the worker and Postgres, at random moments of their work.

python benchmarks/faults/kills.py [--rounds 20] [--victims server worker postgres]

In a round, evaluations and either harvests or imports follow each other. Once one run of each kind
has finished, which shows recovery from the last round, judges join in and the victim is killed.
The round counts for a kind of run only if the kill cut such a run short.
"""

import random
import threading
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from typing import Any
from uuid import uuid4

import requests
from lab import (
    PRACTICE_TEXT,
    Client,
    Judge,
    Lab,
    arguments,
    check,
    check_judgments,
    eventually,
    machine,
    scratch_lab,
)

VICTIMS = ("server", "worker", "postgres")
KINDS = ("harvest", "import_network", "evaluate")
QUEUED_AHEAD = 2

Run = dict[str, Any]


class Work:
    """Starts small runs, and knows what a whole one of each kind leaves."""

    def __init__(self, lab: Lab) -> None:
        lab.make_dataset("evaluated", items=300)
        self.staff = lab.staff()
        self.edges = self.staff.api("GET", "networks/practice/edges.tsv").content
        self.whole = {kind: self.left_by(self.staff.ended(self.start(kind))) for kind in KINDS}
        check(all(self.whole.values()), "a run failed with no fault at all")
        self.checked = self.staff.ask("GET", "runs/")["results"][0]["id"]

    def start(self, kind: str) -> Run:
        name = {"name": uuid4().hex}
        if kind == "harvest":
            files = {"files": ("text.txt", PRACTICE_TEXT)}
            return self.staff.ask("POST", "networks/-/harvest/", data=name, files=files)
        if kind == "import_network":
            files = {"file": ("edges.tsv", self.edges)}
            return self.staff.ask("POST", "networks/-/import/", data=name, files=files)
        plan = {"datasets": ["evaluated"], "systems": ["cs", "p-effect", "chance"]}
        return self.staff.ask("POST", "evaluations/", json=plan)

    def left_by(self, run: Run) -> object:
        """All that can be seen of a run's result, which is false if nothing can."""
        if run["kind"] == "evaluate":
            board = self.staff.api("GET", f"evaluations/datasets/evaluated/?run={run['id']}")
            results = board.json().get("results", [])
            return sorted((result["system"], result["figures"]["accuracy"]) for result in results)
        network = f"networks/{run['title'].split()[-1]}/"
        if self.staff.api("GET", network).status_code == 404:
            return None
        statements = self.staff.api("GET", f"{network}edges/rain/flood/statements/").json()
        edges = self.staff.api("GET", f"{network}edges.tsv").content
        self.staff.ask("DELETE", network)
        return statements["count"], edges

    def recent(self) -> list[Run]:
        runs = self.staff.ask("GET", "runs/?limit=200")["results"]
        return [run for run in runs if run["id"] > self.checked]

    def top_up(self, kinds: list[str]) -> Counter[str]:
        """Keep the queues from running dry. Gives how many runs of each kind are done."""
        states = Counter((run["kind"], run["state"]) for run in self.recent())
        for kind in kinds:
            for _ in range(QUEUED_AHEAD - states[kind, "queued"]):
                self.start(kind)
        return Counter({kind: states[kind, "done"] for kind in kinds})

    def settle(self) -> set[str]:
        """Check that each run left all or nothing. Gives the kinds that were cut short."""
        for run in self.recent():
            if run["state"] == "queued":
                self.staff.ask("POST", f"runs/{run['id']}/cancel/")
        runs = [self.staff.ended(run) for run in self.recent()]
        for run in runs:
            left = self.left_by(run)
            is_right = left == self.whole[run["kind"]] if run["state"] == "done" else not left
            check(is_right, f"half of a result can be seen: {run}")
            check(run["state"] != "failed" or "database" in run["error"], run)
        self.checked = max(run["id"] for run in runs)
        return {run["kind"] for run in runs if run["state"] in ("lost", "failed")}


def keep_doing(step: Callable[[], object], stop: threading.Event) -> None:
    while not stop.wait(0.01):
        with suppress(requests.RequestException):
            step()


def play_round(lab: Lab, work: Work, judges: list[Judge], victim: str, long_kind: str) -> set[str]:
    stop, kinds = threading.Event(), [long_kind, "evaluate"]
    threads = [threading.Thread(target=keep_doing, args=[j.answer, stop]) for j in judges]
    answered = sum(len(judge.acknowledged) for judge in judges)
    eventually(lambda: all(work.top_up(kinds).values()), "a run of each kind to finish")
    for thread in threads:
        thread.start()
    try:
        eventually(lambda: sum(len(j.acknowledged) for j in judges) > answered, "a judgment")
        process = {"server": lambda: lab.server, "worker": lab.worker, "postgres": lab.postgres}
        target = process[victim]()
        work.top_up(kinds)
        time.sleep(random.uniform(0, 0.3))
        target.kill()
    finally:
        stop.set()
        for thread in threads:
            thread.join()
    if victim == "server":
        lab.server.wait()
        lab.start()
    lab.wait_until_healthy()
    return {"judging", *eventually(lambda: [work.settle()], "the runs to end")[0]}


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--rounds", type=int, default=20, help="for each victim and activity")
    parser.add_argument("--victims", nargs="+", choices=VICTIMS, default=VICTIMS)
    options = parser.parse_args()
    with scratch_lab(options.port, CAUSALWEB_RATE_LIMIT="0") as lab:
        lab.start()
        invited = lab.open_study("kills", items=3000, judges=2)
        judges = [Judge(Client(lab.url, j["token"]), "kills", j["pseudonym"]) for j in invited]
        work = Work(lab)
        for victim in options.victims:
            hits: Counter[str] = Counter()
            while min(hits[kind] for kind in KINDS) < options.rounds:
                long_kind = min(KINDS[:2], key=hits.__getitem__)
                hits.update(play_round(lab, work, judges, victim, long_kind))
                print(f"{victim}: {dict(sorted(hits.items()))}", end="\r", flush=True)
            kept = check_judgments(lab.staff(), judges)
            print(f"\nAll {kept:,} acknowledged judgments so far are stored.", flush=True)
        lab.check_log()
    print(machine())


if __name__ == "__main__":
    main()
