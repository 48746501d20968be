"""Paths of one to three links, which is as long as people's causal chains get (Grivaz 2012)."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass

import numpy as np

from causalweb.core.network.counts import Counts, Floats, Role, pair_counts
from causalweb.core.network.floors import Floor, floored, is_among, without_edges, without_peoples
from causalweb.core.network.strength import Edge, Edges, neighbours

# Chains of three start with one of this many links, and end with one of as many.
BEAM = 100

_BEST_ATTESTED = 50
_CHAINS_PER_TERM = 2


@dataclass(frozen=True)
class Chain:
    links: tuple[Edge, ...]
    score: float

    @property
    def terms(self) -> tuple[str, ...]:
        return (self.links[0].cause, *(link.effect for link in self.links))

    @property
    def counts(self) -> tuple[int, ...]:
        return tuple(link.count for link in self.links)


@dataclass(frozen=True)
class Chains:
    floor: Floor
    results: list[Chain]


def find_chains(
    network: Counts,
    cause: str,
    effect: str,
    *,
    limit: int,
    floor: Floor | None = None,
    hidden: Collection[tuple[str, str]] = (),
) -> Chains:
    """Up to `limit` chains of each length: the shortest first, and then the strongest.

    A chain's score is that of its weakest link. The floor does not apply to the direct edge. If
    none is given, it is fitted to the end with less evidence, and no chain passes through a people.
    None has an edge that is `hidden`.
    """
    ends = [network.vocabulary.id(term) for term in (cause, effect)]
    out, into = neighbours(network, cause, Role.CAUSE), neighbours(network, effect, Role.EFFECT)
    out, into = without_edges(out, hidden), without_edges(into, hidden)
    direct = out[out.effects == ends[1]]
    out, into = out[~np.isin(out.effects, ends)], into[~np.isin(into.causes, ends)]
    if floor is None:
        out, into = without_peoples(out, cause), without_peoples(into, effect)
        fitted = (floored(edges, None, keep=_BEST_ATTESTED)[0] for edges in (out, into))
        floor = min(fitted, key=lambda each: (each.min_count, each.min_g2 or 0))
    first, last = floor.admit(out), floor.admit(into)
    _, starts, finishes = np.intersect1d(first.effects, last.causes, return_indices=True)
    paths = (direct,), (first[starts], last[finishes]), _three_links(first, last, floor, hidden)
    return Chains(floor, [chain for links in paths for chain in _strongest(links, limit)])


def link_scores(edges: Edges) -> Floats:
    """A link's count over the geometric mean of its terms' totals, from 0 to 1.

    A hub such as "make" is linked to everything, but each link is a sliver of its total. Causal
    strength would instead reward a detour through a very rare word.
    """
    return edges.p_pair / np.sqrt(edges.p_cause * edges.p_effect)


def _three_links(
    first: Edges, last: Edges, floor: Floor, hidden: Collection[tuple[str, str]]
) -> tuple[Edges, ...]:
    first, last = (e[np.argsort(-link_scores(e), kind="stable")[:BEAM]] for e in (first, last))
    out, into = np.indices((len(first), len(last))).reshape(2, -1)
    causes, effects = first.effects[out], last.causes[into]
    middle = Edges(first.network, causes, effects, pair_counts(first.network, causes, effects))
    kept = floor.passes(middle) & (causes != effects) & ~is_among(middle, hidden)
    return first[out[kept]], middle[kept], last[into[kept]]


def _strongest(links: tuple[Edges, ...], limit: int) -> Iterator[Chain]:
    """From each chain's first link, second link and so on. No term may fill the list."""
    scores = np.array([link_scores(edges) for edges in links])
    weakest = scores.min(axis=0)
    used, found = Counter[int](), 0
    for place in np.lexsort((-scores.prod(axis=0), -weakest)):
        through = [int(edges.causes[place]) for edges in links[1:]]
        if all(used[term] < _CHAINS_PER_TERM for term in through):
            used.update(through)
            steps = tuple(edge for edges in links for edge in edges[place : place + 1])
            yield Chain(steps, float(weakest[place]))
            if (found := found + 1) == limit:
                return
