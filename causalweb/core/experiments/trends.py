"""What ranked verb pairs show together: how Q goes with the count, and how two corpora agree."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from causalweb.core.experiments.verb_pairs import Lemmas, VerbPair
from causalweb.core.stats import Estimate, rank_correlation

DEFAULT_TOP = 20

_BAND_STARTS = [0, *(step * 10**power for power in range(10) for step in (1, 2, 5))]


@dataclass(frozen=True)
class Band:
    """The pairs with `least` to `most` causal sentences. `quartiles` are those of their Q.

    `above` and `below` count the pairs whose whole interval is on that side of 0.
    """

    least: int
    most: int
    pairs: int
    quartiles: tuple[float, ...]
    above: int
    below: int


@dataclass(frozen=True)
class Trend:
    """`correlation` is Spearman's, of the causal count with Q's distance from 0."""

    bands: list[Band]
    correlation: Estimate


@dataclass(frozen=True)
class Overlap:
    """Of one corpus's `top` pairs, those that are `shared` with the other's, and how many the
    other has `ranked` at all. `correlation` is Spearman's, of Q over all pairs that both rank."""

    top: int
    shared: list[Lemmas]
    ranked: int
    correlation: Estimate


def trend(pairs: Sequence[VerbPair]) -> Trend:
    known = [(pair.causal, pair.q) for pair in pairs if pair.q.value is not None]
    banded = defaultdict(list)
    for count, q in known:
        banded[bisect_right(_BAND_STARTS, count) - 1].append((count, q))
    sizes = [abs(q.value or 0) for _, q in known]
    return Trend(
        [_band(banded[place]) for place in sorted(banded)],
        rank_correlation([count for count, _ in known], sizes),
    )


def overlap(
    ours: Sequence[VerbPair], theirs: Sequence[VerbPair], top: int = DEFAULT_TOP
) -> Overlap:
    """Both lists are ranked."""
    one, other = (
        {(p.first, p.second): p.q.value for p in pairs if p.q.value is not None}
        for pairs in (ours, theirs)
    )
    best, their_best = list(one)[:top], list(other)[:top]
    both = [lemmas for lemmas in one if lemmas in other]
    return Overlap(
        len(best),
        [lemmas for lemmas in best if lemmas in their_best],
        sum(lemmas in other for lemmas in best),
        rank_correlation([one[lemmas] for lemmas in both], [other[lemmas] for lemmas in both]),
    )


def _band(members: Sequence[tuple[int, Estimate]]) -> Band:
    counts = [count for count, _ in members]
    values = np.array([q.value for _, q in members])
    lows, highs = np.array([q.interval for _, q in members]).T
    quartiles = tuple(np.quantile(values, [0.25, 0.5, 0.75]).tolist())
    above, below = int((lows > 0).sum()), int((highs < 0).sum())
    return Band(min(counts), max(counts), len(members), quartiles, above, below)
