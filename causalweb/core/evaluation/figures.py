from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from causalweb.core.stats import Estimate, accuracy, auc
from causalweb.core.systems import Prediction

_UNTUNED = Estimate.undefined("no threshold has been fitted on a development set")


@dataclass(frozen=True, kw_only=True)
class Figures:
    """`covered` and `ties` count items, and one with no evidence is a tie. Pairs have an AUC."""

    n: int
    covered: int
    ties: int
    accuracy: Estimate
    accuracy_covered: Estimate
    auc: Estimate | None

    @classmethod
    def of(cls, predictions: Sequence[Prediction], labels: Sequence[str | None]) -> Self:
        credits = [found.credit(label) for found, label in zip(predictions, labels, strict=True)]
        covered = [c for c, found in zip(credits, predictions, strict=True) if found.covered]
        area, answers = None, True
        if len(predictions[0].scores) == 1:
            area = auc([p.scores[0] for p in predictions], [label == "yes" for label in labels])
            answers = predictions[0].threshold is not None
        return cls(
            n=len(predictions),
            covered=len(covered),
            ties=sum(found.tied for found in predictions),
            accuracy=accuracy(credits) if answers else _UNTUNED,
            accuracy_covered=accuracy(covered) if answers else _UNTUNED,
            auc=area,
        )

    @property
    def headline(self) -> Estimate:
        """What systems are ranked by: the AUC for pair items, and otherwise the accuracy."""
        return self.auc or self.accuracy
