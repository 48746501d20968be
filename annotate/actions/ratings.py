"""Ratings that were collected elsewhere."""

from collections import Counter
from collections.abc import Iterator, Mapping

from django.db import transaction

from annotate import rules
from annotate.actions.studies import hold_sources, store_study
from annotate.builtin_questions import of_ratings
from annotate.models import (
    MAX_JUDGE_NAME_LENGTH,
    Judge,
    Judgment,
    Reveal,
    Study,
    StudyState,
    TaskRole,
)
from annotate.presets import new_questions
from causalweb.core.errors import InputError, quoted
from causalweb.core.items import Kind
from causalweb.core.items.labels import as_answers
from causalweb.core.stats import Level, Ratings
from causalweb.datasets.models import Dataset
from causalweb.networks.queries import starter_network


@transaction.atomic
def attach_ratings(slug: str, dataset: Dataset, ratings: Ratings, level: Level) -> Study:
    """A closed study of the dataset, from ratings that name items by their keys.

    Labels that spell the dataset's own answers, such as TRUE and FALSE, are stored as those.
    """
    spelt = as_answers(ratings.labels, Kind(dataset.kind)) if level is Level.NOMINAL else {}
    answers = {label: spelt.get(label, label) for label in ratings.labels}
    study = Study(slug=slug, title=slug, dataset=dataset, network=starter_network())
    study.state, study.reveal = StudyState.CLOSED, Reveal.NEVER
    study.questions = new_questions(of_ratings(answers.values(), level.value, dataset.kind))
    hold_sources(study)
    rules.check_study(study)
    if level is not Level.NOMINAL:
        ratings.label_values()  # refuses words
    store_study(study, {TaskRole.ITEM: _item_ids(dataset, set(ratings.items))})
    Judgment.objects.bulk_create(_judgments(study, ratings, answers), batch_size=5000)
    return study


def _item_ids(dataset: Dataset, rated: set[str]) -> list[int]:
    items = {key: pk for key, pk in dataset.items.values_list("key", "pk") if key in rated}
    if unknown := rated - items.keys():
        raise InputError(
            f"{len(unknown):,} of the {len(rated):,} rated items are not in {dataset}, such as "
            f"{quoted(min(unknown))}. The table must name items by their ids in the dataset.",
            field="dataset",
        )
    return list(items.values())


def _judgments(study: Study, ratings: Ratings, answers: Mapping[str, str]) -> Iterator[Judgment]:
    """A judge's repeated ratings of an item become revisions."""
    tasks, judges = dict(study.tasks.values_list("item__key", "pk")), _store_judges(study, ratings)
    rows = ratings.rows(repeats=True)
    given, revisions = Counter(row[:2] for row in rows), Counter[tuple[str, str]]()
    for key, name, label in rows:
        revisions[key, name] += 1
        yield Judgment(
            task_id=tasks[key],
            judge_id=judges[name],
            revision=revisions[key, name],
            is_current=revisions[key, name] == given[key, name],
            answer=answers[label],
            blind=True,
        )


def _store_judges(study: Study, ratings: Ratings) -> dict[str, int]:
    if len(name := max(ratings.judges, key=len)) > MAX_JUDGE_NAME_LENGTH:
        raise InputError(f"The name {quoted(name)} passes {MAX_JUDGE_NAME_LENGTH} characters.")
    answered = Counter(ratings.current[1].tolist())
    judges = Judge.objects.bulk_create(
        Judge(study=study, number=position + 1, name=name, answered=answered[position])
        for position, name in enumerate(ratings.judges)
    )
    return {judge.name: judge.pk for judge in judges}
