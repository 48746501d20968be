from collections.abc import Iterable

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from causalweb.runs.kinds import KINDS
from causalweb.runs.models import Run
from causalweb.web.locks import Lock, held_keys

LOST_MESSAGE = "Its process stopped before it had finished, so it has no result."


def lost_runs() -> QuerySet[Run]:
    """Those stored as running whose process has died. The worker marks them, if one is up."""
    running = Run.objects.filter(state=Run.State.RUNNING)
    # Read the runs before the locks, or one that begins in between would look lost.
    began = set(running.values_list("pk", flat=True))
    return running.filter(pk__in=began - held_keys(Lock.RUN)) if began else running.none()


def active_runs() -> QuerySet[Run]:
    """Those that are queued, or running in a live process."""
    active = Run.objects.filter(state__in=[Run.State.QUEUED, Run.State.RUNNING])
    return active.exclude(pk__in=lost_runs())


def show_losses(runs: Iterable[Run]) -> None:
    """Give each lost run its true state, in memory alone."""
    lost = set(lost_runs().values_list("pk", flat=True))
    for run in runs:
        if run.pk in lost:
            run.state, run.error = Run.State.LOST, LOST_MESSAGE


def get_run(pk: int) -> Run:
    run = get_object_or_404(Run, pk=pk)
    show_losses([run])
    return run


def worker_is_up() -> bool:
    return bool(held_keys(Lock.WORKER))


def result_url(run: Run) -> str | None:
    kind = KINDS.get(run.kind)
    return kind.result_url(run) if kind and run.state == Run.State.DONE else None
