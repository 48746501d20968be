"""How far each system leans toward one answer, item by item."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from annotate.findings.predictions import ByItem, predictions_by_system
from annotate.findings.queries import JudgedStudy


@dataclass(frozen=True)
class Margins:
    """By item: above 0 for the kind's first answer, below for its second, and 0 for a tie.

    `matched` says that the system had no threshold of its own.
    """

    by_item: dict[str, float]
    matched: bool = False


def margins_by_system(judged: JudgedStudy) -> dict[str, Margins]:
    found = predictions_by_system(judged)
    return {title: _margins(judged, by_item) for title, by_item in found.items() if by_item}


def _margins(judged: JudgedStudy, predictions: ByItem) -> Margins:
    first = next(iter(predictions.values()))
    if len(first.scores) == 2:
        return Margins(
            {k: 0 if p.tied else p.scores[0] - p.scores[1] for k, p in predictions.items()}
        )
    own = first.threshold
    scores = {key: prediction.scores[0] for key, prediction in predictions.items()}
    threshold = _matched_threshold(judged, list(scores.values())) if own is None else own
    return Margins({key: score - threshold for key, score in scores.items()}, matched=own is None)


def _matched_threshold(judged: JudgedStudy, scores: Sequence[float]) -> float:
    """Lets the system say yes as often as the judges did. It sees no item's own answers."""
    labels = judged.ratings.labels
    yes = np.mean(judged.ratings.current[2] == labels.index("yes")) if "yes" in labels else 0
    return float(np.quantile(scores, 1 - yes))
