"""Seeded percentile intervals from resampling items."""

from functools import lru_cache
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike

from causalweb.core.stats.columns import Floats, Ints
from causalweb.core.stats.estimate import Estimate, Z

RESAMPLES = 1000
MAX_BUNDLES = 1000
FEW_ITEMS = 30


class Bootstrap:
    """Totals over items: in row 0 as observed, and in each further row for one resample.

    Items are put in the order of `key`, which describes their content, so that neither their
    names nor their order moves an interval. Past `MAX_BUNDLES`, they are dealt at random into
    that many bundles, which are resampled whole: totals vary just as much, at a fixed cost.
    """

    def __init__(self, key: Floats, seed: int) -> None:
        # The data join the seed, or the luck of one set of draws would tilt every study alike.
        dealer = np.random.default_rng([seed, round(float(abs(key).sum()) * 997)])
        self.n = len(key)
        self._bundle = np.empty(self.n, dtype=np.int64)
        self._bundle[key.argsort()] = dealer.permutation(self.n) % MAX_BUNDLES
        self._draws = _draws(min(self.n, MAX_BUNDLES), seed)

    def total(self, values: ArrayLike) -> Floats:
        """Of one value for each item."""
        return self._draws @ np.bincount(self._bundle, values)

    def mean(self, values: ArrayLike) -> Floats:
        return self.total(values) / self.total(np.ones(self.n))

    def label_totals(self, item: Ints, label: Ints, weight: ArrayLike, *, labels: int) -> Floats:
        """Of weights that each belong to an item and a label, with a column for each label."""
        cell = self._bundle[item] * labels + label
        bundled = np.bincount(cell, weight, minlength=self._draws.shape[1] * labels)
        return self._draws @ bundled.reshape(-1, labels)

    def estimate(
        self, figures: Floats, *, undefined: str = "no items", skew: float = 0
    ) -> Estimate:
        """From a figure for each row of the totals, with NaN where it is undefined.

        For a mean, the `skew` of the items' values shifts the percentiles, as in Efron's BCa.
        """
        value, resampled = float(figures[0]), figures[1:][~np.isnan(figures[1:])]
        if np.isnan(value):
            return Estimate.undefined(undefined, n=self.n)
        a = skew / (6 * self.n**0.5)
        levels = [NormalDist().cdf(a + (a + z) / (1 - a * (a + z))) for z in (-Z, Z)]
        low, high = np.quantile(resampled, levels).tolist()
        if high - low < 1e-9:
            return Estimate(value, None, self.n, "resampling these items does not move the figure")
        return Estimate(value, (min(low, value), max(high, value)), self.n)


def label_marks(item: Ints, label: Ints, count: Floats, *, labels: int) -> Floats:
    """A number for each label, which goes by its use and the company it keeps, not by its name."""
    pool = np.random.default_rng(0).random(labels)
    marks = np.ones(labels)
    squares, weight = np.bincount(item, count**2.0), count**1.5
    for _ in range(3):
        company = np.bincount(item, count * marks[label]) + squares
        use = np.bincount(label, weight * np.sqrt(company)[item], minlength=labels).round(6)
        marks = pool[np.unique(use, return_inverse=True)[1]]
    return pool[use.argsort(kind="stable").argsort()]


@lru_cache(maxsize=12)  # every system meets the same ten judges
def _draws(size: int, seed: int) -> Floats:
    """How often each resample draws each bundle."""
    drawn = np.random.default_rng(seed).integers(size, size=(RESAMPLES, size))
    drawn += np.arange(RESAMPLES)[:, None] * size
    counts = np.bincount(drawn.ravel(), minlength=drawn.size).reshape(drawn.shape)
    return np.vstack([np.ones(size), counts])
