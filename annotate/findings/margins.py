"""What the systems made of a study's items."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from annotate.findings.queries import JudgedStudy
from annotate.models import Study
from causalweb.core.systems import Prediction, default_weights, predict
from causalweb.evaluation import systems
from causalweb.networks.models import STARTER, Network
from causalweb.networks.queries import get_network


@dataclass(frozen=True)
class Margins:
    """By item: above 0 for the kind's first answer, below for its second, and 0 for a tie.

    `matched` says that the system had no threshold of its own.
    """

    by_item: dict[str, float]
    matched: bool = False


def network_of(study: Study) -> Network:
    return study.network or get_network(STARTER)


def compared_systems(study: Study) -> list[systems.SystemInfo]:
    """Those that judges were shown, or else all the quick ones; and every uploaded one."""
    uploaded = set(study.dataset.answer_files.values_list("name", flat=True))
    return [
        info
        for info in systems.available(study.dataset)
        if info.name in {*study.systems, *uploaded} or not (study.systems or info.is_slow)
    ]


def margins(judged: JudgedStudy, info: systems.SystemInfo) -> Margins:
    predictions = _predictions(judged, info)
    if not predictions or len(next(iter(predictions.values())).scores) == 2:
        return Margins(
            {k: 0 if p.tied else p.scores[0] - p.scores[1] for k, p in predictions.items()}
        )
    own = next(iter(predictions.values())).threshold
    scores = {key: prediction.scores[0] for key, prediction in predictions.items()}
    threshold = _matched_threshold(judged, list(scores.values())) if own is None else own
    return Margins({key: score - threshold for key, score in scores.items()}, matched=own is None)


def _matched_threshold(judged: JudgedStudy, scores: Sequence[float]) -> float:
    """Lets the system say yes as often as the judges did. It sees no item's own answers."""
    labels = judged.ratings.labels
    yes = np.mean(judged.ratings.current[2] == labels.index("yes")) if "yes" in labels else 0
    return float(np.quantile(scores, 1 - yes))


def _predictions(judged: JudgedStudy, info: systems.SystemInfo) -> dict[str, Prediction]:
    study = judged.study
    weights = default_weights(judged.kind)
    system = systems.load(info.name, network_of(study), weights, dataset_id=study.dataset_id)
    return dict(zip(judged.items, predict(system, list(judged.items.values())), strict=True))
