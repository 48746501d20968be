"""A system's prediction for an item, and how it is asked for one."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from causalweb.core.errors import InputError, quoted
from causalweb.core.items import AnyItem, Kind
from causalweb.core.network import Weights
from causalweb.core.progress import Progress, silent
from causalweb.core.systems.protocol import Explanation, Scores, System, TermPair

# Equal sums, taken in another order, differ in their last digits.
TIE_TOLERANCE = 1e-12

_BATCH = 10_000
_SLOW_BATCH = 32


@dataclass(frozen=True)
class Prediction:
    """A system's scores for an item, and perhaps why: one of each for each of `item.pairs()`."""

    scores: Scores
    threshold: float | None = None
    explanations: tuple[Explanation, ...] = ()

    @classmethod
    def from_json(cls, record: Mapping[str, Any]) -> Self:
        """The inverse of `asdict`, after a trip through JSON."""
        reasons = explanations_from(record["explanations"])
        return cls(tuple(record["scores"]), record["threshold"], reasons)

    @property
    def covered(self) -> bool:
        """False means no evidence."""
        return any(self.scores)

    @property
    def tied(self) -> bool:
        """Whether both answers have the same score, as they do when there is no evidence."""
        return len(self.scores) == 2 and math.isclose(*self.scores, rel_tol=TIE_TOLERANCE)

    @property
    def answer(self) -> str | None:
        """The system's pick. A tie has none, nor has a pair item without a threshold."""
        if len(self.scores) == 2:
            return None if self.tied else "1" if self.scores[0] > self.scores[1] else "2"
        # Bare answers are scored around a threshold of 0, so there a 0 says neither.
        if self.threshold is None or self.scores[0] == self.threshold == 0:
            return None
        return "yes" if self.scores[0] > self.threshold else "no"

    def at(self, threshold: float | None) -> Self:
        """The prediction with a tuned threshold in place of the system's own, if one is given."""
        return self if threshold is None else replace(self, threshold=threshold)

    def with_pairs(self, most: int) -> Self:
        """The prediction with only the largest of the term pairs behind each score."""
        reasons = (replace(why, pairs=why.pairs[:most]) for why in self.explanations)
        return replace(self, explanations=tuple(reasons))

    def credit(self, label: str | None) -> float:
        """1 for the right answer, 0 for the wrong one, and ½ for none."""
        return 0.5 if (answer := self.answer) is None else float(answer == label)


def explanations_from(records: Sequence[Mapping[str, Any]]) -> tuple[Explanation, ...]:
    return tuple(
        Explanation(
            tuple(why["cause_terms"]),
            tuple(why["effect_terms"]),
            tuple(TermPair(**pair) for pair in why["pairs"]),
            why["note"],
        )
        for why in records
    )


def default_weights(kind: Kind | str) -> Weights:
    """The paper's λ: direction has no reason to favour necessity over sufficiency."""
    return Weights(lambda_=0.5) if kind == Kind.DIRECTION else Weights()


def predict(
    system: System, items: Sequence[AnyItem], *, explain: bool = False, progress: Progress = silent
) -> list[Prediction]:
    """The system's prediction for each item. It is not shown their labels, tags, notes or votes."""
    if strange := {item.kind for item in items} - system.kinds:
        raise InputError(f"The system {system.name} does not answer {min(strange)} items.")
    size = batch_size(system, len(items))
    predictions: list[Prediction] = []
    for start in range(0, len(items), size):
        progress(f"Scoring with {system.title}", start, len(items))
        batch = items[start : start + size]
        shown = as_seen_by(system, batch)
        reasons = system.explain_items(shown) if explain else [()] * len(batch)
        predictions += [
            Prediction(_checked(scores, item, system), system.threshold, why)
            for item, scores, why in zip(batch, system.score_items(shown), reasons, strict=True)
        ]
    return predictions


def batch_size(system: System, items: int) -> int:
    if system.reads_labels:
        return max(items, 1)
    return _SLOW_BATCH if system.is_slow else _BATCH


def as_seen_by(system: System, items: Sequence[AnyItem]) -> Sequence[AnyItem]:
    if system.reads_labels:
        return items
    return [replace(item, label=None, tags=(), note="", votes={}) for item in items]


def _checked(scores: Scores, item: AnyItem, system: System) -> Scores:
    if len(scores) != len(item.pairs()) or not all(map(math.isfinite, scores)):
        raise InputError(
            f"The system {system.name} gave the scores {quoted(scores)} to item "
            f"{quoted(item.key)}. It must give a finite number for each of the item's pairs."
        )
    return scores
