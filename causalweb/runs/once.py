"""Work that is asked for again while it is queued or running is done once."""

from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any

from django.db import connection, transaction
from django.db.models import Model

from causalweb.accounts.models import User
from causalweb.runs.actions import enqueue
from causalweb.runs.kinds import RunKind
from causalweb.runs.models import Run
from causalweb.runs.queries import active_runs


def under_way(
    kind: RunKind, arguments: Mapping[str, Any], *, ignoring: Collection[str] = ()
) -> Run | None:
    """The run with these arguments that is queued or running, and is not being cancelled."""
    ignored = dict.fromkeys(ignoring)
    runs = active_runs().filter(kind=kind.name, cancel_requested=False).defer("log")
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
    stands: Callable[[Run], object] | None = None,
) -> Run:
    """Check and queue a run, or give the same one if it is under way or its result `stands`."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_xact_lock(hashtextextended(%s, 0))", [kind.name])
    # In this order, or a run that ends in between would be missed by both.
    if twin := under_way(kind, arguments, ignoring=ignoring):
        return twin
    done = Run.objects.filter(kind=kind.name, arguments=arguments, state=Run.State.DONE)
    if stands and (twin := done.first()) and stands(twin):
        return twin
    kind.check(Run(kind=kind.name, title=title, arguments=arguments))
    return enqueue(kind, title, arguments, uses=uses, user=user)
