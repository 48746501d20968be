"""How often 95% intervals hold the truth, in simulated studies whose truth is known.

python benchmarks/interval_coverage.py [STUDIES [WORDS]]

With WORDS, only the designs whose names have them. Coverage is counted among the studies that
show an interval. The share that show none follows in brackets.
"""

import sys
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import permutations
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from scipy.special import ndtr

from causalweb.core import stats
from causalweb.core.stats.contingency import yules_q
from causalweb.core.stats.estimate import Floats

STUDIES = 1000
EVEN, SKEWED, RARE = [0.5, 0.5], [0.85, 0.15], [0.95, 0.05]
FIVE, LOPSIDED, FINE = [0.1, 0.15, 0.2, 0.3, 0.25], [0.7, 0.15, 0.08, 0.05, 0.02], [1 / 101] * 101

Figures = Iterator[tuple[str, stats.Estimate, float]]
Study = Callable[[Generator], Figures]


def guessing(shares: Sequence[float], alpha: float) -> Floats:
    """By true label, the chance of each answer from a judge who knows it or else guesses."""
    return alpha**0.5 * np.eye(len(shares)) + (1 - alpha**0.5) * np.array(shares)


def erring(right: float, right_on_second: float | None = None) -> Floats:
    second = right_on_second or right
    return np.array([[right, 1 - right], [1 - second, second]])


def near(labels: int, deviation: float) -> Floats:
    """A judge on a scale, who misses by a little."""
    chances = np.exp(-(np.subtract.outer(range(labels), range(labels)) ** 2) / 2 / deviation**2)
    return chances / chances.sum(axis=1, keepdims=True)


@dataclass(frozen=True)
class Panel:
    """Each item goes to `per_item` of the judges, at random, by their `workloads`."""

    items: int
    shares: Sequence[float]
    judges: Sequence[Floats]
    per_item: int = 3
    workloads: Sequence[float] = (1,)

    def draw(self, rng: Generator) -> tuple[stats.Ratings, Floats]:
        """The ratings, and each item's true label."""
        truth = rng.choice(len(self.shares), self.items, p=self.shares)
        waits = rng.exponential(size=(self.items, len(self.judges))) / self.workloads
        chosen = waits.argsort()[:, : self.per_item]
        below = np.cumsum(self.judges, axis=2)[chosen, truth[:, None], :-1]
        answers = (rng.random((*chosen.shape, 1)) > below).sum(axis=2)
        columns = np.arange(self.items).repeat(chosen.shape[1]), chosen.ravel(), answers.ravel()
        return stats.Ratings.from_columns(*(list(map(str, c.tolist())) for c in columns)), truth

    def joint(self, first: Floats, second: Floats) -> Floats:
        """The chance of each two answers to one item."""
        return first.T * self.shares @ second

    @cached_property
    def pairs(self) -> dict[tuple[str, str], Floats]:
        named = [(str(name), judge) for name, judge in enumerate(self.judges)]
        return {(a, b): self.joint(x, y) for (a, x), (b, y) in permutations(named, 2)}

    @cached_property
    def pooled(self) -> Floats:
        return np.mean(list(self.pairs.values()), axis=0)

    @cached_property
    def mean_kappa(self) -> float:
        return float(np.mean([kappa(joint) for joint in self.pairs.values()]))


def kappa(joint: Floats) -> float:
    return 1 - (1 - joint.trace()) / (1 - joint.sum(axis=0) @ joint.sum(axis=1))


def nominal(panel: Panel, rng: Generator) -> Figures:
    ratings, _ = panel.draw(rng)
    found = stats.agreement(ratings)
    yield "raw", found.raw, panel.pooled.trace()
    yield "α", found.alpha, kappa(panel.pooled)
    yield "Fleiss's κ", found.fleiss_kappa, kappa(panel.pooled)
    yield "mean κ", found.mean_cohen_kappa, panel.mean_kappa
    [(names, pair)] = stats.pairwise(ratings, most=2).items()
    joint = panel.pairs[names]
    yield "pair's raw", pair.raw, joint.trace()
    yield "pair's κ", pair.cohen_kappa, kappa(joint)
    yield "pair's π", pair.scott_pi, kappa((joint + joint.T) / 2)


