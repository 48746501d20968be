"""Evidence floors. Most edges are seen once, and every score puts such rare pairs first."""

import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from causalweb.core.network.strength import Edges

# The G² at which p < 0.001.
SIGNIFICANT_G2 = 11

# The least counts to try, each with the share of `keep` that it must leave.
_RUNGS = ((5, 0.5), (4, 0.4), (3, 0.2), (2, 0.1))
_FEWEST_EDGES = 3
# Each tier's floor is fitted to this many times the edges of the one before.
_TIER_GROWTH = 4


@dataclass(frozen=True, kw_only=True)
class Floor:
    """The least count, and the least G², that an edge needs in order to be listed."""

    min_count: int = 1
    min_g2: float | None = None

    def passes(self, edges: Edges) -> NDArray[np.bool_]:
        passing = edges.counts >= self.min_count
        if self.min_g2 is not None:
            counted = np.flatnonzero(passing)
            passing[counted] = edges[counted].g2 >= self.min_g2
        return passing

    def admit(self, edges: Edges) -> Edges:
        return edges[self.passes(edges)]

    def lowered_to(self, other: "Floor") -> "Floor":
        """The highest floor that admits all that either does."""
        own, its = self.min_g2, other.min_g2
        g2 = None if own is None or its is None else min(own, its)
        return Floor(min_count=min(self.min_count, other.min_count), min_g2=g2)


def without_peoples(edges: Edges, *asked: str) -> Edges:
    """The edges without a nationality, ethnic or religious group, other than the `asked` terms.

    Text that describes a prejudice pairs the same words as text that holds it.
    """
    vocabulary = edges.network.vocabulary
    hidden = np.setdiff1d(vocabulary.peoples, [vocabulary.id(term) for term in asked])
    return edges[~(np.isin(edges.causes, hidden) | np.isin(edges.effects, hidden))]


def without_edges(edges: Edges, hidden: Collection[tuple[str, str]]) -> Edges:
    """The edges that are not among the `hidden` (cause, effect) pairs. No score changes."""
    return edges[~is_among(edges, hidden)] if hidden else edges


def is_among(edges: Edges, pairs: Collection[tuple[str, str]]) -> NDArray[np.bool_]:
    term_id = edges.network.vocabulary.id
    keys = [term_id(cause) << 32 | term_id(effect) for cause, effect in pairs]
    return np.isin(edges.causes.astype(np.int64) << 32 | edges.effects, keys)


def floored(edges: Edges, floor: Floor | None, *, keep: int) -> tuple[Floor, Edges]:
    """The floor and the edges that pass it. If none is given, one that leaves about `keep`.

    No fixed floor suits both a rare term and a hub, or networks a hundred times apart in size.
    A fitted one takes the highest least count that leaves enough significant edges, and raises G²
    until `keep` remain. Failing that it asks only for a repeat, or, of a few edges, for nothing.
    """
    if floor:
        return floor, floor.admit(edges)
    repeated = edges[edges.counts > 1]
    g2 = repeated.g2
    for count, share in _RUNGS:
        passing = g2[(repeated.counts >= count) & (g2 >= SIGNIFICANT_G2)]
        if len(passing) >= max(share * keep, _FEWEST_EDGES):
            kept = np.partition(passing, -keep)[-keep] if len(passing) > keep else SIGNIFICANT_G2
            floor = Floor(min_count=count, min_g2=math.floor(kept))
            return floor, repeated[(repeated.counts >= count) & (g2 >= math.floor(kept))]
    if len(edges) > keep and np.count_nonzero(g2 > 0) >= _FEWEST_EDGES:
        return Floor(min_count=2, min_g2=0), repeated[g2 >= 0]
    return Floor(), edges


def tiers(edges: Edges, floor: Floor | None, *, keep: int) -> Iterator[tuple[Floor, Edges]]:
    """What `floored` gives. Below a fitted floor, ever lower ones with the edges each adds.

    A list grows a tier at a time. Were it sorted anew under a lower floor, rare pairs would push
    out its first rows.
    """
    applied, passing = floored(edges, floor, keep=keep)
    yield applied, passing
    if floor:
        return
    left = edges[~applied.passes(edges)]
    while len(left):
        keep *= _TIER_GROWTH
        applied = applied.lowered_to(floored(edges, None, keep=keep)[0])
        if (added := applied.passes(left)).any():
            yield applied, left[added]
            left = left[~added]
