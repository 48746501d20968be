"""Necessity, sufficiency and causal strength: equations 1 to 6 of Luo et al. 2016."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from causalweb.core.errors import InputError
from causalweb.core.network.counts import UNKNOWN, Counts, Floats, Integers, Role, pair_counts
from causalweb.core.network.memory import Network
from causalweb.core.progress import Progress

_EDGES_AT_ONCE = 500_000


@dataclass(frozen=True, kw_only=True)
class Weights:
    """λ weighs necessity against sufficiency; α holds common terms down."""

    lambda_: float = 0.9
    alpha: float = 0.66

    def __post_init__(self) -> None:
        for name, value in (("lambda", self.lambda_), ("alpha", self.alpha)):
            if not 0 <= value <= 1:
                raise InputError(f"{name} must be a number from 0 to 1, not {value}.")


DEFAULT_WEIGHTS = Weights()


@dataclass(frozen=True)
class Edge:
    cause: str
    effect: str
    count: int
    necessity: float
    sufficiency: float
    strength: float


@dataclass(frozen=True, eq=False)
class Edges:
    """Many edges that a network has, as arrays. Index it to choose some; iterate for `Edge`s."""

    network: Counts
    causes: Integers
    effects: Integers
    counts: Integers
    weights: Weights = DEFAULT_WEIGHTS

    def __len__(self) -> int:
        return len(self.counts)

    def __getitem__(self, which: Integers | NDArray[np.bool_] | slice) -> Self:
        return replace(
            self, causes=self.causes[which], effects=self.effects[which], counts=self.counts[which]
        )

    def __iter__(self) -> Iterator[Edge]:
        terms = self.network.vocabulary
        figures = (self.counts, self.necessity, self.sufficiency, self.strength)
        for cause, effect, *values in zip(self.causes, self.effects, *figures, strict=True):
            yield Edge(terms[cause], terms[effect], *(value.item() for value in values))

    @property
    def p_cause(self) -> Floats:
        return self.network.marginals.causes[self.causes] / self.network.marginals.total

    @property
    def p_effect(self) -> Floats:
        return self.network.marginals.effects[self.effects] / self.network.marginals.total

    @property
    def p_pair(self) -> Floats:
        return self.counts / self.network.marginals.total

    @property
    def necessity(self) -> Floats:
        return self.p_pair / (self.p_cause**self.weights.alpha * self.p_effect)

    @property
    def sufficiency(self) -> Floats:
        return self.p_pair / (self.p_cause * self.p_effect**self.weights.alpha)

    @property
    def strength(self) -> Floats:
        weight = self.weights.lambda_
        return self.necessity**weight * self.sufficiency ** (1 - weight)

    @property
    def g2(self) -> Floats:
        """The log-likelihood ratio G², negative for a pair seen less often than chance gives."""
        both, cause, effect = self.p_pair, self.p_cause, self.p_effect
        cells = _x_log_x(both, cause - both, effect - both, 1 - cause - effect + both)
        margins = _x_log_x(cause, 1 - cause, effect, 1 - effect)
        return 2 * self.network.marginals.total * (cells - margins) * np.sign(both - cause * effect)


def neighbours(network: Counts, term: str, role: Role, weights: Weights = DEFAULT_WEIGHTS) -> Edges:
    """The edges in which the term has this role: as a cause, those to its effects."""
    term_id = network.vocabulary.id(term)
    row = None if term_id == UNKNOWN else next(network.rows([term_id], role), None)
    others, counts = (row.neighbours, row.counts) if row else np.zeros((2, 0), dtype=np.int64)
    own = np.full(len(others), term_id)
    causes, effects = (own, others) if role is Role.CAUSE else (others, own)
    return Edges(network, causes, effects, counts, weights)


def all_edges(network: Network, progress: Progress, step: str) -> Iterator[Edges]:
    """Every edge, by cause and then by effect, few enough at a time to compute with."""
    cells = network.counts.tocoo(copy=False)
    edges = Edges(network, cells.row, cells.col, cells.data)
    for start in range(0, len(edges), _EDGES_AT_ONCE):
        progress(step, start, len(edges))
        yield edges[start : start + _EDGES_AT_ONCE]


def find_edge(network: Counts, cause: str, effect: str, weights: Weights = DEFAULT_WEIGHTS) -> Edge:
    """The edge between two terms. One that was never seen has 0 for every figure."""
    causes, effects = (np.array([network.vocabulary.id(term)]) for term in (cause, effect))
    counts = pair_counts(network, causes, effects)
    seen = Edges(network, causes, effects, counts, weights)[counts > 0]
    return next(iter(seen), Edge(cause, effect, 0, 0.0, 0.0, 0.0))


def _x_log_x(*shares: Floats) -> Floats:
    return np.sum([share * np.log(np.where(share > 0, share, 1)) for share in shares], axis=0)