def scale(panel: Panel, rng: Generator) -> Figures:
    (ratings, _), shares = panel.draw(rng), panel.pooled.sum(axis=0)
    places = {"ordinal": shares.cumsum() - shares / 2, "interval": np.arange(len(shares))}
    for level, place in places.items():
        distance = np.subtract.outer(place, place) ** 2
        truth = 1 - (panel.pooled * distance).sum() / (shares @ distance @ shares)
        yield f"{level} α", stats.agreement(ratings, level=stats.Level(level)).alpha, truth


def among_people(panel: Panel, right: float, ties: float, rng: Generator) -> Figures:
    ratings, truth = panel.draw(rng)
    says_one = (rng.random(panel.items) < right) == truth
    margins = (says_one - 0.5) * (rng.random(panel.items) >= ties)
    by_item = {str(item): margin for item, margin in enumerate(margins.tolist())}
    found = stats.among_people(ratings, by_item, positive="1", negative="0", most=1)
    joint = panel.joint(erring(right) * (1 - ties) + ties / 2, panel.judges[0])
    [pair] = found.with_judges.values()
    yield "system minus judge", found.difference, joint.trace() - panel.pooled.trace()
    yield "raw", pair.raw, joint.trace()
    yield "κ", pair.cohen_kappa, kappa(joint)
    yield "π", pair.scott_pi, kappa((joint + joint.T) / 2)


def accuracies(items: int, right: float, ties: float, redone: float, rng: Generator) -> Figures:
    """The second system answers a share `redone` of the items by tossing a coin."""
    first = rng.choice([1, 0.5, 0], items, p=[right, ties, 1 - right - ties])
    second = np.where(rng.random(items) < redone, rng.integers(2, size=items), first)
    truth = right + ties / 2
    yield "accuracy", stats.accuracy(first), truth
    yield "difference", stats.paired_test(first, second).difference, redone * (truth - 0.5)


def areas(yes: int, no: int, first: float, second: float, zeros: float, rng: Generator) -> Figures:
    """Two systems with these AUCs, before the lowest scores become ties, as with no evidence."""
    positive, normal = np.arange(yes + no) < yes, NormalDist()
    noise = rng.normal(size=yes + no) * 0.8 + rng.normal(size=(2, yes + no)) * 0.6
    floor = normal.inv_cdf(zeros or 1e-12)
    scores, truths = [], []
    for own, area in zip(noise, (first, second), strict=True):
        shift = 2**0.5 * normal.inv_cdf(area)
        scores.append(np.maximum(own + shift * positive, floor))
        truths.append(_floored_area(shift, floor))
    yield "AUC", stats.auc(scores[0], positive), truths[0]
    yield "difference", stats.paired_auc_test(*scores, positive)[0], truths[0] - truths[1]


def _floored_area(shift: float, floor: float) -> float:
    edges = np.linspace(floor, 10, 2000)
    yes, no = (np.diff(ndtr(edges - centre), prepend=0) for centre in (shift, 0))
    return float(yes @ (no.cumsum() - no / 2))


@dataclass(frozen=True)
class Correlated:
    """Two measures. The first has a share `zeros` of ties, and the second may be yes or no."""

    items: int
    strength: float
    unanimous: float = 0
    zeros: float = 0

    def draw(self, items: int, rng: Generator) -> tuple[Floats, Floats]:
        x, noise = rng.normal(size=(2, items))
        y = self.strength * x + (1 - self.strength**2) ** 0.5 * noise
        floor = NormalDist().inv_cdf(self.zeros or 1e-12)
        if self.unanimous:
            y = y > NormalDist().inv_cdf(1 - self.unanimous)
        return np.maximum(x, floor), y

    @cached_property
    def rho(self) -> float:
        return stats.rank_correlation(*self.draw(10**6, np.random.default_rng(0))).value or 0

    def __call__(self, rng: Generator) -> Figures:
        yield "ρ", stats.rank_correlation(*self.draw(self.items, rng)), self.rho


