"""The time and the reply of each public page and route, asked for the most that it allows.

python benchmarks/costly_requests.py [NETWORK] [--other NETWORK] [--only WORD]

The first time finds nothing of the request in the cache. Times include the database's share, and
sizes are those before compression.
"""

import argparse
import os
import time
from collections.abc import Iterator
from textwrap import shorten
from typing import Any

import django
import numpy as np

MOST = 1000
Requests = Iterator[tuple[str, dict[str, Any]]]


def of_word_pairs(network: Any, other: str) -> Requests:
    from causalweb.networks.counts import counts_of

    counts = counts_of(network)
    totals = counts.marginals.causes + counts.marginals.effects
    hubs = [counts.vocabulary[term] for term in np.argsort(-totals)[:3000]]
    short = [term for term in hubs if len(term) <= 5]  # so that a text holds as many as it can
    premise, first, second = (
        shorten(" ".join(short[n::3]), MOST, placeholder="") for n in range(3)
    )
    for page in ("try/", "api/scores/", "api/explanation/"):
        yield page, {"premise": premise, "first": first, "second": second, "limit": MOST}
    yield "api/explanation/", {"premise": premise, "first": first, "second": second}
    yield (
        "api/scores/",
        {"cause": "qzx wug " * 125, "effect": " ".join(f"{t}q" for t in short[:140])},
    )
    for page in ("extract/", "api/extract/"):
        yield page, {"text": ("rain causes flood because heat leads to ice so " * 200)[:5000]}
    every = {"limit": MOST, "min_count": 1}
    for page in ("terms/{}/", "api/terms/{}/causes/", "terms/{}/compare/", "api/terms/{}/compare/"):
        yield page.format(hubs[0]), {"limit": MOST, "other": other}
    for page in ("pairs/", "api/pairs/"):
        yield page, {**every, "pos": "any", "per_term": MOST, "two_way": True}
        yield page, {**every, "pos": "any"}
    for page in ("chains/", "api/chains/"):
        yield page, {"cause": hubs[0], "effect": hubs[1], "limit": 50, "min_count": 1}
    yield f"edges/{hubs[0]}/{hubs[1]}/", {}
    yield f"api/edges/{hubs[0]}/{hubs[1]}/statements/", {"limit": MOST}
    yield "api/terms/", {"q": " ".join(f"{term}q" for term in hubs)[:200], "limit": 50}
    yield "terms/", {}


def of_claims(network: Any) -> Requests:
    names = network.concept_set.order_by("-documents", "name").values_list("name", flat=True)
    hubs = list(names[:40])
    lists = ("causes", "effects", "preventers", "prevented", "prerequisites", "dependents")
    for hub in hubs[:3]:
        yield f"concepts/{hub}/", {}
        yield f"concepts/{hub}/", dict.fromkeys(lists, MOST)
        yield f"api/concepts/{hub}/causes/", {"limit": MOST - 1}
        yield f"api/concepts/{hub}/effects/", {"limit": MOST - 1}
        yield "verdicts/", {"concept": hub}
    yield "verdicts/", dict.fromkeys(("necessary", "sufficient", "both", "neither"), MOST)
    yield "api/verdicts/", {"list": "neither", "limit": MOST}
    for page in ("links/{}/{}/", "api/links/{}/{}/"):
        yield page.format(hubs[1], hubs[0]), {"limit": MOST}
    for page in ("map/", "api/map/", "map/map.svg", "map/map.csv"):
        yield page, {"node": hubs, "show": "all"}
    yield (
        "api/map/",
        {
            "node": hubs[:10],
            "cause": hubs[1],
            "effect": hubs[0],
            "expand": "causes",
            "selected": hubs[0],
        },
    )
    yield "api/concepts/", {"q": "", "limit": 50}
    yield "search/", {"q": ("is a and " * 30)[:200]}
    yield "search/", {"q": "does sxq cause cxq"}
    yield "", {}


def requests_for(name: str, other: str) -> Requests:
    from causalweb.networks.queries import get_network

    network = get_network(name)
    for page, query in (*of_word_pairs(network, other), *of_claims(network)):
        api, _, rest = page.rpartition("api/") if page.startswith("api/") else (None, "", page)
        yield f"/{'explore' if api is None else 'api/v1/networks'}/{name}/{rest}", query
    for page in ("/networks/", f"/networks/{name}/", "/api/v1/networks/"):
        yield page, {}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("network", nargs="?", default="starter", help="It must be published.")
    parser.add_argument("--other", default="practice", help="to compare terms with")
    parser.add_argument("--only", default="", help="addresses that hold this")
    options = parser.parse_args()
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "causalweb.settings")
    django.setup()
    from django.test import Client

    client = Client(headers={"host": "localhost"})
    for page in (
        "try/?cause=rain&effect=flood",
        "concepts/rain/",
        "terms/rain/",
        "extract/?text=a",
    ):
        client.get(f"/explore/{options.network}/{page}")  # loads the code and the word lists
    print("first ms  its CPU  again ms      kB status")
    for address, query in requests_for(options.network, options.other):
        if options.only not in address:
            continue
        times = []
        for _ in range(2):
            start, cpu = time.perf_counter(), time.process_time()
            size = len((response := client.get(address, query)).getvalue())
            times += [time.perf_counter() - start, time.process_time() - cpu]
        figures = "".join(f"{1000 * seconds:8.0f} " for seconds in times[:3])
        print(f"{figures}{size / 1000:8.0f} {response.status_code:6} {address} {' '.join(query)}")
    print(f"{os.cpu_count()} cores, load average {os.getloadavg()[0]:.1f}")


if __name__ == "__main__":
    main()
