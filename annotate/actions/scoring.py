"""Storing the scores that judges see: a slow system's ahead, and a quick one's when first shown."""

import logging
from collections.abc import Sequence
from typing import Any

from django.urls import reverse

from annotate import queries, scores
from annotate.models import Score, Study
from causalweb.core.errors import CausalwebError, Conflict
from causalweb.core.progress import Progress
from causalweb.core.systems import system_classes
from causalweb.datasets.models import Item
from causalweb.evaluation.systems import predictions
from causalweb.runs.actions import enqueue
from causalweb.runs.kinds import Kind
from causalweb.runs.models import Run

_BATCH = 64

logger = logging.getLogger(__name__)


def shown_scores(study: Study, items: Sequence[Item]) -> dict[int, list[Score]]:
    """By item id, in the study's order of systems. One that cannot answer now is left out."""
    owner = study.preview_of_id or study.pk
    stored = {(s.item_id, s.system): s for s in Score.objects.filter(study=owner, item__in=items)}
    fresh: list[Score] = []
    for name in study.systems:
        rest = [item for item in items if (item.pk, name) not in stored]
        if rest and not scores.is_slow(name):
            try:
                fresh += _scored(study, name, rest)
            except CausalwebError as error:  # as when its package has been removed
                logger.warning("The study %s cannot show %s: %s", study.slug, name, error)
    Score.objects.bulk_create(fresh, ignore_conflicts=True)
    stored |= {(score.item_id, score.system): score for score in fresh}
    return {
        item.pk: [stored[item.pk, name] for name in study.systems if (item.pk, name) in stored]
        for item in items
    }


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
        for start in range(0, len(items), _BATCH):
            progress(f"Scoring with {name}", start, len(items))
            fresh += _scored(study, name, items[start : start + _BATCH])
    if queries.get_study(study.slug).network != study.network:
        raise Conflict("The study has changed its network meanwhile. A later run scores it.")
    Score.objects.bulk_create(fresh, batch_size=1000, ignore_conflicts=True)
    return {"study": study.slug, "scores": len(fresh)}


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


SCORING = Kind(name="score_study", work=_score_study, result_url=_study_url, is_long=True)
