"""Work that is asked for again while it is queued or running is done once."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

from django.db import connection, transaction
from django.db.models import Model

from causalweb.accounts.models import User
from causalweb.runs.actions import enqueue
from causalweb.runs.kinds import RunKind
from causalweb.runs.models import Run
from causalweb.runs.queries import lost_runs


def under_way(
    kind: RunKind, arguments: Mapping[str, Any], *, ignoring: Collection[str] = ()
) -> Run | None:
    """The run with these arguments that is queued or running, and is not being cancelled."""
    active = Run.objects.filter(
        kind=kind.name, state__in=[Run.State.QUEUED, Run.State.RUNNING], cancel_requested=False
    )
    ignored = dict.fromkeys(ignoring)
    runs = active.exclude(pk__in=lost_runs()).defer("log")
    return next((run for run in runs if run.arguments | ignored == {**arguments, **ignored}), None)


@transaction.atomic
def enqueue_once(
    kind: RunKind,
    title: str,
    arguments: Mapping[str, Any],
    *,
    uses: Iterable[Model | None] = (),
    user: User | None = None,
    ignoring: Collection[str] = (),
) -> Run:
    """Queue a run, or give the same one that is under way."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_xact_lock(hashtextextended(%s, 0))", [kind.name])
    twin = under_way(kind, arguments, ignoring=ignoring)
    return twin or enqueue(kind, title, arguments, uses=uses, user=user)
