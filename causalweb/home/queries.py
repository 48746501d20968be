"""What is under way, and what to do next. Each function makes a fixed number of queries."""

from dataclasses import dataclass
from datetime import timedelta

from django.db.models import Case, Exists, F, OuterRef, Q, QuerySet, When
from django.utils import timezone

from annotate import queries as studies
from annotate.models import Study, StudyState
from causalweb.datasets.models import Dataset
from causalweb.evaluation import queries as evaluations
from causalweb.evaluation.models import Result
from causalweb.runs.models import Run
from causalweb.runs.queries import show_losses

SHOWN = 5
LATELY = timedelta(days=3)

_ACTIVE = Q(state__in=[Run.State.QUEUED, Run.State.RUNNING])
_FAILED = Q(state__in=[Run.State.FAILED, Run.State.LOST])


@dataclass(frozen=True)
class Steps:
    """Which steps have been taken. What the first start loads for practice counts for none."""

    has_dataset: bool
    has_study: bool
    has_result: bool
    draft: Study | None

    @property
    def next(self) -> str:
        taken = {"dataset": self.has_dataset, "study": self.has_study, "result": self.has_result}
        return next((step for step, is_taken in taken.items() if not is_taken), "")


def steps() -> Steps:
    datasets = Dataset.objects.exclude(name__startswith="practice-", model_labelled=True)
    return Steps(
        has_dataset=datasets.exists(),
        has_study=_own_studies().exclude(state=StudyState.DRAFT).exists(),
        has_result=Result.objects.filter(dataset__in=datasets).exists(),
        draft=_own_studies().filter(state=StudyState.DRAFT).first(),
    )


def runs_to_watch() -> list[Run]:
    """The active ones in their turn, and then those that failed lately and were not tried again."""
    again = Run.objects.filter(
        kind=OuterRef("kind"), title=OuterRef("title"), pk__gt=OuterRef("pk")
    )
    runs = Run.objects.defer("arguments", "log", "result")
    failed = runs.filter(_FAILED, ~Exists(again), ended_at__gt=timezone.now() - LATELY)
    shown = [*runs.filter(_ACTIVE).order_by("pk")[:SHOWN], *failed[:SHOWN]]
    show_losses(shown)
    return shown


def unfinished_studies() -> list[Study]:
    """The open ones first, with the counts of `with_counts` and `wanted` answers."""
    found = studies.with_counts(_own_studies().exclude(state=StudyState.CLOSED))
    open_first = Case(When(state=StudyState.OPEN, then=0), default=1)
    found = found.annotate(wanted=F("size") * F("per_item"))
    return list(found.order_by(open_first, "-pk")[:SHOWN])


def latest_results() -> list[Result]:
    """The best system on each of the latest runs' leaderboards."""
    found = evaluations.results().defer("by_tag", "sweep", "seen")
    runs = Result.objects.order_by("-run").values("run").distinct()[:SHOWN]
    boards = evaluations.leaderboards(found.filter(run__in=runs))
    boards.sort(key=lambda board: max(result.pk for result in board.results), reverse=True)
    return [board.best for board in boards if board.best][:SHOWN]


def _own_studies() -> QuerySet[Study]:
    return studies.studies().filter(is_practice=False)
