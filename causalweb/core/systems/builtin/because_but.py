from collections.abc import Sequence

import numpy as np

from causalweb.core.classifier import COMBINED, Classifier, Examples
from causalweb.core.network import Weights
from causalweb.core.network.counts import Floats
from causalweb.core.systems.protocol import Explanation, Resources, System, TextPair

_SHOWN = 8


class BecauseBut(System):
    """The classifier of Grivaz 2012, §4.5, with the features that need no WordNet folder."""

    name = "because-but"
    title = "Because or but"
    description = 'Boosted one-level trees that tell clauses linked by "because" from "but".'
    uses_network = False
    is_slow = True
    learns_from = "because-but"
    training_hint = "Make that under Experiments, or with train_classifier."

    def __init__(self, resources: Resources, weights: Weights) -> None:
        super().__init__(resources, weights)
        self._classifier = Classifier.train(COMBINED, Examples.of(resources.training))
        self.threshold = -self._classifier.stumps.bias

    def score(self, pairs: Sequence[TextPair]) -> Floats:
        return np.array([self._classifier.score(*pair) for pair in pairs], dtype=float)

    def explain(self, pairs: Sequence[TextPair]) -> list[Explanation]:
        return [Explanation(note=_in_words(self._classifier.reasons(*pair))) for pair in pairs]


def _in_words(reasons: list[tuple[str, float]]) -> str:
    shown = [f"{feature} ({weight:+.2f})" for feature, weight in reasons[:_SHOWN]]
    if rest := reasons[_SHOWN:]:
        shown.append(f"and {len(rest)} more ({sum(weight for _, weight in rest):+.2f})")
    return f'Weights for "because": {"; ".join(shown)}.' if reasons else ""
