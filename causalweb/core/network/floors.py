"""Evidence floors. Most edges are seen once, and every score puts such rare pairs first."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from causalweb.core.network.strength import Edges

# Chance passes this G² less than once in a thousand times.
SIGNIFICANT_G2 = 11

_ENOUGH_EDGES = 5


@dataclass(frozen=True, kw_only=True)
class Floor:
    """The least count, and the least G², that an edge needs in order to be listed."""

    min_count: int = 1
    min_g2: float | None = None

    def passes(self, edges: Edges) -> NDArray[np.bool_]:
        passing = edges.counts >= self.min_count
        if self.min_g2 is not None:
            passing[passing.copy()] = edges[passing].g2 >= self.min_g2
        return passing

    def admit(self, edges: Edges) -> Edges:
        return edges[self.passes(edges)]


def fit_floor(edges: Edges, *, keep: int, counts: Sequence[int] = (3, 2)) -> Floor:
    """A floor that leaves about the `keep` best attested edges.

    No fixed floor suits both a rare term and a hub, or networks a hundred times apart in size.
    This one takes the first of `counts` that leaves enough significant edges, and raises G² until
    `keep` remain. Where edges are so few that all can be read, or none stands out, there is none.
    """
    repeated = edges[edges.counts >= counts[-1]]
    g2 = repeated.g2
    for count in counts:
        passing = g2[(repeated.counts >= count) & (g2 >= SIGNIFICANT_G2)]
        if len(passing) > keep:
            return Floor(min_count=count, min_g2=math.floor(np.partition(passing, -keep)[-keep]))
        if len(passing) >= _ENOUGH_EDGES:
            return Floor(min_count=count, min_g2=SIGNIFICANT_G2)
    if len(edges) > keep and (g2 > 0).any():
        return Floor(min_count=counts[-1], min_g2=0)
    return Floor()
