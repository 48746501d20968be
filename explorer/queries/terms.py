"""A term's causes and effects, in one network or in two."""

from dataclasses import dataclass

import numpy as np

from causalweb.core.network import Edge, Edges, Role, Weights, neighbours
from causalweb.core.network.floors import Floor, floored, without_peoples
from causalweb.core.network.ranking import Figure, ranked
from causalweb.core.network.search import whole_term
from causalweb.networks.counts import counts_of
from causalweb.networks.models import Network

# A fitted floor leaves about this many of a term's causes or effects, or the limit if higher.
_BEST_ATTESTED = 15


@dataclass(frozen=True)
class Neighbour(Edge):
    """An edge seen from one end. `term` is the other end."""

    term: str


@dataclass(frozen=True)
class Side:
    """A term's causes or its effects: `role` is theirs. `passing` of its `edges` pass.

    With `withholds`, some were left out for naming a people, and not for want of evidence.
    """

    term: str
    role: Role
    floor: Floor
    edges: int
    passing: int
    withholds: bool
    results: list[Neighbour]

    @property
    def top(self) -> float:
        """The largest necessity or sufficiency listed, which scales the bars."""
        return max(max(edge.necessity, edge.sufficiency) for edge in self.results)


@dataclass(frozen=True)
class Standing:
    """`rank` is None for an edge below the floor, or one that the network lacks."""

    rank: int | None = None
    count: int = 0
    strength: float = 0


@dataclass(frozen=True)
class Compared:
    role: Role
    term: str
    cause: str
    effect: str
    here: Standing
    there: Standing


def side_of(
    network: Network,
    term: str,
    role: Role,
    *,
    weights: Weights,
    floor: Floor | None,
    sort: str,
    limit: int,
) -> Side:
    edges, applied, listed = _listed(network, term, role, weights, floor, sort, limit)
    withholds = not floor and len(listed) < len(applied.admit(edges))
    results = [Neighbour(**vars(edge), term=getattr(edge, role)) for edge in listed[:limit]]
    return Side(term, role, applied, len(edges), len(listed), withholds, results)


def compare(
    networks: tuple[Network, Network],
    term: str,
    role: Role,
    *,
    weights: Weights,
    floor: Floor | None,
    sort: str,
    limit: int,
) -> list[Compared]:
    """The first `limit` neighbours in either network, with where each stands in both."""
    lists = [
        _listed(n, whole_term(counts_of(n), term), role, weights, floor, sort, limit)
        for n in networks
    ]
    tops = [
        (rank, getattr(edge, role))
        for _, _, listed in lists
        for rank, edge in enumerate(listed[:limit])
    ]
    others = list(dict.fromkeys(other for _, other in sorted(tops, key=lambda top: top[0])))
    here, there = (_standings(edges, listed, role, others) for edges, _, listed in lists)
    return [
        Compared(
            role=role,
            term=other,
            cause=other if role is Role.CAUSE else term,
            effect=term if role is Role.CAUSE else other,
            here=here.get(other, Standing()),
            there=there.get(other, Standing()),
        )
        for other in others
    ]


def _listed(
    network: Network,
    term: str,
    role: Role,
    weights: Weights,
    floor: Floor | None,
    sort: str,
    limit: int,
) -> tuple[Edges, Floor, Edges]:
    """All edges to neighbours in this role, the floor, and those that pass it in order."""
    own_role = Role.EFFECT if role is Role.CAUSE else Role.CAUSE
    edges = neighbours(counts_of(network), term, own_role, weights)
    listable = edges if floor else without_peoples(edges, term)
    floor, passing = floored(listable, floor, keep=max(limit, _BEST_ATTESTED))
    return edges, floor, ranked(passing, Figure(sort))


def _standings(edges: Edges, listed: Edges, role: Role, terms: list[str]) -> dict[str, Standing]:
    vocabulary = edges.network.vocabulary
    ids = [vocabulary.id(term) for term in terms]
    in_all, in_list = (e.causes if role is Role.CAUSE else e.effects for e in (edges, listed))
    ranks = {vocabulary[in_list[n]]: int(n) + 1 for n in np.flatnonzero(np.isin(in_list, ids))}
    found = {getattr(edge, role): edge for edge in edges[np.isin(in_all, ids)]}
    return {t: Standing(ranks.get(t), edge.count, edge.strength) for t, edge in found.items()}
