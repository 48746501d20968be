"""Agreement on answers that are sets: the options that a judge ticked, or the words they marked."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from causalweb.core.stats.bootstrap import Bootstrap
from causalweb.core.stats.coefficients import BLUNDER, NO_SHARED_ITEMS, ONE_LABEL
from causalweb.core.stats.estimate import Estimate, Floats

# The answers to one item.
Sets = Sequence[frozenset[Hashable]]


@dataclass(frozen=True)
class Overlap:
    """The F1 of two answers to an item, and how often they are equal. Neither allows for chance.

    Each is averaged over an item's pairs of answers, and then over items.
    """

    f1: Estimate
    exact: Estimate


def overlap(items: Iterable[Sets], *, seed: int = 0) -> Overlap:
    """Between every two answers to an item. Items with one answer are left out."""
    means = []
    for answers in items:
        if (n := len(answers)) > 1:  # each answer also meets itself, and matches
            means.append((_totals(answers, answers) - n) / (n * (n - 1)))
    return _averaged(means, seed)


def overlap_with(items: Iterable[tuple[frozenset[Hashable], Sets]], *, seed: int = 0) -> Overlap:
    """Between one answer to each item, such as an expert's, and each of the item's others."""
    return _averaged([_totals([one], others) / len(others) for one, others in items], seed)


def alpha_of_sets(items: Iterable[Sets], *, seed: int = 0) -> Estimate:
    """Krippendorff's α, where two answers lie as far apart as the members that only one has.

    So it pools the members' own α, each weighted by how much that member varies.
    """
    shared = [answers for answers in items if len(answers) > 1]
    if not shared:
        return Estimate.undefined(NO_SHARED_ITEMS)
    counts = [Counter(member for answer in answers for member in answer) for answers in shared]
    members = list({member for count in counts for member in count})
    ticks = np.array([[count[member] for member in members] for count in counts], dtype=float)
    size = np.array([len(answers) for answers in shared], dtype=float)
    shares, usual = ticks.sum(axis=0) / size.sum(), size.mean()
    if not (spread := shares * (1 - shares)).any():
        return Estimate.undefined(ONE_LABEL, n=len(shared))
    apart = 2 * np.vecdot(ticks, size[:, None] - ticks) / (size - 1)
    resampled = Bootstrap((apart + np.sqrt(size) + ticks @ np.sqrt(shares)).round(9), seed=seed)
    # On one made-up item the judges differ badly. On the other they all give the rarest answer.
    is_rarest = np.isclose(spread, spread[spread > 0].min())
    rare = shares + is_rarest * ((shares < 0.5) - shares) / is_rarest.sum()
    observed = resampled.total(apart, (usual * BLUNDER * 2 * spread.sum(), 0))
    n = resampled.total(size, (usual, usual))
    totals = (
        resampled.total(column, (usual * low, usual * high))
        for column, low, high in zip(ticks.T, shares, rare, strict=True)
    )
    expected = sum(2 * total * (n - total) for total in totals) / (n - 1)
    return resampled.estimate(1 - observed / expected)


def _totals(ours: Sets, theirs: Sets) -> Floats:
    """Over each of our answers with each of theirs: the sum of F1, and how many are equal."""
    f1, equal, others = 0.0, 0, Counter(theirs)
    for one, times in Counter(ours).items():
        equal += times * others[one]
        for other, count in others.items():
            share = 1 if one == other else 2 * len(one & other) / (len(one) + len(other))
            f1 += times * count * share
    return np.array([f1, equal])


def _averaged(means: Sequence[Floats], seed: int) -> Overlap:
    if not means:
        return Overlap(*[Estimate.undefined(NO_SHARED_ITEMS)] * 2)
    f1, exact = np.transpose(means).round(12)
    resampled = Bootstrap(f1 + np.pi * exact, seed=seed)
    return Overlap(*(resampled.estimate(resampled.mean(each, (0, 1))) for each in (f1, exact)))
