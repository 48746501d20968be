"""Systems that add up a figure over the pairs of terms of two texts."""

from abc import abstractmethod
from collections.abc import Sequence
from itertools import product
from weakref import WeakKeyDictionary

import numpy as np

from causalweb.core.network import Edges, pair_counts
from causalweb.core.network.counts import Counts, Floats, Integers
from causalweb.core.systems.protocol import Explanation, System, TermPair, TextPair

Terms = tuple[str, ...]

# The same texts come again at once: for the explanation, the next system, or the next λ of a sweep.
_last_asked: WeakKeyDictionary[Counts, tuple[list[tuple[Terms, Terms]], Integers]]
_last_asked = WeakKeyDictionary()


class TermwiseSystem(System):
    @abstractmethod
    def weigh(self, edges: Edges) -> Floats:
        """The figure of each edge."""

    def divisor(self, causes: Integers, effects: Integers) -> Integers:
        """What the sum is divided by, given how many terms the two texts have."""
        return causes + effects

    def score(self, pairs: Sequence[TextPair]) -> Floats:
        owners, _, scores = self._parts(self._terms(pairs))
        return np.bincount(owners, weights=scores, minlength=len(pairs)).astype(float)

    def explain(self, pairs: Sequence[TextPair]) -> list[Explanation]:
        terms = self._terms(pairs)
        owners, edges, scores = self._parts(terms)
        order = np.argsort(-scores, kind="stable")
        found: list[list[TermPair]] = [[] for _ in pairs]
        for owner, edge, score in zip(owners[order], edges[order], scores[order], strict=True):
            found[owner].append(TermPair(edge.cause, edge.effect, edge.count, float(score)))
        return [
            Explanation(*both, tuple(behind)) for both, behind in zip(terms, found, strict=True)
        ]

    def _terms(self, pairs: Sequence[TextPair]) -> list[tuple[Terms, Terms]]:
        terms = self.resources.lexicon.terms
        return [(terms(cause), terms(effect)) for cause, effect in pairs]

    def _parts(self, terms: list[tuple[Terms, Terms]]) -> tuple[Integers, Edges, Floats]:
        """Every edge within a pair of texts: which pair it is in, and what it adds to its score."""
        network = self.resources.counts
        owners, causes, effects, counts = _term_pairs(network, terms)
        owners = owners[counts > 0]
        edges = Edges(network, causes, effects, counts, self.weights)[counts > 0]
        sizes = np.array([(len(c), len(e)) for c, e in terms], dtype=np.int64).reshape(-1, 2)
        return owners, edges, self.weigh(edges) / self.divisor(*sizes[owners].T)


def _term_pairs(network: Counts, terms: list[tuple[Terms, Terms]]) -> Integers:
    """Four rows: the pair of texts that each pair of terms is in, its two ids, and its count."""
    if (last := _last_asked.get(network)) and last[0] == terms:
        return last[1]
    term_id = network.vocabulary.id
    triples = [
        (owner, cause, effect)
        for owner, (causes, effects) in enumerate(terms)
        for cause, effect in product(map(term_id, causes), map(term_id, effects))
    ]
    ids = np.array(triples, dtype=np.int64).reshape(-1, 3).T
    found = np.vstack([ids, pair_counts(network, ids[1], ids[2])])
    _last_asked[network] = terms, found
    return found


class CausalStrength(TermwiseSystem):
    """Equation 7 of Luo et al. 2016."""

    name = "cs"
    title = "Causal strength"
    description = "Adds up necessity and sufficiency, mixed by λ, over the pairs of terms."
    uses_weights = True

    def weigh(self, edges: Edges) -> Floats:
        return edges.strength


class PointwiseMutualInformation(TermwiseSystem):
    name = "pmi"
    title = "PMI"
    description = "Averages how far above chance the pairs of terms occur, in bits."

    def weigh(self, edges: Edges) -> Floats:
        # Below chance counts as 0, or a pair that was seen would lose to one that never was.
        return np.log2(edges.p_pair / (edges.p_cause * edges.p_effect)).clip(min=0)

    def divisor(self, causes: Integers, effects: Integers) -> Integers:
        return causes * effects


class EffectGivenCause(TermwiseSystem):
    """This and the next are the baselines of the paper's Table 4."""

    name = "p-effect"
    title = "p(effect | cause)"
    description = "Adds up, over the pairs of terms, the effect's share of what the cause leads to."

    def weigh(self, edges: Edges) -> Floats:
        return edges.p_pair / edges.p_cause


class CauseGivenEffect(TermwiseSystem):
    name = "p-cause"
    title = "p(cause | effect)"
    description = "Adds up, over the pairs of terms, the cause's share of what leads to the effect."

    def weigh(self, edges: Edges) -> Floats:
        return edges.p_pair / edges.p_effect
