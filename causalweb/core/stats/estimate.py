"""`Estimate`, the type of every figure, and the bounds that several intervals build on."""

import math
from dataclasses import dataclass
from statistics import NormalDist
from typing import Self

Z = NormalDist().inv_cdf(0.975)


def fewest_expected(count: int) -> float:
    """The Poisson mean that reaches this count in 5% of samples."""
    from scipy.special import gammaincinv  # slow to import, and seldom needed

    return float(gammaincinv(count, 0.05))


@dataclass(frozen=True)
class Estimate:
    """A figure, its 95% interval and the number of observations behind it.

    An undefined figure has no `value`, never 0 or NaN. Where the value is missing, or an interval
    that such a figure usually has, `reason` says why in words that can follow "undefined: ".
    """

    value: float | None
    interval: tuple[float, float] | None
    n: int
    reason: str | None = None

    @classmethod
    def undefined(cls, reason: str, *, n: int = 0) -> Self:
        return cls(None, None, n, reason)

    def __format__(self, spec: str) -> str:
        """`f"{estimate:.1%}"` gives "58.8% (54.4% to 63.0%)" or "undefined: no items"."""
        if self.value is None:
            return f"undefined: {self.reason}"
        spec = spec or "z.3f"
        if self.interval is None:
            return f"{self.value:{spec}}"
        low, high = self.interval
        return f"{self.value:{spec}} ({low:{spec}} to {high:{spec}})"

    def __str__(self) -> str:
        return format(self)


def least_share(hits: int, n: int) -> float:
    """The lower bound of Wilson's interval, which is 0 where nothing was counted."""
    return 1 - wilson_high(1 - hits / n, n) if n else 0


def wilson_high(share: float, n: float) -> float:
    margin = Z * math.sqrt(n * share * (1 - share) + Z**2 / 4)
    return min(max((n * share + Z**2 / 2 + margin) / (n + Z**2), share), 1.0)
