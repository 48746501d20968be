"""The sample behind the paper's Table 6: is the network wrong only where common sense is silent?"""

import numpy as np

from causalweb.core.errors import InputError
from causalweb.core.evaluation.evaluating import Evaluation
from causalweb.core.items import PairItem
from causalweb.core.stats.commonsense import REVERSED, RIGHT, WRONG


def sample_directions(scored: Evaluation, *, size: int, controls: int, seed: int) -> list[PairItem]:
    """`size` true pairs whose direction was got right, as many got wrong, and reversed controls.

    No two items have the same two texts, so a control never gives another item away.
    """
    random = np.random.RandomState(seed)
    distinct: dict[frozenset[str], tuple[str, str, float]] = {}
    for item, credit in zip(scored.items, scored.credits, strict=True):
        cause, effect = item.pairs()[item.label == "2"]
        distinct.setdefault(frozenset((cause.lower(), effect.lower())), (cause, effect, credit))
    pool = list(distinct.values())
    pool = [pool[place] for place in random.permutation(len(pool))]
    drawn = []
    for tag, credit in ((RIGHT, 1), (WRONG, 0)):
        own = [pair for pair in pool if pair[2] == credit][:size]
        _check_enough(len(own), size, f"whose direction it gets {'right' if credit else 'wrong'}")
        drawn += [(cause, effect, tag) for cause, effect, _ in own]
        pool = [pair for pair in pool if pair not in own]
    _check_enough(len(pool), controls, "left to reverse")
    drawn += [(effect, cause, REVERSED) for cause, effect, _ in pool[:controls]]
    shuffled = (drawn[place] for place in random.permutation(len(drawn)))
    return [
        PairItem(key=str(key), cause=cause, effect=effect, tags=(tag,))
        for key, (cause, effect, tag) in enumerate(shuffled, 1)
    ]


def _check_enough(found: int, needed: int, which: str) -> None:
    if found < needed:
        raise InputError(
            f"With this network there are {found:,} pairs {which}, but {needed:,} are needed. "
            "Draw fewer."
        )
