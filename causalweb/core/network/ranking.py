"""Ordering edges: by one of their figures, or by their lean as in the paper's Table 2."""

from collections import Counter
from enum import StrEnum

import numpy as np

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
    order = np.lexsort((-edges.counts, -ratios))[: np.count_nonzero(ratios > 1)]
    causes, effects = edges.causes[order].tolist(), edges.effects[order].tolist()
    as_cause, as_effect = Counter[int](), Counter[int]()
    chosen: list[int] = []
    for place, (cause, effect) in enumerate(zip(causes, effects, strict=True)):
        if len(chosen) == limit:
            break
        if as_cause[cause] < per_term and as_effect[effect] < per_term:
            as_cause[cause] += 1
            as_effect[effect] += 1
            chosen.append(place)
    return edges[order[chosen]]


def one_way(edges: Edges, *, among: Edges) -> Edges:
    """Without the edges whose reverse is `among` those given with over half their count.

    Words that merely keep company, such as "come" and "go", stand on both sides of a cue alike.
    """
    size = len(edges.network.vocabulary)
    _, own, reverse = np.intersect1d(
        edges.causes.astype(np.int64) * size + edges.effects,
        among.effects.astype(np.int64) * size + among.causes,
        assume_unique=True,
        return_indices=True,
    )
    kept = np.ones(len(edges), dtype=bool)
    kept[own] = edges.counts[own] >= 2 * among.counts[reverse]
    return edges[kept]
