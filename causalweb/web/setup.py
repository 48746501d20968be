"""Brings the database up to date: migrations first, then each app's starter data."""

from collections.abc import Callable

from django.core.management import call_command
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor

from causalweb.core.progress import Progress, silent
from causalweb.web.locks import Lock, holding
from causalweb.web.models import SetupStep

_steps: dict[str, Callable[[], object]] = {}


def register(name: str, load: Callable[[], object]) -> None:
    """Have `load` called once for each database, in the order of INSTALLED_APPS.

    The name is what records that it ran, so a released name must never change.
    """
    _steps[name] = load


def prepare(progress: Progress = silent) -> None:
    """Do whatever is not done yet. Commands that start together take turns."""
    if not _is_behind() and not _pending():
        return
    with holding(Lock.SETUP):
        if _is_behind():
            progress("Creating tables")
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
        for name in _pending():
            progress(f"Loading the {name}")
            with transaction.atomic():
                _steps[name]()
                SetupStep.objects.create(name=name)


def _is_behind() -> bool:
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def _pending() -> list[str]:
    done = set(SetupStep.objects.values_list("name", flat=True))
    return [name for name in _steps if name not in done]
