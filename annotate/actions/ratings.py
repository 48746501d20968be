"""Ratings that were collected elsewhere."""

from collections.abc import Mapping

from django.db import transaction

from annotate import rules
from annotate.actions.studies import store_study
from annotate.models import MAX_JUDGE_NAME_LENGTH, Judge, Judgment, Reveal, Role, State, Study
from annotate.questions import RATINGS
from causalweb.core.errors import InputError, quoted
from causalweb.datasets.models import Dataset


@transaction.atomic
def attach_ratings(
    slug: str, dataset: Dataset, labels: Mapping[tuple[str, str], str], *, level: str
) -> Study:
    """A finished study of the dataset, from the label of each (item's key, judge's name)."""
    study = Study(slug=slug, title=slug, dataset=dataset, question=RATINGS, level=level)
    study.state, study.reveal = State.CLOSED, Reveal.NEVER
    rules.check_study(study)
    rated = {key for key, _ in labels}
    items = {key: pk for key, pk in dataset.items.values_list("key", "pk") if key in rated}
    if not rated:
        raise InputError("There are no ratings to attach.")
    if unknown := rated - items.keys():
        raise InputError(
            f"{len(unknown):,} of the {len(rated):,} rated items are not in {dataset}, such as "
            f"{quoted(min(unknown))}. The table must name items by their ids in the dataset."
        )
    store_study(study, {Role.ITEM: list(items.values())})
    tasks = dict(study.tasks.values_list("item__key", "pk"))
    judges = _store_judges(study, [name for _, name in labels])
    judgments = (
        Judgment(task_id=tasks[key], judge=judges[name], answer=label, blind=True)
        for (key, name), label in labels.items()
    )
    Judgment.objects.bulk_create(judgments, batch_size=5000)
    return study


def _store_judges(study: Study, names: list[str]) -> dict[str, Judge]:
    judges: dict[str, Judge] = {}
    for name in names:
        if len(name) > MAX_JUDGE_NAME_LENGTH:
            raise InputError(f"The name {quoted(name)} passes {MAX_JUDGE_NAME_LENGTH} characters.")
        if name not in judges:
            judges[name] = Judge(study=study, number=len(judges) + 1, name=name)
        judges[name].answered += 1
    Judge.objects.bulk_create(judges.values())
    return judges
