"""Times the statistics on 100,000 simulated judgments, spread over items and judges in six ways."""

import os
import time
from collections.abc import Callable
from typing import Any

import numpy as np

from causalweb.core import stats

JUDGMENTS = 100_000
# Judges, answers an item, labels.
DESIGNS = [(5, 3, 2), (5, 3, 101), (1000, 3, 3), (1000, 20, 101), (100, 100, 5), (1000, 1000, 2)]


def simulate(judges: int, per_item: int, labels: int) -> list[tuple[str, str, str]]:
    rng, rows = np.random.default_rng(0), []
    for item in range(JUDGMENTS // per_item):
        answers = np.where(
            rng.random(per_item) < 0.65, rng.integers(labels), rng.integers(labels, size=per_item)
        )
        chosen = rng.choice(judges, per_item, replace=False)
        rows += [(f"i{item}", f"j{j}", str(a)) for j, a in zip(chosen, answers, strict=True)]
    return rows


def timed(function: Callable[..., Any], *arguments: Any, **options: Any) -> tuple[Any, str]:
    start = time.perf_counter()
    return function(*arguments, **options), f"{time.perf_counter() - start:.2f}"


def main() -> None:
    print("| Judges | Answers an item | Labels | `from_rows` | `agreement` | `pairwise` ", end="")
    print("| `majority` | `dawid_skene` | `among_people` |\n" + "|---" * 9 + "|")
    for judges, per_item, labels in DESIGNS:
        ratings, building = timed(stats.Ratings.from_rows, simulate(judges, per_item, labels))
        level = stats.Level.INTERVAL if labels > 5 else stats.Level.NOMINAL
        noise = np.random.default_rng(1).normal(size=len(ratings.items))
        margins = dict(zip(ratings.items, noise.tolist(), strict=True))
        times = [
            timed(stats.agreement, ratings, level=level)[1],
            timed(stats.pairwise, ratings)[1],
            timed(stats.majority, ratings)[1],
            timed(stats.dawid_skene, ratings)[1] if labels <= 5 else "",
            timed(stats.among_people, ratings, margins, positive="1", negative="0")[1],
        ]
        print(f"| {judges:,} | {per_item:,} | {labels} | {building} | {' | '.join(times)} |")
    print(f"\nSeconds, at a load average of {os.getloadavg()[0]:.1f}.")


if __name__ == "__main__":
    main()
