"""The edges that a network has between terms like two given ones."""

from dataclasses import dataclass

import numpy as np

from causalweb.core.network import Counts, Edges, pair_counts
from causalweb.core.pretrained.space import TermSpace

_SIMILAR_TERMS = 20


@dataclass(frozen=True)
class NearEdge:
    """`similarity` is the cosine of the two causes times that of the two effects."""

    cause: str
    effect: str
    count: int
    similarity: float


def nearest_edges(counts: Counts, space: TermSpace, cause: str, effect: str) -> list[NearEdge]:
    """The edges between terms like these two that are above chance, the most similar first."""
    terms = counts.vocabulary
    ends = [terms.id(cause), terms.id(effect)]
    near = space.near_terms(ends, _SIMILAR_TERMS)
    first, second = (near[end] for end in ends)
    causes, effects = (grid.ravel() for grid in np.meshgrid(first.ids, second.ids, indexing="ij"))
    similarities = np.outer(first.similarities, second.similarities).ravel()
    edges = Edges(counts, causes, effects, pair_counts(counts, causes, effects))
    # Two alike terms stand in for each other, which would offer the edge's reverse as its like.
    is_turned = (causes == ends[1]) | (effects == ends[0])
    kept = np.flatnonzero((edges.p_pair > edges.p_cause * edges.p_effect) & ~is_turned)
    return [
        NearEdge(terms[causes[k]], terms[effects[k]], int(edges.counts[k]), float(similarities[k]))
        for k in kept[np.argsort(-similarities[kept], kind="stable")]
    ]
