"""Server time of the explorer's pages, against their targets.

python benchmarks/exploring.py NETWORK [--requests 100]

Requests pass through the whole of Django, compression included, but through no socket. Terms are
drawn by how common they are, so hubs come up often.
"""

import argparse
import os
import time
from collections.abc import Callable
from urllib.parse import urlencode

import django
import numpy as np

TARGETS_MS = {"suggestions": 20, "term": 100, "edge": 100, "ranking": 300, "chains": 1000}
HUBS = 50


def addresses(name: str) -> dict[str, Callable[[], str]]:
    """For each page, a function that gives another address of it."""
    from django.urls import reverse

    from causalweb.networks.counts import counts_of
    from causalweb.networks.queries import get_network
    from explorer.addresses import Links

    counts, links, draw = counts_of(get_network(name)), Links(name, {}), np.random.default_rng(0)
    totals = counts.marginals.causes + counts.marginals.effects
    hubs = np.argsort(-totals)[:HUBS]

    def term() -> str:
        """One in five is among the very commonest."""
        is_hub = draw.random() < 0.2
        chosen = draw.choice(hubs) if is_hub else draw.choice(len(totals), p=totals / totals.sum())
        return counts.vocabulary[chosen]

    def at(route: str, **query: object) -> str:
        return f"{reverse(route, args=[name])}?{urlencode(query)}"

    def suggestions() -> str:
        word = term()
        typed = word[: draw.integers(len(word)) + 1] if draw.random() < 0.7 else word + "q"
        return at("api:explorer:search", q=typed)

    def edge() -> str:
        """Two common terms, or one of the best attested edges."""
        (best,) = counts.notable[draw.integers(min(1000, len(counts.notable)), size=1)]
        return (
            links.edge(term(), term())
            if draw.random() < 0.5
            else links.edge(best.cause, best.effect)
        )

    def ranking() -> str:
        filters = [{}, {"pos": "any"}, {"term": term()}, {"min_count": draw.integers(1, 20)}]
        return at("explorer:ranking", **filters[draw.integers(len(filters))])

    def chains() -> str:
        cause, effect = term(), term()
        return chains() if cause == effect else at("explorer:chains", cause=cause, effect=effect)

    pages = suggestions, lambda: links.term(term()), edge, ranking, chains
    return dict(zip(TARGETS_MS, pages, strict=True))


def measure(name: str, requests: int) -> None:
    from django.test import Client

    from causalweb.accounts.models import User
    from causalweb.runs.management.webserver import warm_up

    warm_up()
    client = Client(headers={"host": "localhost", "accept-encoding": "gzip"})
    client.force_login(User.objects.create(username="explorer benchmark", is_staff=True))

    def milliseconds(address: str) -> float:
        start = time.perf_counter()
        if (status := client.get(address).status_code) != 200:
            raise SystemExit(f"{address} answered {status}.")
        return 1000 * (time.perf_counter() - start)

    print(f"{'ms':12}{'first':>8}{'median':>8}{'95%':>8}{'worst':>8}{'target':>8}")
    for page, address in addresses(name).items():
        first, *times = (milliseconds(address()) for _ in range(requests + 1))
        figures = first, *np.percentile(times, [50, 95, 100]), TARGETS_MS[page]
        print(f"{page:12}" + "".join(f"{figure:8.0f}" for figure in figures))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("network")
    parser.add_argument("--requests", type=int, default=100, help="of each page, after the first")
    options = parser.parse_args()
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "causalweb.settings")
    django.setup()
    from django.db import transaction

    with transaction.atomic():
        measure(options.network, options.requests)
        transaction.set_rollback(True)  # of the user who signed in
    print(f"{os.cpu_count()} cores, load average {os.getloadavg()[0]:.1f}")


if __name__ == "__main__":
    main()
