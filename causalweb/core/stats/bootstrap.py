"""Seeded intervals from giving items random weights: Rubin's (1981) Bayesian bootstrap.

No weighting can show a kind of item that a small sample happens to lack, such as one on which
careful judges differ. So each end of an interval is found with one made-up item more, which pulls
the figure that way. For a plain share, this is Clopper and Pearson's exact interval.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from causalweb.core.stats.estimate import Estimate, Floats, Ints

RESAMPLES = 1000
MAX_BUNDLES = 1000
FEW_ITEMS = 30

# What the made-up items add to a total: that of the low end, then that of the high end.
Ends = tuple[ArrayLike, ArrayLike]


class Bootstrap:
    """Totals over items: row 0 as observed, then the resamples alone and with each made-up item.

    Items are put in the order of `key`, which describes their content, so that neither their
    names nor their order moves an interval. Past `MAX_BUNDLES`, they are dealt at random into
    that many bundles, which are weighted whole: totals vary just as much, at a fixed cost.
    """

    def __init__(self, key: Floats, seed: int) -> None:
        # The data are part of the seed, so that one unlucky set of draws cannot bias every study.
        dealer = np.random.default_rng([seed, round(float(abs(key).sum()) * 997)])
        self.n = len(key)
        self._bundle = np.empty(self.n, dtype=np.int64)
        self._bundle[key.argsort()] = dealer.permutation(self.n) % MAX_BUNDLES
        self._weights, self._made_up = _weights(min(self.n, MAX_BUNDLES), seed)

    def total(self, values: ArrayLike, ends: Ends) -> Floats:
        """The totals of a column that has one value for each item."""
        return self._weighted(np.bincount(self._bundle, values), ends)

    def mean(self, values: ArrayLike, ends: Ends) -> Floats:
        return self.total(values, ends) / self.total(np.ones(self.n), (1, 1))

    def label_totals(
        self, item: Ints, label: Ints, weight: ArrayLike, ends: tuple[Floats, Floats]
    ) -> Floats:
        """The totals for each label, of weights that each belong to an item and a label."""
        labels = len(ends[0])
        cell = self._bundle[item] * labels + label
        bundled = np.bincount(cell, weight, minlength=self._weights.shape[1] * labels)
        return self._weighted(bundled.reshape(-1, labels), ends)

    def estimate(self, figures: Floats, *, undefined: str = "no items") -> Estimate:
        """The estimate from a figure for each row of totals: undefined if the first is NaN."""
        if np.isnan(value := float(figures[0])):
            return Estimate.undefined(undefined, n=self.n)
        # A made-up item can pull the wrong way, as where it holds most uses of a rare label.
        ends = np.quantile(figures[1:].reshape(-1, RESAMPLES), [0.025, 0.975], axis=1)
        low, high = float(ends.min()), float(ends.max())
        return Estimate(value, (min(low, value), max(high, value)), self.n)

    def _weighted(self, bundled: Floats, ends: Ends) -> Floats:
        totals = self._weights @ bundled
        sides = (totals + np.multiply.outer(self._made_up, end) for end in ends)
        return np.concatenate([[bundled.sum(axis=0)], totals, *sides])


def made_up_labels(uses: Floats, distances: Floats) -> tuple[Floats, Floats]:
    """The share of each label among the answers to the two made-up items.

    On the first, judges differ as two do by chance. On the second, they all choose the label that
    is furthest from the usual answers, which at the nominal level is the rarest.
    """
    if np.count_nonzero(uses) == 1:
        return (uses / uses.sum(),) * 2
    differing = uses * (uses.sum() - uses)
    remoteness = np.where(uses > 0, distances @ uses, 0)
    furthest = np.isclose(remoteness, remoteness.max(), rtol=1e-9)
    return differing / differing.sum(), furthest / furthest.sum()


def label_marks(item: Ints, label: Ints, count: Floats, *, labels: int) -> Floats:
    """A number for each label that depends on how it is used, and not on its name.

    These make the `key` of a `Bootstrap`, so that renaming the labels moves no interval.
    """
    pool = np.random.default_rng(0).random(labels)
    marks = np.ones(labels)
    squares, weight = np.bincount(item, count**2.0), count**1.5
    for _ in range(3):
        company = np.bincount(item, count * marks[label]) + squares
        use = np.bincount(label, weight * np.sqrt(company)[item], minlength=labels).round(6)
        marks = pool[np.unique(use, return_inverse=True)[1]]
    return pool[use.argsort(kind="stable").argsort()]


@lru_cache(maxsize=12)  # each system is compared with the same ten judges
def _weights(size: int, seed: int) -> tuple[Floats, Floats]:
    """In each resample: the bundles' weights, which average 1, and the made-up item's."""
    weights = np.random.default_rng(seed).standard_exponential((RESAMPLES, size))
    # Even quantiles of the same distribution, as an end may rest on this weight alone.
    made_up = -np.log((np.arange(RESAMPLES) + 0.5) / RESAMPLES)
    mean = weights.mean(axis=1)
    return weights / mean[:, None], made_up / mean
