"""Judges, explorers and a harvest on one server: errors, memory, and how long a click takes.

python benchmarks/faults/soak.py CORPUS_FILE [--minutes 10] [--judges 50] [--explorers 10]

The simulated judges use the pages: they think for 3 to 7 s, answer, read the scores for 1 s and go
on. They send what the page's script sends. Explorers open a page of `starter` every 1 to 3 s. The
corpus is uploaded, and harvested again whenever a harvest ends.
"""

import random
import re
import threading
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path
from typing import Any
from urllib.parse import urljoin

import numpy as np
import requests
from lab import Client, Lab, arguments, check, machine, scratch_lab

FLAT = 1.1  # the most that the server's memory may grow in the second half


class Crowd:
    def __init__(self, lab: Lab) -> None:
        self.lab, self.over = lab, threading.Event()
        self.milliseconds: dict[str, list[float]] = defaultdict(list)
        self.answers: list[str] = []
        self.harvests = 0
        pairs = lab.staff().ask("GET", "networks/starter/pairs/?rank=necessary&limit=500")
        self.pairs = [(pair["cause"], pair["effect"]) for pair in pairs["results"]]

    def click(self, who: str, browser: Client, address: str, **form: Any) -> requests.Response:
        began = time.perf_counter()
        page = browser.request("POST" if form else "GET", address, data=form, timeout=300)
        self.milliseconds[who].append(1000 * (time.perf_counter() - began))
        page.raise_for_status()
        page.url = urljoin(page.url, page.headers.get("Content-Location"))
        return page

    def judge(self, link: str, draw: random.Random) -> None:
        browser = Client(self.lab.url)
        browser.headers["Prefer"] = "return=representation"
        self.over.wait(draw.uniform(0, 6))
        page = self.click("judges", browser, link, begin="")
        while not self.over.wait(draw.uniform(3, 7)):
            [assignment] = re.findall(r'name="assignment" value="(\d+)"', page.text)
            self.click("judges", browser, page.url, assignment=assignment, answer=draw.choice("12"))
            self.answers.append(assignment)
            self.over.wait(1)
            page = self.click("judges", browser, page.url, assignment=assignment, do="next")

    def explore(self, draw: random.Random) -> None:
        browser = Client(self.lab.url)
        while not self.over.wait(draw.uniform(1, 3)):
            cause, effect = draw.choice(self.pairs)
            pages = [
                f"explore/starter/terms/{cause}/",
                f"explore/starter/terms/{effect}/",
                f"explore/starter/edges/{cause}/{effect}/",
                f"explore/starter/pairs/?term={cause}",
                f"explore/starter/chains/?cause={cause}&effect={effect}",
                f"api/v1/networks/starter/terms/?q={cause[:3]}",
            ]
            self.click("explorers", browser, f"{self.lab.url}/{draw.choice(pages)}")

    def harvest(self, corpus: Path) -> None:
        staff, files = self.lab.staff(), {"files": (corpus.name, corpus.read_bytes())}
        for number in count():
            run = staff.ask("POST", "networks/-/harvest/", data={"name": number}, files=files)
            while run["state"] in ("queued", "running"):
                if self.over.wait(1):
                    return
                run = staff.ask("GET", f"runs/{run['id']}/")
            check(run["state"] == "done", run)
            self.harvests += 1


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--judges", type=int, default=50)
    parser.add_argument("--explorers", type=int, default=10)
    options = parser.parse_args()
    with scratch_lab(options.port) as lab:
        lab.start()
        invited = lab.open_study("soak", items=1000, judges=options.judges)
        crowd = Crowd(lab)
        processes = {"server": lab.server, "pages": lab.pages(), "worker": lab.worker()}
        memory: dict[str, list[int]] = defaultdict(list)
        with ThreadPoolExecutor(options.judges + options.explorers + 1) as pool:
            people = [
                *(pool.submit(crowd.judge, j["link"], random.Random(j["name"])) for j in invited),
                *(pool.submit(crowd.explore, random.Random(n)) for n in range(options.explorers)),
                pool.submit(crowd.harvest, options.corpus),
            ]
            try:
                for _ in range(10):
                    time.sleep(6 * options.minutes)
                    for name, process in processes.items():
                        memory[name].append(process.memory_info().rss // 10**6)
            finally:
                crowd.over.set()

        errors = [error for person in people if (error := person.exception())]
        stored = lab.command("export_study", "soak", lab.folder / "soak.csv")["judgments"]
        print(f"{len(errors)} errors, {stored:,} judgments, {crowd.harvests} finished harvests")
        for who, times in crowd.milliseconds.items():
            figures = "median {:.0f}, 95% {:.0f}, worst {:.0f} ms"
            print(
                f"{who}: {len(times):,} clicks,",
                figures.format(*np.percentile(times, [50, 95, 100])),
            )
        for name, sizes in memory.items():
            print(f"{name}'s MB after each tenth:", *sizes)
        print(machine())
        lab.check_log()
        check(not errors, errors[:3])
        check(stored == len(crowd.answers), f"{len(crowd.answers):,} answers were acknowledged")
        for name in ("server", "pages"):
            check(memory[name][-1] <= FLAT * memory[name][4], f"the memory of {name} grows")


if __name__ == "__main__":
    main()
