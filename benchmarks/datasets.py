"""How fast a large table becomes a dataset, and how fast the ConceptNet dump streams.

python benchmarks/datasets.py [--items 100000] [--dump-lines 1000000]

The files are generated, and nothing stays in the database.
"""

import argparse
import json
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import django

from causalweb.core.files import write_bytes
from causalweb.core.items import read_items
from causalweb.core.tables import write_table


@contextmanager
def timed(step: str) -> Iterator[None]:
    start = time.perf_counter()
    yield
    print(f"{time.perf_counter() - start:7.2f} s  {step}")


def time_dump(path: Path, lines: int) -> None:
    details = json.dumps({"sources": [{"contributor": "x" * 140}], "weight": 1.0})
    with write_bytes(path) as stream:
        for n in range(lines):
            edge = f"/r/{'IsA' if n % 500 else 'Causes'}\t/c/en/head_{n}\t/c/en/tail_{n}"
            stream.write(f"/a/[{n}]\t{edge}\t{details}\n".encode())
    with timed(f"stream {lines:,} lines of a dump"):
        read_items(path)


def time_table(path: Path, count: int) -> None:
    from django.db import connection, transaction

    from causalweb.datasets import actions, queries

    rows = (
        (f"The river rose on day {n}.", "cause", "It had rained.", "It was dry.", 1 + n % 2)
        for n in range(count)
    )
    with write_bytes(path) as stream:
        write_table(stream, ("premise", "asks_for", "first", "second", "label"), rows, ".csv")
    with timed(f"read {count:,} items from CSV"):
        items = read_items(path).items
    with transaction.atomic():
        with timed("store them"):
            dataset = actions.create_dataset("benchmark", items)
            connection.check_constraints()  # as a commit would
        with timed("count their tags and labels"):
            queries.tag_counts(dataset), queries.label_counts(dataset)
        with timed("search their text"):
            queries.select_items(dataset, q="day 777").count()
        with timed("draw a sample of 100"):
            actions.sample_dataset(dataset, name="benchmark-sample", size=100, seed=0)
        transaction.set_rollback(True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--items", type=int, default=100_000)
    parser.add_argument("--dump-lines", type=int, default=1_000_000)
    options = parser.parse_args()
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "causalweb.settings")
    django.setup()
    from causalweb.web.setup import prepare

    prepare()
    with TemporaryDirectory() as folder:
        time_table(Path(folder, "items.csv"), options.items)
        time_dump(Path(folder, "assertions.csv.gz"), options.dump_lines)
    print(f"load average {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")


if __name__ == "__main__":
    main()
