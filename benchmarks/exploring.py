"""Server time of the explorer's pages.

python benchmarks/exploring.py NETWORK [--requests 100] [--pages concept link]

Requests pass through the whole of Django, compression included, but through no socket. Terms and
concepts are drawn by how common they are, so hubs come up often.
"""

import argparse
import os
import time
from collections.abc import Callable
from urllib.parse import urlencode

import django
import numpy as np

HUBS = 50

# For each page, a function that gives another address of it.
Pages = dict[str, Callable[[], str]]


def of_claims(name: str) -> Pages:
    from django.urls import reverse

    from causalweb.networks.claims import claims_of
    from causalweb.networks.queries import get_network
    from explorer.addresses import Addresses

    claims, links, draw = (
        claims_of(get_network(name)),
        Addresses(name, {}),
        np.random.default_rng(0),
    )
    numbers = draw.integers(claims.network.claims, size=20_000).tolist()
    ends = list(
        claims.all().filter(number__in=numbers).order_by("pk").values_list("cause", "effect")
    )
    names = claims.names(end for pair in ends for end in pair)

    def pair() -> list[str]:
        """The two ends of a claim."""
        found = [names[end] for end in ends[draw.integers(len(ends))]]
        return found if all(map(claims.find, found)) else pair()

    def concept() -> str:
        return pair()[draw.integers(2)]

    def on_map(**query: str) -> str:
        return reverse("explorer:map", args=[name], query=query)

    return {
        "concept": lambda: links.concept(concept()),
        "link": lambda: links.link(*pair()),
        "map": lambda: on_map(concept=concept()),
        "map-chains": lambda: on_map(cause=pair()[0], effect=pair()[1]),
    }


def of_word_pairs(name: str) -> Pages:
    from django.urls import reverse

    from causalweb.networks.counts import counts_of
    from causalweb.networks.queries import get_network
    from explorer.addresses import Addresses

    counts, links, draw = (
        counts_of(get_network(name)),
        Addresses(name, {}),
        np.random.default_rng(0),
    )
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

    return {
        "suggestions": suggestions,
        "term": lambda: links.term(term()),
        "edge": edge,
        "ranking": ranking,
        "chains": chains,
    }


def measure(name: str, requests: int, pages: list[str]) -> None:
    from django.test import Client

    from causalweb.accounts.models import User
    from causalweb.networks.queries import get_network
    from causalweb.server.pages import warm_up

    warm_up()
    client = Client(headers={"host": "localhost", "accept-encoding": "gzip"})
    client.force_login(User.objects.create(username="explorer benchmark", is_staff=True))

    def milliseconds(address: str) -> float:
        start = time.perf_counter()
        if (status := client.get(address, follow=True).status_code) != 200:
            raise SystemExit(f"{address} answered {status}.")
        return 1000 * (time.perf_counter() - start)

    addresses = (of_claims(name) if get_network(name).claims else {}) | of_word_pairs(name)
    print(f"{'ms':12}{'first':>8}{'median':>8}{'95%':>8}{'worst':>8}")
    for page in pages or addresses:
        first, *times = (milliseconds(addresses[page]()) for _ in range(requests + 1))
        figures = first, *np.percentile(times, [50, 95, 100])
        print(f"{page:12}" + "".join(f"{figure:8.0f}" for figure in figures))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("network")
    parser.add_argument("--requests", type=int, default=100, help="of each page, after the first")
    parser.add_argument("--pages", nargs="+", default=[])
    options = parser.parse_args()
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "causalweb.settings")
    django.setup()
    from django.db import transaction

    with transaction.atomic():
        measure(options.network, options.requests, options.pages)
        transaction.set_rollback(True)  # of the user who signed in
    print(f"{os.cpu_count()} cores, load average {os.getloadavg()[0]:.1f}")


if __name__ == "__main__":
    main()
