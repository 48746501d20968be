"""The network's evidence, spread over similar terms. docs/systems.md gives the formula."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, cast

import numpy as np

from causalweb.core.claims.index import Bag, LinkIndex
from causalweb.core.network import Edges, pair_counts
from causalweb.core.network.counts import Floats, Integers
from causalweb.core.pretrained import TermSpace, load_encoder
from causalweb.core.pretrained.space import Near
from causalweb.core.systems.builtin.claims import ClaimEvidence, ClaimWeights
from causalweb.core.systems.builtin.pretrained import PretrainedSystem
from causalweb.core.systems.protocol import Explanation, Resources, TermPair, TextPair

# Chosen on development data.
NEAR_A_TEXT, TEXT_SPREAD = 32, 0.1
NEAR_A_TERM, TERM_SPREAD = 10, 0.2
EDGE_PRIOR, EDGE_WEIGHT = 2, 1.5
ROLE_PRIOR, ROLE_WEIGHT = 50, 0.06
CLAIM_WEIGHTS = ClaimWeights(links=1, roles=0.06, kinds=0.03)

_TERMS_A_TEXT = 100
_PAIRS_AT_ONCE = 64
_SHOWN_EDGES = 15


class _Text(NamedTuple):
    """A text's own terms and vector, and the terms that it is taken for, with their shares.

    `bag` has those terms as the network's claims know them, if it has claims.
    """

    terms: tuple[str, ...]
    vector: Floats
    ids: Integers
    shares: Floats
    bag: Bag | None


@dataclass(frozen=True)
class Evidence:
    """The parts of a score. `adds` is what each of the `edges` gives."""

    terms: tuple[tuple[str, ...], tuple[str, ...]]
    similarity: float
    edges: Edges
    adds: Floats
    roles: float
    claims: ClaimEvidence | None

    @property
    def from_network(self) -> float:
        return float(self.adds.sum()) + self.roles + (sum(self.claims.parts) if self.claims else 0)

    def leading_edges(self, scale: float = 1) -> tuple[TermPair, ...]:
        best = np.argsort(-self.adds, kind="stable")[:_SHOWN_EDGES]
        return tuple(
            TermPair(edge.cause, edge.effect, edge.count, scale * float(adds))
            for edge, adds in zip(self.edges[best], self.adds[best], strict=True)
        )


class Generalised(PretrainedSystem):
    name = "generalised"
    title = "Generalised strength"
    description = "Adds to the texts' similarity the edges and links between terms like theirs."
    needs_space = reads_claims = True
    runs = ("encoder",)

    def score(self, pairs: Sequence[TextPair]) -> Floats:
        return np.array([found.similarity + found.from_network for found in self.evidence(pairs)])

    def explain(self, pairs: Sequence[TextPair]) -> list[Explanation]:
        return [
            Explanation(*found.terms, found.leading_edges(), _in_words(found))
            for found in self.evidence(pairs)
        ]

    def evidence(self, pairs: Sequence[TextPair]) -> Iterator[Evidence]:
        index = self.resources.claims() if self.resources.claims else None
        for start in range(0, len(pairs), _PAIRS_AT_ONCE):
            batch = pairs[start : start + _PAIRS_AT_ONCE]
            texts = list(dict.fromkeys(text for pair in batch for text in pair))
            read = dict(zip(texts, self._read(texts, index), strict=True))
            yield from self._weigh([(read[cause], read[effect]) for cause, effect in batch], index)

    def _read(self, texts: list[str], index: LinkIndex | None) -> Iterator[_Text]:
        vectors = load_encoder(self.resources.models.encoder).encode(texts)
        terms = [self.resources.lexicon.terms(text) for text in texts]
        name = self.resources.counts.vocabulary.__getitem__
        for k, (ids, shares) in enumerate(_mixes(self.resources, terms, vectors)):
            mix = dict(zip(map(name, ids.tolist()), shares.tolist(), strict=True))
            bag = index.read_mix(texts[k], mix) if index else None
            yield _Text(terms[k], vectors[k], ids, shares, bag)

    def _weigh(
        self, pairs: list[tuple[_Text, _Text]], index: LinkIndex | None
    ) -> Iterator[Evidence]:
        network = self.resources.counts
        causes = [np.repeat(cause.ids, len(effect.ids)) for cause, effect in pairs]
        effects = [np.tile(effect.ids, len(cause.ids)) for cause, effect in pairs]
        counts = pair_counts(network, np.concatenate(causes), np.concatenate(effects))
        split = np.split(counts, np.cumsum([len(ids) for ids in causes]))
        for k, (cause, effect) in enumerate(pairs):
            edges = Edges(network, causes[k], effects[k], split[k])
            expected = edges.p_cause * edges.p_effect * network.marginals.total
            lift = np.log((edges.counts + EDGE_PRIOR) / (expected + EDGE_PRIOR))
            adds = EDGE_WEIGHT * np.outer(cause.shares, effect.shares).ravel() * lift
            claims = None
            if index and cause.bag and effect.bag:
                claims = ClaimEvidence(index, cause.bag, effect.bag, CLAIM_WEIGHTS)
            yield Evidence(
                terms=(cause.terms, effect.terms),
                similarity=float((cause.vector * effect.vector).sum()),
                edges=edges[lift > 0],
                adds=adds[lift > 0],
                roles=ROLE_WEIGHT * (self._lean(cause) - self._lean(effect)),
                claims=claims,
            )

    def _lean(self, text: _Text) -> float:
        """The log of how much more often its terms are causes than effects."""
        totals = self.resources.counts.marginals
        odds = (totals.causes[text.ids] + ROLE_PRIOR) / (totals.effects[text.ids] + ROLE_PRIOR)
        return float(text.shares @ np.log(odds))


def _mixes(
    resources: Resources, terms: Sequence[Sequence[str]], vectors: Floats
) -> list[tuple[Integers, Floats]]:
    """Given each text's terms and vector, the terms that it is taken for, and their shares."""
    space, known = cast(TermSpace, resources.space), resources.counts.vocabulary
    ids = [[known.id(term) for term in own if term in known] for own in terms]
    near = space.near_terms(sorted({term for own in ids for term in own}), NEAR_A_TERM)
    wholes = space.near(vectors, NEAR_A_TEXT)
    return [
        _taken_for(whole, [near[t] for t in own]) for whole, own in zip(wholes, ids, strict=True)
    ]


def _taken_for(whole: Near, words: list[Near]) -> tuple[Integers, Floats]:
    """Half goes to the terms near the whole text, and half to those near each of its terms."""
    shares: Counter[int] = Counter()
    sources = [(whole, TEXT_SPREAD, 1 / 2), *((w, TERM_SPREAD, 1 / 2 / len(words)) for w in words)]
    for near, spread, share in sources:
        weights = np.exp(near.similarities / spread)
        shares.update(dict(zip(near.ids.tolist(), share * weights / weights.sum(), strict=True)))
    kept = dict(shares.most_common(_TERMS_A_TEXT))
    return np.array(list(kept), dtype=np.int64), np.array(list(kept.values()), dtype=float)


def _in_words(found: Evidence) -> str:
    return (
        f"The texts' similarity gives {found.similarity:.3f}. The edges between their terms and "
        f"terms inferred to be like them, {len(found.edges):,} in all, add {found.adds.sum():.3f}. "
        f"How often those terms are causes or effects adds {found.roles:.3f}."
    ) + (f" {found.claims.in_words()}" if found.claims else "")
