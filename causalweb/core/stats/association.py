"""How strongly two things go together."""

import math

from causalweb.core.stats.estimate import Estimate, Z


def yules_q(a: int, b: int, c: int, d: int) -> Estimate:
    """(ad - bc)/(ad + bc) for the counts [[a, b], [c, d]].

    The interval is Gart's for the log odds ratio, which adds ½ to each cell. With an empty cell,
    it reaches to Q itself, which is then 1 or -1.
    """
    n = a + b + c + d
    if not a * d + b * c:
        return Estimate.undefined("a row or a column of the table is empty", n=n)
    q = (a * d - b * c) / (a * d + b * c)
    centre = math.log((a + 0.5) * (d + 0.5) / ((b + 0.5) * (c + 0.5)))
    margin = Z * math.sqrt(sum(1 / (cell + 0.5) for cell in (a, b, c, d)))
    low, high = math.tanh((centre - margin) / 2), math.tanh((centre + margin) / 2)
    return Estimate(q, (min(low, q), max(high, q)), n)
