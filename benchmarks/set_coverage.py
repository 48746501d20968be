"""How often the 95% intervals on ticks and marks hold the truth, in simulated studies.

python -m benchmarks.set_coverage [STUDIES]
"""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.random import Generator

from benchmarks.interval_coverage import STUDIES, Figures, coverage
from causalweb.core import stats


@dataclass(frozen=True)
class Ticking:
    """Each option holds by its share. A judge knows whether it does, or else guesses."""

    items: int
    shares: Sequence[float]
    alpha: float
    judges: int = 3

    def draw(self, items: int, rng: Generator) -> list[list[frozenset[int]]]:
        shape = items, self.judges, len(self.shares)
        truth = rng.random((items, 1, len(self.shares))) < self.shares
        knows = rng.random((items, self.judges, 1)) < self.alpha**0.5
        ticks = np.where(knows, truth, rng.random(shape) < self.shares)
        return [[frozenset(np.flatnonzero(row).tolist()) for row in item] for item in ticks]

    @cached_property
    def truth(self) -> stats.Overlap:
        return stats.overlap(self.draw(100_000, np.random.default_rng(1)))

    def __call__(self, rng: Generator) -> Figures:
        found = stats.overlap(answers := self.draw(self.items, rng))
        yield "α", stats.alpha_of_sets(answers), self.alpha
        yield "F1", found.f1, self.truth.f1.value or 0
        yield "exact", found.exact, self.truth.exact.value or 0


DESIGNS = {
    "200 items, 4 options, α 0.4": Ticking(200, [0.5, 0.4, 0.3, 0.1], 0.4),
    "15 items, 4 options, α 0.4": Ticking(15, [0.5, 0.4, 0.3, 0.1], 0.4),
    "30 items, 6 rare options, α 0.6": Ticking(30, [0.1] * 6, 0.6),
    "40 items, 2 judges, α 0.9": Ticking(40, [0.7, 0.3, 0.2], 0.9, judges=2),
}


def main(studies: int | str = STUDIES) -> None:
    print("| Sets | α | F1 | exact |\n|---|---|---|---|")
    for name, design in DESIGNS.items():
        found = coverage(design, int(studies))
        print(f"| {name} | {' | '.join(map(str, found.values()))} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
