from collections.abc import Iterable, Mapping
from typing import Any

from django.db import transaction
from django.db.models import Model
from django.utils import timezone

from causalweb.accounts.models import User
from causalweb.core.errors import Conflict
from causalweb.runs import files
from causalweb.runs.holds import references
from causalweb.runs.kinds import RunKind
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
    run = Run.objects.create(
        kind=kind.name, title=title, arguments=arguments, uses=references(uses), started_by=user
    )
    files.renew(run)
    return run


def discard_files(run: Run) -> int:
    """Gives the bytes that this frees."""
    if run.is_active:
        raise Conflict("The run has not ended yet. Cancel it first.")
    return files.discard(run)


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
