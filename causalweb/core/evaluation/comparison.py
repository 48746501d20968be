"""Two systems on the same items, and two sets of items."""

import math
import re
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from causalweb.core.items import AnyItem
from causalweb.core.stats import Estimate
from causalweb.core.stats.columns import Floats, columns, midranks
from causalweb.core.stats.estimate import Z


def paired_auc_test(
    first: ArrayLike, second: ArrayLike, positive: ArrayLike
) -> tuple[Estimate, Estimate]:
    """The first system's AUC minus the second's, and its two-sided p-value (DeLong et al. 1988)."""
    ours, theirs, label = columns(first, second, positive)
    yes, n = label == 1, len(label)
    if min(yes.sum(), (~yes).sum()) < 2:
        return (Estimate.undefined("fewer than two items have one of the labels", n=n),) * 2
    gaps = [_placements(ours, side) - _placements(theirs, side) for side in (yes, ~yes)]
    lead, error = float(gaps[0].mean()), math.sqrt(sum(g.var(ddof=1) / len(g) for g in gaps))
    if error < 1e-12:
        reason = "the gap between the systems is the same on every item"
        return Estimate(lead, None, n, reason), Estimate.undefined(reason, n=n)
    interval = (max(lead - Z * error, -1.0), min(lead + Z * error, 1.0))
    return Estimate(lead, interval, n), Estimate(math.erfc(abs(lead) / error / 2**0.5), None, n)


def _placements(scores: Floats, side: np.ndarray) -> Floats:
    """For each item on one side, the share of the other side that it outscores."""
    return (midranks(scores)[side] - midranks(scores[side])) / (~side).sum()


def overlap(items: Sequence[AnyItem], others: Iterable[AnyItem]) -> list[int]:
    """The places of the items that share a (cause, effect) with one of the others."""
    known = {pair for other in others for pair in _plain_pairs(other)}
    return [place for place, item in enumerate(items) if not known.isdisjoint(_plain_pairs(item))]


def _plain_pairs(item: AnyItem) -> list[tuple[str, ...]]:
    return [
        tuple(" ".join(re.findall(r"\w+", text.casefold())) for text in pair)
        for pair in item.pairs()
    ]
