"""Pair items drawn from a network's edges, so that judges can say whether they hold."""

from enum import StrEnum

import numpy as np

from causalweb.core.errors import InputError
from causalweb.core.items import PairItem
from causalweb.core.network import Counts, Edges, Role
from causalweb.core.network.counts import Integers
from causalweb.core.progress import Progress, counted, silent

_BANDS = 5
_LEANING = 2  # how many times commoner one term must be than the other


class Strata(StrEnum):
    STRENGTH = "strength"
    LEAN = "lean"


def sample_edges(
    network: Counts,
    *,
    by: Strata,
    size: int,
    min_count: int,
    seed: int,
    progress: Progress = silent,
) -> list[PairItem]:
    """`size` edges in a random order, spread evenly over the strata, each tagged with its own."""
    edges = _edges(network, min_count, progress)
    strata = _by_strength(edges) if by is Strata.STRENGTH else _by_lean(edges)
    if size < len(strata):
        raise InputError(f"Draw at least {len(strata)} edges, one for each stratum.")
    random = np.random.RandomState(seed)  # unlike a Generator's, its stream never changes
    drawn = []
    for number, (tag, places) in enumerate(strata.items()):
        if (share := len(range(number, size, len(strata)))) > len(places):
            raise InputError(
                f"The stratum {tag} has {len(places):,} edges with a count of {min_count:,} or "
                f"more, but {share:,} are needed. Draw fewer, or lower the least count."
            )
        drawn += [(edge, tag) for edge in edges[random.permutation(places)[:share]]]
    return [
        PairItem(
            key=str(key),
            cause=edge.cause,
            effect=edge.effect,
            tags=(tag,),
            note=f"count {edge.count}, strength {edge.strength:.3g}",
        )
        for key, (edge, tag) in enumerate((drawn[n] for n in random.permutation(size)), 1)
    ]


def _edges(network: Counts, min_count: int, progress: Progress) -> Edges:
    terms = len(network.vocabulary)
    parts = {-1: np.zeros((3, 0), dtype=np.int64)}
    for row in counted(network.rows(range(terms), Role.CAUSE), progress, "Reading edges", terms):
        kept = row.counts >= min_count
        causes = np.full(kept.sum(), row.term)
        parts[row.term] = np.array([causes, row.neighbours[kept], row.counts[kept]])
    causes, effects, counts = np.hstack([parts[term] for term in sorted(parts)])
    return Edges(network, causes, effects, counts)


def _by_strength(edges: Edges) -> dict[str, Integers]:
    """Fifths, from the weakest (1) to the strongest (5)."""
    bands = np.array_split(np.argsort(edges.strength, kind="stable"), _BANDS)
    return {f"strength-{number}": np.sort(band) for number, band in enumerate(bands, 1)}


def _by_lean(edges: Edges) -> dict[str, Integers]:
    """Only edges above chance count, since the lean of the others is noise."""
    ratio, real = edges.p_cause / edges.p_effect, edges.g2 > 0
    necessary, sufficient = ratio >= _LEANING, ratio <= 1 / _LEANING
    return {
        "lean-necessary": np.flatnonzero(real & necessary),
        "lean-sufficient": np.flatnonzero(real & sufficient),
        "lean-neither": np.flatnonzero(real & ~necessary & ~sufficient),
    }
