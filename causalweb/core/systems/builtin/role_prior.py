from collections.abc import Sequence
from statistics import fmean

import numpy as np

from causalweb.core.network.counts import Floats
from causalweb.core.systems.protocol import Explanation, System, TextPair
from causalweb.core.systems.termwise import role_counts


class RolePrior(System):
    name = "role-prior"
    title = "Role prior"
    description = "Knows how often each term is a cause rather than an effect, but no edge."
    is_control = True

    def score(self, pairs: Sequence[TextPair]) -> Floats:
        return np.array(
            [_score(self._share(cause), self._share(effect)) for cause, effect in pairs]
        )

    def explain(self, pairs: Sequence[TextPair]) -> list[Explanation]:
        return [Explanation(note=" ".join(map(self._in_words, pair)).strip()) for pair in pairs]

    def _share(self, text: str) -> float | None:
        """How much of its terms' evidence is as a cause. One added to each role keeps it off 0."""
        counts = role_counts(self.resources, text)
        shares = [(causes + 1) / (causes + effects + 2) for causes, effects in counts]
        return fmean(shares) if shares else None

    def _in_words(self, text: str) -> str:
        share = self._share(text)
        return "" if share is None else f"“{text}” is on the cause side {share:.0%} of the time."


def _score(cause: float | None, effect: float | None) -> float:
    if cause is None and effect is None:
        return 0.0
    return ((cause or 0.5) + 1 - (effect or 0.5)) / 2
