"""Reads for blindness: which studies are blind, and who could still answer one blind."""

from collections.abc import Collection

from annotate import queries
from annotate.models import Judge, Reveal, Stage, Study, StudyState
from causalweb.datasets.models import Dataset, Item


def is_blind_study(study: Study) -> bool:
    """Whether its answers count, and are meant to be given without its scores."""
    return not (study.is_practice or study.preview_of_id or study.reveal == Reveal.BEFORE)


def dataset_ids(study: Study) -> list[int]:
    """Those that its items, training and checks come from."""
    if study.gold_dataset_id and (study.training or study.checks):
        return [study.dataset_id, study.gold_dataset_id]
    return [study.dataset_id]


def withheld_datasets() -> list[Dataset]:
    under_way = queries.studies().filter(state__in=[StudyState.OPEN, StudyState.PAUSED])
    studies = under_way.select_related(None).defer("instructions", "consent")
    ids = {pk for study in studies if is_blind_study(study) for pk in dataset_ids(study)}
    return list(Dataset.objects.filter(pk__in=ids))


def shares_items(dataset_id: int, others: Collection[int]) -> bool:
    """Whether one of the others is this dataset, or has one of its items, as a sample would."""
    if dataset_id in others:
        return True
    # An intersection is never planned as a loop within a loop, which a join could be.
    contents = Item.objects.order_by().values("content")
    own = contents.filter(dataset=dataset_id)
    return own.intersection(contents.filter(dataset__in=others)).exists()


def judges_with_ids(ids: Collection[int]) -> list[Judge]:
    return list(Judge.objects.filter(pk__in=ids).select_related("study").order_by("pk"))


def is_at_work(judge: Judge) -> bool:
    """Whether they have items ahead of them, now or when the study opens."""
    stages = Stage.CONSENT, Stage.WAITING, Stage.JUDGING
    return judge.has_link and not judge.finished_at and judge.stage in stages
