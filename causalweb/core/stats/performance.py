"""How good a system is (accuracy, AUC, rank correlation), and whether two systems differ."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from causalweb.core.stats.estimate import (
    Estimate,
    Floats,
    Z,
    columns,
    fewest_expected,
    require_among,
    wilson_high,
)

CREDITS = (0, 0.5, 1)
# Where both measures are mostly ties, ρ's interval needs this many other items on each.
ENOUGH_APART = 6


def accuracy(credits: ArrayLike) -> Estimate:
    """The mean of per-item credits: 1 for right, ½ for a tie, 0 for wrong.

    The interval is Tango's score interval for right minus wrong. It is Wilson's when nothing
    ties, and narrower when much does, since a tie adds no noise. With only one or two
    exceptions it stops short of 0 or 1 too early, and is lengthened (Brown et al. 2001).
    """
    [credit] = columns(credits)
    require_among(credit, CREDITS, name="credit")
    if not (n := len(credit)):
        return Estimate.undefined("no items")
    interval = 1 - _highest_accuracy(1 - credit), _highest_accuracy(credit)
    return Estimate(float(credit.mean()), interval, n)


def auc(scores: ArrayLike, positive: ArrayLike) -> Estimate:
    """The chance that a positive item outscores a negative one, with half a point for a tie.

    The interval is Wilson's, at the sample size that DeLong's variance implies.
    """
    score, label = columns(scores, positive)
    if reason := _missing_class(label):
        return Estimate.undefined(reason, n=len(score))
    beats, beaten_by = _placements(score, label == 1), _placements(score, label == 0)
    area = float(beats.mean())
    implied = area * (1 - area) / _placement_variance(beats, beaten_by)
    size = max(implied, min(len(beats), len(beaten_by)))
    return Estimate(area, (1 - wilson_high(1 - area, size), wilson_high(area, size)), len(score))


def fit_threshold(scores: ArrayLike, positive: ArrayLike) -> Estimate:
    """The threshold that makes `score > threshold` most accurate. Fit it on development items.

    It lies midway between two scores; of equally good thresholds, it is the middle one.
    """
    score, label = columns(scores, positive)
    if reason := _missing_class(label):
        return Estimate.undefined(reason, n=len(score))
    levels, position = np.unique(score, return_inverse=True)
    if len(levels) == 1:
        return Estimate.undefined("every item has the same score", n=len(score))
    # Raising the threshold past a score wins its negative items and loses its positive ones.
    gain = np.r_[0, np.bincount(position, weights=1 - 2 * label).cumsum()]
    # Between neighbouring floats, the midpoint may round up to the higher one.
    middles = np.minimum(levels[:-1] / 2 + levels[1:] / 2, np.nextafter(levels[1:], -np.inf))
    thresholds = np.r_[np.nextafter(levels[0], -np.inf), middles, levels[-1]]
    best = thresholds[gain == gain.max()]
    return Estimate(float(best[len(best) // 2]), None, len(score))


def rank_correlation(first: ArrayLike, second: ArrayLike) -> Estimate:
    """Spearman's ρ, with Bonett and Wright's interval.

    Where most items tie, ρ rests on the few others, and the sandwich variance is used if larger.
    """
    from scipy.stats import rankdata  # slow to import

    x, y = columns(first, second)
    if (n := len(x)) < 4:
        return Estimate.undefined("fewer than four items", n=n)
    if not (np.ptp(x) and np.ptp(y)):
        return Estimate.undefined("one of the two measures is the same for every item", n=n)
    x, y = ((ranks - ranks.mean()) / ranks.std() for ranks in map(rankdata, (x, y)))
    rho = float((x * y).mean())
    if math.isclose(abs(rho), 1, rel_tol=1e-12):
        return Estimate(float(round(rho)), None, n, "the two orders match perfectly")
    fewer, more = sorted(n - np.unique(ranks, return_counts=True)[1].max() for ranks in (x, y))
    if fewer < ENOUGH_APART and more <= n / 2:
        reason = f"most items tie on both measures, and all but {fewer} on one"
        return Estimate(rho, None, n, reason)
    sandwich = (x * y - rho * (x**2 + y**2) / 2).var() / (1 - rho**2) ** 2
    centre, margin = math.atanh(rho), Z * math.sqrt(max(1 + rho**2 / 2, sandwich) / (n - 3))
    return Estimate(rho, (math.tanh(centre - margin), math.tanh(centre + margin)), n)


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
    interval = max(centre - margin, -1.0), min(centre + margin, 1.0)
    return PairedTest(
        difference=Estimate(float(gap.mean()), interval, n),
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
    gaps = [_placements(ours, side) - _placements(theirs, side) for side in (yes, ~yes)]
    lead, error = float(gaps[0].mean()), math.sqrt(_placement_variance(*gaps))
    interval = (max(lead - Z * error, -1.0), min(lead + Z * error, 1.0))
    return Estimate(lead, interval, n), Estimate(math.erfc(abs(lead) / error / 2**0.5), None, n)


def _placements(scores: Floats, side: NDArray[np.bool_]) -> Floats:
    """For each item on one side, the share of the other side that it outscores."""
    from scipy.stats import rankdata  # slow to import

    return (rankdata(scores)[side] - rankdata(scores[side])) / (~side).sum()


def _placement_variance(*sides: Floats) -> float:
    """DeLong's, with one more deviation of ½ on each side.

    A few items often lie close together by luck, and would then seem to settle the figure.
    """
    return float(sum(side.var() / len(side) + (0.5 / len(side)) ** 2 for side in sides))


def _missing_class(label: Floats) -> str | None:
    require_among(label, (0, 1), name="label")
    if not label.size:
        return "no items"
    if not np.ptp(label):
        return f"every item is {'positive' if label[0] else 'negative'}"
    return None


def _highest_accuracy(credit: Floats) -> float:
    n, lost = len(credit), 1 - credit[credit < 1]
    high = (1 + _highest_lead(n - len(lost), int((credit == 0).sum()), n)) / 2
    if len(lost) in (1, 2):
        return max(high, 1 - fewest_expected(len(lost)) * float(lost.mean()) / n)
    return high


def _highest_lead(right: int, wrong: int, n: int) -> float:
    """The largest P(right) - P(wrong) that the score test accepts (Tango 1998), by bisection."""
    low, high = (right - wrong) / n, 1.0
    for _ in range(50):
        lead = (low + high) / 2
        b = (2 * n - right + wrong) * lead - right - wrong
        p_wrong = (math.sqrt(max(b * b + 8 * n * wrong * lead * (1 - lead), 0)) - b) / (4 * n)
        variance = n * (2 * p_wrong + lead * (1 - lead))
        accepted = (right - wrong - n * lead) ** 2 <= Z**2 * variance
        low, high = (lead, high) if accepted else (low, lead)
    return high


def _swap_p_value(gap: Floats) -> float:
    from scipy.stats import binom  # slow to import

    wholes, halves = int((abs(gap) == 1).sum()), int((abs(gap) == 0.5).sum())
    # Winning w whole points and h half points is a lead of (2w - wholes) + (2h - halves) / 2.
    won = np.arange(wholes + 1)
    halves_needed = np.ceil(abs(gap.sum()) + halves / 2 + wholes - 2 * won)
    tail = binom.pmf(won, wholes, 0.5) @ binom.sf(halves_needed - 1, halves, 0.5)
    return min(2 * float(tail), 1.0)
