"""Ordering edges: by one of their figures, or by their lean as in the paper's Table 2."""

from collections import Counter
from enum import StrEnum

import numpy as np
from scipy import sparse

from causalweb.core.network.strength import Edges


class Figure(StrEnum):
    COUNT = "count"
    NECESSITY = "necessity"
    SUFFICIENCY = "sufficiency"
    STRENGTH = "strength"


class Lean(StrEnum):
    NECESSARY = "necessary"
    SUFFICIENT = "sufficient"


def ranked(edges: Edges, by: Figure = Figure.STRENGTH) -> Edges:
    """The largest figure first. Ties go to the larger count, and then keep their order."""
    figures = edges.counts if by is Figure.COUNT else getattr(edges, by)
    return edges[np.lexsort((-edges.counts, -figures))]


def leaning(edges: Edges, lean: Lean, *, limit: int, per_term: int) -> Edges:
    """The edges that lean furthest this way, with no cause or effect in over `per_term` of them.

    Necessity over sufficiency is (p(cause) / p(effect)) ** (1 - α), so the order is that of the
    terms' totals, whatever the weights. Uncapped, the commonest cause would fill one list and the
    commonest effect the other.
    """
    above, below = edges.p_cause, edges.p_effect
    ratios = above / below if lean is Lean.NECESSARY else below / above
    order = np.lexsort((-edges.counts, -ratios))
    order = order[ratios[order] > 1]
    as_cause, as_effect = Counter[int](), Counter[int]()
    chosen: list[int] = []
    for place in order:
        cause, effect = edges.causes[place], edges.effects[place]
        if as_cause[cause] < per_term and as_effect[effect] < per_term:
            as_cause[cause] += 1
            as_effect[effect] += 1
            chosen.append(place)
        if len(chosen) >= limit:
            break
    return edges[np.array(chosen[:limit], dtype=np.int64)]


def one_way(edges: Edges, *, among: Edges) -> Edges:
    """Without the edges whose reverse is `among` those given with over half their count.

    Words that merely keep company, such as "come" and "go", stand on both sides of a cue alike.
    """
    among = among[np.isin(among.effects, edges.causes) & np.isin(among.causes, edges.effects)]
    if not len(among):
        return edges
    shape = (len(edges.network.vocabulary),) * 2
    reverse = sparse.csr_array((among.counts, (among.effects, among.causes)), shape=shape)
    return edges[edges.counts >= 2 * reverse[edges.causes, edges.effects]]
