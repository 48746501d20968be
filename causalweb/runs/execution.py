"""Takes a run from queued to its end, in the worker or in a command."""

import logging
import time
from collections.abc import Collection, Iterable, Mapping
from contextlib import ExitStack, nullcontext, suppress
from typing import Any

from django.db import Error, InterfaceError, OperationalError, transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import Model
from django.utils import timezone

from causalweb.core.errors import CausalwebError
from causalweb.core.progress import Progress, silent
from causalweb.runs.actions import enqueue
from causalweb.runs.kinds import KINDS, RunKind
from causalweb.runs.models import Run
from causalweb.web.locks import Lock, holding
from causalweb.web.space import NO_SPACE, is_lack_of_space
from causalweb.web.uploads import without_folders

logger = logging.getLogger(__name__)

_SECONDS_BETWEEN_REPORTS = 0.25


class Cancelled(CausalwebError):
    """Raised in a run's work, when it reports its progress after a request to cancel it."""


def execute_next(kinds: Collection[str]) -> Run | None:
    """Execute the oldest queued run of these kinds. Only the database's failures are raised."""
    queued = Run.objects.filter(state=Run.State.QUEUED, kind__in=kinds).order_by("pk")
    with ExitStack() as stack:
        with transaction.atomic():
            if not (run := queued.select_for_update(skip_locked=True).first()):
                return None
            holder = _begin(run, stack)
        try:
            _execute(run, _Reporter(run, holder, silent))
        except CausalwebError:
            pass
        except (InterfaceError, OperationalError):
            raise  # the worker waits for the database
        except Exception as error:
            logger.error("Run %s failed.", run.pk, exc_info=not is_lack_of_space(error))
    return run


def execute_now(
    kind: RunKind,
    title: str,
    arguments: Mapping[str, Any],
    *,
    uses: Iterable[Model | None] = (),
    progress: Progress = silent,
) -> Run:
    """Execute a new run in this process, as a command does. A failure is recorded and raised."""
    with ExitStack() as stack:
        with transaction.atomic():
            run = enqueue(kind, title, arguments, uses=uses)
            holder = _begin(run, stack)
        _execute(run, _Reporter(run, holder, progress))
    return run


def _begin(run: Run, stack: ExitStack) -> BaseDatabaseWrapper:
    # The lock comes first and outlasts the run: a running run without it has lost its process.
    holder = stack.enter_context(holding(Lock.RUN, run.pk))
    run.state, run.began_at = Run.State.RUNNING, timezone.now()
    run.save(update_fields=["state", "began_at"])
    return holder


def _execute(run: Run, progress: Progress) -> None:
    kind = KINDS[run.kind]
    try:
        with nullcontext() if kind.is_resumable else transaction.atomic():
            outcome = kind.work(run, progress)
            with transaction.atomic():
                run.result = outcome() if callable(outcome) else outcome
                _end(run, Run.State.DONE)
    except BaseException as error:
        run.result = None
        with suppress(Error):  # with the database gone, the run is found lost later
            _end(run, *_ending(error))
        raise


def _ending(error: BaseException) -> tuple[Run.State, str]:
    if isinstance(error, Cancelled):
        return Run.State.CANCELLED, ""
    if isinstance(error, CausalwebError):
        return Run.State.FAILED, without_folders(str(error))
    if is_lack_of_space(error):
        return Run.State.FAILED, NO_SPACE
    if isinstance(error, OperationalError | InterfaceError):
        return Run.State.FAILED, "The database failed under it, so it has no result."
    if isinstance(error, MemoryError):
        return Run.State.FAILED, "It ran out of memory, so it has no result."
    if isinstance(error, Exception):
        return Run.State.FAILED, f"An unexpected {type(error).__name__}. The worker's log has more."
    return Run.State.CANCELLED, "The command was stopped."


def _end(run: Run, state: Run.State, error: str = "") -> None:
    run.state, run.error, run.ended_at = state, error, timezone.now()
    run.save(update_fields=["state", "error", "result", "ended_at"])


class _Reporter:
    """Stores progress through the lock's connection, since the work's own is in a transaction."""

    def __init__(self, run: Run, holder: BaseDatabaseWrapper, also: Progress) -> None:
        self._run, self._holder, self._also = run, holder, also
        self._step, self._began, self._due = "", time.monotonic(), 0.0

    def __call__(self, step: str, done: int = 0, total: int | None = None) -> None:
        self._also(step, done, total)
        now = time.monotonic()
        line = f"{now - self._began:7.1f} s  {step}\n" if step != self._step else ""
        if not line and now < self._due:
            return
        self._step, self._due = step, now + _SECONDS_BETWEEN_REPORTS
        with self._holder.cursor() as cursor:
            cursor.execute(
                "UPDATE runs_run SET step = %s, done = %s, total = %s, log = log || %s"
                " WHERE id = %s RETURNING cancel_requested",
                [step, int(done), total and int(total), line, self._run.pk],
            )
            if cursor.fetchone() == (True,):
                raise Cancelled("The run was cancelled.")
