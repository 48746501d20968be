"""Two-sided tests."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from causalweb.core.stats.columns import Floats, columns, require_among
from causalweb.core.stats.estimate import Estimate, Z
from causalweb.core.stats.scoring import CREDITS, placement_variance, placements


@dataclass(frozen=True)
class PairedTest:
    """The first system's accuracy minus the second's, and the items on which each earns more."""

    difference: Estimate
    p_value: Estimate
    first_better: int
    second_better: int


def paired_test(first: ArrayLike, second: ArrayLike) -> PairedTest:
    """Compares two systems' credits (0, ½ or 1) on the same items, in the same order.

    The p-value is exact over every way to swap the systems item by item, so a half point weighs
    half. Without half points, it is McNemar's exact test.
    """
    ours, theirs = columns(first, second)
    require_among(np.r_[ours, theirs], CREDITS, name="credit")
    if not (n := len(ours)):
        return PairedTest(Estimate.undefined("no items"), Estimate.undefined("no items"), 0, 0)
    gap = ours - theirs
    # One made-up win for each side keeps the interval honest when few items differ (Bonett and
    # Price 2012).
    padded = np.r_[gap, 1, -1]
    centre, margin = float(padded.mean()), Z * math.sqrt(padded.var() / len(padded))
    return PairedTest(
        difference=Estimate(
            float(gap.mean()), (max(centre - margin, -1.0), min(centre + margin, 1.0)), n
        ),
        p_value=Estimate(_swap_p_value(gap), None, n),
        first_better=int((gap > 0).sum()),
        second_better=int((gap < 0).sum()),
    )


def paired_auc_test(
    first: ArrayLike, second: ArrayLike, positive: ArrayLike
) -> tuple[Estimate, Estimate]:
    """The first system's AUC minus the second's, and its p-value (DeLong et al. 1988)."""
    ours, theirs, label = columns(first, second, positive)
    yes, n = label == 1, len(label)
    if min(yes.sum(), (~yes).sum()) < 2:
        return (Estimate.undefined("fewer than two items have one of the labels", n=n),) * 2
    gaps = [placements(ours, side) - placements(theirs, side) for side in (yes, ~yes)]
    lead, error = float(gaps[0].mean()), math.sqrt(placement_variance(*gaps))
    interval = (max(lead - Z * error, -1.0), min(lead + Z * error, 1.0))
    return Estimate(lead, interval, n), Estimate(math.erfc(abs(lead) / error / 2**0.5), None, n)


def fisher_exact(table: Sequence[Sequence[int]]) -> Estimate:
    """The p-value of Fisher's exact test on the counts `[[a, b], [c, d]]`."""
    import scipy.stats  # slow to import

    (a, b), (c, d) = table
    n = int(a + b + c + d)
    if not (a + b and c + d and a + c and b + d):
        return Estimate.undefined("a row or a column of the table is empty", n=n)
    return Estimate(float(scipy.stats.fisher_exact(table).pvalue), None, n)


def _swap_p_value(gap: Floats) -> float:
    from scipy.stats import binom  # slow to import

    wholes, halves = int((abs(gap) == 1).sum()), int((abs(gap) == 0.5).sum())
    # Winning w whole points and h half points is a lead of (2w - wholes) + (2h - halves) / 2.
    won = np.arange(wholes + 1)
    halves_needed = np.ceil(abs(gap.sum()) + halves / 2 + wholes - 2 * won)
    tail = binom.pmf(won, wholes, 0.5) @ binom.sf(halves_needed - 1, halves, 0.5)
    return min(2 * float(tail), 1.0)
