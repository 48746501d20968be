from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np

from causalweb.core.network.counts import Floats
from causalweb.core.systems.protocol import Explanation, System, TextPair
from causalweb.core.text import default_lexicon

_SHOWN = 5


class _Assertion(NamedTuple):
    causes: frozenset[str]
    effects: frozenset[str]
    text: str


class ConceptNetMatch(System):
    """The paper's fuzzy match: a concept matches a text that has all its terms, in any order."""

    name = "conceptnet"
    title = "ConceptNet match"
    description = "Counts ConceptNet's causal assertions whose terms all occur in the two texts."
    uses_network = False
    learns_from = "conceptnet-train"

    def score(self, pairs: Sequence[TextPair]) -> Floats:
        return np.array([len(self._matches(*pair)) for pair in pairs], dtype=float)

    def explain(self, pairs: Sequence[TextPair]) -> list[Explanation]:
        return [Explanation(note=_in_words(self._matches(*pair))) for pair in pairs]

    def _matches(self, cause: str, effect: str) -> list[str]:
        causes, effects = _terms(cause), _terms(effect)
        return sorted(
            assertion.text
            for key in product(causes, effects)
            for assertion in self._index.get(key, ())
            if assertion.causes <= causes and assertion.effects <= effects
        )

    @cached_property
    def _index(self) -> dict[tuple[str, str], set[_Assertion]]:
        """The true assertions, each under one term of its cause and one of its effect."""
        index = defaultdict(set)
        for item in self.resources.training:
            cause, effect = item.pairs()[0]
            if item.label == "yes" and (causes := _terms(cause)) and (effects := _terms(effect)):
                assertion = _Assertion(causes, effects, f"{cause} → {effect}")
                index[min(causes), min(effects)].add(assertion)
        return index


def _terms(text: str) -> frozenset[str]:
    # Not the network's lexicon, or the figures would depend on a network that plays no part.
    return frozenset(default_lexicon().terms(text))


def _in_words(matches: list[str]) -> str:
    more = f"; and {len(matches) - _SHOWN} more" if len(matches) > _SHOWN else ""
    return f"ConceptNet says: {'; '.join(matches[:_SHOWN])}{more}." if matches else ""
