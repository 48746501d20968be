"""Table 6 of Luo et al. 2016: are the pairs that a network gets right the commonsense ones?"""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from causalweb.core.items import AnyItem
from causalweb.core.stats.contingency import fisher_exact
from causalweb.core.stats.estimate import Estimate
from causalweb.core.stats.performance import accuracy

RIGHT, WRONG, REVERSED = TAGS = "network-right", "network-wrong", "reversed"


@dataclass(frozen=True)
class CommonSense:
    """By tag: how many pairs are common sense, and their share of the `n` that have a label.

    `p_value` is that of Fisher's exact test between `RIGHT` and `WRONG`.
    """

    counts: Mapping[str, int]
    shares: Mapping[str, Estimate]
    p_value: Estimate


def common_sense(items: Iterable[AnyItem]) -> CommonSense:
    """From pair items that have one of `TAGS`, and the judges' consensus as their label."""
    seen = Counter((tag, item.label) for item in items for tag in item.tags)
    return CommonSense(
        counts={tag: seen[tag, "yes"] for tag in TAGS},
        shares={tag: accuracy([1] * seen[tag, "yes"] + [0] * seen[tag, "no"]) for tag in TAGS},
        p_value=fisher_exact([[seen[tag, "yes"], seen[tag, "no"]] for tag in (RIGHT, WRONG)]),
    )
