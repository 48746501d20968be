"""Brings the database up to date: migrations first, then each app's starter data."""

from collections.abc import Callable

from django.core.management import call_command
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor

from causalweb.core.errors import InputError
from causalweb.core.progress import Progress, silent
from causalweb.web.locks import Lock, holding
from causalweb.web.models import SetupStep
from causalweb.web.releases import RELEASE_STEP

_steps: dict[str, Callable[[], object]] = {}


def register(name: str, load: Callable[[], object]) -> None:
    """Have `load` called once for each database, in the order of INSTALLED_APPS.

    The name is what records that it ran, so a released name must never change.
    """
    _steps[name] = load


def prepare(progress: Progress = silent) -> None:
    """Do whatever is not done yet. Commands that start together take turns."""
    if not _is_behind() and _done() >= {RELEASE_STEP, *_steps}:
        return
    with holding(Lock.SETUP):
        if _is_behind():
            check_encoding()
            progress("Setting up the tables")
            with transaction.atomic():  # an upgrade that fails leaves the old release's database
                call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
        SetupStep.objects.get_or_create(name=RELEASE_STEP)
        done = _done()
        for name in (name for name in _steps if name not in done):
            progress(f"Loading the {name}")
            with transaction.atomic():
                _steps[name]()
                SetupStep.objects.create(name=name)


def check_encoding() -> None:
    connection.ensure_connection()
    if (encoding := connection.connection.info.parameter_status("server_encoding")) != "UTF8":
        raise InputError(
            f"The database's encoding is {encoding}, which cannot hold every text. "
            "Make one with: createdb --encoding UTF8 --template template0 NAME"
        )


def _is_behind() -> bool:
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def _done() -> set[str]:
    return set(SetupStep.objects.values_list("name", flat=True))
