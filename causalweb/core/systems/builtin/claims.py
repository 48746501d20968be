"""What the network's claims say of two texts. docs/systems.md gives the formula."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from causalweb.core.claims.index import Bag, FoundLink, LinkIndex
from causalweb.core.network.counts import Floats
from causalweb.core.systems.protocol import Explanation, System, TextPair
from causalweb.core.text.peoples import names_a_people

# Chosen on development data.
LINK_WEIGHT, KIND_WEIGHT = 2.5, 0.3

NO_CLAIMS = "This network has no claims, only word pairs."

_SHOWN_LINKS = 3
_LOOKED_AT = 24


class ClaimWeights(NamedTuple):
    links: float
    roles: float
    kinds: float


@dataclass(frozen=True)
class ClaimEvidence:
    """What the claims give a cause text and an effect text."""

    index: LinkIndex
    cause: Bag
    effect: Bag
    weights: ClaimWeights

    @property
    def parts(self) -> tuple[float, float, float]:
        """What links add, what the roles of the texts' words add, and what their kinds add."""
        return (
            self.weights.links * self.index.support(self.cause, self.effect),
            self.weights.roles * (self.cause.role - self.effect.role),
            self.weights.kinds * (self.cause.kind - self.effect.kind),
        )

    def in_words(self) -> str:
        links, roles, kinds = self.parts
        # As in every default list, since text that describes prejudice repeats its claims.
        largest = islice(self.index.links(self.cause, self.effect), _LOOKED_AT)
        shown = (each for each in largest if not names_a_people(f"{each.cause} {each.effect}"))
        listed = "; ".join(map(self._link_in_words, islice(shown, _SHOWN_LINKS)))
        if listed:
            said = [f"Links add {links:.3f}, led by: {listed}."]
        elif links:
            said = [f"Links add {links:.3f}."]
        else:
            said = ["No link joins their words more often than chance."]
        if roles:
            said.append(f"How often claims name their words as causes or effects adds {roles:.3f}.")
        if kinds:
            said.append(f"Their kinds of noun add {kinds:.3f}.")
        return " ".join(said)

    def _link_in_words(self, link: FoundLink) -> str:
        documents = f"{link.documents:,} document{'s' * (link.documents != 1)}"
        least = "at least " * self.index.is_sample
        return f"“{link.cause}” {link.relation.verb} “{link.effect}” ({least}{documents})"


class Claims(System):
    name = "claims"
    title = "Claims"
    description = (
        "Weighs the links between concepts that have the texts' words, with prevention counting "
        "against, and how often claims name those words as causes or as effects."
    )
    reads_claims = needs_claims = True

    def score(self, pairs: Sequence[TextPair]) -> Floats:
        if not self.resources.claims:
            return np.zeros(len(pairs))
        found = self._evidence(self.resources.claims(), pairs)
        return np.array([sum(evidence.parts) for evidence in found], dtype=float)

    def explain(self, pairs: Sequence[TextPair]) -> list[Explanation]:
        if not self.resources.claims:
            return [Explanation(note=NO_CLAIMS) for _ in pairs]
        found = self._evidence(self.resources.claims(), pairs)
        return [Explanation(note=evidence.in_words()) for evidence in found]

    def _evidence(self, index: LinkIndex, pairs: Sequence[TextPair]) -> Iterator[ClaimEvidence]:
        terms, weights = self.resources.lexicon.terms, ClaimWeights(LINK_WEIGHT, 1, KIND_WEIGHT)
        bags = {text: index.read(text, terms(text)) for text in set(chain.from_iterable(pairs))}
        return (ClaimEvidence(index, bags[cause], bags[effect], weights) for cause, effect in pairs)
