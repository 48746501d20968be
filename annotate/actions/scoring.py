"""Storing the scores that judges see: a slow system's ahead, and a quick one's when first shown."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from itertools import filterfalse, product
from typing import Any

from django.urls import reverse

from annotate import queries, scores
from annotate.models import Score, Study, Task, TaskRole
from causalweb.core.errors import CausalwebError, Conflict
from causalweb.core.progress import Progress
from causalweb.core.systems import system_classes
from causalweb.datasets.models import Item
from causalweb.runs.actions import enqueue
from causalweb.runs.kinds import RunKind
from causalweb.runs.models import Run
from causalweb.systems.queries import predictions

_SLOW_BATCH = 64
_QUICK_BATCH = 2000
_NEIGHBOURS = 10
_SAMPLE = 100

Stored = dict[tuple[int, str], Score]

logger = logging.getLogger(__name__)


def shown_scores(study: Study, tasks: Sequence[Task]) -> dict[int, list[Score]]:
    """By item id, in the study's order of systems. One that cannot answer now is left out."""
    items = [task.item for task in tasks]
    stored = _stored(study, items)
    quick = filterfalse(scores.is_slow, study.systems)
    if any((item.pk, name) not in stored for name in quick for item in items):
        stored = _store_quick(study, list({*items, *_served_soon(study, tasks[-1])}))
    return {
        item.pk: [stored[item.pk, name] for name in study.systems if (item.pk, name) in stored]
        for item in items
    }


def sample_scores(study: Study) -> dict[str, list[float]]:
    """By system, its scores for the first items of a study of pairs."""
    study = study.preview_of or study
    ids = study.tasks.filter(role=TaskRole.ITEM, position__lt=_SAMPLE).values("item")
    found = study.scores.filter(item__in=ids, system__in=study.systems)
    if found.count() < min(study.size, _SAMPLE) * len(study.systems):
        _store_quick(study, list(Item.objects.filter(pk__in=ids)))
    by_system = defaultdict(list)
    for name, score in found.values_list("system", "prediction__scores__0"):
        by_system[name].append(score)
    return by_system


def unstored_scores(study: Study) -> list[Score]:
    """The quick systems' scores of answered items that no judge has asked for. None is stored."""
    items = list(Item.objects.filter(pk__in=queries.current_judgments(study).values("task__item")))
    batches = (items[start : start + _QUICK_BATCH] for start in range(0, len(items), _QUICK_BATCH))
    return [each for batch in batches for each in _quick(study, batch, _stored(study, batch))]


def score_ahead(study: Study) -> Run | None:
    """Queue a run for the slow systems, if they have items left to score."""
    if not scores.unscored(study):
        return None
    study.scoring_run = enqueue(SCORING, f"Score the items of {study.slug}", {"study": study.slug})
    study.save(update_fields=["scoring_run"])
    return study.scoring_run


def _score_study(run: Run, progress: Progress) -> dict[str, Any]:
    study = queries.get_study(run.arguments["study"])
    fresh: list[Score] = []
    for name in scores.unscored(study):
        items = [task.item for task in scores.lacking(study, name).select_related("item")]
        for start in range(0, len(items), _SLOW_BATCH):
            progress(f"Scoring with {name}", start, len(items))
            fresh += _scored(study, name, items[start : start + _SLOW_BATCH])
    if queries.get_study(study.slug).network != study.network:
        raise Conflict("The study has changed its network meanwhile. A later run scores it.")
    Score.objects.bulk_create(fresh, batch_size=1000, ignore_conflicts=True)
    return {"study": study.slug, "scores": len(fresh)}


def _served_soon(study: Study, task: Task) -> list[Item]:
    """The pool serves neighbours soon after each other, and they cost far less scored together."""
    if study.per_item is None or task.role != TaskRole.ITEM:
        return []
    first = task.position - task.position % _NEIGHBOURS
    near = study.tasks.filter(role=TaskRole.ITEM, position__range=(first, first + _NEIGHBOURS - 1))
    return [each.item for each in near.select_related("item")]


def _stored(study: Study, items: Sequence[Item]) -> Stored:
    found = Score.objects.filter(study=study.preview_of_id or study.pk, item__in=items)
    return {(score.item_id, score.system): score for score in found}


def _store_quick(study: Study, items: Sequence[Item]) -> Stored:
    stored = _stored(study, items)
    fresh = _quick(study, items, stored)
    # In one order, so that two requests which store the same scores cannot deadlock.
    fresh.sort(key=lambda score: score.item_id)
    Score.objects.bulk_create(fresh, ignore_conflicts=True)
    return stored | {(score.item_id, score.system): score for score in fresh}


def _quick(study: Study, items: Sequence[Item], stored: Stored) -> list[Score]:
    fresh: list[Score] = []
    quick = filterfalse(scores.is_slow, study.systems)
    # Checks may come from another dataset, which has answer files of its own.
    for name, dataset in product(quick, {item.dataset_id for item in items}):
        rest = [i for i in items if i.dataset_id == dataset and (i.pk, name) not in stored]
        try:
            fresh += _scored(study, name, rest)
        except CausalwebError as error:  # as when its package has been removed
            logger.warning("The study %s cannot show %s: %s", study.slug, name, error)
    return fresh


def _scored(study: Study, name: str, items: Sequence[Item]) -> list[Score]:
    if study.network is None:
        return []
    system = system_classes().get(name)
    return [
        Score(
            study_id=study.preview_of_id or study.pk,
            item=item,
            system=name,
            title=system.title if system else name,
            prediction=scores.to_json(prediction),
        )
        for item, prediction in zip(items, predictions(name, study.network, items), strict=True)
    ]


def _study_url(run: Run) -> str:
    return reverse("annotate:study", args=[run.arguments["study"]])


SCORING = RunKind(name="score_study", work=_score_study, result_url=_study_url, is_long=True)
