"""Figures for a 2 × 2 table of counts: Fisher's exact test and Yule's Q."""

import math
from collections.abc import Sequence

from causalweb.core.stats.estimate import Estimate, Z, fewest_expected


def fisher_exact(table: Sequence[Sequence[int]]) -> Estimate:
    """The p-value of Fisher's exact test on the counts `[[a, b], [c, d]]`."""
    import scipy.stats  # slow to import

    (a, b), (c, d) = table
    n = int(a + b + c + d)
    if not (a + b and c + d and a + c and b + d):
        return Estimate.undefined("a row or a column of the table is empty", n=n)
    return Estimate(float(scipy.stats.fisher_exact(table).pvalue), None, n)


def yules_q(a: int, b: int, c: int, d: int) -> Estimate:
    """(ad - bc)/(ad + bc) for the counts [[a, b], [c, d]].

    The interval is Gart's for the log odds ratio, which adds ½ to each cell. That is too sure of
    a small cell, so each end reaches at least as far as doubt about one cell alone would take it.
    """
    n = a + b + c + d
    if not a * d + b * c:
        return Estimate.undefined("a row or a column of the table is empty", n=n)
    q = (a * d - b * c) / (a * d + b * c)
    centre = math.log((a + 0.5) * (d + 0.5) / ((b + 0.5) * (c + 0.5)))
    margin = Z * math.sqrt(sum(1 / (cell + 0.5) for cell in (a, b, c, d)))
    low, high = math.tanh((centre - margin) / 2), math.tanh((centre + margin) / 2)
    return Estimate(q, (min(low, -_highest(b, a, d, c)), max(high, _highest(a, b, c, d))), n)


def _highest(a: int, b: int, c: int, d: int) -> float:
    """The Q if the smaller of b and c is lowered to the least mean that could have given it."""
    against = min(b, c) and fewest_expected(min(b, c)) * max(b, c)
    return (a * d - against) / (a * d + against)
