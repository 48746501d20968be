"""`kill -9` of the server, the page process, the worker and Postgres, at random moments of work.

python benchmarks/faults/kills.py [--short | --rounds 3] [--victims server pages worker postgres]

In a round, evaluations and either harvests or imports follow each other. Once one run of each kind
has finished, which shows recovery from the last round, judges begin a new study and the victim is
killed. They then finish the study. It must hold every acknowledged judgment, and each item must
have exactly its quota. Each run's result must be there whole or not at all.

A round counts for a kind of run only if the kill cut such a run short. With --short, each victim is
killed once, whatever that cuts short.
"""

import random
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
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
    exported,
    machine,
    scratch_lab,
)

VICTIMS = ("server", "pages", "worker", "postgres")
KINDS = ("harvest", "import_network", "evaluate")
QUEUED_AHEAD = 2
ITEMS, JUDGES, PER_ITEM = 60, 4, 2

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


def answer_all(judge: Judge, stop: threading.Event) -> None:
    """As the judge's page does, it tries again after an outage, and only after an outage."""
    while not stop.wait(0.01):
        try:
            if not judge.answer():
                return
        except requests.RequestException as error:
            is_outage = error.response is None or error.response.status_code == 503
            check(is_outage, f"a judge got {error}")


def check_quotas(staff: Client, study: str) -> None:
    """By the history, which also has the surplus answers that the long table leaves out."""
    answers = [row for row in exported(staff, study, "history") if row["label"]]
    counts = Counter(row["item"] for row in answers)
    items_by_count = Counter(counts.values())
    check(
        items_by_count == {PER_ITEM: ITEMS},
        f"{ITEMS} items want {PER_ITEM} answers each. Items by answers: {dict(items_by_count)}",
    )
    pairs = {(row["item"], row["judge"]) for row in answers}
    check(len(pairs) == len(answers), "a judge has answered an item twice")


def play_round(lab: Lab, work: Work, victim: str, long_kind: str) -> set[str]:
    """Gives the activities that the kill cut short."""
    study, stop, kinds = uuid4().hex, threading.Event(), [long_kind, "evaluate"]
    invited = lab.open_study_of("judged", study, judges=JUDGES, per_item=PER_ITEM)
    judges = [Judge(Client(lab.url, j["token"]), study, j["pseudonym"]) for j in invited]
    eventually(lambda: all(work.top_up(kinds).values()), "a run of each kind to finish")
    target = lab.server if victim == "server" else getattr(lab, victim)()
    with ThreadPoolExecutor(JUDGES) as pool:
        try:
            judging = [pool.submit(answer_all, judge, stop) for judge in judges]
            eventually(lambda: any(judge.acknowledged for judge in judges), "a judgment")
            work.top_up(kinds)
            time.sleep(random.uniform(0, 0.3))
            was_judging = not all(each.done() for each in judging)
            target.kill()
            if victim == "server":
                lab.server.wait()
                lab.start()
            lab.wait_until_healthy()
            eventually(lambda: all(each.done() for each in judging), "the judges to finish")
        finally:
            stop.set()
    for each in judging:
        each.result()
    cut_short = eventually(lambda: [work.settle()], "the runs to end")[0]
    check_judgments(work.staff, judges)
    check_quotas(work.staff, study)
    return cut_short | ({"judging"} if was_judging else set())


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--rounds", type=int, default=3, help="for each victim and activity")
    parser.add_argument("--short", action="store_true", help="one kill of each victim")
    parser.add_argument("--victims", nargs="+", choices=VICTIMS, default=VICTIMS)
    options = parser.parse_args()
    with scratch_lab(options.port, CAUSALWEB_RATE_LIMIT="0") as lab:
        lab.start()
        lab.make_dataset("judged", items=ITEMS)
        work = Work(lab)
        for victim in options.victims:
            # The page process has no part in a run.
            wanted = ["judging"] if options.short or victim == "pages" else ["judging", *KINDS]
            hits: Counter[str] = Counter()
            while min(hits[each] for each in wanted) < (1 if options.short else options.rounds):
                hits.update(play_round(lab, work, victim, min(KINDS[:2], key=hits.__getitem__)))
                print(f"{victim} killed during: {dict(sorted(hits.items()))}", flush=True)
        lab.check_log()
    print(f"No acknowledged judgment was lost, and every quota is exact.\n{machine()}")


if __name__ == "__main__":
    main()
