"""Time to score 1,000 COPA questions with a stored network, and to sweep λ over them.

python benchmarks/evaluating.py NETWORK

The questions are Balanced COPA's, so the test set is left alone. Each figure is the first work of a
new process, with nothing of the network in memory. Predictions are stored, and rolled back.
"""

import argparse
import multiprocessing
import os
import time

import django
from django.db import transaction

SEED = 2**40  # which no run can have used, so the store has nothing


def seconds_to(work: str, name: str) -> float:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "causalweb.settings")
    django.setup()
    from causalweb.core.evaluation import Evaluation, tune
    from causalweb.core.network import Weights
    from causalweb.core.progress import silent
    from causalweb.core.text import default_lexicon
    from causalweb.datasets.queries import core_items
    from causalweb.evaluation.runs import benchmark_dataset
    from causalweb.networks.queries import get_network
    from causalweb.systems.predictions import predictions
    from causalweb.systems.queries import configure

    dataset, network = benchmark_dataset("balanced-copa", silent), get_network(name)
    default_lexicon().words("and/or")  # loads spaCy, which a worker does once
    began = time.perf_counter()
    items = list(core_items(dataset.items.all()))

    def evaluate_at(weights: Weights) -> Evaluation:
        return Evaluation(items, predictions(configure("cs", network, weights, seed=SEED), items))

    with transaction.atomic():
        if work == "score":
            figures = evaluate_at(Weights()).figures
        else:
            figures = tune(evaluate_at, Weights()).sweep[0.9]
        transaction.set_rollback(True)
    seconds = time.perf_counter() - began
    print(f"{work}: {figures.n:,} questions, {figures.covered:,} covered, ", end="", flush=True)
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("network")
    options = parser.parse_args()
    for work in ("score", "sweep"):
        with multiprocessing.get_context("spawn").Pool(1) as process:
            seconds = process.apply(seconds_to, (work, options.network))
        print(f"{seconds:.2f} s")
    print(f"{os.cpu_count()} cores, load average {os.getloadavg()[0]:.1f}")


if __name__ == "__main__":
    main()
