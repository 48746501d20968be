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
from causalweb.runs.queries import LOST_MESSAGE, lost_runs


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
    mark_lost()
    row = Run.objects.filter(pk=run.pk)
    row.filter(state=Run.State.QUEUED).update(state=Run.State.CANCELLED, ended_at=timezone.now())
    row.filter(state=Run.State.RUNNING).update(cancel_requested=True)
    run.refresh_from_db()


def mark_lost() -> None:
    """End the runs whose process has died."""
    lost_runs().update(state=Run.State.LOST, error=LOST_MESSAGE, ended_at=timezone.now())