def verb_pair(causal: float, other: float, rng: Generator) -> Figures:
    """The counts that a pair is expected to have in 10,000 sentences of each kind."""
    a, c = rng.binomial(10_000, np.divide([causal, other], 10_000)).tolist()
    odds = causal / (10_000 - causal) * (10_000 - other) / other
    yield "Q", yules_q(a, 10_000 - a, c, 10_000 - c), (odds - 1) / (odds + 1)


def _guessers(
    items: int, shares: list[float], alpha: float, judges: int = 3, each: int = 3
) -> Panel:
    return Panel(items, shares, [guessing(shares, alpha)] * judges, each)


_UNEQUAL = [erring(right, 1.6 - right) for right in np.linspace(0.65, 0.95, 4)]
_UNEQUAL += [erring(0.95), erring(0.6)]
_NOMINAL = {
    "200 items, 3 judges, α 0.4": _guessers(200, EVEN, 0.4),
    "200 items, 85:15": _guessers(200, SKEWED, 0.4),
    "20 items, 85:15": _guessers(20, SKEWED, 0.4),
    "20 items, 85:15, 2 judges, α 0.7": _guessers(20, SKEWED, 0.7, 2),
    "50 items, 95:5, α 0.6": _guessers(50, RARE, 0.6),
    "4 items": _guessers(4, EVEN, 0.4),
    "15 items": _guessers(15, EVEN, 0.4),
    "30 items, α 0.95": _guessers(30, EVEN, 0.95),
    "100 items, 2 judges, α 0.98": _guessers(100, EVEN, 0.98, 2),
    "30 items, 85:15, α 0": _guessers(30, SKEWED, 0),
    "40 items, 8 judges, 95:5, α 0": _guessers(40, RARE, 0, 8, 8),
    "30 items, 5 uneven labels, α 0.6": _guessers(30, LOPSIDED, 0.6),
    "12 items, 20 judges, 85:15": _guessers(12, SKEWED, 0.4, 20, 20),
    "100 items, 3 of 6 unequal judges": Panel(100, [0.7, 0.3], _UNEQUAL),
    "40 items, 3 of 5 judges, 85:15": _guessers(40, SKEWED, 0.4, 5),
    "200 items, a 4th judge on 10%, 97% right": Panel(
        200, EVEN, [erring(0.97)] * 4, workloads=[30, 30, 30, 1.7]
    ),
    "200 items, 3 of 10 judges": _guessers(200, EVEN, 0.4, 10),
    "200 items, 3 of 20 judges": _guessers(200, EVEN, 0.4, 20),
    "700 items, 3 of 20 judges, 85% right": Panel(700, EVEN, [erring(0.85)] * 20),
    "3,000 items, 3 of 40 judges, 85% right": Panel(3000, EVEN, [erring(0.85)] * 40),
    "700 items, 3 of 20 judges, 85:15": _guessers(700, SKEWED, 0.4, 20),
    "1,500 items, 3 of 18 unequal judges, 85:15": Panel(1500, SKEWED, _UNEQUAL * 3),
}
_SCALES = {
    "200 items, 5 points, α 0.4": _guessers(200, FIVE, 0.4),
    "15 items, 5 points, near misses": Panel(15, FIVE, [near(5, 0.7)] * 3),
    "30 items, 5 points, 2 judges, α 0.9": _guessers(30, FIVE, 0.9, 2),
    "30 items, 5 uneven points, α 0.8": _guessers(30, LOPSIDED, 0.8),
    "20 items, 0 to 100, near misses": Panel(20, FINE, [near(101, 6)] * 3),
    "50 items, 0 to 100, 2 judges, α 0.9": _guessers(50, FINE, 0.9, 2),
    "60 items, 0 to 100, 3 of 10 judges, α 0.9": _guessers(60, FINE, 0.9, 10),
}
_PEOPLE = {
    "200 items, a peer of 3 judges": (Panel(200, EVEN, [erring(0.85)] * 3), 0.85, 0),
    "20 items, a system with 40% ties": (Panel(20, EVEN, [erring(0.85)] * 3), 0.7, 0.4),
    "40 items, all 98% right": (Panel(40, EVEN, [erring(0.98)] * 3), 0.98, 0),
    "30 items, 85:15, 2 judges": (Panel(30, SKEWED, [erring(0.95)] * 2), 0.9, 0),
}
DESIGNS: dict[str, dict[str, Study]] = {
    "Agreement": {name: partial(nominal, panel) for name, panel in _NOMINAL.items()},
    "Scales": {name: partial(scale, panel) for name, panel in _SCALES.items()},
    "Among people": {name: partial(among_people, *given) for name, given in _PEOPLE.items()},
    "Accuracy": {
        "200 items, 40% ties": partial(accuracies, 200, 0.4, 0.4, 0.5),
        "20 items, 90% ties": partial(accuracies, 20, 0.08, 0.9, 0.1),
        "20 items, 95% right": partial(accuracies, 20, 0.95, 0, 0.2),
        "5 items, 97% right": partial(accuracies, 5, 0.97, 0, 0.9),
        "150 items, 99.9% right": partial(accuracies, 150, 0.999, 0, 0.02),
    },
    "AUC": {
        "100 yes and 100 no, AUC 0.76": partial(areas, 100, 100, 0.76, 0.7, 0),
        "10 yes and 10 no, AUC 0.95": partial(areas, 10, 10, 0.95, 0.9, 0),
        "3 yes and 40 no, AUC 0.8": partial(areas, 3, 40, 0.8, 0.6, 0),
        "8 yes and 100 no, AUC 0.9": partial(areas, 8, 100, 0.9, 0.85, 0),
        "30 yes and 30 no, AUC 0.99": partial(areas, 30, 30, 0.99, 0.97, 0),
        "10 yes and 50 no, most scores 0": partial(areas, 10, 50, 0.75, 0.6, 0.95),
    },
    "Correlation": {
        "200 items, ρ 0.69": Correlated(200, 0.71),
        "6 items, ρ 0.48": Correlated(6, 0.5),
        "8 items, ρ 0.94": Correlated(8, 0.95),
        "40 items, 85% unanimous": Correlated(40, 0.5, 0.85),
        "100 items, 95% unanimous": Correlated(100, 0.7, 0.95),
        "60 items, 15% unanimous, most scores 0": Correlated(60, 0.7, 0.15, 0.8),
    },
    "Verb pairs": {
        "seen 10 and 10 times": partial(verb_pair, 10, 10),
        "seen 12 times and once": partial(verb_pair, 12, 1),
        "seen 50 and 0.3 times": partial(verb_pair, 50, 0.3),
        "seen 200 and 50 times": partial(verb_pair, 200, 50),
    },
}


