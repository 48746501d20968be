"""The systems' predictions that a study has stored. `actions.scoring` stores them."""

from dataclasses import asdict, replace
from typing import Any

from django.db.models import QuerySet

from annotate.models import Reveal, Study, Task
from causalweb.core.systems import Prediction, system_classes

SHOWN_PAIRS = 4


def is_slow(name: str) -> bool:
    """Whether a system takes too long to load or to run while a judge waits."""
    system = system_classes().get(name)
    return bool(system and (system.is_slow or system.learns_from))


def unscored(study: Study) -> list[str]:
    """The slow systems that the study shows, and that have items left to score."""
    if study.reveal == Reveal.NEVER:
        return []
    return [name for name in filter(is_slow, study.systems) if lacking(study, name).exists()]


def lacking(study: Study, name: str) -> QuerySet[Task]:
    return study.tasks.exclude(item__in=study.scores.filter(system=name).values("item"))


def to_json(prediction: Prediction) -> dict[str, Any]:
    """As much of a prediction as a judge is shown."""
    reasons = [replace(why, pairs=why.pairs[:SHOWN_PAIRS]) for why in prediction.explanations]
    return asdict(replace(prediction, explanations=tuple(reasons)))
