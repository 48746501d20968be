"""How often 95% intervals hold the truth, in simulated studies whose truth is known."""

from collections.abc import Callable, Iterator
from functools import partial
from statistics import NormalDist

import numpy as np

from causalweb.core import stats

STUDIES = 1500
# A judge who knows the truth this often, and otherwise guesses, agrees with another at α = 0.4.
SKILL = 0.4**0.5

rng = np.random.default_rng(0)

Figures = Iterator[tuple[str, stats.Estimate, float]]


def simulate(items: int, shares: list[float], judges: int = 3, per_item: int = 3) -> stats.Ratings:
    """Guesses follow the labels' own shares, so every chance-corrected figure is truly 0.4."""
    truth, *guesses = rng.choice(len(shares), size=(per_item + 1, items), p=shares)
    answers = np.where(rng.random((per_item, items)) < SKILL, truth, guesses).T.astype(str).tolist()
    chosen = rng.random((items, judges)).argsort()[:, :per_item].astype(str).tolist()
    return stats.Ratings.from_rows(
        (str(item), judge, label)
        for item in range(items)
        for judge, label in zip(chosen[item], answers[item], strict=True)
    )


def nominal(items: int, shares: list[float], judges: int = 3) -> Figures:
    ratings = simulate(items, shares, judges)
    result, [pair] = stats.agreement(ratings), stats.pairwise(ratings, most=2).values()
    yield "raw", result.raw, 0.4 + 0.6 * sum(share**2 for share in shares)
    yield "α", result.alpha, 0.4
    yield "Fleiss's κ", result.fleiss_kappa, 0.4
    yield "mean κ", result.mean_cohen_kappa, 0.4
    yield "a pair's κ", pair.cohen_kappa, 0.4


def scale() -> Figures:
    ratings = simulate(200, [0.1, 0.15, 0.2, 0.3, 0.25])
    for level in stats.Level.ORDINAL, stats.Level.INTERVAL:
        yield f"{level} α", stats.agreement(ratings, level=level).alpha, 0.4


def bundled() -> Figures:
    yield "α", stats.agreement(simulate(2000, [0.5, 0.5])).alpha, 0.4


def systems() -> Figures:
    first = rng.choice([0, 0.5, 1], size=200, p=[0.2, 0.4, 0.4])
    second = np.where(rng.random(200) < 0.5, first, rng.integers(2, size=200))
    positive, (x, noise) = np.arange(200) < 100, rng.normal(size=(2, 200))
    yield "accuracy", stats.accuracy(first), 0.6
    yield "difference", stats.paired_test(first, second).difference, 0.05
    yield "AUC", stats.auc(x + positive, positive), NormalDist().cdf(0.5**0.5)
    yield "ρ", stats.rank_correlation(x, x + noise), 6 / np.pi * np.arcsin(0.5**0.5 / 2)


def coverage(study: Callable[[], Figures]) -> str:
    held: dict[str, list[bool]] = {}
    for _ in range(STUDIES):
        for name, estimate, truth in study():
            low, high = estimate.interval or (np.nan, np.nan)
            held.setdefault(name, []).append(low <= truth <= high)
    return ", ".join(f"{name} {np.mean(hits):.1%}" for name, hits in held.items())


DESIGNS: dict[str, Callable[[], Figures]] = {
    "200 items, 3 judges, 2 even labels": partial(nominal, 200, [0.5, 0.5]),
    "200 items, 3 judges, labels 85:15": partial(nominal, 200, [0.85, 0.15]),
    "200 items, 3 of 5 judges each": partial(nominal, 200, [0.5, 0.5], 5),
    "200 items, 3 of 20 judges each": partial(nominal, 200, [0.5, 0.5], 20),
    "15 items, 3 judges": partial(nominal, 15, [0.5, 0.5]),
    "200 items, 3 judges, a 5-point scale": scale,
    "2,000 items, 3 judges": bundled,
    "200 items, 2 systems, 40% ties": systems,
}

if __name__ == "__main__":
    print("| Study | Coverage |\n|---|---|")
    for design, study in DESIGNS.items():
        print(f"| {design} | {coverage(study)} |", flush=True)