class Coverage(NamedTuple):
    """`held` is a share of the intervals that were shown, and `withheld` of the studies."""

    held: float | None
    withheld: float

    def __str__(self) -> str:
        if self.held is None:
            return "none"
        return f"{100 * self.held:.1f}" + f" ({100 * self.withheld:.0f})" * (self.withheld > 0.005)


def coverage(study: Study, studies: int) -> dict[str, Coverage]:
    rng, held = np.random.default_rng(0), defaultdict[str, list[bool]](list)
    for _ in range(studies):
        for name, estimate, truth in study(rng):
            shown = [estimate.interval] if estimate.interval else []
            held[name] += [low - 1e-9 <= truth <= high + 1e-9 for low, high in shown]
    return {
        name: Coverage(float(np.mean(hits)) if hits else None, 1 - len(hits) / studies)
        for name, hits in held.items()
    }


def main(studies: int | str = STUDIES, words: str = "") -> None:
    for kind, designs in DESIGNS.items():
        chosen = (name for name in designs if words in f"{kind} {name}")
        for row, name in enumerate(chosen):
            found = coverage(designs[name], int(studies))
            if not row:
                print(f"\n| {kind} | {' | '.join(found)} |\n{'|---' * (len(found) + 1)}|")
            print(f"| {name} | {' | '.join(map(str, found.values()))} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
