"""The systems' predictions that a study has stored. `actions.scoring` stores them."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

from django.db.models import QuerySet

from annotate.models import Reveal, Score, Study, Task
from causalweb.core.systems import Prediction, system_classes
from causalweb.evaluation import systems
from causalweb.networks.models import STARTER
from causalweb.networks.queries import get_network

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


def predictions_for(study: Study, name: str, tasks: Sequence[Task]) -> list[Prediction]:
    """A system's prediction for each task: the one that judges were shown, or else a new one."""
    rows = Score.objects.filter(study=study, system=name).values_list("item", "prediction")
    known = {item: Prediction.from_json(prediction) for item, prediction in rows}
    if rest := [task.item for task in tasks if task.item_id not in known]:
        fresh = systems.predictions(name, study.network or get_network(STARTER), rest)
        known |= {item.pk: prediction for item, prediction in zip(rest, fresh, strict=True)}
    return [known[task.item_id] for task in tasks]


def to_json(prediction: Prediction) -> dict[str, Any]:
    """As much of a prediction as a judge is shown."""
    reasons = [replace(why, pairs=why.pairs[:SHOWN_PAIRS]) for why in prediction.explanations]
    return asdict(replace(prediction, explanations=tuple(reasons)))
