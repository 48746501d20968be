"""The systems that a study shows, and their predictions: a slow system's are stored ahead by a run,
and a quick one's when a judge is first shown them.
"""

import logging
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from django.db.models import QuerySet

from annotate import queries
from annotate.models import Reveal, ShownSystem, Study, Task, TaskRole
from causalweb.core.errors import CausalwebError, InputError, quoted
from causalweb.core.items import AnyItem
from causalweb.core.progress import Progress
from causalweb.core.systems import Prediction
from causalweb.core.systems.builtin.instruct import Instruct
from causalweb.datasets.models import Item
from causalweb.datasets.queries import core_items
from causalweb.evaluation.queries import referenced_result
from causalweb.runs.kinds import RunKind
from causalweb.runs.models import Run
from causalweb.systems.chats import calls_needed
from causalweb.systems.predictions import (
    as_asked,
    count_lacking,
    digests_of,
    known_predictions,
    predictions,
)
from causalweb.systems.queries import available, system_for, uploads

SHOWN_PAIRS = 4

_NEIGHBOURS = 10
_SAMPLE = 100

# By a system's name in the study: how it is shown, and its prediction.
ItemScores = dict[str, tuple[ShownSystem, Prediction]]

logger = logging.getLogger(__name__)


def resolve(study: Study, name: str) -> ShownSystem:
    """What a name among the study's `systems` stands for today. It is not saved.

    That is a system at its defaults or, for a name such as cs@12, the very system of that result.
    """
    dataset, offers = study.dataset, available(study.dataset)
    result = referenced_result(name)
    base = result.system.name if result else name
    if base not in (names := [offer.name for offer in offers]) or not study.network:
        choices = ", ".join(names)
        raise InputError(
            f"No system called {quoted(name)} can answer {dataset}. Choose from {choices}."
        )
    if not result:
        system = system_for(name, dataset, study.network, scope=f"study {study.pk}")
        return ShownSystem(study=study, name=name, title=system.title, system=system)
    is_foreign = result.system.is_uploaded and count_lacking(
        result.system, digests_of(core_items(dataset.items.all()))
    )
    if is_foreign or result.dataset.kind != dataset.kind:
        raise InputError(f"The result {quoted(name)} is about other items than those of {dataset}.")
    return ShownSystem.of_result(result, study=study, name=name, title=result.label)


def resolve_all(study: Study) -> Iterator[ShownSystem]:
    """Checks from another dataset get that dataset's uploaded answers of the same name."""
    earlier = {each.name: each for each in reversed(study.shown_systems)}
    of_checks = {
        str(each): each for each in (study.gold_dataset and uploads(study.gold_dataset)) or ()
    }
    for name in dict.fromkeys(study.systems):
        try:
            shown = resolve(study, name)
        except InputError:
            if name in earlier and "@" in name:  # its result has been deleted since
                yield earlier[name]
            elif study.reveal != Reveal.NEVER:
                raise
            continue
        yield shown
        if shown.system.is_uploaded and (other := of_checks.get(shown.system.name)):
            yield ShownSystem(study=study, name=name, title=shown.title, system=other)


def usable(study: Study, names: Sequence[str]) -> dict[str, ShownSystem]:
    found = {}
    for name in names:
        with suppress(CausalwebError):
            found[name] = resolve(study, name)
    return found


def scores_of(
    study: Study, items: Sequence[AnyItem], *, make: bool, keep: bool
) -> list[ItemScores]:
    """With `make`, quick systems are asked for what the store lacks. One that fails is left out."""
    found: list[ItemScores] = [{} for _ in items]
    for shown in study.shown_systems:
        known = known_predictions(shown.system, items, explained=True)
        if make and None in known and not (shown.system.is_slow or shown.system.is_uploaded):
            try:
                known = [*predictions(shown.system, items, explained=True, keep=keep)]
            except CausalwebError as error:  # as when its package has been removed
                logger.warning("The study %s cannot show %s: %s", study.slug, shown.name, error)
        for own, each in zip(found, known, strict=True):
            if each:
                own.setdefault(
                    shown.name, (shown, each.at(shown.threshold).with_pairs(SHOWN_PAIRS))
                )
    return found


def shown_scores(study: Study, tasks: Sequence[Task]) -> dict[int, ItemScores]:
    """By item id. They are stored before a judge sees them, so they never change afterwards."""
    items = [task.item for task in tasks]
    found = scores_of(study, [item.to_core() for item in items], make=False, keep=False)
    if any(len(own) < len(study.systems) for own in found):
        items += _served_soon(study, tasks[-1])
        found = scores_of(study, [item.to_core() for item in items], make=True, keep=True)
    shown = {task.item_id for task in tasks}
    return {item.pk: own for item, own in zip(items, found, strict=True) if item.pk in shown}


def sample_scores(study: Study) -> dict[str, list[float]]:
    """By system, its scores for the first items of a study of pairs."""
    study = study.preview_of or study
    items = items_of(study.tasks.filter(role=TaskRole.ITEM, position__lt=_SAMPLE))
    by_system = {}
    for shown in reversed(study.shown_systems):
        known = known_predictions(shown.system, items)
        if None in known and not shown.system.is_slow:
            with suppress(CausalwebError):
                known = [*predictions(shown.system, items)]
        by_system[shown.name] = [found.scores[0] for found in known if found]
    return by_system


def unscored(study: Study) -> list[ShownSystem]:
    """The slow systems that the study shows, and that have items left to score."""
    slow = [each for each in study.shown_systems if each.system.is_slow]
    if study.reveal == Reveal.NEVER or not slow:
        return []
    wanted = digests_of(items_of(study.tasks.all()))
    return [shown for shown in slow if count_lacking(shown.system, wanted, explained=True)]


def can_be_scored(study: Study) -> bool:
    """An archive brings neither its systems' network nor an added chat model."""
    return all(
        system.network
        and (system.kind != Instruct.name or system.is_chat or system.title == Instruct.title)
        for system in (shown.system for shown in unscored(study))
    )


def calls_ahead(study: Study) -> int:
    """The calls to endpoints that it takes to score what the study lacks."""
    paid = [shown.system for shown in study.shown_systems if shown.system.has_endpoint]
    if study.reveal == Reveal.NEVER or not paid:
        return 0
    items = items_of(study.tasks.all())
    return sum(calls_needed(system, as_asked(system, items)) for system in paid)


def items_of(tasks: QuerySet[Task]) -> list[AnyItem]:
    return list(core_items(Item.objects.filter(pk__in=tasks.values("item"))))


def _served_soon(study: Study, task: Task) -> list[Item]:
    """The pool serves neighbours soon after each other, and they cost far less scored together."""
    if study.per_item is None or task.role != TaskRole.ITEM:
        return []
    first = task.position - task.position % _NEIGHBOURS
    near = study.tasks.filter(role=TaskRole.ITEM, position__range=(first, first + _NEIGHBOURS - 1))
    return [each.item for each in near.select_related("item")]


def _score_ahead(run: Run, progress: Progress) -> dict[str, Any]:
    study = queries.get_study(run.arguments["study"])
    items, slow = items_of(study.tasks.all()), unscored(study)
    for shown in slow:
        predictions(shown.system, items, explained=True, progress=progress)
    return {"study": study.slug, "scores": len(slow) * len(items)}


SCORING = RunKind(
    name="score_study",
    work=_score_ahead,
    result_url=lambda run: queries.page_of_study(run, "annotate:study"),
    form_url=lambda run: queries.page_of_study(run, "annotate:settings"),
    is_long=True,
    is_resumable=True,
)
