"""Server time of the findings pages, intervals included, on 100,000 simulated judgments.

python benchmarks/findings.py

The judgments are spread over items and judges in four ways. The items are scored as the
Systems page has it done, by a run, which is timed apart. Nothing stays in the database.
"""

import os
import time

import django
import numpy as np

JUDGMENTS = 100_000
# Judges, answers an item, labels.
DESIGNS = [(5, 3, 2), (1000, 3, 2), (100, 100, 2), (1000, 20, 101)]
PARTS = ["agreement", "consensus", "systems"]


def simulate(judges: int, per_item: int, labels: int) -> list[tuple[str, str, str]]:
    rng, rows = np.random.default_rng(0), []
    for item in range(JUDGMENTS // per_item):
        knows = rng.random(per_item) < 0.65
        answers = 1 + np.where(knows, rng.integers(labels), rng.integers(labels, size=per_item))
        chosen = rng.choice(judges, per_item, replace=False)
        rows += [(f"i{item}", f"j{j}", str(a)) for j, a in zip(chosen, answers, strict=True)]
    return rows


def store(judges: int, per_item: int, labels: int) -> str:
    """A finished study of direction items, whose terms are drawn from the starter network."""
    from django.db import connection

    from annotate.actions.ratings import attach_ratings
    from causalweb.core.items import DirectionItem
    from causalweb.core.stats import Level, Ratings
    from causalweb.datasets.actions import create_dataset
    from causalweb.networks.counts import counts_of
    from causalweb.networks.queries import get_network

    ratings = Ratings.from_rows(simulate(judges, per_item, labels))
    edges = counts_of(get_network("starter")).notable[np.arange(len(ratings.items))]
    items = (
        DirectionItem(key=key, first=edge.cause, second=edge.effect)
        for key, edge in zip(ratings.items, edges, strict=True)
    )
    level = Level.NOMINAL if labels == 2 else Level.INTERVAL
    study = attach_ratings("benchmark", create_dataset("benchmark", items), ratings, level)
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE annotate_judgment, annotate_task, annotate_judge, datasets_item")
    return study.slug


def measure(design: tuple[int, int, int]) -> list[float]:
    from django.test import Client
    from django.urls import reverse

    from annotate.findings.predictions import SCORING_JUDGED
    from causalweb.accounts.models import User
    from causalweb.core.progress import silent
    from causalweb.runs.models import Run

    client, slug, times = Client(headers={"host": "localhost"}), store(*design), []
    client.force_login(User.objects.create(username="findings benchmark", is_staff=True))
    began = time.perf_counter()
    SCORING_JUDGED.work(Run(arguments={"study": slug}), silent)
    scoring = time.perf_counter() - began
    for part in PARTS:
        began = time.perf_counter()
        if (status := client.get(reverse("findings:part", args=[slug, part])).status_code) != 200:
            raise SystemExit(f"The page of {part} answered {status}.")
        times.append(time.perf_counter() - began)
    return [*times, scoring]


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "causalweb.settings")
    django.setup()
    from django.db import transaction

    from causalweb.core.progress import silent
    from causalweb.server.pages import warm_up
    from causalweb.web.setup import prepare

    prepare(silent)
    warm_up()
    print(f"| Judges | Answers an item | Labels | {' | '.join(PARTS).title()} | The scoring run |")
    print("|---" * (4 + len(PARTS)) + "|")
    for design in DESIGNS:
        with transaction.atomic():
            cells = [*(f"{n:,}" for n in design), *(f"{t:.2f} s" for t in measure(design))]
            transaction.set_rollback(True)
        print(f"| {' | '.join(cells)} |", flush=True)
    print(f"{os.cpu_count()} cores, load average {os.getloadavg()[0]:.1f}")


if __name__ == "__main__":
    main()
