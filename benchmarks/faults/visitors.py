"""How much longer a judge's answer takes while one visitor repeats a request without a pause.

python benchmarks/faults/visitors.py [--at-once 4 12] [--seconds 5] [--requests explanation ...]

The judge and the visitor share an address. Each busy spell is compared with the quiet spells before
and after it. A simulated class of 30 then opens pages all at once, and none may be refused.
"""

import json
import random
import re
import statistics
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.client import HTTPConnection
from multiprocessing import get_context
from typing import Any
from uuid import uuid4

from lab import Client, Judge, Lab, arguments, check, machine, scratch_lab

MOST_TIMES_AS_LONG = 3
TEXT_LENGTH = 1000
CLASS, CONNECTIONS_OF_A_BROWSER = 30, 6

# A path, a body and a token. "new" stands for a token that is made up for each request.
Request = tuple[str, str | None, str]


def costly_requests(lab: Lab) -> dict[str, Request]:
    pairs = lab.staff().ask("GET", "networks/starter/pairs/?limit=500")["results"]
    words = sorted({pair[role] for pair in pairs for role in ("cause", "effect")})
    texts = {
        name: " ".join(random.Random(name).sample(words, len(words)))[:TEXT_LENGTH]
        for name in ("premise", "first", "second")
    }
    return {
        "explanation": ("/api/v1/networks/starter/explanation/", json.dumps(texts), ""),
        "schema": ("/api/v1/schema/", None, ""),
        "static": (
            "/static/drf_spectacular_sidecar/swagger-ui-dist/swagger-ui-bundle.js",
            None,
            "",
        ),
        "icon": ("/static/icon.svg", None, ""),
        "healthz": ("/healthz", None, ""),
        "made-up-token": ("/api/v1/studies/study/next/", None, "new"),
    }


def repeat(port: int, request: Request, at_once: int, stop: Any, statuses: Any) -> None:
    """The visitor, in a process apart, so as not to slow the judge's client."""
    path, body, token = request

    def ask_until_stopped(_: int) -> Counter[int]:
        seen: Counter[int] = Counter()
        connection = HTTPConnection("127.0.0.1", port, timeout=300)
        while not stop.is_set():
            headers = {"Content-Type": "application/json"}
            if token:
                headers["Authorization"] = f"Token {uuid4().hex}"
            connection.request("POST" if body else "GET", path, body, headers)
            reply = connection.getresponse()
            reply.read()
            seen[reply.status] += 1
        return seen

    with ThreadPoolExecutor(at_once) as pool:
        asking = pool.map(ask_until_stopped, range(at_once))
        statuses.put("begun")
        statuses.put(sum(asking, Counter()))


@contextmanager
def visitor(port: int, request: Request, at_once: int) -> Iterator[Counter[int]]:
    spawn, seen = get_context("spawn"), Counter[int]()
    stop, statuses = spawn.Event(), spawn.Queue()
    process = spawn.Process(target=repeat, args=[port, request, at_once, stop, statuses])
    process.start()
    try:
        statuses.get()
        time.sleep(1)
        yield seen
    finally:
        stop.set()
        seen.update(statuses.get(timeout=300))
        process.join()


def answering(judge: Judge, seconds: float) -> list[float]:
    """Milliseconds for each item and its answer."""
    times, end = [], time.perf_counter() + seconds
    while (began := time.perf_counter()) < end:
        judge.answer()
        times.append(1000 * (time.perf_counter() - began))
        time.sleep(0.03)  # or the judge would pass the rate limit
    return times


def class_is_served(lab: Lab) -> Counter[int]:
    page = f"{lab.url}/explore/starter/terms/rain/"
    assets = re.findall(r'"(/static/[^"]+)"', Client(lab.url).get(page).text)
    addresses = [page, f"{lab.url}/api/v1/networks/starter/terms/?q=rai"]
    addresses += [lab.url + asset for asset in assets]
    with ThreadPoolExecutor(CLASS * CONNECTIONS_OF_A_BROWSER) as pool:
        return Counter(
            pool.map(lambda url: Client(lab.url).get(url).status_code, addresses * CLASS)
        )


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--at-once", type=int, nargs="+", default=[4, 12], metavar="N")
    parser.add_argument("--seconds", type=float, default=5, help="of each spell")
    parser.add_argument("--requests", nargs="+", metavar="NAME", help="the default is all")
    options = parser.parse_args()
    with scratch_lab(options.port) as lab:
        lab.start()
        [invited] = lab.open_study("study", items=int(1000 * options.seconds), judges=1)
        judge = Judge(Client(lab.url, invited["token"]), "study", invited["pseudonym"])
        requests, ratios = costly_requests(lab), []
        answering(judge, 2)
        before = answering(judge, options.seconds / 2)
        print(f"{'':14}{'at once':>8}{'alone ms':>10}{'busy ms':>10}{'times':>7}  the visitor got")
        for name in options.requests or requests:
            for at_once in options.at_once:
                with visitor(lab.port, requests[name], at_once) as statuses:
                    busy = statistics.median(answering(judge, options.seconds))
                after = answering(judge, options.seconds / 2)
                alone, before = statistics.median(before + after), after
                ratios.append(busy / alone)
                figures = f"{at_once:8}{alone:10.1f}{busy:10.1f}{busy / alone:7.1f}"
                print(f"{name:14}{figures}  {dict(statuses)}", flush=True)
        lab.stop()
        lab.start()  # since the visitor has spent the address's allowance
        statuses = class_is_served(lab)
        print(f"A class of {CLASS} got {dict(statuses)}\n{machine()}")
        lab.check_log()
        check(max(ratios) <= MOST_TIMES_AS_LONG, "a visitor slows the judge down")
        check(statuses.keys() == {200}, "the class was not served")


if __name__ == "__main__":
    main()
