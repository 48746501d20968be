"""Import a generated network of the paper's size, beside Postgres's own COPY of the same file.

python benchmarks/large_network.py FILE.tsv [--name large] [--no-copy]

The file is generated unless it exists. The network stays in the database, for the explorer's and
the evaluation's benchmarks. Its terms are real words, and its counts are noise.
"""

import argparse
import os
import resource
import subprocess
import sys
import time
from pathlib import Path

import django
import numpy as np

from causalweb.core.network import read_network

STARTER = Path(__file__).parent.parent / "causalweb" / "networks" / "data" / "starter.cwn"
TERMS, EDGES = 64_000, 62_000_000


def terms_by_frequency() -> list[str]:
    starter = read_network(STARTER)
    totals = starter.marginals.causes + starter.marginals.effects
    words = [starter.vocabulary[term] for term in np.argsort(-totals)]
    return [*words, *(f"{word}ish{n}" for n, word in enumerate(words))][:TERMS]


def rate_for(weights: np.ndarray) -> float:
    """The factor that gives about EDGES pairs, if each occurs at a rate of factor · w(i) · w(j)."""
    sample, low, high = weights[16::32], 1.0, 1e12
    for _ in range(30):
        middle = (low * high) ** 0.5
        edges = -np.expm1(-middle * np.outer(sample, sample)).sum() * 32**2
        low, high = (middle, high) if edges < EDGES else (low, middle)
    return high * 1.01


def generate(path: Path) -> None:
    random, terms = np.random.default_rng(0), terms_by_frequency()
    weights = (np.arange(TERMS) + 10.0) ** -1.2
    rates = (rate_for(weights) * weights).astype(np.float32)
    with path.open("w", encoding="utf-8") as file:
        for cause, weight in zip(terms, weights.astype(np.float32), strict=True):
            waits = random.standard_exponential(TERMS, dtype=np.float32)
            effects = np.flatnonzero(waits < weight * rates)
            spread = random.lognormal(-0.5, 1, len(effects))
            counts = 1 + random.poisson(weight * rates[effects] * spread)
            edges = zip(effects.tolist(), counts.tolist(), strict=True)
            file.write("".join([f"{cause}\t{terms[effect]}\t{n}\n" for effect, n in edges]))


def time_import(path: Path, name: str) -> float:
    began = time.perf_counter()
    command = [sys.executable, "-m", "causalweb", "import_network", path, "--name", name]
    subprocess.run(command, check=True)
    seconds = time.perf_counter() - began
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1e6
    print(f"import_network   {seconds:6.1f} s, at most {peak:.1f} GB", flush=True)
    return seconds


def time_copy(path: Path) -> float:
    """The quickest way to a row an edge: COPY first, and build the indexes afterwards."""
    from django.db import connection, transaction

    with transaction.atomic(), connection.cursor() as cursor, path.open("rb") as file:
        began = time.perf_counter()
        cursor.execute("SET LOCAL maintenance_work_mem = '1GB'")
        cursor.execute(
            'CREATE TABLE edge (cause text COLLATE "C", effect text COLLATE "C", count bigint)'
        )
        cursor.copy_expert("COPY edge FROM STDIN", file, size=2**20)
        print(f"COPY alone       {time.perf_counter() - began:6.1f} s", flush=True)
        cursor.execute("CREATE INDEX ON edge (cause); CREATE INDEX ON edge (effect)")
        seconds = time.perf_counter() - began
        transaction.set_rollback(True)
    print(f"with two indexes {seconds:6.1f} s")
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--name", default="large")
    parser.add_argument("--no-copy", action="store_true")
    options = parser.parse_args()
    if not options.file.exists():
        generate(options.file)
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "causalweb.settings")
    django.setup()
    # A first command sets the database up, which is no part of an import.
    subprocess.run([sys.executable, "-m", "causalweb", "pair", "rain", "flood"], check=True)
    ours = time_import(options.file, options.name)
    if not options.no_copy:
        print(f"import_network is {time_copy(options.file) / ours:.1f} times as quick")
    print(f"{os.cpu_count()} cores, load average {os.getloadavg()[0]:.1f}")


if __name__ == "__main__":
    main()
