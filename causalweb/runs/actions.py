from collections.abc import Iterable, Mapping
from typing import Any

from django.db import transaction
from django.db.models import Model
from django.utils import timezone

from causalweb.accounts.models import User
from causalweb.core.errors import Conflict
from causalweb.runs.holds import references, referred_to
from causalweb.runs.kinds import KINDS, RunKind
from causalweb.runs.models import Run
from causalweb.web.locks import Lock, held_keys


@transaction.atomic
def enqueue(
    kind: RunKind,
    title: str,
    arguments: Mapping[str, Any],
    *,
    uses: Iterable[Model | None] = (),
    user: User | None = None,
) -> Run:
    """Queue a run. What it `uses` cannot be deleted until it has ended."""
    return Run.objects.create(
        kind=kind.name, title=title, arguments=arguments, uses=references(uses), started_by=user
    )


def run_again(run: Run, *, user: User) -> Run:
    if run.is_active:
        raise Conflict("The run has not ended yet.")
    return enqueue(KINDS[run.kind], run.title, run.arguments, uses=referred_to(run), user=user)


@transaction.atomic
def cancel(run: Run) -> None:
    """A queued run ends at once, and a running one when it next reports its progress."""
    row = Run.objects.filter(pk=run.pk)
    row.filter(state=Run.State.QUEUED).update(state=Run.State.CANCELLED, ended_at=timezone.now())
    row.filter(state=Run.State.RUNNING).update(cancel_requested=True)
    run.refresh_from_db()


def mark_lost() -> None:
    """End the runs whose process has died."""
    running = Run.objects.filter(state=Run.State.RUNNING)
    # Read the runs before the locks, or one that begins in between would look lost.
    if began := set(running.values_list("pk", flat=True)):
        running.filter(pk__in=began - held_keys(Lock.RUN)).update(
            state=Run.State.LOST,
            error="Its process stopped before it had finished. Nothing of it was stored.",
            ended_at=timezone.now(),
        )
