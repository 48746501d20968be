import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from causalweb.core.items import AnyItem
from causalweb.core.systems.protocol import System


@dataclass(frozen=True)
class Prediction:
    """A system's scores for an item, one for each of `item.pairs()`."""

    scores: tuple[float, ...]

    @property
    def covered(self) -> bool:
        return any(self.scores)

    @property
    def answer(self) -> str | None:
        """The higher score's answer. A tie has none, nor has a pair item without a threshold."""
        # Equal sums, taken in another order, differ in their last digits.
        if len(self.scores) == 1 or math.isclose(self.scores[0], self.scores[1], rel_tol=1e-12):
            return None
        return "1" if self.scores[0] > self.scores[1] else "2"


def predict(system: System, items: Sequence[AnyItem]) -> list[Prediction]:
    pairs = [item.pairs() for item in items]
    scores = iter(system.score([pair for own in pairs for pair in own]).tolist())
    return [Prediction(tuple(islice(scores, len(own)))) for own in pairs]
